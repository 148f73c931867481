"""Choosing the model, and making its client."""

import os
import re
from importlib import import_module
from importlib.util import find_spec
from typing import Any, get_type_hints
from urllib.parse import parse_qsl, quote, urlsplit

from browser_agent.core.imports import defer_init, preload
from browser_agent.core.installing import install_line
from browser_agent.errors import SetupError
from browser_agent.net.route import Route
from browser_agent.settings import DEFAULT_MODEL, Settings, environment

AZURE_HOST = re.compile(r"\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us)$")


def model_name(settings: Settings, model: Any = None) -> str:
    if model is not None:
        return str(getattr(model, "model_id", None) or type(model).__name__)
    return settings.model or DEFAULT_MODEL


def check_configured(settings: Settings) -> None:
    if settings.api_key and not settings.api_key.get_secret_value().isascii():
        raise SetupError("The model's key has a character that no key has, such as a curly quote. Paste it again.")
    if settings.provider == "openai" and not (settings.api_key or settings.base_url):
        raise SetupError(
            "No model is configured. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a compatible server, in the "
            "environment or in .env. `browser-agent demo` and `browser-agent mcp --verbs` need neither."
        )
    if settings.provider != "openai" and not settings.model:
        raise SetupError(f"--provider {settings.provider} needs the name of a vision model: pass --model.")
    if settings.provider == "litellm" and not find_spec("litellm"):
        raise SetupError(f"--provider litellm needs an extra: {install_line('litellm')}")
    if settings.provider == "huggingface" and not (
        settings.api_key or settings.base_url or _hugging_face_token(settings)
    ):
        raise SetupError("--provider huggingface needs a token: set HF_TOKEN, or run `hf auth login`.")


def api_keys(settings: Settings, model: Any) -> list[str]:
    """Every key that might be echoed by a server or a page."""
    keys: list[object] = [
        value
        for name, value in environment(settings.encoding).items()
        if name.endswith("_API_KEY") or name == "HF_TOKEN"
    ]
    options = getattr(model, "client_kwargs", None) or {}
    keys += [getattr(model, "api_key", None), options.get("api_key"), options.get("token")]
    keys.append(settings.api_key.get_secret_value() if settings.api_key else None)
    return [key for key in keys if isinstance(key, str)]


def settings_for_fallback(settings: Settings) -> Settings:
    name, first = str(settings.fallback_model), model_name(settings)
    if settings.base_url:  # Azure's dated addresses name the deployment.
        address = re.sub("(?<=/openai/deployments/)[^/?]+", lambda _: quote(name, safe=""), settings.base_url)
        return settings.model_copy(update={"base_url": address})
    is_other_company = settings.provider == "litellm" and name.partition("/")[0] != first.partition("/")[0]
    return settings.model_copy(update={"api_key": None}) if is_other_company else settings


def build_model(name: str, settings: Settings, route: Route) -> Any:
    key = settings.api_key.get_secret_value() if settings.api_key else None
    build = {"openai": _openai, "litellm": _litellm, "huggingface": _hugging_face}[settings.provider]
    return build(name, settings, key, route)


def openai_address(base_url: str) -> tuple[str, dict[str, str]]:
    """The client's base URL and query. People paste a whole endpoint, as Azure's portal shows it, or a bare host."""
    parts = urlsplit(base_url)
    path = re.sub("(/chat/completions|/responses)?/*$", "", parts.path, count=1)
    if parts.path.rstrip("/") == "/openai/responses" or (not path and AZURE_HOST.search(parts.hostname or "")):
        return parts._replace(path="/openai/v1", query="").geturl(), {}
    return parts._replace(path=path, query="").geturl(), dict(parse_qsl(parts.query))


def _openai(name: str, settings: Settings, key: str | None, route: Route) -> Any:
    import smolagents

    defer_init("openai", "types", "types.responses")  # Hundreds of classes for APIs that are not called.
    preload("openai.resources.chat.completions.completions")
    import openai

    base_url, query = openai_address(settings.base_url) if settings.base_url else (None, {})
    options: dict[str, Any] = {"max_retries": 0, "timeout": settings.model_timeout, "default_query": query}
    if key and "api-version" in query:  # Azure's dated API takes a bearer token for one of Entra's.
        options["default_headers"] = {"api-key": key}
    options["http_client"] = _routed(openai.DefaultHttpxClient, route)
    return smolagents.OpenAIModel(name, base_url, key or "none", client_kwargs=options)


def _litellm(name: str, settings: Settings, key: str | None, route: Route) -> Any:
    import smolagents

    # LiteLLM reads each provider's key from the process's environment, and fetches two lists unless told not to.
    offline = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True"}
    for variable, value in (environment(settings.encoding) | offline).items():
        os.environ.setdefault(variable, value)
    preload("litellm")
    import httpx
    import litellm
    from litellm.llms.custom_httpx.http_handler import HTTPHandler

    litellm.suppress_debug_info = True
    options: dict[str, Any] = {"flatten_messages_as_text": False, "timeout": settings.model_timeout, "max_retries": 0}
    model = smolagents.LiteLLMModel(name, settings.base_url, key, **options)
    if not route.is_plain:
        # Providers that it reaches through OpenAI's SDK take the first, and all others the second.
        litellm.client_session = client = _routed(httpx.Client, route, timeout=settings.model_timeout)
        if not _is_reached_through_sdk(name, settings.base_url):
            model.kwargs["client"] = HTTPHandler(client=client)
    return model


def _is_reached_through_sdk(name: str, base_url: str | None) -> bool:
    import litellm

    try:
        provider = litellm.get_llm_provider(name, api_base=base_url)[1]
    except litellm.exceptions.BadRequestError:
        return True  # The call itself says what is wrong with the name.
    return provider in ("openai", "azure", "custom_openai")


def _hugging_face(name: str, settings: Settings, key: str | None, route: Route) -> Any:
    import huggingface_hub
    import smolagents
    from huggingface_hub.utils._http import default_client_factory

    # Or it fetches a list of coding assistants, in order to report which one it runs under.
    huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True
    if not route.is_plain:
        kind = get_type_hints(default_client_factory)["return"]
        huggingface_hub.set_client_factory(lambda: _routed(kind, route, follow_redirects=True, timeout=None))
    # Its client takes a model or an address, never both; the name then goes in the request.
    place: dict[str, Any] = {"base_url": settings.base_url, "model": name} if settings.base_url else {}
    model_id: Any = None if place else name
    token, seconds = key or _hugging_face_token(settings), int(settings.model_timeout) + 1
    return smolagents.InferenceClientModel(model_id, token=token, timeout=seconds, **place)


def _routed(client_class: type, route: Route, **options: Any) -> Any:
    """The libraries are moving from `httpx` to a fork of it, and a transport has to be of its client's own."""
    packages = (kind.__module__.partition(".")[0] for kind in client_class.__mro__)
    httpx = import_module(next(package for package in packages if package.startswith("httpx")))
    return client_class(transport=route.transport(httpx), **options)


def _hugging_face_token(settings: Settings) -> str | None:
    from huggingface_hub import get_token

    return environment(settings.encoding).get("HF_TOKEN") or get_token()
