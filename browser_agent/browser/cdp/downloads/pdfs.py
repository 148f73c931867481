"""PDFs on their way to Chrome's viewer. A site may give one only once, as to a form, so each is kept as a download."""

from contextlib import suppress
from urllib.parse import urldefrag

from browser_agent.browser import events
from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.cdp.downloads.following import Downloads
from browser_agent.browser.cdp.downloads.keeping import keep, name_in
from browser_agent.browser.cdp.tab import Frame, ShownPdf, Tab
from browser_agent.browser.cdp.tabs import Tabs
from browser_agent.browser.context import RunContext
from browser_agent.core.files import MEGABYTE, cannot_write
from browser_agent.net.exchanges import Headers, Request, Response, header
from browser_agent.net.large_bodies import becomes_download, media_type, stated_size

CONTENT_TYPE = "application/pdf"
MAX_MEGABYTES = 50
# The viewer shows the first pages of a long file while the rest comes, if the site can send any part of it again.
LARGEST_STATIC_MEGABYTES = 10
# Some sites let a page's markup follow the PDF.
END_MARK_WITHIN_BYTES = 200_000


class Pdfs:
    def __init__(self, tabs: Tabs, context: RunContext, downloads: Downloads) -> None:
        self._context, self._downloads = context, downloads
        self._reloads: dict[str, ShownPdf] = {}
        """By the id of their request."""
        tabs.on("Page.frameStartedNavigating", self._navigation_started)

    def coming(self, frame: Frame | None, request: Request, response: Response) -> ShownPdf | None:
        """The PDF that this response brings, if its body is wanted."""
        is_pdf = request.kind == "document" and media_type(response.headers) == CONTENT_TYPE and response.status < 300
        if frame and request.kind == "document" and not (is_pdf or becomes_download(request, response)):
            frame.tab.pdfs.pop(frame.id, None)
        if not (frame and is_pdf and self._context.rules.keeps_form_pdfs) or becomes_download(request, response):
            return None
        name, size = _name(request.url, response.headers), stated_size(response.headers)
        shown = frame.tab.pdfs[frame.id] = ShownPdf(request.url, name, request.method != "GET", size)
        is_static = not shown.is_for_form and header(response.headers, "accept-ranges") == "bytes"
        return shown if (size or 0) <= (LARGEST_STATIC_MEGABYTES if is_static else MAX_MEGABYTES) * MEGABYTE else None

    def keep(self, shown: ShownPdf, body: bytes) -> None:
        # Chrome gives what has come of a body that broke off as if that were all.
        if (shown.size is None or len(body) < shown.size) and b"%%EOF" not in body[-END_MARK_WITHIN_BYTES:]:
            self._report(shown, f"It broke off after {len(body):,} bytes.")
            return
        try:
            keep_pdf(self._context, shown, body)
        except OSError as error:
            assert self._context.downloads
            self._report(shown, cannot_write(self._context.downloads, error))

    def _report(self, shown: ShownPdf, cause: str) -> None:
        self._context.journal.add(failure := events.DownloadFailed(shown.name, cause))
        self._downloads.on_loss(failure)

    def copy_for_reload(self, request_id: str) -> Response | None:
        if (shown := self._reloads.pop(request_id, None)) and shown.path:
            with suppress(OSError):
                return Response(200, [("Content-Type", CONTENT_TYPE)], shown.path.read_bytes())
        return Response(0, error="Aborted") if shown and shown.is_for_form else None

    def _navigation_started(self, tab: Tab, event: Json, _: str) -> None:
        """The viewer goes to a place in a PDF only as it loads, and a reload would send a form again."""
        shown, (url, place) = tab.pdfs.get(event["frameId"]), urldefrag(event["url"])
        is_reload = event["navigationType"].startswith("reload")
        if is_reload and shown and shown.url == url and (shown.is_for_form or place):
            self._reloads[event["loaderId"]] = shown


def pdf_in(frame: Frame) -> ShownPdf:
    url, shown = urldefrag(frame.url).url, frame.tab.pdfs.get(frame.id)
    if not shown or shown.url != url:  # It came from a script or a service worker.
        shown = frame.tab.pdfs[frame.id] = ShownPdf(url, _name(url, []))
    return shown


def keep_pdf(context: RunContext, shown: ShownPdf, body: bytes) -> None:
    """Once in a run, however often it is shown."""
    shown.size = len(body)
    if not (body and (folder := context.downloads)):
        return
    url = context.secrets.redact(shown.url)
    earlier = (file.path for file in context.files.known if file.url == url and file.path.parent == folder)
    same = (
        path for path in earlier if path.exists() and path.stat().st_size == len(body) and path.read_bytes() == body
    )
    name = context.secrets.redact(shown.name)
    shown.path = next(same, None) or keep(context, folder, name, shown.url, lambda path: path.write_bytes(body))
    context.journal.add(events.PdfKept(shown.path.name))


def _name(url: str, headers: Headers) -> str:
    name = name_in(url, headers) if url.startswith("http") else "download"
    return name if name.lower().endswith(".pdf") else f"{name}.pdf"
