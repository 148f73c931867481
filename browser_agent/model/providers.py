"""Choosing the model, and asking it once."""

import copy
import os
from collections.abc import Callable
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any

from browser_agent.core.images import Picture
from browser_agent.core.imports import defer_init, is_our_process, preload
from browser_agent.core.text import well_formed
from browser_agent.errors import SetupError
from browser_agent.model.replies import Reply
from browser_agent.model.transcript import Message
from browser_agent.results import Usage
from browser_agent.settings import Settings, environment

DEFAULT_MODEL = "gpt-4o"


def model_name(settings: Settings, model: Any = None) -> str:
    if model is not None:
        return str(getattr(model, "model_id", None) or type(model).__name__)
    return settings.model or DEFAULT_MODEL


def check_configured(settings: Settings) -> None:
    if settings.provider == "openai" and not (settings.api_key or settings.base_url):
        raise SetupError(
            "No model is configured. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a compatible server, in the "
            "environment or in .env. `browser-agent demo` needs neither."
        )
    if settings.provider != "openai" and not settings.model:
        raise SetupError(f"--provider {settings.provider} needs the name of a vision model: pass --model.")
    if settings.provider == "litellm" and not find_spec("litellm"):
        raise SetupError("--provider litellm needs an extra: pip install 'browser-agent[litellm]'.")
    if settings.provider == "huggingface" and not (settings.api_key or settings.base_url or _hugging_face_token()):
        raise SetupError("--provider huggingface needs a token: set HF_TOKEN, or run `hf auth login`.")


def api_keys(settings: Settings, model: Any) -> list[str]:
    """Every key that might be echoed by a server or a page."""
    keys: list[object] = [
        value for name, value in environment().items() if name.endswith("_API_KEY") or name == "HF_TOKEN"
    ]
    options = getattr(model, "client_kwargs", None) or {}
    keys += [getattr(model, "api_key", None), options.get("api_key"), options.get("token")]
    keys.append(settings.api_key.get_secret_value() if settings.api_key else None)
    return [key for key in keys if isinstance(key, str)]


def build_model(settings: Settings) -> Any:
    import smolagents

    name, seconds = model_name(settings), settings.model_timeout
    key = settings.api_key.get_secret_value() if settings.api_key else None
    if settings.provider == "huggingface":
        # Its client takes a model or an address, never both; the name then goes in the request.
        place: dict[str, Any] = {"base_url": settings.base_url, "model": name} if settings.base_url else {}
        model_id: Any = None if place else name
        return smolagents.InferenceClientModel(
            model_id, token=key or _hugging_face_token(), timeout=int(seconds) + 1, **place
        )
    if settings.provider == "litellm":
        _prepare_litellm()
        return smolagents.LiteLLMModel(
            name, settings.base_url, key, flatten_messages_as_text=False, timeout=seconds, max_retries=0
        )
    defer_init("openai", "types", "types.responses")  # Hundreds of classes for APIs that are not called.
    preload("openai.resources.chat.completions.completions")
    client_options = {"max_retries": 0, "timeout": seconds}
    return smolagents.OpenAIModel(name, settings.base_url, key or "none", client_kwargs=client_options)


def _hugging_face_token() -> str | None:
    from huggingface_hub import get_token

    return environment().get("HF_TOKEN") or get_token()


def _prepare_litellm() -> None:
    # LiteLLM reads each provider's key from the process's environment, and fetches a price list unless told not to.
    for name, value in {**environment(), "LITELLM_LOCAL_MODEL_COST_MAP": "True"}.items():
        os.environ.setdefault(name, value)
    preload("litellm")
    import litellm

    litellm.suppress_debug_info = True


def ask(model: Any, messages: list[Message]) -> Reply:
    import smolagents

    takes_urls = isinstance(model, smolagents.OpenAIModel | smolagents.LiteLLMModel | smolagents.InferenceClientModel)
    if takes_urls:
        model = copy.copy(model)
        # A host program may have wrapped the SDK, to log the messages.
        is_plain_sdk = type(model) is smolagents.OpenAIModel and is_our_process()
        model.retryer = _call_unconverted if is_plain_sdk else _call_once

    def part(item: str | Picture) -> dict[str, Any]:
        if isinstance(item, str):
            return {"type": "text", "text": well_formed(item)}
        # Given an image object, smolagents would encode it again as PNG for every request.
        return (
            {"type": "image_url", "image_url": {"url": item.data_url}}
            if takes_urls
            else {"type": "image", "image": item.open()}
        )

    chat = [
        smolagents.ChatMessage(smolagents.MessageRole(role), [part(item) for item in items]) for role, items in messages
    ]
    answer = model.generate(chat)
    content = answer.content or ""
    text = content if isinstance(content, str) else "".join(item.get("text", "") for item in content)
    choices = getattr(answer.raw, "choices", None) or []
    tokens = answer.token_usage
    usage = Usage(input_tokens=tokens.input_tokens, output_tokens=tokens.output_tokens) if tokens else Usage()
    return Reply(well_formed(text), any(choice.finish_reason == "length" for choice in choices), usage)


def _call_unconverted(complete: Callable[..., Any], messages: list[Any], **request: Any) -> Any:
    """The SDK matches every part of `messages` against its types, which changes nothing here, and is slow."""
    return _call_once(complete, messages=[], extra_body={"messages": messages}, **request)


def _call_once(complete: Callable[..., Any], **request: Any) -> Any:
    """In place of smolagents' retryer, which sleeps silently for minutes. Also fills in what servers leave out."""
    response = complete(**request)
    if not getattr(response, "choices", None):
        detail = getattr(response, "error", None) or str(response)
        raise ValueError(f"the server's answer is not a chat completion: {detail}")
    usage = getattr(response, "usage", None)
    counts = {name: getattr(usage, name, None) or 0 for name in ("prompt_tokens", "completion_tokens")}
    if not all(counts.values()):
        response.usage = SimpleNamespace(**counts)
    return response
