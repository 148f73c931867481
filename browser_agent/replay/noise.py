"""Which differences between a request and a recorded one mean nothing."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime

from browser_agent.replay.haystack import Haystack
from browser_agent.replay.scrubbing import PLACEHOLDER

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


class Noise:
    def __init__(self, bodies: Haystack, now: Callable[[], float]) -> None:
        """`bodies` is all that the sites sent. `now` is the time on the replayed pages' clock."""
        self._bodies, self._now = bodies, now
        self._looked_at = now()

    def is_noise(self, name: str, ours: str, theirs: str, is_page: bool) -> bool:
        """A reading of the clock, or a cache buster. Requests that differ only so are one request, repeated."""
        if PLACEHOLDER in ours:  # The page has copied a cookie or a token, whose value the recording does not hold.
            start, *_, end = ours.split(PLACEHOLDER)
            return theirs.startswith(start) and theirs.endswith(end)
        values = (ours, theirs)
        if ECHOED_NAME.fullmatch(name):
            return all(map(ECHOED_VALUE.fullmatch, values))
        if MEANINGFUL_NAME.fullmatch(name):
            return False
        if name == "_" or all(map(self.is_now, values)):
            return True
        if BUSTER_NAME.fullmatch(name):
            return all(_as_time(v) or SHORT_NONCE.fullmatch(v) or LONG_NONCE.fullmatch(v) for v in values)
        if not MAYBE_BUSTER_NAME.fullmatch(name) or all(map(_as_time, values)):
            return False
        shape = RANDOM_FRACTION if is_page else RANDOM_LOOKING
        return all(map(shape.fullmatch, values)) and not self.was_handed_out(*values)

    def is_nonce(self, name: str, ours: str, theirs: str, is_page: bool) -> bool:
        """Probably made up by the page, which is good enough only when there is a single candidate."""
        if self.is_noise(name, ours, theirs, is_page):
            return True
        if MEANINGFUL_NAME.fullmatch(name) and not REQUEST_ID_NAME.fullmatch(name):
            return False
        ours_time, theirs_time = _as_time(ours), _as_time(theirs)
        if ours_time and theirs_time:
            is_derived = abs(ours_time - self._now()) < DERIVED_TIME_SECONDS
            return self.is_now(ours) or (is_derived and abs(ours_time - theirs_time) < CLOCK_SLACK_SECONDS)
        return all(map(LONG_NONCE.fullmatch, (ours, theirs))) and not self.was_handed_out(ours, theirs)

    def may_be_noise(self, name: str, value: str, is_page: bool) -> bool:
        """Holds for both values wherever `is_noise` does, placeholders aside, until the next `look_at_clock`."""
        if ECHOED_NAME.fullmatch(name):
            return bool(ECHOED_VALUE.fullmatch(value))
        if MEANINGFUL_NAME.fullmatch(name):
            return False
        if name == "_" or _is_near(value, self._looked_at, 2 * CLOCK_SLACK_SECONDS):
            return True
        if BUSTER_NAME.fullmatch(name):
            return bool(_as_time(value) or SHORT_NONCE.fullmatch(value) or LONG_NONCE.fullmatch(value))
        shape = RANDOM_FRACTION if is_page else RANDOM_LOOKING
        return bool(MAYBE_BUSTER_NAME.fullmatch(name) and shape.fullmatch(value)) and not self.was_handed_out(value)

    def may_be_nonce(self, name: str, value: str, is_page: bool) -> bool:
        """The same for `is_nonce`."""
        if self.may_be_noise(name, value, is_page):
            return True
        if MEANINGFUL_NAME.fullmatch(name) and not REQUEST_ID_NAME.fullmatch(name):
            return False
        return bool(_as_time(value) or (LONG_NONCE.fullmatch(value) and not self.was_handed_out(value)))

    def look_at_clock(self) -> bool:
        """Whether it has moved so far that what `may_be_noise` and `may_be_nonce` said no longer holds."""
        has_moved = abs(self._now() - self._looked_at) > CLOCK_SLACK_SECONDS / 2
        if has_moved:
            self._looked_at = self._now()
        return has_moved

    def was_handed_out(self, *values: str) -> bool:
        """What a site put in a page is the name of something."""
        return any(value.encode() in self._bodies for value in values)

    def is_now(self, value: str) -> bool:
        return _is_near(value, self._now(), CLOCK_SLACK_SECONDS)


def _is_near(value: str, now: float, seconds: float) -> bool:
    moment = _as_time(value) or _as_disguised_time(value)
    return moment is not None and abs(moment - now) < seconds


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
