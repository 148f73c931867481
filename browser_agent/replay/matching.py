"""Which recorded response answers a request. docs/replay.md states the rule."""

import difflib
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from browser_agent.core.text import one_line
from browser_agent.net.exchanges import Request, header
from browser_agent.replay.har import Exchange
from browser_agent.replay.haystack import Haystack
from browser_agent.replay.noise import ECHOED_NAME, Noise
from browser_agent.replay.scrubbing import PLACEHOLDER
from browser_agent.replay.shapes import Shape
from browser_agent.replay.sockets import socket_io

PairRule = Callable[[str, str, str, bool], bool]
ValueRule = Callable[[str, str, bool], bool]


@dataclass(eq=False)
class Entry:
    shape: Shape
    exchange: Exchange
    is_served: bool = False


@dataclass
class Line:
    """Entries that may answer the same requests, in recorded order."""

    entries: list[Entry] = field(default_factory=list)
    waiting: deque[Entry] = field(default_factory=deque)
    shapes: dict[Shape, None] = field(default_factory=dict)

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self.waiting.append(entry)
        self.shapes[entry.shape] = None

    def next(self, fits: Callable[[Shape], bool] = lambda _: True) -> Entry | None:
        """One address can answer differently each time; past the last recorded answer, that one stands."""
        while self.waiting and self.waiting[0].is_served:
            self.waiting.popleft()
        unserved = next((entry for entry in self.waiting if not entry.is_served and fits(entry.shape)), None)
        return unserved or next((entry for entry in reversed(self.entries) if fits(entry.shape)), None)


def _lines(entries: Iterable[Entry], key: Callable[[Shape], Hashable]) -> dict[Hashable, Line]:
    lines: dict[Hashable, Line] = defaultdict(Line)
    for entry in entries:
        lines[key(entry.shape)].add(entry)
    return lines


class Matcher:
    def __init__(self, exchanges: list[Exchange], now: Callable[[], float], knows_socket_io: bool = True) -> None:
        """`now` is the time on the replayed pages' clock."""
        self._exchanges, self._knows_socket_io = exchanges, knows_socket_io
        self.noise = Noise(Haystack(body for exchange in exchanges for body in exchange.received), now)
        entries = [Entry(self._shape(exchange.request), exchange) for exchange in exchanges]
        self._by_outline: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
        for entry in entries:
            self._by_outline[entry.shape.outline].append(entry)
        self._equal = _lines(entries, lambda shape: shape)
        self._indexes: dict[Hashable, dict[Hashable, Line]] = {}

    def match(self, request: Request) -> Exchange | None:
        shape = self._shape(request)
        entry = self._find(shape, request.is_page)
        if not entry or (entry.is_served and _ends_for_good(entry.exchange)):
            return None
        if entry.is_served and self._knows_socket_io and socket_io.is_poll(request):
            return socket_io.with_no_news(entry.exchange)
        entry.is_served = True
        return _addressed_to(shape, entry)

    def left_out(self, request: Request) -> str | None:
        """Why the response that answers this request has no body, if so."""
        entry = self._find(self._shape(request), request.is_page)
        return entry.exchange.response.left_out if entry else None

    def same_address(self, seen: str, recorded: str) -> bool:
        ours, theirs = (Shape.of(Request("GET", url, body=urlsplit(url).fragment.encode())) for url in (seen, recorded))
        return ours.outline == theirs.outline and _differ_by(ours, theirs, self.noise.is_nonce, is_page=True)

    def nearest(self, request: Request) -> str:
        """The recorded request most like this one, and how it differs."""
        if not self._exchanges:
            return "The recording holds no requests."
        shape = self._shape(request)
        if alike := self._by_outline.get(shape.outline):
            closest = min(alike, key=lambda entry: len(shape.differences(entry.shape)))
            recorded, exchange = closest.shape, closest.exchange
            changes = [
                f"{name} is {ours[:60]!r}, not {theirs[:60]!r}" for name, ours, theirs in shape.differences(recorded)
            ]
            difference = "; ".join(changes[:3]) or "already used"
        else:
            urls = {exchange.request.url[:300]: exchange for exchange in self._exchanges}
            exchange = urls[difflib.get_close_matches(request.url[:300], urls, n=1, cutoff=0)[0]]
            recorded = self._shape(exchange.request)
            differing = (
                "address" if recorded.place != shape.place else "method" if recorded.method != shape.method else ""
            )
            difference = f"another {differing or 'set of fields'}"
        return f"Nearest recorded request: {exchange.request.method} {one_line(exchange.request.url)} ({difference})."

    def _shape(self, request: Request) -> Shape:
        shape = Shape.of(request)
        if self._knows_socket_io and "EIO" in shape.outline:
            # Its cache buster is so short that it often looks like a word.
            return replace(shape, fields=tuple(pair for pair in shape.fields if pair[0] != "t"))
        return shape

    def _find(self, shape: Shape, is_page: bool) -> Entry | None:
        if equal := self._equal.get(shape):
            return equal.next()
        if shape.outline not in self._by_outline:
            return None
        noise = self.noise
        if noise.look_at_clock():
            self._indexes.clear()
        line = self._candidates(shape, noise.may_be_noise, is_page)
        if entry := line.next(lambda recorded: _differ_by(shape, recorded, noise.is_noise, is_page)):
            return entry
        line = self._candidates(shape, noise.may_be_nonce, is_page)
        fitting = (recorded for recorded in line.shapes if _differ_by(shape, recorded, noise.is_nonce, is_page))
        only, another = next(fitting, None), next(fitting, None)
        return self._equal[only].next() if only and not another else None

    def _candidates(self, shape: Shape, may_differ: ValueRule, is_page: bool) -> Line:
        """The entries that equal `shape` in every value that has to be equal. This spares a look at all the others."""
        copied = tuple(PLACEHOLDER in value for _, value in shape.fields)

        def key(of: Shape) -> Hashable:
            return tuple(
                None if is_copied or may_differ(_last_part(name), value, is_page) else value
                for is_copied, (name, value) in zip(copied, of.fields, strict=True)
            )

        index = (shape.outline, may_differ, is_page, copied)
        if index not in self._indexes:
            self._indexes[index] = _lines(self._by_outline[shape.outline], key)
        return self._indexes[index].get(key(shape)) or Line()


def _last_part(name: str) -> str:
    return name.rpartition("/")[2]


def _differ_by(ours: Shape, theirs: Shape, harmless: PairRule, is_page: bool) -> bool:
    return all(harmless(_last_part(name), one, other, is_page) for name, one, other in ours.differences(theirs))


def _ends_for_good(exchange: Exchange) -> bool:
    """A page connects again when a stream ends. Served once more, its events would arrive twice."""
    if exchange.socket:
        return bool(exchange.socket.messages and exchange.socket.closed)
    return "event-stream" in header(exchange.response.headers, "content-type")


def _addressed_to(shape: Shape, entry: Entry) -> Exchange:
    """The response with this request's own id or JSONP callback in place of the recorded one."""
    exchange, body = entry.exchange, entry.exchange.response.body
    for name, ours, theirs in shape.differences(entry.shape):
        if ECHOED_NAME.fullmatch(_last_part(name)):
            body = body.replace(theirs.encode(), ours.encode())
    return replace(exchange, response=replace(exchange.response, body=body))
