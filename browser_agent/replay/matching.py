"""Which recorded response answers a request. docs/replay.md states the rule."""

import difflib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from email.utils import parsedate_to_datetime
from functools import partial
from urllib.parse import parse_qsl, urlsplit

from browser_agent.core.text import one_line
from browser_agent.net.exchanges import Request, header
from browser_agent.replay.har import Exchange
from browser_agent.replay.scrubbing import PLACEHOLDER

Fields = tuple[tuple[str, str], ...]

CLOCK_SLACK_SECONDS = 3600
# How far from the clock a time can be and still have been worked out from it, as "a month ago" is.
DERIVED_TIME_SECONDS = 400 * 86400
BUSTER_NAME = re.compile(r"_+|_(t|ts|r|dc)|_?(cb|rnd|rand|random|nonce|(no)?cache_?(bust(er)?)?|bust)", re.I)
# Cache busters on some sites; a topic, a region or a moment on others.
MAYBE_BUSTER_NAME = re.compile(r"|t|ts|r|dc|time|timestamp", re.I)
MEANINGFUL_NAME = re.compile(
    r"(.*[_.-])?(id|ids|uuid|sku|key|code|q|query|search|ref|from|to|date|start|end|order|invoice|account|number|no)"
    r"|.*[a-z]Id"
)
# Such an id names the request itself, not the thing asked for.
REQUEST_ID_NAME = re.compile(r"(.*[_.-])?(request|req|trace|correlation|idempotency)[_-]?(id|key)", re.I)
# So do these, and the response has to repeat them. A value must be long enough to be found there without mistake.
ECHOED_NAME, ECHOED_VALUE = re.compile(r"callback|jsonp|jsonrpc-id"), re.compile(r"(?=.*\d)[\w.$-]{10,}")
LONG_NONCE = re.compile(r"0\.\d{8,}(e-\d+)?|(?=.*\d)(?=.*[a-zA-Z])[\w-]{16,}")
SHORT_NONCE = re.compile(r"(0\.)?\d{5,}|(?=.*\d)(0\.)?[a-zA-Z0-9]{6,}")
RANDOM_FRACTION = re.compile(r"0\.\d{8,}(e-\d+)?")
# Longer than a topic's number, and no word with a number after it.
RANDOM_LOOKING = re.compile(r"\d{8,}|\d+\.\d{6,}|(?![a-z]+\d{0,4}$)(?=.*\d)(?=.*[a-z])(0\.)?[\w-]{6,}", re.I)


@dataclass(frozen=True)
class Shape:
    """A request without its accidents: order of fields, multipart boundary, JSON spacing."""

    method: str
    place: str
    fields: Fields

    @classmethod
    def of(cls, request: Request) -> "Shape":
        parts = urlsplit(request.url)
        query = [(name, value) if value else ("", name) for name, value in _form(parts.query)]
        place = f"{parts.scheme}://{parts.netloc.lower()}{parts.path or '/'}"
        # The sort is stable, so repeated names keep their order.
        return cls(request.method, place, tuple(sorted([*query, *_body_fields(request)], key=lambda field: field[0])))

    @property
    def outline(self) -> tuple[str, ...]:
        return self.method, self.place, *(name for name, _ in self.fields)

    def differences(self, other: "Shape") -> list[tuple[str, str, str]]:
        pairs = zip(self.fields, other.fields, strict=True)
        return [(name, ours, theirs) for (name, ours), (_, theirs) in pairs if ours != theirs]


