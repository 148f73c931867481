"""A strip of a PDF's page, with some of its words highlighted."""

from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from PIL import Image, ImageChops, ImageDraw

from browser_agent.core.images import HIGHLIGHT
from browser_agent.core.imports import preload
from browser_agent.data.reading.pdf import pdfium_is_busy

LONGEST_SIDE = 1600
CONTEXT, MARGIN = 140, 3

Pieces = list[tuple[str, bool]]
"""Text in a row, each piece with whether it is to be highlighted."""


def marked_pdf(data: bytes, pieces: Pieces, redact: Callable[[str], str]) -> Image.Image | None:
    """None if no one page has the words in this order, or if that page shows a secret."""
    preload("pypdfium2")
    import pypdfium2

    letters = [(letter, is_marked) for text, is_marked in pieces for letter in _bare(text)]
    wanted = "".join(letter for letter, _ in letters)
    with suppress(pypdfium2.PdfiumError), pdfium_is_busy, closing(pypdfium2.PdfDocument(data)) as document:
        for page in document:
            with closing(page), closing(page.get_textpage()) as words:
                if wanted not in _bare(text := words.get_text_range()):
                    continue
                # The text above leaves some characters out, so its places are not those of their boxes.
                each = [chr(pypdfium2.raw.FPDFText_GetUnicode(words, at)) for at in range(words.count_chars())]
                places = [at for at, letter in enumerate(each) if _bare(letter)]
                if (start := _bare("".join(each)).find(wanted)) < 0 or redact(text) != text:
                    return None
                marked = [at for at, (_, is_marked) in zip(places[start:], letters, strict=False) if is_marked]
                return _strip(page, [words.get_charbox(at, loose=True) for at in marked])
    return None


def _bare(text: str) -> str:
    """Readers differ in their spacing, and in what they make of a hyphen at a line's end."""
    return "".join(letter for letter in text if letter.isprintable() and letter not in " -")


def _strip(page: Any, boxes: list[tuple[float, float, float, float]]) -> Image.Image | None:
    # A filled-in field is an annotation, and was not searched for secrets.
    with closing(page.render(scale=LONGEST_SIDE / max(page.get_size()), draw_annots=False)) as bitmap:
        image, place = bitmap.to_pil().convert("RGB"), bitmap.get_posconv(page).to_bitmap
    marks = Image.new("RGB", image.size, "white")
    for box in boxes:
        (left, right), (top, bottom) = map(sorted, zip(place(*box[:2]), place(*box[2:]), strict=True))
        ImageDraw.Draw(marks).rectangle((left - MARGIN, top, right + MARGIN, bottom), HIGHLIGHT)
    if not (marked := ImageChops.invert(marks).getbbox()):
        return None
    strip = 0, max(0, marked[1] - CONTEXT), image.width, min(image.height, marked[3] + CONTEXT)
    return ImageChops.multiply(image, marks).crop(strip)
