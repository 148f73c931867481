"""Live WebSockets: followed so that they can be waited for, and copied onto the tape."""

import base64
from dataclasses import dataclass, field

from browser_agent.browser.cdp.devtools import DevTools, Json
from browser_agent.browser.cdp.sockets.stand_ins import StandIns
from browser_agent.browser.cdp.sockets.waits import SocketWaits
from browser_agent.browser.cdp.tab import Tab
from browser_agent.browser.cdp.tabs import Tabs
from browser_agent.browser.context import RunContext
from browser_agent.net.exchanges import Closed, Headers, Payload, Request, Response, SocketLog

TEXT_FRAME, BINARY_FRAME = 1, 2


@dataclass
class Taped:
    url: str
    log: SocketLog
    request_headers: Headers = field(default_factory=list)
    has_ended: bool = False


class Sockets:
    def __init__(self, devtools: DevTools, tabs: Tabs, context: RunContext) -> None:
        self._tabs, self._context = tabs, context
        self.waits = SocketWaits()
        self._stand_ins = StandIns(devtools, tabs, context, self.waits, self._close_seen)
        self._live: dict[tuple[str, str], Taped | None] = {}
        """By session and request."""
        devtools.on("Network.webSocketCreated", self._created_anywhere)
        devtools.on("Target.detachedFromTarget", lambda event, _: self._forget(event["sessionId"]))
        tabs.on("Runtime.executionContextsCleared", lambda _tab, _event, session: self._forget(session))
        tabs.on("Network.webSocketCreated", self._created)
        tabs.on("Network.webSocketWillSendHandshakeRequest", self._asking)
        tabs.on("Network.webSocketHandshakeResponseReceived", self._answered)
        tabs.on("Network.webSocketFrameSent", self._sent)
        tabs.on("Network.webSocketFrameReceived", self._received)
        tabs.on("Network.webSocketClosed", self._closed)

    def forget_all(self) -> None:
        self._live.clear()
        self._stand_ins.stop_all()
        self.waits.forget_all()

    def _forget(self, session: str) -> None:
        for key in [key for key in list(self._live) if key[0] == session]:
            self._live.pop(key, None)
            self.waits.closed(key)

    def _created_anywhere(self, event: Json, session: str | None) -> None:
        if self._context.tape and session in self._tabs.workers:
            self._context.tape.leave_out("WebSockets in workers", event["url"])

    def _created(self, tab: Tab, event: Json, session: str) -> None:
        key, url, tape = (session, event["requestId"]), event["url"], self._context.tape
        if not (tape and tape.predates_sockets):
            self.waits.connecting(key, tab, url)
        can_be_taped = tape and session not in self._tabs.workers
        log = tape.keep_socket(Request("GET", url, kind="websocket")) if tape and can_be_taped else None
        self._live[key] = Taped(url, log) if log else None

    def _asking(self, _tab: Tab, event: Json, session: str) -> None:
        if taped := self._live.get((session, event["requestId"])):
            taped.request_headers = list(event["request"]["headers"].items())

    def _answered(self, _tab: Tab, event: Json, session: str) -> None:
        key, response = (session, event["requestId"]), event["response"]
        self.waits.opened(key)
        if taped := self._live.get(key):
            taped.log.answered(taped.request_headers, Response(response["status"], list(response["headers"].items())))

    def _sent(self, _tab: Tab, event: Json, session: str) -> None:
        if (data := _payload(event["response"])) is not None:
            self.waits.sent(key := (session, event["requestId"]), data)
            if taped := self._live.get(key):
                taped.log.sent(data)

    def _received(self, _tab: Tab, event: Json, session: str) -> None:
        if (data := _payload(event["response"])) is not None:
            self.waits.received(key := (session, event["requestId"]), data)
            if taped := self._live.get(key):
                taped.log.received(data)

    def _closed(self, _tab: Tab, event: Json, session: str) -> None:
        self.waits.closed(key := (session, event["requestId"]))
        if taped := self._live.pop(key, None):
            taped.has_ended = True
            self._live[key] = taped  # Last, since the page reports next how it ended.

    def _close_seen(self, session: str, report: Json) -> None:
        for key, taped in reversed(list(self._live.items())):
            if taped and taped.has_ended and (key[0], taped.url) == (session, report["url"]):
                del self._live[key]
                if not report["byPage"]:
                    taped.log.received(Closed(report["code"], report["reason"], report["wasClean"]))
                return


def _payload(frame: Json) -> Payload | None:
    if frame["opcode"] == BINARY_FRAME:
        return base64.b64decode(frame["payloadData"])
    return str(frame["payloadData"]) if frame["opcode"] == TEXT_FRAME else None
