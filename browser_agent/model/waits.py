"""How long to wait before a model is asked again, and when to stop asking."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

ATTEMPTS = 5
# A server that stays silent for the whole timeout is given one more chance, not four.
SILENT_ATTEMPTS = 2
FIRST_WAIT_SECONDS, LONGEST_OWN_WAIT, LONGEST_ASKED_WAIT = 0.5, 30, 120
# Providers count requests and tokens by the minute.
RATE_LIMIT_SECONDS = 60

AMOUNT = re.compile(r"(\d+(?:\.\d+)?) ?(ms|milliseconds?|s|sec(?:ond)?s?|m|min(?:ute)?s?|h|hours?)(?![a-z])")
WAIT_IN_WORDS = re.compile(rf"(?:(?:retry|again) (?:in|after) |retrydelay\W+)((?:{AMOUNT.pattern} ?)+)")
SECONDS_IN = {"h": 3600, "m": 60, "s": 1}


def asked_wait(errors: list[BaseException], words: str) -> float | None:
    """From the headers of an error or of its causes, or else from its body, which is in lower case."""
    for error in errors:
        # LiteLLM makes up a response, and keeps the provider's headers beside it.
        own = getattr(getattr(error, "response", None), "headers", None)
        headers = {name.lower(): v for name, v in dict(getattr(error, "litellm_response_headers", own) or {}).items()}
        with suppress(KeyError, ValueError):
            return max(0, float(headers["retry-after-ms"]) / 1000)
        with suppress(KeyError, ValueError):
            return max(0, float(headers["retry-after"]))
        with suppress(KeyError, ValueError):
            return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return max((_seconds(found[1]) for found in WAIT_IN_WORDS.finditer(words)), default=None)


def _seconds(duration: str) -> float:
    amounts = AMOUNT.findall(duration)
    return sum(
        float(count) * (0.001 if unit.startswith(("ms", "mil")) else SECONDS_IN[unit[0]]) for count, unit in amounts
    )


@dataclass
class Patience:
    """The retries of one request."""

    sits_out_rate_limits: bool = True
    attempts: int = 0
    silences: int = 0
    waited: float = 0

    def next_wait(self, asked: float | None, is_rate_limit: bool, was_silent: bool) -> float | None:
        """None to give up."""
        self.attempts += 1
        self.silences += was_silent
        own = min(LONGEST_OWN_WAIT, FIRST_WAIT_SECONDS * 2 ** (self.attempts - 1))
        wait = own if asked is None else asked
        if self.attempts >= ATTEMPTS:
            # A server that keeps saying "at once" is not counting minutes.
            if not (is_rate_limit and self.sits_out_rate_limits and wait) or self.waited >= RATE_LIMIT_SECONDS:
                return None
            wait = max(wait, own)
        if self.silences == SILENT_ATTEMPTS:
            return None
        self.waited += wait
        return wait
