"""Requests held in flight: refused by the host policy, answered from the tape, or copied on their way."""

import base64
import time
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from browser_agent.browser.cdp.challenges import Challenges
from browser_agent.browser.cdp.copying import Arrival, Copier, Paused
from browser_agent.browser.cdp.devtools import DevTools, Json
from browser_agent.browser.cdp.downloads.following import Downloads
from browser_agent.browser.cdp.downloads.pdfs import Pdfs
from browser_agent.browser.cdp.tab import Frame
from browser_agent.browser.cdp.tabs import Tabs
from browser_agent.browser.context import RunContext
from browser_agent.net.exchanges import Request, Response, header
from browser_agent.net.large_bodies import DOWNLOAD, FileResponse, becomes_download


class Interception:
    """One handler on the browser's own session sees every tab, frame and worker. A guest asks its own tabs alone."""

    def __init__(
        self, devtools: DevTools, tabs: Tabs, context: RunContext, downloads: Downloads, pdfs: Pdfs, is_guest: bool
    ) -> None:
        self._devtools, self._tabs, self._context, self._is_guest = devtools, tabs, context, is_guest
        self._downloads, self._pdfs = downloads, pdfs
        self._challenges = Challenges(devtools, context)
        self._copier = Copier(devtools, tabs, context, downloads)
        tabs.on_attach = self._prepare
        self._started: dict[str, float] = {}
        """When each request went to the site, until its response comes."""
        devtools.on("Fetch.requestPaused", self._paused)

    def start(self) -> None:
        self._copier.forget_all()
        self._started.clear()
        self._context.logins.forget_answers()
        self.update()

    def update(self) -> None:
        """Also after a login has been given."""
        for session in self._tabs.sessions:
            self._prepare(session)
        if not self._is_guest:
            self._enable(None)

    def _prepare(self, session: str) -> None:
        if self._is_guest:
            self._enable(session)
        if self._challenges.can_be_answered:  # A challenge to a service worker's request never reaches us.
            self._devtools.send("Network.setBypassServiceWorker", session, bypass=True)

    def _enable(self, session: str | None) -> None:
        answers = self._challenges.can_be_answered
        # Documents are always held, since any of them may be a download, or a PDF that comes only once.
        holds_all = self._context.tape or self._context.policy.allowed or answers or self._is_guest
        pattern = {"urlPattern": "http*"} | ({} if holds_all else {"resourceType": "Document"})
        self._devtools.send("Fetch.enable", session, patterns=[pattern], handleAuthRequests=answers)

    def _paused(self, event: Json, session: str | None) -> None:
        if session and not self._is_guest:
            return  # A hidden page answers its own.
        paused = Paused(self._devtools, session, event)
        if "responseStatusCode" not in event and "responseErrorReason" not in event:
            self._asked(paused, self._request(event))
        elif started := self._started.pop(event["requestId"], None):
            self._answered(paused, replace(self._request(event), started=started))
        else:  # Chrome also stops here when a body that is on its way breaks off.
            paused.send("Fetch.continueRequest")

    def _asked(self, paused: Paused, request: Request) -> None:
        event, tape = paused.event, self._context.tape
        if request.kind == DOWNLOAD:
            self._downloads.asked(event["requestId"], request.url, event.get("redirectedRequestId"))
        if self._context.policy.refusal(request.url):
            self._answer(paused, request, Response(0, error="BlockedByClient"))
        elif response := self._pdfs.copy_for_reload(event.get("networkId", "")):
            self._answer(paused, request, response)
        elif response := tape.play(request) if tape else None:
            if pdf := self._pdfs.coming(self._frame(event.get("frameId", "")), request, response):
                self._pdfs.keep(pdf, bytes(response.body))
            self._answer(paused, request, response)
        elif tape or event["resourceType"] == "Document":
            self._started[event["requestId"]] = time.time()
            paused.send("Fetch.continueRequest", interceptResponse=True)
        else:
            paused.send("Fetch.continueRequest")

    def _answer(self, paused: Paused, request: Request, response: Response) -> None:
        self._expect_download(paused.event, request, response)
        if response.error:
            paused.send("Fetch.failRequest", errorReason=response.error)
        elif isinstance(response, FileResponse):
            paused.answer(response, self._downloads.stand_in_for(response.file))
        else:
            paused.answer(response, response.body)

    def _answered(self, paused: Paused, request: Request) -> None:
        event = paused.event
        headers = [(entry["name"], entry["value"]) for entry in event.get("responseHeaders", [])]
        response = Response(event.get("responseStatusCode", 0), headers, error=event.get("responseErrorReason"))
        file, frame = self._expect_download(event, request, response), self._frame(event.get("frameId", ""))
        keep_pdf = partial(self._pdfs.keep, pdf) if (pdf := self._pdfs.coming(frame, request, response)) else None
        arrival = Arrival(request, response, frame, file, keep_pdf)
        if tape := self._context.tape:
            self._copier.copy(paused, arrival, tape)
        else:
            self._copier.copy_without_tape(paused, arrival)

    def _expect_download(self, event: Json, request: Request, response: Response) -> Future[Path | None] | None:
        """The file that this response will be saved as, if it will."""
        if 300 <= response.status < 400 and header(response.headers, "location"):
            self._downloads.redirected(event["requestId"])
        elif request.kind == DOWNLOAD or becomes_download(request, response):
            file = self._downloads.answered(event["requestId"], request.url, response)
            return file if response.status == 200 else None
        return None

    def _request(self, event: Json) -> Request:
        found = event["request"]
        body = b"".join(base64.b64decode(part.get("bytes", "")) for part in found.get("postDataEntries", []))
        is_page = event["resourceType"] == "Document" and not self._is_foreign_frame(event["frameId"], found["url"])
        headers, kind = list(found["headers"].items()), event["resourceType"].lower()
        # A link with the `download` attribute is fetched by the browser itself, unknown to any tab.
        if kind == "document" and "networkId" not in event and not header(headers, "upgrade-insecure-requests"):
            kind = DOWNLOAD
        return Request(found["method"], found["url"], headers, body, is_page, kind)

    def _is_foreign_frame(self, frame_id: str, url: str) -> bool:
        frame = self._frame(frame_id)
        return bool(frame and frame.parent and urlsplit(frame.tab.url).netloc != urlsplit(url).netloc)

    def _frame(self, frame_id: str) -> Frame | None:
        """A frame that has not been announced yet is taken for one inside the current tab."""
        known = next((tab.frames[frame_id] for tab in self._tabs.open if frame_id in tab.frames), None)
        tab = self._tabs.current
        return known or (Frame(frame_id, tab, tab.session, tab.main) if tab else None)
