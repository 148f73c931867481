"""Requests held in flight: refused by the host policy, answered from the tape, or copied onto it."""

import base64
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from browser_agent.browser.cdp.challenges import Challenges
from browser_agent.browser.cdp.devtools import DevTools, Json
from browser_agent.browser.cdp.tab import Frame, Tab
from browser_agent.browser.cdp.tabs import Tabs
from browser_agent.browser.context import RunContext
from browser_agent.net.exchanges import Headers, Request, Response, Tape, has_body, header

# Waiting for the whole of these would keep them from the page for ever.
STREAM_TYPES = ("text/event-stream", "application/x-ndjson", "application/stream+json", "multipart/x-mixed-replace")
# The body on the tape is already decoded and whole.
TRANSPORT_HEADERS = {"content-encoding", "content-length", "transfer-encoding"}
PHRASES = {status.value: status.phrase for status in HTTPStatus}


class Interception:
    """One handler on the browser's own session sees every tab, frame and worker. A guest asks its own tabs alone."""

    def __init__(self, devtools: DevTools, tabs: Tabs, context: RunContext, is_guest: bool) -> None:
        self._devtools, self._tabs, self._context, self._is_guest = devtools, tabs, context, is_guest
        self._challenges = Challenges(devtools, context)
        tabs.on_attach = self._prepare
        self._streams: dict[str, bytearray] = {}
        self._headers: defaultdict[tuple[str, int], Headers] = defaultdict(list)
        self._hops: Counter[tuple[str, str]] = Counter()
        self._started: dict[str, float] = {}
        devtools.on("Fetch.requestPaused", self._paused)
        devtools.on("Network.responseReceivedExtraInfo", self._cookies_set)
        tabs.on("Network.dataReceived", self._stream_grew)

    def start(self) -> None:
        for kept in (self._streams, self._headers, self._hops, self._started):
            kept.clear()
        self._context.logins.forget_answers()
        self.update()

    def update(self) -> None:
        """Also after a login has been given."""
        for session in self._tabs.sessions:
            self._prepare(session)
        is_needed = self._context.tape or self._context.policy.allowed or self._challenges.can_be_answered
        if is_needed and not self._is_guest:
            self._enable(None)

    def _prepare(self, session: str) -> None:
        if self._is_guest:
            self._enable(session)
        if self._challenges.can_be_answered:  # A challenge to a service worker's request never reaches us.
            self._devtools.send("Network.setBypassServiceWorker", session, bypass=True)

    def _enable(self, session: str | None) -> None:
        answers = self._challenges.can_be_answered
        self._devtools.send("Fetch.enable", session, patterns=[{"urlPattern": "http*"}], handleAuthRequests=answers)

    def _paused(self, event: Json, session: str | None) -> None:
        if session and not self._is_guest:
            return  # A hidden page answers its own.
        tape = self._context.tape

        def send(method: str, **params: Any) -> Future[Json]:
            return self._devtools.send(method, session, requestId=event["requestId"], **params)

        if tape and ("responseStatusCode" in event or "responseErrorReason" in event):
            self._copy(event, tape, send)
        elif self._context.policy.refusal(event["request"]["url"]):
            send("Fetch.failRequest", errorReason="BlockedByClient")
        elif not tape or (response := tape.play(self._request(event))) is None:
            if tape:
                self._started[event["requestId"]] = time.time()
            send("Fetch.continueRequest", interceptResponse=tape is not None)
        elif response.error:
            send("Fetch.failRequest", errorReason=response.error)
        else:
            kept = [(name, value) for name, value in response.headers if name.lower() not in TRANSPORT_HEADERS]
            send(
                "Fetch.fulfillRequest",
                responseCode=response.status,
                responsePhrase=PHRASES.get(response.status, "Unknown"),
                responseHeaders=[{"name": name, "value": line} for name, value in kept for line in value.split("\n")],
                body=base64.b64encode(response.body).decode(),
            )

    def _copy(self, event: Json, tape: Tape, send: Callable[..., Future[Json]]) -> None:
        request = replace(self._request(event), started=self._started.pop(event["requestId"], None))
        status = event.get("responseStatusCode", 0)
        headers = self._headers_of(event.get("networkId") or event["requestId"], "held")
        headers += [(entry["name"], entry["value"]) for entry in event.get("responseHeaders", [])]

        def keep(body: bytes | bytearray = b"", left_out: str | None = None) -> None:
            response = Response(status, headers, body, event.get("responseErrorReason"))
            tape.keep(request, replace(response, left_out=left_out) if has_body(request.method, response) else response)
            send("Fetch.continueRequest")

        def keep_body(reply: Future[Json]) -> None:
            if reply.exception():
                keep(left_out="the page or the site broke it off")
            else:
                found = reply.result()
                keep(base64.b64decode(found["body"]) if found.get("base64Encoded") else found["body"].encode())

        if header(headers, "content-type").startswith(STREAM_TYPES) and (frame := self._frame(event["frameId"])):
            stream = self._streams[event.get("networkId", "")] = bytearray()
            tap = self._devtools.send("Network.streamResourceContent", frame.session, requestId=event.get("networkId"))
            tap.add_done_callback(lambda done: keep(stream, "a stream in a worker" if done.exception() else None))
        elif not status or (300 <= status < 400 and header(headers, "location")):
            keep()
        elif event["resourceType"] == "Media":
            keep(left_out="audio or video")
        else:
            send("Fetch.getResponseBody").add_done_callback(keep_body)

    def _cookies_set(self, event: Json, _: str | None) -> None:
        if self._context.tape:
            headers = self._headers_of(event["requestId"], "cookies")
            for name, lines in event["headers"].items():
                headers += [(name, line) for line in lines.split("\n") if name.lower() == "set-cookie"]

    def _headers_of(self, request_id: str, report: str) -> Headers:
        """Set-Cookie is reported apart from the other headers, before or after them, once for each redirect."""
        self._hops[request_id, report] += 1
        return self._headers[request_id, self._hops[request_id, report]]

    def _stream_grew(self, _tab: Tab, event: Json, _: str) -> None:
        if (body := self._streams.get(event["requestId"])) is not None:
            body += base64.b64decode(event.get("data", ""))

    def _request(self, event: Json) -> Request:
        found = event["request"]
        body = b"".join(base64.b64decode(part.get("bytes", "")) for part in found.get("postDataEntries", []))
        is_page = event["resourceType"] == "Document" and not self._is_foreign_frame(event["frameId"], found["url"])
        headers, kind = list(found["headers"].items()), event["resourceType"].lower()
        return Request(found["method"], found["url"], headers, body, is_page, kind)

    def _is_foreign_frame(self, frame_id: str, url: str) -> bool:
        frame = self._frame(frame_id)
        return bool(frame and frame.parent and urlsplit(frame.tab.url).netloc != urlsplit(url).netloc)

    def _frame(self, frame_id: str) -> Frame | None:
        """A frame that has not been announced yet is taken for one inside the current tab."""
        known = next((tab.frames[frame_id] for tab in self._tabs.open if frame_id in tab.frames), None)
        tab = self._tabs.current
        return known or (Frame(frame_id, tab, tab.session, tab.main) if tab else None)