class Matcher:
    def __init__(self, exchanges: list[Exchange], now: Callable[[], float]) -> None:
        """`now` is the time on the replayed pages' clock."""
        self._exchanges, self._now = exchanges, now
        self._by_outline: dict[tuple[str, ...], list[tuple[Shape, Exchange]]] = defaultdict(list)
        for exchange in exchanges:
            shape = Shape.of(exchange.request)
            self._by_outline[shape.outline].append((shape, exchange))
        self._served: Counter[int] = Counter()

    def match(self, request: Request) -> Exchange | None:
        shape = Shape.of(request)
        alike = self._by_outline.get(shape.outline, [])
        found = [exchange for recorded, exchange in alike if recorded == shape]
        is_noise, is_nonce = (partial(rule, is_page=request.is_page) for rule in (self._is_noise, self._is_nonce))
        found = found or [exchange for recorded, exchange in alike if self._differ_by(shape, recorded, is_noise)]
        if not found:
            candidates = [pair for pair in alike if self._differ_by(shape, pair[0], is_nonce)]
            if len({recorded for recorded, _ in candidates}) == 1:
                found = [exchange for _, exchange in candidates]
        if not found:
            return None
        # One address can answer differently each time; past the last recorded answer, that one stands.
        exchange = next((exchange for exchange in found if not self._served[id(exchange)]), found[-1])
        if self._served[id(exchange)] and "event-stream" in header(exchange.response.headers, "content-type"):
            return None  # Its events would arrive twice.
        self._served[id(exchange)] += 1
        return _addressed_to(shape, exchange)

    def same_address(self, seen: str, recorded: str) -> bool:
        ours, theirs = (Shape.of(Request("GET", url, body=urlsplit(url).fragment.encode())) for url in (seen, recorded))
        return ours.outline == theirs.outline and self._differ_by(ours, theirs, partial(self._is_nonce, is_page=True))

    def nearest(self, request: Request) -> str:
        """The recorded request most like this one, and how it differs."""
        if not self._exchanges:
            return "The recording holds no requests."
        shape = Shape.of(request)
        if alike := self._by_outline.get(shape.outline):
            recorded, exchange = min(alike, key=lambda pair: len(shape.differences(pair[0])))
            changes = [
                f"{name} is {ours[:60]!r}, not {theirs[:60]!r}" for name, ours, theirs in shape.differences(recorded)
            ]
            difference = "; ".join(changes[:3]) or "already used"
        else:
            urls = {exchange.request.url[:300]: exchange for exchange in self._exchanges}
            exchange = urls[difflib.get_close_matches(request.url[:300], urls, n=1, cutoff=0)[0]]
            recorded = Shape.of(exchange.request)
            differing = (
                "address" if recorded.place != shape.place else "method" if recorded.method != shape.method else ""
            )
            difference = f"another {differing or 'set of fields'}"
        return f"Nearest recorded request: {exchange.request.method} {one_line(exchange.request.url)} ({difference})."

    @staticmethod
    def _differ_by(ours: Shape, theirs: Shape, harmless: Callable[[str, str, str], bool]) -> bool:
        return all(harmless(name.rpartition("/")[2], *values) for name, *values in ours.differences(theirs))

    def _is_noise(self, name: str, ours: str, theirs: str, is_page: bool) -> bool:
        """A reading of the clock, or a cache buster. Requests that differ only so are one request, repeated."""
        if PLACEHOLDER in ours:  # The page has copied a cookie or a token, whose value the recording does not hold.
            start, *_, end = ours.split(PLACEHOLDER)
            return theirs.startswith(start) and theirs.endswith(end)
        values = (ours, theirs)
        if ECHOED_NAME.fullmatch(name):
            return all(map(ECHOED_VALUE.fullmatch, values))
        if MEANINGFUL_NAME.fullmatch(name):
            return False
        if name == "_" or all(map(self._is_now, values)):
            return True
        if BUSTER_NAME.fullmatch(name):
            return all(_as_time(v) or SHORT_NONCE.fullmatch(v) or LONG_NONCE.fullmatch(v) for v in values)
        if not MAYBE_BUSTER_NAME.fullmatch(name) or all(map(_as_time, values)):
            return False
        shape = RANDOM_FRACTION if is_page else RANDOM_LOOKING
        return all(map(shape.fullmatch, values)) and not self._was_handed_out(values)

    def _is_nonce(self, name: str, ours: str, theirs: str, is_page: bool) -> bool:
        """Probably made up by the page, which is good enough only when there is a single candidate."""
        if self._is_noise(name, ours, theirs, is_page):
            return True
        if MEANINGFUL_NAME.fullmatch(name) and not REQUEST_ID_NAME.fullmatch(name):
            return False
        ours_time, theirs_time = _as_time(ours), _as_time(theirs)
        if ours_time and theirs_time:
            is_derived = abs(ours_time - self._now()) < DERIVED_TIME_SECONDS
            return self._is_now(ours) or (is_derived and abs(ours_time - theirs_time) < CLOCK_SLACK_SECONDS)
        return all(map(LONG_NONCE.fullmatch, (ours, theirs))) and not self._was_handed_out((ours, theirs))

    def _was_handed_out(self, values: tuple[str, str]) -> bool:
        """What a site put in a page is the name of something."""
        return any(value.encode() in exchange.response.body for exchange in self._exchanges for value in values)

    def _is_now(self, value: str) -> bool:
        moment = _as_time(value) or _as_disguised_time(value)
        return moment is not None and abs(moment - self._now()) < CLOCK_SLACK_SECONDS


