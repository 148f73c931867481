"""A DevTools socket that answers with futures. Selenium's own polls for replies, which costs 10 to 100 ms a command."""

import base64
import itertools
import json
import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote, urlsplit

import websocket

from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed, SetupError
from browser_agent.net.proxies import Proxy
from browser_agent.net.route import Route

Json = dict[str, Any]
Handler = Callable[[Json, str | None], None]
CONNECT_SECONDS = 30


class BrowserLost(ActionFailed):
    """Chrome or its tab has died or hangs. Only a new browser helps."""


class CommandFailed(ActionFailed):
    """Chrome refused a command, usually because its document or tab went away meanwhile."""


def _proxy_options(proxy: Proxy | None) -> Json:
    if proxy is None:
        # The library reads the environment unless it is given a proxy, and only then heeds the exceptions.
        return {"http_proxy_host": "unused.invalid", "http_proxy_port": 1, "http_no_proxy": ["*"]}
    if proxy.scheme != "http":
        raise SetupError(f"A distant Chrome is reached only through an http:// proxy, which {proxy.source} is not.")
    login = (proxy.username, proxy.password) if proxy.username else None
    return {"http_proxy_host": proxy.host, "http_proxy_port": proxy.port, "http_proxy_auth": login}


class DevTools:
    def __init__(self, address: str, route: Route) -> None:
        parts = urlsplit(address)
        login = base64.b64encode(unquote(f"{parts.username}:{parts.password}").encode()).decode()
        try:
            self._socket = websocket.create_connection(
                address,
                timeout=CONNECT_SECONDS,
                header=[f"Authorization: Basic {login}"] if parts.username else [],
                suppress_origin=True,
                skip_utf8_validation=True,
                sslopt={"ca_certs": route.trusted} if route.certificates else {},
                **_proxy_options(route.to_chrome.proxies.proxy_for(address)),
            )
        except (OSError, ValueError, websocket.WebSocketException) as error:
            raise SetupError(f"Cannot connect to Chrome's DevTools: {one_line(error, 200)}") from error
        self._socket.settimeout(None)
        self._numbers = itertools.count(1)
        self._waiting: dict[int, tuple[str | None, Future[Json]]] = {}
        self._handlers: dict[str, list[Handler]] = defaultdict(list)
        self.connected = True
        self.hidden_pages: set[str] = set()
        """Targets that are ours, but no tabs."""
        self.hidden_contexts: set[str] = set()
        """Browser contexts whose pages are all such."""
        self.on("Target.detachedFromTarget", self._abandon_session)
        threading.Thread(target=self._read, name="devtools", daemon=True).start()

    def on(self, event: str, handler: Handler) -> None:
        """Handlers run on the reading thread, so they may send but never wait."""
        self._handlers[event].append(handler)

    @contextmanager
    def listening(self, event: str, handler: Handler) -> Iterator[None]:
        self._handlers[event] = [*self._handlers[event], handler]
        try:
            yield
        finally:
            self._handlers[event] = [other for other in self._handlers[event] if other is not handler]

    def send(self, method: str, session: str | None = None, /, **params: Any) -> Future[Json]:
        number = next(self._numbers)
        reply: Future[Json] = Future()
        self._waiting[number] = (session, reply)
        message: Json = {"id": number, "method": method, "params": {k: v for k, v in params.items() if v is not None}}
        try:
            self._socket.send(json.dumps(message | ({"sessionId": session} if session else {})))
        except (OSError, websocket.WebSocketException):
            self.connected = False
        if not self.connected:
            self._fail(number, BrowserLost("Chrome stopped"))
        return reply

    def close(self) -> None:
        self.connected = False
        try:
            self._socket.abort()
        except OSError:
            return  # Chrome closed it first.

    def _read(self) -> None:
        try:
            while text := self._socket.recv():
                self._dispatch(json.loads(text))
        except (OSError, websocket.WebSocketException):
            pass
        finally:
            self.connected = False
            self._socket.shutdown()
            for number in list(self._waiting):
                self._fail(number, BrowserLost("Chrome stopped"))

    def _dispatch(self, message: Json) -> None:
        if "error" in message:
            self._fail(message.get("id", 0), CommandFailed(message["error"].get("message", "refused")))
        elif "id" in message:
            if waiting := self._waiting.pop(message["id"], None):
                waiting[1].set_result(message["result"])
        else:
            for handler in self._handlers.get(message["method"], ()):
                try:
                    handler(message.get("params", {}), message.get("sessionId"))
                except Exception:
                    # One odd event must not end the thread that every later command depends on.
                    logging.getLogger(__name__).exception("Could not handle %s", message["method"])

    def _abandon_session(self, event: Json, _: str | None) -> None:
        for number, (session, _reply) in list(self._waiting.items()):
            if session == event["sessionId"]:
                self._fail(number, CommandFailed("the tab or frame was closed"))

    def _fail(self, number: int, error: Exception) -> None:
        if waiting := self._waiting.pop(number, None):
            waiting[1].set_exception(error)
