"""The text of a PDF that is open in Chrome's viewer."""

import base64
import io
from contextlib import suppress
from functools import lru_cache

from PIL import Image

from browser_agent.browser.cdp.downloads import pdfs
from browser_agent.browser.cdp.downloads.pdfs import MAX_MEGABYTES, keep_pdf, pdf_in
from browser_agent.browser.cdp.tab import Frame, ShownPdf
from browser_agent.browser.context import RunContext
from browser_agent.browser.dom.geometry import View, call_each
from browser_agent.core.files import MEGABYTE
from browser_agent.data.reading.pdf import pdf_pages
from browser_agent.errors import ActionFailed, SetupError

CONTENT_TYPE = pdfs.CONTENT_TYPE
FROM_SCREENSHOTS = "Read it from the screenshots."


def is_open_in(frame: Frame) -> bool:
    return bool(frame.call("contentType") == CONTENT_TYPE)


def frames_among(shown: list[View]) -> list[Frame]:
    return [view.frame for view, kind in call_each(shown, "contentType") if kind == CONTENT_TYPE]


def shows_paper(screenshot: bytes) -> bool:
    """Until it has drawn a page, the viewer is dark grey below its toolbar."""
    image = Image.open(io.BytesIO(screenshot)).convert("L")
    return any(image.crop((image.width // 3, 100, image.width - 50, image.height - 50)).histogram()[128:])


def pages(frame: Frame) -> list[str]:
    tab, context = frame.tab, frame.tab.context
    shown = pdf_in(frame) if context.rules.keeps_form_pdfs else None
    data = _bytes(frame, shown)
    texts = context.secrets.redact(list(context.clock.call(lambda: _extract(data))))
    if not any(text.strip() for text in texts):
        raise ActionFailed(f"This PDF holds pictures of pages, with no text. {_how_to_see(context, shown, data)}")
    if context.keeps_text:
        sources = {tab.url, frame.url, *([shown.path.name] if shown and shown.path else [])}
        context.journal.texts += [(source, "\n".join(texts)) for source in sources]
        context.snapshots.keep_pdf(map(context.secrets.redact, sources), data)
    return texts


def _bytes(frame: Frame, shown: ShownPdf | None) -> bytes:
    too_large = f"This PDF is larger than the limit of {MAX_MEGABYTES} MB. {FROM_SCREENSHOTS}"
    if shown and (shown.size or 0) > MAX_MEGABYTES * MEGABYTE:
        raise ActionFailed(too_large)
    if shown and shown.path:
        with suppress(OSError):
            return shown.path.read_bytes()
    if shown and shown.is_for_form:  # Without the form, its address may give another PDF.
        raise ActionFailed(f"There is no copy of this PDF, which was made for a form. {FROM_SCREENSHOTS}")
    if (encoded := frame.call("documentBytes", MAX_MEGABYTES * MEGABYTE)) is None:
        raise ActionFailed(too_large)
    return base64.b64decode(encoded)


def _how_to_see(context: RunContext, shown: ShownPdf | None, data: bytes) -> str:
    if shown and not (shown.path and shown.path.exists()):
        shown.path = None
        with suppress(OSError):
            keep_pdf(context, shown, data)
    return f'look_at("{shown.path.name}", page=1) shows each page.' if shown and shown.path else FROM_SCREENSHOTS


@lru_cache(maxsize=1)
def _extract(data: bytes) -> tuple[str, ...]:
    try:
        return tuple(pdf_pages(data))
    except SetupError as error:
        raise ActionFailed(f"{error} {FROM_SCREENSHOTS}") from error
