"""Python's side of js/sockets.js: the WebSockets that a replayed page has in place of real ones."""

import base64
import json
from collections.abc import Callable
from concurrent.futures import Future
from urllib.parse import urlsplit

from browser_agent.browser import events, scripts
from browser_agent.browser.cdp.devtools import BrowserLost, DevTools, Json
from browser_agent.browser.cdp.sockets.waits import SocketWaits
from browser_agent.browser.cdp.tab import Tab
from browser_agent.browser.cdp.tabs import Tabs
from browser_agent.browser.context import RunContext
from browser_agent.net.exchanges import Closed, Opened, Request, SocketEvent, SocketPeer

DELIVER = '(detail) => { dispatchEvent(new CustomEvent("browser-agent:socket", { detail })) }'
LOOPBACK = ("localhost", "127.0.0.1", "::1")

Key = tuple[str, int, int]
"""A session, a document's context in it, and the socket's number there."""


class StandIns:
    def __init__(
        self,
        devtools: DevTools,
        tabs: Tabs,
        context: RunContext,
        waits: SocketWaits,
        live_socket_ended: Callable[[str, Json], None],
    ) -> None:
        self._devtools, self._tabs, self._context, self._waits = devtools, tabs, context, waits
        self._live_socket_ended = live_socket_ended
        self._peers: dict[Key, SocketPeer] = {}
        tabs.on("Runtime.bindingCalled", self._reported)
        tabs.on("Runtime.executionContextDestroyed", self._documents_gone)
        tabs.on("Runtime.executionContextsCleared", self._documents_gone)
        devtools.on("Target.detachedFromTarget", lambda event, _: self._stop_in(event["sessionId"], None))

    def stop_all(self) -> None:
        for key in list(self._peers):
            self._stop(key)

    def _reported(self, tab: Tab, event: Json, session: str) -> None:
        if event["name"] != scripts.SOCKET_BINDING or not (tape := self._context.tape):
            return
        report = json.loads(event["payload"])
        key = (session, event["executionContextId"], report.get("id", 0))
        if report["type"] == "untaped":
            tape.leave_out(report["what"], report["url"])
        elif report["type"] == "ended":
            self._live_socket_ended(session, report)
        elif report["type"] == "connect":
            self._connect(key, tab, report["url"], report["protocols"])
        elif report["type"] == "close":
            self._stop(key)
            self._send(key, {"type": "close", "closing": report["closing"]})
        elif peer := self._peers.get(key):
            data = report["text"] if "text" in report else base64.b64decode(report["base64"])
            self._waits.sent(key, data)
            peer.hear(data)

    def _connect(self, key: Key, tab: Tab, url: str, protocols: list[str]) -> None:
        assert self._context.tape
        self._waits.connecting(key, tab, url)
        offer = [("Sec-WebSocket-Protocol", ", ".join(map(str, protocols)))] if protocols else []
        request = Request("GET", url, offer, kind="websocket")
        if refusal := self._context.policy.refusal(url):
            parts = urlsplit(url)
            self._context.journal.add(events.Blocked(f"{parts.scheme}://{parts.netloc}", None, refusal))
            self._deliver(key, Closed())
        elif peer := self._context.tape.play_socket(request, lambda event: self._deliver(key, event)):
            self._peers[key] = peer
        else:
            self._go_live(key, tab)

    def _go_live(self, key: Key, tab: Tab) -> None:
        def connect(_: object = None) -> None:
            self._send(key, {"type": "live"}).add_done_callback(lambda _: self._waits.closed(key))

        page = urlsplit(tab.url)
        if page.hostname not in LOOPBACK:
            connect()
            return
        # A replayed page came from no address, so Chrome takes it for a public one and keeps it from its own server.
        self._devtools.send(
            "Browser.setPermission",
            permission={"name": "loopback-network"},
            setting="granted",
            origin=f"{page.scheme}://{page.netloc}",
            browserContextId=self._tabs.browser_context,
        ).add_done_callback(connect)

    def _deliver(self, key: Key, event: SocketEvent) -> None:
        def arrived(reply: Future[Json]) -> None:
            if isinstance(event, Closed) or isinstance(reply.exception(), BrowserLost):
                self._stop(key)

        # Before the page hears it, or what the page sends in return would seem to have been answered by it.
        if isinstance(event, str | bytes):
            self._waits.received(key, event)
        elif isinstance(event, Opened):
            self._waits.opened(key)
        elif not event.is_clean:
            self._waits.broke(key)
        self._send(key, _delivery(event)).add_done_callback(arrived)

    def _send(self, key: Key, delivery: Json) -> Future[Json]:
        session, context, number = key
        return self._devtools.send(
            "Runtime.callFunctionOn",
            session,
            functionDeclaration=DELIVER,
            executionContextId=context,
            arguments=[{"value": delivery | {"id": number}}],
        )

    def _documents_gone(self, _tab: Tab, event: Json, session: str) -> None:
        self._stop_in(session, event.get("executionContextId"))

    def _stop_in(self, session: str, context: int | None) -> None:
        for key in list(self._peers):
            if key[0] == session and context in (None, key[1]):
                self._stop(key)

    def _stop(self, key: Key) -> None:
        self._waits.closed(key)
        if peer := self._peers.pop(key, None):
            peer.stop()


def _delivery(event: SocketEvent) -> Json:
    if isinstance(event, Opened):
        return {"type": "open", "protocol": event.protocol, "extensions": event.extensions}
    if isinstance(event, Closed):
        return {"type": "close", "closing": {"code": event.code, "reason": event.reason, "wasClean": event.is_clean}}
    if isinstance(event, bytes):
        return {"type": "message", "base64": base64.b64encode(event).decode()}
    return {"type": "message", "text": event}