def _addressed_to(shape: Shape, exchange: Exchange) -> Exchange:
    """The response with this request's own id or JSONP callback in place of the recorded one."""
    body = exchange.response.body
    for name, ours, theirs in shape.differences(Shape.of(exchange.request)):
        if ECHOED_NAME.fullmatch(name.rpartition("/")[2]):
            body = body.replace(theirs.encode(), ours.encode())
    return replace(exchange, response=replace(exchange.response, body=body))


def _as_time(value: str) -> float | None:
    if digits := re.fullmatch(r"([12]\d{9})(\d{3}|\d{6})?(\.\d+)?", value):
        return float(digits[1])
    with suppress(ValueError):
        return datetime.fromisoformat(value).timestamp() if re.match(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d", value) else None
    return None


def _as_disguised_time(value: str) -> float | None:
    """What scripts make of the clock: with something random after it, in base 36, or as a Date prints itself."""
    if digits := re.match(r"([12]\d{9})\d{3}", value):
        return float(digits[1])
    if re.match(r"[a-z0-9]{8}", value):
        return int(value[:8], 36) / 1000
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(re.sub(r"GMT[ +](?=\d)", "+", value.partition(" (")[0])).timestamp()
    return None


def _form(text: str) -> list[tuple[str, str]]:
    return parse_qsl(text, keep_blank_values=True, encoding="latin-1")


def _body_fields(request: Request) -> Iterator[tuple[str, str]]:
    text, kind = request.body.decode("latin-1"), header(request.headers, "content-type")
    if not text:
        return
    if boundary := re.search(r'boundary="?([^";]+)', kind):
        for part in text.split(f"--{boundary[1]}")[1:-1]:
            head, _, value = part.partition("\r\n\r\n")
            name, is_file = re.search(r'name="([^"]*)"', head), "filename=" in head
            # Chrome does not always show a file's content, so a file is known by its name.
            yield f"body/{name[1] if name else ''}", head if is_file else value.removesuffix("\r\n")
    elif "x-www-form-urlencoded" in kind:
        yield from ((f"body/{name}", value) for name, value in _form(text))
    else:
        try:
            content = json.loads(text)
            if isinstance(content, dict) and {"jsonrpc", "id"} <= set(content):
                content["jsonrpc-id"] = content.pop("id")
            yield from list(_json_fields("body/json", content))
        except (ValueError, RecursionError):
            yield "body/text", text


def _json_fields(path: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and value:
        for name, item in value.items():
            yield from _json_fields(f"{path}/{name}", item)
    elif isinstance(value, list) and value:
        for index, item in enumerate(value):
            # An item keeps its list's name, which says whether it is meaningful.
            yield from _json_fields(f"{path}/{index}/{path.rpartition('/')[2]}", item)
    else:
        yield f"{type(value).__name__}/{path}", str(value)
