"""What a failed model call means: wait and retry, send less, or stop with a remedy."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from browser_agent.core.text import one_line
from browser_agent.model.waits import asked_wait
from browser_agent.net.fetching import root_cause

TOO_LONG = re.compile(
    r"context.(length|window|size)|too (long|large)|too many tokens|maximum.*tokens|token count.*exceeds"
    r"|reduce the length|max_tokens must be at least|tokens.{0,40}must be <="
)
# Such a request would be refused however long we waited.
OVER_THE_RATE = re.compile(r"request (is )?too large|reduce your message size|tokens must be reduced")
TOO_MANY_PICTURES = re.compile(
    r"too many images|image count|at most \d+ image|number of (allowed )?images|(only|up to|more than) (one|\d+) image"
    r"|single image"
)
PICTURE_LIMIT = re.compile(r"(?:limit|at most|up to|more than|maximum|max)\D{0,25}(\d+)")
PICTURE_TOO_LARGE = re.compile(r"image.{0,60}(exceed|too (large|big))|exceed.{0,30}image|image.{0,30}below \d+ ?mb")
FILTERED = re.compile(
    r"content.?(policy|filter|management)|safety system|usage polic|moderation|flagged|prohibited.content"
)
BAD_KEY = re.compile(r"api.key (not valid|expired)|api_key_invalid|(invalid|incorrect|a valid).api.key")
NO_CREDIT = re.compile(
    r"insufficient.(quota|credit|balance)|credit balance is too low|credits are depleted"
    r"|billing.(not.active|hard limit)|specified (\w+ )?api usage limits"
)
SHUT_OUT = re.compile(r"organization has been disabled|location is not supported|unsupported.country|firewall")
QUOTA_SPENT = re.compile(r"per.?day|limit: 0\b")
BAD_PICTURE = re.compile(r"unsupported image|invalid.image|image.(format|parse)")
NO_MARKERS = re.compile(r"prompt_cache|cache_control")
NO_IMAGES = re.compile(
    r"image input|(not |un)(support|accept).*(image|\bvision|multi-?modal)|content must be a string"
    r"|(image|\bvision).*(only|not) (\w+ )?(supported|enabled|allowed)|not (a )?multi-?modal"
    r"|(variant|type).{0,12}image_url|at most 0 image"
)
LASTING = re.compile(rf"context.(length|window|size)|{NO_IMAGES.pattern}|{TOO_MANY_PICTURES.pattern}")
NO_SUCH_MODEL = re.compile(
    r"(model|deployment).*(not.?found|does not exist)|(unknown|invalid|no such) model|not a valid model"
    r"|decommissioned|model.*(deprecated|retired|no longer available)|access to (the )?model"
)
NO_CONNECTION = re.compile(r"Connect|Timeout|Protocol|ReadError|Proxy")
NEVER_CONNECTED = ("ConnectError", "ProxyError")
KEY_VARIABLES = {"openai": "OPENAI_API_KEY", "huggingface": "HF_TOKEN"}
# Groq and Anthropic have their own statuses for being overloaded.
RATE_LIMITS = (429, 498, 529)

Response = Literal["retry", "shrink", "fewer pictures", "smaller pictures", "no markers", "stop"]


@dataclass(frozen=True)
class Fault:
    response: Response
    message: str
    retry_after: float | None = None
    is_rate_limit: bool = False
    picture_limit: int | None = None
    lies_with: Literal["request", "content", "model", "account"] = "request"
    """With the model or the account, no other request would fare better."""


class ErrorInReply(Exception):
    """An error that came with status 200, as it does once a router has begun to answer."""

    def __init__(self, body: Any, usage: dict[str, Any]) -> None:
        super().__init__(body)
        code = str(body.get("code")) if isinstance(body, dict) else ""
        self.body, self.usage = body, usage
        self.status_code = int(code) if re.fullmatch(r"[45]\d\d", code) else 502


def diagnose(error: Exception, model: str, provider: str, through: str = "") -> Fault:
    """`through` names any proxy on the way."""
    chain = _chain(error)
    status = getattr(error, "status_code", None) or getattr(getattr(error, "response", None), "status_code", None)
    # LiteLLM gives a status also to a call that got no answer.
    got_no_answer = any(type(each).__module__.startswith("httpx") and _is_silence(each) for each in chain)
    if got_no_answer or (not isinstance(status, int) and _is_silence(error)):
        return _unanswered(chain, through)
    body = _body_of(error)
    detail = one_line(_message_in(body) or error, 1000)
    if not isinstance(status, int):
        return Fault("stop", f"The model call failed: {detail}")
    if status == 407:
        return _wants_login(through)
    everything, said = f"{detail} {body or error}".lower(), f"HTTP {status}: {detail}"
    words = f"{detail} {getattr(error, 'code', '')}".lower()
    if status < 500 and status not in (401, 429) and FILTERED.search(words):
        return Fault("stop", f"The provider's content filter refused the request. ({said})", lies_with="content")
    if status < 500 and SHUT_OUT.search(words):
        return Fault("stop", f"The provider does not serve this account from here. ({said})", lies_with="account")
    if status == 401 or (status == 403 and not NO_SUCH_MODEL.search(words)) or BAD_KEY.search(words):
        remedy = f"Check {KEY_VARIABLES.get(provider, 'it')}."
        return Fault("stop", f"The model server refused the key. {remedy} ({said})", lies_with="account")
    if status == 402 or NO_CREDIT.search(everything):
        return Fault("stop", f"The model account is out of credit. ({said})", lies_with="account")
    if status == 429 and OVER_THE_RATE.search(words):
        return Fault("shrink", f"One request is more than this account may send to {model} in a minute. ({said})")
    wait = asked_wait(chain, everything)
    if status == 429 and QUOTA_SPENT.search(everything):
        response: Response = "stop" if wait is None else "retry"
        return Fault(response, f"The quota for {model} is used up. ({said})", wait, True, lies_with="model")
    # Local servers answer 500 for a request that can never work; any other 5xx is passing, whatever its words.
    if status in (408, 409, *RATE_LIMITS) or (status >= 500 and not (status == 500 and LASTING.search(words))):
        is_rate_limit = status in RATE_LIMITS or "overloaded_error" in everything  # LiteLLM makes that a 500.
        return Fault("retry", f"The model server answered {said}", wait, is_rate_limit)
    return _refusal(status, words, said, model)


def _refusal(status: int, words: str, said: str, model: str) -> Fault:
    if NO_MARKERS.search(words):
        return Fault("no markers", f"The model server rejected the request. ({said})")
    if TOO_MANY_PICTURES.search(words) and not NO_IMAGES.search(words):
        limit = int(found[1]) if (found := PICTURE_LIMIT.search(words)) else None
        return Fault("fewer pictures", f"The request has too many pictures for {model}. ({said})", picture_limit=limit)
    if PICTURE_TOO_LARGE.search(words) and "token" not in words:
        return Fault("smaller pictures", f"A picture is too large for {model}. ({said})")
    if status == 413 or TOO_LONG.search(words):
        return Fault("shrink", f"The request is too long for {model}. Use a model with a longer context. ({said})")
    if NO_IMAGES.search(words) and not (NO_SUCH_MODEL.search(words) or BAD_PICTURE.search(words)):
        remedy = "Choose a vision model with --model."
        return Fault("stop", f"{model} does not take images. {remedy} ({said})", lies_with="model")
    if status == 404 or NO_SUCH_MODEL.search(words):
        remedy = "Check --model and the base URL."
        return Fault("stop", f"The server does not know the model {model}. {remedy} ({said})", lies_with="model")
    return Fault("stop", f"The model server rejected the request. ({said})")


def _wants_login(through: str) -> Fault:
    proxy = through.removeprefix(" through ") or "a proxy"
    return Fault("stop", f"The login for {proxy} is missing or wrong.", lies_with="account")


def _unanswered(chain: list[BaseException], through: str) -> Fault:
    cause = root_cause(chain[0])
    if "CERTIFICATE_VERIFY_FAILED" in cause:
        remedy = "If a private authority signed it, pass --ca-cert."
        return Fault("stop", f"The model server's certificate is not trusted ({cause}). {remedy}", lies_with="account")
    if through and re.search(r"\b407\b|username/password", cause):
        return _wants_login(through)
    is_unreachable = any(type(each).__name__ in NEVER_CONNECTED for each in chain)
    message = f"The model server did not answer{through} ({cause}). Check its address."
    return Fault("retry", message, lies_with="model" if is_unreachable else "request")


def _chain(error: BaseException) -> list[BaseException]:
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    return chain


def _is_silence(error: BaseException) -> bool:
    return bool(NO_CONNECTION.search(" ".join(kind.__name__ for kind in type(error).__mro__)))


def _body_of(error: Exception) -> Any:
    """The OpenAI SDK parses it. LiteLLM has it somewhere inside its message."""
    if isinstance(body := getattr(error, "body", None), dict | list | str) and body:
        return body
    if start := re.search(r'\[?\s*\{\s*"', text := str(error)):
        with suppress(ValueError):
            return json.JSONDecoder().raw_decode(text, start.start() + text[start.start()].isspace())[0]
    return None


def _message_in(body: Any) -> str:
    if isinstance(body, list):
        return " ".join(map(_message_in, body))
    if not isinstance(body, dict):
        return str(body or "")
    message = _message_in(body.get("message") or body.get("error") or body.get("detail")) or str(body)
    # OpenRouter's own message is often just "Provider returned error".
    upstream = metadata.get("raw") if isinstance(metadata := body.get("metadata"), dict) else None
    with suppress(ValueError, TypeError):
        upstream = json.loads(upstream)  # type: ignore[arg-type]
    return f"{message}: {_message_in(upstream)}" if upstream else message
