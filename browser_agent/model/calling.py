"""Asking a model once: the request in its client's terms, and what the server's answer holds."""

import copy
import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from browser_agent.core.images import Picture
from browser_agent.core.imports import is_our_process
from browser_agent.core.text import well_formed
from browser_agent.model.families import CacheMarker
from browser_agent.model.faults import ErrorInReply
from browser_agent.model.transcript import Message, Part

MARKS = {"cache_control": {"type": "ephemeral"}, "prompt_cache_breakpoint": {"mode": "explicit"}}
FILTERED = ("content_filter", "refusal", "safety", "prohibited_content", "recitation", "blocklist", "spii")


@dataclass
class Completion:
    text: str
    usage: dict[str, Any] = field(default_factory=dict)
    cut_off: bool = False
    refusal: str | None = None
    model: str = ""
    """As the server calls it. On Azure the request names only a deployment."""
    fingerprint: str = ""


def ask(model: Any, messages: list[Message], marker: CacheMarker | None) -> Completion:
    import smolagents

    takes_urls = isinstance(model, smolagents.OpenAIModel | smolagents.LiteLLMModel | smolagents.InferenceClientModel)
    marker = marker if isinstance(model, smolagents.OpenAIModel | smolagents.LiteLLMModel) else None
    usage: dict[str, Any] = {}

    def call_once(complete: Callable[..., Any], **request: Any) -> Any:
        """In place of smolagents' retryer, which sleeps silently for minutes."""
        more = _cache_options(messages) if marker == "prompt_cache_breakpoint" else {}
        # The SDK matches every part against its types, which is slow. A host program may log the messages, though.
        if type(model) is smolagents.OpenAIModel and is_our_process():
            more["messages"], request["messages"] = request["messages"], []
        if more:
            request["extra_body"] = more | (request.get("extra_body") or {})
        response = complete(**request)
        usage.update(_as_dict(getattr(response, "usage", None)))
        _check(response, usage)
        # smolagents reads these, and servers leave them out.
        response.usage = SimpleNamespace(prompt_tokens=0, completion_tokens=0)
        choice = response.choices[0]
        choice.message = choice.message or SimpleNamespace(content="", tool_calls=None)
        choice.message.role = "assistant"
        return response

    if takes_urls:
        model = copy.copy(model)
        model.retryer = call_once
    role_of = smolagents.MessageRole
    answer = model.generate(
        [smolagents.ChatMessage(role_of(role), _content(parts, takes_urls, marker)) for role, parts in messages]
    )
    if (tokens := answer.token_usage) and not usage:
        usage.update(prompt_tokens=tokens.input_tokens, completion_tokens=tokens.output_tokens)
    content = answer.content or ""
    text = content if isinstance(content, str) else "".join(item.get("text", "") for item in content)
    choice = next(iter(getattr(answer.raw, "choices", None) or []), None)
    ending = str(getattr(choice, "finish_reason", "")).lower()
    refusal = _field(getattr(choice, "message", None), "refusal") or (ending if ending.startswith(FILTERED) else None)
    names = (str(getattr(answer.raw, name, None) or "") for name in ("model", "system_fingerprint"))
    return Completion(well_formed(text), usage, ending == "length", refusal, *names)


def _content(parts: list[Part], takes_urls: bool, marker: CacheMarker | None) -> list[dict[str, Any]]:
    content: list[dict[str, Any]] = []
    for part in parts:
        if isinstance(part, str):
            content.append({"type": "text", "text": well_formed(part)})
        elif isinstance(part, Picture):
            content.append({"type": "text", "text": well_formed(f"{part.label}:")})
            # Given an image object, smolagents would encode it again as PNG for every request.
            as_url = {"type": "image_url", "image_url": {"url": part.data_url}}
            content.append(as_url if takes_urls else {"type": "image", "image": part.open()})
        elif marker:
            content[-1][marker] = MARKS[marker]
    return content


def _cache_options(messages: list[Message]) -> dict[str, Any]:
    """Left to itself, OpenAI charges for caching the latest screenshot too, which no later request holds."""
    opening = str([parts[0] for _, parts in messages[:2]])
    key = hashlib.sha256(well_formed(opening).encode()).hexdigest()[:32]
    return {"prompt_cache_options": {"mode": "explicit"}, "prompt_cache_key": key}


def _check(response: Any, usage: dict[str, Any]) -> None:
    choice = next(iter(getattr(response, "choices", None) or []), None)
    if error := _field(choice, "error") or _field(response, "error"):
        raise ErrorInReply(error, usage)
    if "error" in (_field(choice, "finish_reason"), _field(choice, "native_finish_reason")):
        raise ErrorInReply("the reply broke off with an error", usage)
    if choice is None and usage:
        raise ErrorInReply("the answer holds no reply", usage)
    if choice is None:
        raise ValueError(f"the server's answer is not a chat completion: {response}")


def _field(holder: Any, name: str) -> Any:
    """LiteLLM moves what it does not know aside."""
    return getattr(holder, name, None) or (getattr(holder, "provider_specific_fields", None) or {}).get(name)


def _as_dict(value: Any) -> dict[str, Any]:
    if hasattr(value, "model_dump"):
        return dict(value.model_dump(warnings=False))
    return dict(value if isinstance(value, dict) else getattr(value, "__dict__", {}))
