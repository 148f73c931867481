"""Copying live responses onto the tape. Most are held until they are whole; streams and files go on at once."""

import base64
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from http import HTTPStatus
from pathlib import Path
from typing import Any

from browser_agent.browser.cdp.devtools import DevTools, Json
from browser_agent.browser.cdp.downloads.following import Downloads
from browser_agent.browser.cdp.hidden_page import bytes_of, pieces_of_stream
from browser_agent.browser.cdp.tab import Frame, Tab
from browser_agent.browser.cdp.tabs import Tabs
from browser_agent.browser.context import RunContext
from browser_agent.core.clock import in_background
from browser_agent.core.files import MEGABYTE
from browser_agent.net.exchanges import Headers, Request, Response, Tape, has_body
from browser_agent.net.large_bodies import (
    BROKEN_OFF,
    MAX_BODY_MEGABYTES,
    TABLES_AND_CARDS,
    TOO_LARGE,
    BodyFile,
    FileResponse,
    LateResponse,
    is_file_for_the_user,
    media_type,
    stated_size,
)

# Waiting for the whole of these would keep them from the page for ever.
STREAM_TYPES = ("text/event-stream", "application/x-ndjson", "application/stream+json", "multipart/x-mixed-replace")
# A smaller download is recorded as any other body is.
SMALLEST_FILE_MEGABYTES = 4
# The body that we hand to Chrome is already decoded and whole.
TRANSPORT_HEADERS = {"content-encoding", "content-length", "transfer-encoding"}
PHRASES = {status.value: status.phrase for status in HTTPStatus}


@dataclass(frozen=True)
class Paused:
    """A request that Chrome holds until it is told how to go on."""

    devtools: DevTools
    session: str | None
    event: Json

    def send(self, method: str, **params: Any) -> Future[Json]:
        return self.devtools.send(method, self.session, requestId=self.event["requestId"], **params)

    def answer(self, response: Response, body: bytes | bytearray) -> None:
        kept = [(name, value) for name, value in response.headers if name.lower() not in TRANSPORT_HEADERS]
        self.send(
            "Fetch.fulfillRequest",
            responseCode=response.status,
            responsePhrase=PHRASES.get(response.status, "Unknown"),
            responseHeaders=[{"name": name, "value": line} for name, value in kept for line in value.split("\n")],
            body=base64.b64encode(body).decode(),
        )

    def with_body(self, use: Callable[[bytes | None], None]) -> None:
        """None if it breaks off. The request goes on afterwards."""

        def came(reply: Future[Json]) -> None:
            try:
                use(None if reply.exception() else bytes_of(reply.result(), "body"))
            finally:
                self.send("Fetch.continueRequest")

        self.send("Fetch.getResponseBody").add_done_callback(came)


@dataclass(frozen=True)
class Arrival:
    request: Request
    response: Response
    """Without its body."""
    frame: Frame | None
    file: Future[Path | None] | None
    """Set if it becomes a download."""
    also_keep: Callable[[bytes], None] | None


