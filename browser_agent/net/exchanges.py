"""Requests, responses and searches as plain values, and the tape that they are recorded on and played from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, Protocol

from pydantic import BaseModel

from browser_agent.core.rules import Rules

Headers = list[tuple[str, str]]
Traffic = Literal["live", "taped", "offline"]
"""Whether Chrome's requests pass a tape, and whether they can get no further: `offline`, no name resolves."""


def header(headers: Headers, name: str) -> str:
    return next((value for key, value in headers if key.lower() == name), "")


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    headers: Headers = field(default_factory=list)
    body: bytes = b""
    is_page: bool = False
    """Whether it loads a tab's document or one of the site's own frames."""
    kind: str = ""
    """What it is for, in the words of Chrome's HAR files: `document`, `fetch`, `image`, `websocket`."""
    started: float | None = field(default=None, compare=False)
    """By `time.time`, if it was made some time before the tape hears of it."""


@dataclass(frozen=True)
class Response:
    status: int
    headers: Headers = field(default_factory=list)
    body: bytes | bytearray = b""
    """A stream's body grows while the stream is open."""
    error: str | None = None
    """Why no response came, in DevTools' words (`ConnectionRefused`); `status` is then 0."""
    left_out: str | None = None
    """Why `body` is empty though the site sent one."""


NOT_RECORDED = Response(0, error="InternetDisconnected")


def has_body(method: str, response: Response) -> bool:
    """Whether HTTP lets such a response bring the page a body."""
    is_redirect = 300 <= response.status < 400 and header(response.headers, "location")
    return method != "HEAD" and response.status >= 200 and response.status not in (204, 205, 304) and not is_redirect


Payload = str | bytes
"""A WebSocket's text or binary message."""


@dataclass(frozen=True)
class Opened:
    protocol: str = ""
    extensions: str = ""


@dataclass(frozen=True)
class Closed:
    """The site's end of a WebSocket was closed. By default the connection just broke, or never came about."""

    code: int = 1006
    reason: str = ""
    is_clean: bool = False


SocketEvent = Opened | Payload | Closed


class SocketLog(Protocol):
    """Where a live WebSocket's traffic is noted."""

    def answered(self, request_headers: Headers, response: Response) -> None: ...

    def sent(self, data: Payload) -> None: ...

    def received(self, event: SocketEvent) -> None: ...


@dataclass(frozen=True)
class SocketPeer:
    """What stands in for the site at a replayed WebSocket."""

    hear: Callable[[Payload], None] = lambda _: None
    stop: Callable[[], None] = lambda: None


class SearchHit(BaseModel):
    title: str
    url: str
    snippet: str = ""
    image: str | None = None
    thumbnail: str | None = None


class Search(BaseModel):
    kind: str
    query: str
    hits: list[SearchHit] = []
    error: str | None = None


@dataclass(frozen=True)
class Pins:
    """What makes a page's scripts repeat themselves."""

    clock_offset_ms: int
    seed: int
    timezone: str | None


class Tape(Protocol):
    def pins(self) -> Pins | None: ...

    def play(self, request: Request) -> Response | None:
        """The recorded response, NOT_RECORDED, or None to ask the live site."""

    def keep(self, request: Request, response: Response) -> None:
        """Note a response from the live site."""

    @property
    def plays_sockets(self) -> bool:
        """Whether WebSockets are answered from a recording."""

    @property
    def predates_sockets(self) -> bool:
        """Whether a recording is being played whose release neither noted WebSockets nor waited for them."""

    @property
    def earliest_rules(self) -> Rules:
        """Of the recording that is being played, or else today's. Scripts in a page's own world follow these."""

    def play_socket(self, request: Request, deliver: Callable[[SocketEvent], None]) -> SocketPeer | None:
        """None to connect to the live site. `deliver` is called on any thread, and must not wait."""

    def keep_socket(self, request: Request) -> SocketLog | None:
        """A socket is connecting to the live site. None if nothing is being recorded."""

    def catch_up(self) -> bool:
        """A step is about to use the page. Whether sockets have now been given what came while the model wrote it."""

    def leave_out(self, what: str, url: str) -> None:
        """Note traffic that can be neither recorded nor replayed, such as "WebRTC connections"."""

    def search(self, kind: str, query: str, live: Callable[[], Search]) -> Search:
        """The recorded search, or else the live one, which is then noted."""
