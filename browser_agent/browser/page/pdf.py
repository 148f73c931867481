"""The text of a PDF that is open in Chrome's viewer."""

import base64
import io
import logging
from functools import lru_cache

from PIL import Image

from browser_agent.browser.cdp.tab import Frame
from browser_agent.browser.dom.geometry import View, call_each
from browser_agent.core.files import MEGABYTE
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed

CONTENT_TYPE = "application/pdf"
MAX_MEGABYTES = 50


def is_open_in(frame: Frame) -> bool:
    return bool(frame.call("contentType") == CONTENT_TYPE)


def frames_among(shown: list[View]) -> list[Frame]:
    return [view.frame for view, kind in call_each(shown, "contentType") if kind == CONTENT_TYPE]


def shows_paper(screenshot: bytes) -> bool:
    """Until it has drawn a page, the viewer is dark grey below its toolbar."""
    image = Image.open(io.BytesIO(screenshot)).convert("L")
    return any(image.crop((image.width // 3, 100, image.width - 50, image.height - 50)).histogram()[128:])


def pages(frame: Frame) -> list[str]:
    tab = frame.tab
    encoded = frame.call("documentBytes", MAX_MEGABYTES * MEGABYTE)
    if encoded is None:
        raise ActionFailed(f"This PDF is larger than the limit of {MAX_MEGABYTES} MB. Read it from the screenshots.")
    texts = tab.context.secrets.redact(list(tab.context.clock.call(lambda: _extract(encoded))))
    if not any(text.strip() for text in texts):
        raise ActionFailed("This PDF holds pictures of pages, with no text. Read it from the screenshots.")
    if tab.context.keeps_text:
        tab.context.journal.texts += [(url, "\n".join(texts)) for url in {tab.url, frame.url}]
    return texts


@lru_cache(maxsize=1)
def _extract(encoded: str) -> tuple[str, ...]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        return tuple(page.extract_text() for page in PdfReader(io.BytesIO(base64.b64decode(encoded))).pages)
    except Exception as error:  # A damaged file can raise nearly anything inside the parser.
        raise ActionFailed(f"The PDF's text cannot be read ({one_line(error, 100)}). Use the screenshots.") from error