class Copier:
    def __init__(self, devtools: DevTools, tabs: Tabs, context: RunContext, downloads: Downloads) -> None:
        self._devtools, self._context, self._downloads = devtools, context, downloads
        self._streams: dict[str, bytearray] = {}
        self._headers: defaultdict[tuple[str, int], Headers] = defaultdict(list)
        self._hops: Counter[tuple[str, str]] = Counter()
        devtools.on("Network.responseReceivedExtraInfo", self._cookies_set)
        tabs.on("Network.dataReceived", self._stream_grew)

    def forget_all(self) -> None:
        for kept in (self._streams, self._headers, self._hops):
            kept.clear()

    def copy(self, paused: Paused, arrival: Arrival, tape: Tape) -> None:
        event, request = paused.event, arrival.request
        headers = self._headers_of(event.get("networkId") or event["requestId"], "held")
        headers += arrival.response.headers
        response, size = replace(arrival.response, headers=headers), stated_size(headers)
        is_scripts_file = request.kind in ("xhr", "fetch") and is_file_for_the_user(headers)
        kind, pending = (
            media_type(headers),
            arrival.frame and arrival.frame.tab.requests.get(event.get("networkId", "")),
        )
        if (
            pending and is_scripts_file and response.status == 200
        ):  # The tab hears of the response only once it goes on.
            pending.brings_file = True

        def keep(kept: Response) -> None:
            tape.keep(request, kept)
            paused.send("Fetch.continueRequest")

        def keep_body(body: bytes | None) -> None:
            tape.keep(request, _with_body(response, body))
            if arrival.also_keep and body:
                arrival.also_keep(body)

        if arrival.file:
            late = LateResponse(response.status, headers, whole=Future())
            arrival.file.add_done_callback(lambda file: late.whole.set_result(_with_file(response, file.result())))
            keep(late)
        elif not has_body(request.method, response):
            keep(response)
        elif kind.startswith(STREAM_TYPES) and arrival.frame:
            self._tap(event.get("networkId", ""), arrival.frame.session, response, keep)
        elif event["resourceType"] == "Media":
            keep(replace(response, left_out="audio or video"))
        elif (size or 0) > MAX_BODY_MEGABYTES * MEGABYTE:
            keep(replace(response, left_out=TOO_LARGE))
        # A stream that we take over ends alike whether or not it broke off, and a short table would pass for whole.
        elif size is None and (arrival.also_keep or (is_scripts_file and not TABLES_AND_CARDS.match(kind))):
            if pending:
                pending.brings_file = False  # It is followed as a download instead.
            tape.keep(request, late := LateResponse(response.status, headers, whole=Future()))
            in_background(lambda: self._take_over(paused, replace(arrival, response=response), late.whole))
        else:
            paused.with_body(keep_body)

    def copy_without_tape(self, paused: Paused, arrival: Arrival) -> None:
        if not (keep := arrival.also_keep):
            paused.send("Fetch.continueRequest")
        elif stated_size(arrival.response.headers) is None:
            in_background(lambda: self._take_over(paused, arrival, Future()))
        else:
            paused.with_body(lambda body: keep(body) if body else None)

    def _tap(self, request_id: str, session: str, response: Response, keep: Callable[[Response], None]) -> None:
        stream = replace(response, body=self._streams.setdefault(request_id, bytearray()))
        tap = self._devtools.send("Network.streamResourceContent", session, requestId=request_id)
        tap.add_done_callback(
            lambda done: keep(replace(stream, left_out="a stream in a worker") if done.exception() else stream)
        )

    def _take_over(self, paused: Paused, arrival: Arrival, whole: Future[Response]) -> None:
        """A PDF or a script's file of unknown size. Asked for at once, a large one would never come."""
        url, response = arrival.request.url, arrival.response

        def send(method: str, **params: Any) -> Json:
            return self._devtools.send(method, paused.session, **params).result()

        def pieces() -> Iterator[bytes]:
            yield from pieces_of_stream(send, paused.send("Fetch.takeResponseBodyAsStream").result()["stream"])

        body = self._downloads.receive(url, response.headers, pieces(), MAX_BODY_MEGABYTES * MEGABYTE)
        whole.set_result(
            replace(response, left_out=TOO_LARGE) if isinstance(body, Path) else _with_body(response, body)
        )
        if isinstance(body, bytes):
            if arrival.also_keep:
                arrival.also_keep(body)
            paused.answer(response, body)
        else:
            paused.send("Fetch.failRequest", errorReason="Aborted" if body else "ConnectionClosed")

    def _stream_grew(self, _tab: Tab, event: Json, _: str) -> None:
        if (body := self._streams.get(event["requestId"])) is not None:
            body += base64.b64decode(event.get("data", ""))

    def _cookies_set(self, event: Json, _: str | None) -> None:
        if self._context.tape:
            headers = self._headers_of(event["requestId"], "cookies")
            for name, lines in event["headers"].items():
                headers += [(name, line) for line in lines.split("\n") if name.lower() == "set-cookie"]

    def _headers_of(self, request_id: str, report: str) -> Headers:
        """Set-Cookie is reported apart from the other headers, before or after them, once for each redirect."""
        self._hops[request_id, report] += 1
        return self._headers[request_id, self._hops[request_id, report]]


def _with_body(response: Response, body: bytes | None) -> Response:
    return replace(response, left_out=BROKEN_OFF) if body is None else replace(response, body=body)


def _with_file(response: Response, path: Path | None) -> Response:
    try:
        if path and (size := path.stat().st_size) >= SMALLEST_FILE_MEGABYTES * MEGABYTE:
            return FileResponse(response.status, response.headers, file=BodyFile(path.open("rb"), size))
        return replace(response, body=path.read_bytes()) if path else replace(response, left_out=BROKEN_OFF)
    except OSError as error:
        return replace(response, left_out=f"the file could not be read: {error.strerror}")
