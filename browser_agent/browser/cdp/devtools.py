"""A DevTools socket that answers with futures. Selenium's own polls for replies, which costs 10 to 100 ms a command."""

import base64
import itertools
import json
import logging
import threading
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any
from urllib.parse import unquote, urlsplit

import websocket

from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed, SetupError

Json = dict[str, Any]
Handler = Callable[[Json, str | None], None]
CONNECT_SECONDS = 30


class BrowserLost(ActionFailed):
    """Chrome or its tab has died or hangs. Only a new browser helps."""


class CommandFailed(ActionFailed):
    """Chrome refused a command, usually because its document or tab went away meanwhile."""


class DevTools:
    def __init__(self, address: str) -> None:
        parts = urlsplit(address)
        login = base64.b64encode(unquote(f"{parts.username}:{parts.password}").encode()).decode()
        try:
            self._socket = websocket.create_connection(
                address,
                timeout=CONNECT_SECONDS,
                header=[f"Authorization: Basic {login}"] if parts.username else [],
                suppress_origin=True,
                skip_utf8_validation=True,
                http_no_proxy=["127.0.0.1"] if parts.hostname == "127.0.0.1" else None,
            )
        except (OSError, websocket.WebSocketException) as error:
            raise SetupError(f"Cannot connect to Chrome's DevTools: {one_line(error, 200)}") from error
        self._socket.settimeout(None)
        self._numbers = itertools.count(1)
        self._waiting: dict[int, tuple[str | None, Future[Json]]] = {}
        self._handlers: dict[str, list[Handler]] = defaultdict(list)
        self.connected = True
        self.on("Target.detachedFromTarget", self._abandon_session)
        threading.Thread(target=self._read, name="devtools", daemon=True).start()

    def on(self, event: str, handler: Handler) -> None:
        """Handlers run on the reading thread, so they may send but never wait."""
        self._handlers[event].append(handler)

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
