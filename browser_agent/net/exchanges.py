"""Requests, responses and searches as plain values, and the tape that they are recorded on and played from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, Protocol

from pydantic import BaseModel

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


@dataclass(frozen=True)
class Response:
    status: int
    headers: Headers = field(default_factory=list)
    body: bytes | bytearray = b""
    """A stream's body grows while the stream is open."""
    error: str | None = None
    """Why no response came, in DevTools' words (`ConnectionRefused`); `status` is then 0."""


NOT_RECORDED = Response(0, error="InternetDisconnected")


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

    def search(self, kind: str, query: str, live: Callable[[], Search]) -> Search:
        """The recorded search, or else the live one, which is then noted."""
