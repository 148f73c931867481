"""What a failed model call means: wait and retry, send less, or stop with a remedy."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Literal

from browser_agent.core.text import one_line
from browser_agent.net.fetching import root_cause

TOO_LONG = re.compile(
    r"context.(length|window|size)|too (long|large)|too many (tokens|images)|at most \d+ image|maximum.*tokens"
)
NO_IMAGES = re.compile(r"image|\bvision|multi-?modal|content must be a string")
LASTING = re.compile(r"context.(length|window|size)|image input|(not |un)support.*(image|\bvision|multi-?modal)")
NO_SUCH_MODEL = re.compile(r"model.*(not.found|does not exist)|(unknown|invalid|no such) model|not a valid model")
NO_CONNECTION = re.compile(r"Connect|Timeout|Protocol|ReadError")
KEY_VARIABLES = {"openai": "OPENAI_API_KEY", "huggingface": "HF_TOKEN"}


@dataclass(frozen=True)
class Fault:
    response: Literal["retry", "shrink", "stop"]
    message: str
    retry_after: float | None = None
    is_rate_limit: bool = False


def diagnose(error: Exception, model: str, provider: str) -> Fault:
    response = getattr(error, "response", None)
    status = getattr(error, "status_code", None) or getattr(response, "status_code", None)
    body = getattr(error, "body", None)
    detail = one_line(body.get("message", body) if isinstance(body, dict) else error, 1000)
    words = f"{detail} {getattr(error, 'code', '')}".lower()
    if not isinstance(status, int):
        if NO_CONNECTION.search(" ".join(kind.__name__ for kind in type(error).__mro__)):
            return Fault("retry", f"The model server did not answer ({root_cause(error)}). Check its address.")
        return Fault("stop", f"The model call failed: {detail}")
    said = f"HTTP {status}: {detail}"
    if status in (401, 403):
        return Fault("stop", f"The model server refused the key. Check {KEY_VARIABLES.get(provider, 'it')}. ({said})")
    if status == 402 or "insufficient_quota" in words:
        return Fault("stop", f"The model account is out of credit. ({said})")
    # Local servers answer 500 for a request that can never work; any other 5xx is passing, whatever its words.
    is_passing = status in (408, 409, 429) or (status >= 500 and not (status == 500 and LASTING.search(words)))
    if is_passing:
        return Fault("retry", f"The model server answered {said}", _retry_after(response), status == 429)
    if status == 413 or TOO_LONG.search(words):
        return Fault("shrink", f"The request is too long for {model}. Use a model with a longer context. ({said})")
    if NO_IMAGES.search(words) and not NO_SUCH_MODEL.search(words):
        return Fault("stop", f"{model} does not take images. Choose a vision model with --model. ({said})")
    if status == 404 or NO_SUCH_MODEL.search(words):
        return Fault("stop", f"The server does not know the model {model}. Check --model and the base URL. ({said})")
    return Fault("stop", f"The model server rejected the request. ({said})")


def _retry_after(response: object) -> float | None:
    value = getattr(response, "headers", {}).get("retry-after", "")
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    return None
