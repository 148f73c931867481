"""Requests held in flight: refused by the host policy, answered from the tape, or copied onto it."""

import base64
from concurrent.futures import Future
from http import HTTPStatus
from urllib.parse import urlsplit

from browser_agent.browser.context import RunContext
from browser_agent.browser.devtools import DevTools, Json
from browser_agent.browser.tab import Tab
from browser_agent.browser.tabs import Tabs
from browser_agent.exchanges import Request, Response, Tape, header

# Waiting for the whole of these would keep them from the page for ever.
STREAM_TYPES = ("text/event-stream", "application/x-ndjson", "application/stream+json", "multipart/x-mixed-replace")
# The body on the tape is already decoded and whole.
TRANSPORT_HEADERS = {"content-encoding", "content-length", "transfer-encoding"}
PHRASES = {status.value: status.phrase for status in HTTPStatus}


class Interception:
    """One handler on the browser's own session sees every tab, frame and worker."""

    def __init__(self, devtools: DevTools, tabs: Tabs, context: RunContext) -> None:
        self._devtools, self._tabs, self._context = devtools, tabs, context
        self._streams: dict[str, bytearray] = {}
        devtools.on("Fetch.requestPaused", self._paused)
        tabs.on("Network.responseReceived", self._stream_began)
        tabs.on("Network.dataReceived", self._stream_grew)

    def enable_if_needed(self) -> None:
        if self._context.tape or self._context.policy.allowed:
            self._devtools.send("Fetch.enable", patterns=[{"urlPattern": "http*"}])

    def _paused(self, event: Json, _: str | None) -> None:
        tape, held = self._context.tape, {"requestId": event["requestId"]}
        if tape and ("responseStatusCode" in event or "responseErrorReason" in event):
            self._copy(event, tape)
        elif self._context.policy.refusal(event["request"]["url"]):
            self._devtools.send("Fetch.failRequest", errorReason="BlockedByClient", **held)
        elif not tape or (response := tape.play(self._request(event))) is None:
            self._devtools.send("Fetch.continueRequest", interceptResponse=tape is not None, **held)
        elif response.error:
            self._devtools.send("Fetch.failRequest", errorReason=response.error, **held)
        else:
            kept = [(name, value) for name, value in response.headers if name.lower() not in TRANSPORT_HEADERS]
            self._devtools.send(
                "Fetch.fulfillRequest",
                responseCode=response.status,
                responsePhrase=PHRASES.get(response.status, "Unknown"),
                responseHeaders=[{"name": name, "value": line} for name, value in kept for line in value.split("\n")],
                body=base64.b64encode(response.body).decode(),
                **held,
            )

    def _copy(self, event: Json, tape: Tape) -> None:
        request, status = self._request(event), event.get("responseStatusCode", 0)
        headers = [(entry["name"], entry["value"]) for entry in event.get("responseHeaders", [])]

        def keep(body: bytes | bytearray) -> None:
            tape.keep(request, Response(status, headers, body, event.get("responseErrorReason")))
            self._devtools.send("Fetch.continueRequest", requestId=event["requestId"])

        def keep_body(reply: Future[Json]) -> None:
            # It fails when the page has lost interest, or the site hangs up halfway.
            found = {} if reply.exception() else reply.result()
            body = found.get("body", "")
            keep(base64.b64decode(body) if found.get("base64Encoded") else body.encode())

        if header(headers, "content-type").startswith(STREAM_TYPES):
            keep(self._streams.setdefault(event.get("networkId", ""), bytearray()))
        elif not status or (300 <= status < 400 and header(headers, "location")) or event["resourceType"] == "Media":
            keep(b"")
        else:
            self._devtools.send("Fetch.getResponseBody", requestId=event["requestId"]).add_done_callback(keep_body)

    def _stream_began(self, _tab: Tab, event: Json, session: str) -> None:
        if (body := self._streams.get(event["requestId"])) is not None:

            def keep_start(reply: Future[Json]) -> None:
                if not reply.exception():
                    body[:0] = base64.b64decode(reply.result()["bufferedData"])

            reply = self._devtools.send("Network.streamResourceContent", session, requestId=event["requestId"])
            reply.add_done_callback(keep_start)

    def _stream_grew(self, _tab: Tab, event: Json, _: str) -> None:
        if (body := self._streams.get(event["requestId"])) is not None:
            body += base64.b64decode(event.get("data", ""))

    def _request(self, event: Json) -> Request:
        found = event["request"]
        body = b"".join(base64.b64decode(part.get("bytes", "")) for part in found.get("postDataEntries", []))
        is_page = event["resourceType"] == "Document" and not self._is_foreign_frame(event["frameId"], found["url"])
        return Request(found["method"], found["url"], list(found["headers"].items()), body, is_page)

    def _is_foreign_frame(self, frame_id: str, url: str) -> bool:
        holder = next((tab for tab in self._tabs.open if frame_id in tab.frames), self._tabs.current)
        if not holder or holder.id == frame_id:
            return False
        return urlsplit(holder.url).netloc != urlsplit(url).netloc
