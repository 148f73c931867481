"""Secrets that are `otpauth://` addresses, and so stand for the current one-time code."""

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from pyotp import TOTP

# A code with less left would be stale by the time that the form is sent.
SHORTEST_LIFE_SECONDS = 3

_last_periods: dict[str, int] = {}
_one_at_a_time = threading.Lock()


def is_one_time(value: str) -> bool:
    return value.lower().startswith("otpauth://")


def generator_of(address: str) -> "TOTP":
    """Raises ValueError, in words that do not repeat the address."""
    import pyotp

    try:
        # The label makes no difference to the codes, and pyotp refuses many that sites really give.
        generator = pyotp.parse_uri(urlsplit(address.strip())._replace(path="/code").geturl())
        generator.secret = generator.secret.replace(" ", "")
        generator.generate_otp(0)
    except (ValueError, TypeError):
        raise ValueError("is not an otpauth://totp/ address with a base32 `secret`") from None
    if not isinstance(generator, pyotp.TOTP) or generator.interval <= 0:
        raise ValueError("is not time-based. Only otpauth://totp/ addresses can be used")
    return generator


def fresh_code(address: str, wait: Callable[[float], None]) -> str:
    """Sites accept each code once, so this waits for the next one if the process has used the current one."""
    generator = generator_of(address)
    lasts, key = generator.interval, generator.secret
    while True:
        with _one_at_a_time:
            period, age = divmod(time.time(), lasts)
            if _last_periods.get(key) != period and lasts - age > min(SHORTEST_LIFE_SECONDS, lasts / 4):
                _last_periods[key] = int(period)
                return generator.generate_otp(int(period))
        wait(lasts - age)
