"""HTTP requests and responses as plain values, and the tape that they are recorded on and played from."""

from dataclasses import dataclass, field
from typing import Protocol

Headers = list[tuple[str, str]]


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
