"""The text of a PDF's pages, and pictures of them."""

import io
import logging
import math
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from PIL import Image

from browser_agent.core.images import LONGEST_SIDE, flatten
from browser_agent.core.imports import preload
from browser_agent.core.text import counted, one_line, well_formed
from browser_agent.data.limits import MAX_PDF_PAGES
from browser_agent.data.wording import numbered
from browser_agent.errors import SetupError

pdfium_is_busy = threading.Lock()  # It is not thread-safe, even for different documents.


def pdf_pages(data: bytes, name: str = "The PDF") -> list[str]:
    """The text of each page, however many there are. A scanned one has none."""
    with _pages(data, name, math.inf) as pages:
        return [page.extract_text() for page in pages]


@contextmanager
def _pages(data: bytes, name: str, most: float = MAX_PDF_PAGES) -> Iterator[Sequence[Any]]:
    preload("pypdf")
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        pages = PdfReader(io.BytesIO(data)).pages
        if len(pages) > most:
            raise SetupError(f"{name} has more than the limit of {most:,} pages. Split it.")
        yield pages
    except SetupError:
        raise
    except FileNotDecryptedError as error:
        raise _protected(name) from error
    except Exception as error:  # A damaged file can raise nearly anything inside the parser.
        raise _damaged(name, error) from error


def _filled_in(page: Any) -> Iterator[str]:
    """What a form's fields hold is not part of the page's text."""
    annotations = _entry(page, "/Annots")
    for reference in annotations if isinstance(annotations, list) else ():
        widget = reference.get_object()
        if not isinstance(widget, dict) or widget.get("/Subtype") != "/Widget":
            continue
        field = widget if "/T" in widget or "/Parent" not in widget else widget["/Parent"]
        value = _entry(field, "/V")
        words = ", ".join(each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str))
        if words and words != "/Off":
            label = _entry(field, "/TU") or _entry(field, "/T") or "field"
            yield f"{label}: [{words.removeprefix('/') if field.get('/FT') == '/Btn' else words}]"


def _entry(dictionary: Any, key: str) -> Any:
    """`get` alone does not follow a reference."""
    entry = dictionary.get(key)
    return None if entry is None else entry.get_object()


def pdf_text(data: bytes, name: str) -> tuple[str, list[str]]:
    with _pages(data, name) as opened:
        pages = ["\n".join([page.extract_text(), *dict.fromkeys(_filled_in(page))]) for page in opened]
    if not pages:
        raise _damaged(name, "it has no pages")
    text = "\n\n".join(f"## PDF page {number}\n\n{page}" for number, page in enumerate(pages, 1))
    remarks = []
    if bare := [number for number, page in enumerate(pages, 1) if not page.strip()]:
        remarks.append(
            f"There is no text on {numbered('page', bare)} of {len(pages):,}, as in a scan. "
            f"look_at({name!r}, page={bare[0]}) shows a page."
        )
    return well_formed(text), remarks


def pdf_picture(data: bytes, name: str, number: int) -> tuple[Image.Image, int]:
    """Also how many pages there are."""
    preload("pypdfium2")
    import pypdfium2

    try:
        with pdfium_is_busy, closing(pypdfium2.PdfDocument(data)) as document:
            document.init_forms()  # Or what was filled into a form is not drawn.
            if not 1 <= number <= len(document):
                raise SetupError(f"{name} has {counted(len(document), 'page')}, so there is no page {number}.")
            page = document[number - 1]
            # Closed here, as the garbage collector would do it outside the lock.
            with closing(page.render(scale=LONGEST_SIDE / max(page.get_size()))) as bitmap:
                return flatten(bitmap.to_pil()), len(document)
    except (pypdfium2.PdfiumError, ValueError, ZeroDivisionError) as error:
        if getattr(error, "err_code", None) == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise _protected(name) from error
        raise _damaged(name, error) from error


def _protected(name: str) -> SetupError:
    return SetupError(f"{name} is protected by a password. Get a copy without one.")


def _damaged(name: str, cause: object) -> SetupError:
    return SetupError(f"{name} is damaged or cut short ({one_line(cause, 100).rstrip('.')}). Get it again.")
