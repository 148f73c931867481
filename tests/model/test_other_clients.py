"""LiteLLM and Hugging Face. They are in one file because LiteLLM takes seconds to import."""

import json
from importlib.util import find_spec
from pathlib import Path

import pytest
from PIL import Image

import browser_agent
from browser_agent.settings import DEFAULT_MODEL
from tests.support.documented import as_documented
from tests.support.notices import Notices
from tests.support.providers import Anthropic, anthropic_error, broken_off, with_fields
from tests.support.proxy import Authority, ForwardProxy
from tests.support.servers import Http, ScriptedModel, Site, code

ANSWER = "final_answer('ok')"
needs_litellm = pytest.mark.skipif(not find_spec("litellm"), reason="needs the extra `litellm`")


def run(**options):
    return browser_agent.run("Go", no_browser=True, **options)


@pytest.fixture
def claude(monkeypatch):
    with Anthropic() as server:
        server.options, _ = as_documented("Anthropic", server.origin, monkeypatch)
        yield server


@needs_litellm
def test_the_default_model_is_current():
    listed = Path(find_spec("litellm").origin).with_name("model_prices_and_context_window_backup.json")
    entry = json.loads(listed.read_text())[DEFAULT_MODEL]
    assert entry["supports_vision"] and entry["supports_prompt_cache_breakpoint"]


@needs_litellm
def test_anthropic_gets_cache_markers_and_its_cache_is_priced(claude):
    claude.replies = ["pass", ANSWER]
    claude.usage |= {"cache_read_input_tokens": 2000, "cache_creation_input_tokens": 400}
    result = run(images=Image.new("RGB", (40, 40)), **claude.options)
    assert (result.answer, result.usage.input_tokens, result.usage.cached_tokens) == ("ok", 5000, 4000)
    assert result.cost_usd == pytest.approx(2 * (100 * 2 + 2000 * 0.1 + 400 * 2.5 + 10 * 10) / 1e6)
    marked = [[part["type"] for part in m["content"] if "cache_control" in part] for m in claude.bodies[1]["messages"]]
    assert marked == [["image"], ["text"], []]


@needs_litellm
def test_a_wait_behind_litellm_is_kept(claude):
    claude.replies = [anthropic_error(429, "rate_limit_error", "Slow down", {"retry-after": "0.7"}), ANSWER]
    assert run(progress=(notices := Notices()), **claude.options).answer == "ok"
    assert notices.lines == ["The model server answered HTTP 429: Slow down Retrying in 0.7 s (attempt 2)."]


@needs_litellm
def test_an_overload_behind_litellm_counts_as_a_rate_limit(claude):
    claude.replies = [anthropic_error(529, "overloaded_error", "Overloaded"), ANSWER]
    run(progress=(notices := Notices()), **claude.options)
    assert notices.lines[0].endswith("(attempt 2).")


@needs_litellm
def test_anthropics_lasting_faults(claude):
    claude.replies = [
        claude.message("", "refusal"),
        anthropic_error(400, "invalid_request_error", "Your credit balance is too low"),
    ]
    assert "refused to answer" in run(**claude.options).error
    assert "out of credit" in run(**claude.options).error
    assert len(claude.bodies) == 2


@needs_litellm
def test_geminis_own_api_behind_litellm(site):
    delay = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.6s"}
    answer = {"content": {"role": "model", "parts": [{"text": f"```python\n{ANSWER}\n```"}]}, "finishReason": "STOP"}
    counts = {
        "promptTokenCount": 1000,
        "candidatesTokenCount": 100,
        "thoughtsTokenCount": 1500,
        "totalTokenCount": 2600,
    }
    replies = [
        Http({"error": {"code": 429, "message": "Quota", "details": [delay]}}, 429),
        {"candidates": [answer], "usageMetadata": counts},
    ]
    site.routes["/models/gemini-2.5-pro:generateContent"] = lambda _: replies.pop(0)
    options = {"provider": "litellm", "model": "gemini/gemini-2.5-pro", "base_url": site.origin, "api_key": "key"}
    result = run(progress=(notices := Notices()), **options)
    assert (result.answer, result.usage.output_tokens) == ("ok", 1600)
    assert "Retrying in 0.6 s" in notices.lines[0]


@needs_litellm
def test_openrouter_behind_litellm(model):
    stated = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2, "cost": 0.25}
    model.script(broken_off(), with_fields(code(ANSWER), usage=stated))
    result = run(provider="litellm", model="openrouter/some/model", base_url=model.base_url, api_key="key", max_cost=1)
    assert (result.answer, result.cost_usd) == ("ok", 0.25)


@pytest.mark.parametrize(
    ("provider", "name"),
    [
        pytest.param("litellm", "anthropic/claude-sonnet-5-5", marks=needs_litellm),
        pytest.param("litellm", "openai/gpt-6.1-sol", marks=needs_litellm),
        pytest.param("litellm", "azure/doorman", marks=needs_litellm),
        pytest.param("litellm", "hosted_vllm/some", marks=needs_litellm),
        ("huggingface", "org/model"),
    ],
)
def test_the_proxy_and_the_authority_hold(tmp_path, provider, name):
    authority = Authority(tmp_path / "ca.pem")
    kind = Anthropic if "anthropic" in name else ScriptedModel
    with kind(ANSWER, tls=authority.tls_for("model.test")) as server, ForwardProxy("clerk:pass word") as proxy:
        address = f"https://model.test:{server.port}"
        way = {"proxy": f"http://clerk:pass word@{proxy.place}", "ca_cert": authority.path}
        result = run(provider=provider, model=name, base_url=address, api_key="key", **way)
    assert (result.error, proxy.asked) == (None, [f"model.test:{server.port}"])


@pytest.mark.parametrize(
    ("provider", "name"), [pytest.param("litellm", "openai/any", marks=needs_litellm), ("huggingface", "org/model")]
)
def test_proxy_variables_spare_loopback(model, monkeypatch, provider, name):
    model.script(ANSWER)
    with Site() as not_a_proxy:
        monkeypatch.setenv("HTTP_PROXY", not_a_proxy.origin)
        assert run(provider=provider, model=name, base_url=model.base_url, api_key="key").answer == "ok"
    assert not_a_proxy.received == []


@pytest.mark.parametrize(
    ("provider", "name"), [("huggingface", "org/vlm"), pytest.param("litellm", "openai/vlm", marks=needs_litellm)]
)
def test_other_providers_get_the_pictures_and_not_the_openai_key(model, monkeypatch, provider, name):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-openai-only")
    monkeypatch.setenv("BROWSER_AGENT_API_KEY", "own-key")
    model.script("final_answer('seen')")
    options = {"provider": provider, "model": name, "base_url": model.base_url, "no_browser": True}
    assert browser_agent.run("Look", images=[Image.new("L", (7, 5))], **options).answer == "seen"
    assert [image.size for image in model.requests[0].images] == [(7, 5)]
    assert model.requests[0].headers["authorization"] == "Bearer own-key"
    assert model.requests[0].body["model"].endswith("vlm")
