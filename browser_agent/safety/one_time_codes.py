"""Secrets that are `otpauth://` addresses, and so stand for the current one-time code (RFC 6238).

pyotp would refuse or warn of addresses that sites really give, for their label or the length of their seed.
"""

import base64
import hmac
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import parse_qsl, urlsplit

# A code with less left would be stale by the time that the form is sent.
SHORTEST_LIFE_SECONDS = 3
ALGORITHMS = ("sha1", "sha256", "sha512")

_last_periods: dict[str, float] = {}
_one_at_a_time = threading.Lock()


def is_one_time(value: str) -> bool:
    return value.lower().startswith("otpauth://")


@dataclass(frozen=True)
class CodeGenerator:
    seed: str = field(repr=False)
    digits: int
    seconds: int
    algorithm: str

    @classmethod
    def parse(cls, address: str) -> Self:
        """Raises ValueError, in words that do not repeat the address."""
        parts = urlsplit(address.strip())
        if parts.netloc.lower() != "totp":
            raise ValueError("is not time-based. Only otpauth://totp/ addresses can be used")
        given = {"digits": "6", "period": "30", "algorithm": "sha1"} | dict(parse_qsl(parts.query))
        try:
            seed = given["secret"].replace(" ", "").rstrip("=")
            generator = cls(seed, int(given["digits"]), int(given["period"]), given["algorithm"].lower())
            if seed and 6 <= generator.digits <= 10 and generator.seconds > 0 and generator.algorithm in ALGORITHMS:
                generator.code_of(0)
                return generator
        except (KeyError, ValueError):
            pass
        raise ValueError("is not an otpauth address with a base32 `secret` and a usual digits, period and algorithm")

    def code_of(self, period: int) -> str:
        key = base64.b32decode(self.seed + "=" * (-len(self.seed) % 8), casefold=True)
        digest = hmac.digest(key, period.to_bytes(8), self.algorithm)
        start = digest[-1] & 0xF
        return f"{int.from_bytes(digest[start : start + 4]) & 0x7FFFFFFF:010}"[-self.digits :]

    def fresh_code(self, wait: Callable[[float], None]) -> str:
        """Sites accept each code once, so this waits for the next one if the process has used the current one."""
        while True:
            with _one_at_a_time:
                period, age = divmod(time.time(), self.seconds)
                left = self.seconds - age
                if _last_periods.get(self.seed) != period and left > min(SHORTEST_LIFE_SECONDS, self.seconds / 4):
                    _last_periods[self.seed] = period
                    return self.code_of(int(period))
            wait(left)
