"""Each provider's ways, against stand-ins that keep to its docs."""

import re
from pathlib import Path

import pytest
from PIL import Image

import browser_agent
from browser_agent import BrowserAgent, Settings, SetupError
from browser_agent.model.prices import charge_for, is_priced
from browser_agent.model.providers import openai_address, settings_for_fallback
from browser_agent.model.waits import Patience, asked_wait
from browser_agent.settings import DEFAULT_MODEL
from tests.support.documented import as_documented
from tests.support.notices import Notices
from tests.support.providers import Ollama, broken_off, gemini_error, openrouter_error, refusal, with_fields
from tests.support.servers import Http, api_error, code, completion

ANSWER = "final_answer('ok')"
PHOTOS = [Image.new("RGB", (900, 600), colour) for colour in ("red", "blue", "green")]


def run(task="Go", **options):
    return browser_agent.run(task, no_browser=True, **options)


def test_the_default_model_has_a_price_and_is_named_once(model):
    model.script(ANSWER)
    assert run().cost_usd > 0
    assert model.requests[0].body["model"] == DEFAULT_MODEL
    sources = Path(browser_agent.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if DEFAULT_MODEL in path.read_text()] == ["settings.py"]


@pytest.mark.parametrize("provider", ["OpenAI", "Gemini", "Azure OpenAI", "OpenRouter", "Ollama", "vLLM"])
def test_the_documented_lines(model, monkeypatch, provider):
    model.script(ANSWER)
    options, address = as_documented(provider, model.origin, monkeypatch)
    assert run(images=PHOTOS[0], **options).answer == "ok"
    assert model.received[0].path == f"{address}/chat/completions"
    assert model.requests[0].body["model"] == options.get("model", DEFAULT_MODEL)
    assert len(model.requests[0].images) == 1


def test_the_address_in_azures_portal_works_as_it_is(model):
    model.script(with_fields(code(ANSWER), model="gpt-6.1-sol-2026-09-29"))
    path = "/openai/deployments/doorman/chat/completions"
    result = run(base_url=f"{model.origin}{path}?api-version=2025-01-01", api_key="azure-key", model="doorman")
    (request,) = model.received
    assert (request.path, request.query, request.headers["api-key"]) == (
        path,
        {"api-version": "2025-01-01"},
        "azure-key",
    )
    assert result.cost_usd == pytest.approx(100 * 2e-6 + 10 * 10e-6)
    assert openai_address("https://a/openai/responses?api-version=1") == ("https://a/openai/v1", {})
    assert openai_address("https://desk.openai.azure.com") == ("https://desk.openai.azure.com/openai/v1", {})


@pytest.mark.parametrize(
    ("words", "seconds"),
    [
        ("Please retry in 20.5s.", 20.5),
        ("{'@type': 'type.googleapis.com/google.rpc.RetryInfo', 'retryDelay': '37s'}", 37),
        ('"retryDelay": "2s"', 2),
        ("Please try again in 820ms. Visit", 0.82),
        ("Please try again in 1m12.5s.", 72.5),
        ("Please retry after 6 seconds. Please go here", 6),
        ("Limit 30000, used 29000. Try again in a moment.", None),
    ],
)
def test_a_wait_is_read_from_the_body(words, seconds):
    assert asked_wait([], words.lower()) == (seconds and pytest.approx(seconds))


@pytest.mark.parametrize(
    "fault",
    [
        gemini_error(429, "Check your plan.", {"@type": "google.rpc.RetryInfo", "retryDelay": "0.8s"}),
        api_error(429, "slow down", retry_after_ms="800", Retry_After="1"),
        openrouter_error(429, "Provider returned error", raw="Please retry in 0.8s"),
    ],
)
def test_an_asked_wait_is_kept(model, fault):
    model.script(fault, ANSWER)
    assert run(progress=(notices := Notices())).answer == "ok"
    assert "Retrying in 0.8 s" in notices.lines[0]
    assert model.requests[1].time - model.requests[0].time >= 0.8


@pytest.mark.parametrize(("asked", "is_rate_limit", "total"), [(None, True, 61.5), (0.5, True, 86), (None, False, 7.5)])
def test_a_rate_limit_is_sat_out_for_a_minute(asked, is_rate_limit, total):
    patience = Patience()
    assert sum(iter(lambda: patience.next_wait(asked, is_rate_limit, False), None)) == total


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (gemini_error(400, "Unknown name foo"), "rejected the request. (HTTP 400: Unknown name foo)"),
        (gemini_error(400, "API key not valid. Please pass a valid API key."), "refused the key"),
        (gemini_error(400, "The input token count (9) exceeds the maximum number of tokens allowed"), "too long"),
        (openrouter_error(402, "Insufficient credits"), "out of credit. (HTTP 402: Insufficient credits)"),
        (openrouter_error(400, "Provider returned error", raw='{"error": {"message": "No tools"}}'), "error: No tools"),
        (openrouter_error(403, "Your input was flagged for violence"), "content filter refused"),
        (api_error(404, "No endpoints found that support image input"), "does not take images"),
        (
            api_error(400, "Your input image may contain content that is not allowed by our safety system."),
            "content filter",
        ),
        (api_error(400, "The prompt triggered Azure OpenAI's content management policy."), "content filter"),
        (api_error(404, "The API deployment for this resource does not exist."), "Check --model"),
        (api_error(400, "Could not process image"), "rejected the request. (HTTP 400: Could not process image)"),
        (Http({"error": "The context length of only 4096 is too small"}, 400), "too long for gpt"),
        (Http("No such route here", 400), "(HTTP 400: No such route here)"),
        (api_error(400, "You uploaded an unsupported image. Make sure your image is valid."), "rejected the request"),
        (api_error(403, "Project `p` does not have access to model `m`"), "Check --model"),
        (api_error(400, "The model `m` has been decommissioned"), "Check --model"),
        (api_error(429, "Rate limit exceeded: free-models-per-day"), "is used up"),
        (gemini_error(400, "User location is not supported for the API use."), "does not serve this account"),
        (completion("", "recitation"), "refused to answer: recitation"),
        (refusal("I can't help with that."), "refused to answer: I can't help with that."),
        (completion("", "content_filter"), "refused to answer: content_filter"),
    ],
)
def test_a_lasting_fault_keeps_its_cause_and_costs_one_call(model, fault, cause):
    model.respond = lambda _: fault
    result = run()
    assert (result.status, len(model.requests)) == ("failed", 1)
    assert cause in result.error


def test_a_filtered_reply_without_a_message_is_paid_for_and_not_sent_to_the_fallback(model):
    reply = completion("", "content_filter: PROHIBITED_CONTENT")
    del reply.body["choices"][0]["message"]
    model.script(reply)
    result = run(fallback_model="other")
    assert ("prohibited_content" in result.error, result.usage.total, len(model.requests)) == (True, 110, 1)


@pytest.mark.parametrize(
    "fault", [broken_off(), code("final_answer('half')", finish_reason="error"), openrouter_error(502, "Provider down")]
)
def test_an_error_inside_a_200_is_retried_and_paid_for(model, fault):
    model.script(fault, ANSWER)
    result = run(progress=(notices := Notices()))
    assert (result.answer, result.usage.total) == ("ok", 220 if "usage" in fault.body else 110)
    assert "HTTP 502" in notices.lines[0]


def test_calls_that_no_reply_follows_are_in_the_result(model):
    model.script(with_fields(broken_off(), usage={"prompt_tokens": 7, "cost": 0.05}))
    result = run(max_cost=0.01)
    assert (result.status, result.usage.total, result.cost_usd) == ("budget", 7, 0.05)


def test_a_fallback_has_its_own_deployment_and_never_another_companys_key():
    dated = Settings(base_url="https://a/openai/deployments/one?api-version=1", fallback_model="two")
    assert settings_for_fallback(dated).base_url == "https://a/openai/deployments/two?api-version=1"
    claude = Settings(provider="litellm", model="anthropic/one", api_key="key", fallback_model="anthropic/two")
    assert settings_for_fallback(claude).api_key
    assert not settings_for_fallback(claude.changed(fallback_model="openai/two")).api_key


def test_a_request_over_the_rate_is_shrunk_and_not_waited_on(model):
    too_large = api_error(429, "Request too large on tokens per min (TPM): Limit 3000, Requested 3100.")
    model.script("print('a' * 3000)", "print('b')", too_large, ANSWER)
    assert run(progress=(notices := Notices())).answer == "ok"
    assert notices.lines == ["The request was too long for the model; sending less history."]
    assert len(model.requests[3].text) < len(model.requests[2].text) - 2000


def test_a_picture_that_is_too_large_is_sent_smaller(model):
    model.script(api_error(400, "messages.0.content.2.image.source.base64: image exceeds 5 MB maximum"), ANSWER)
    model.script(ANSWER)
    with BrowserAgent(Settings(no_browser=True), progress=(notices := Notices())) as agent:
        assert [agent.run("Go", images=PHOTOS[0]).answer for _ in range(2)] == ["ok", "ok"]
    assert [request.images[0].size for request in model.requests] == [(900, 600), (630, 420), (900, 600)]
    assert "70%" in notices.lines[0]


@pytest.mark.parametrize(
    ("message", "limit"),
    [("Image count 3 exceeds limit 1", 1), ("At most 2 image(s) may be provided in one request.", 2)],
)
def test_too_many_pictures_are_joined_and_the_limit_is_remembered(model, message, limit):
    model.respond = lambda request: api_error(400, message) if len(request.images) > limit else ANSWER
    with BrowserAgent(Settings(no_browser=True)) as agent:
        assert [agent.run("Go", images=PHOTOS).answer for _ in range(2)] == ["ok", "ok"]
    assert [len(request.images) for request in model.requests] == [3, limit, limit]
    colours = {colour for image in model.requests[1].images for _, colour in image.resize((20, 20), 0).getcolors()}
    assert all(any(colour[channel] > 100 and sum(colour) < 280 for colour in colours) for channel in range(3))
    assert ") Task image 3" in model.requests[1].text


@pytest.mark.parametrize(
    ("name", "reported", "usage", "cost"),
    [
        ("gemini-3.1-pro-preview", {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 2600}, (1000, 1600, 0), 0.0212),
        (
            DEFAULT_MODEL,
            {"prompt_tokens": 5000, "completion_tokens": 0, "prompt_tokens_details": {"cached_tokens": 3000, "cache_write_tokens": 1000}},
            (5000, 0, 3000),
            0.002 + 0.0003 + 0.0025,
        ),
        (
            "claude-sonnet-4-6",
            {"prompt_tokens": 10, "cache_read_input_tokens": 3000, "cache_creation_input_tokens": 1000},
            (4010, 0, 3000),
            0.00003 + 0.0009 + 0.00375,
        ),
        ("unheard-of", {"prompt_tokens": 10, "completion_tokens": 1, "cost": 0.5}, (10, 1, 0), 0.5),
        (DEFAULT_MODEL, {"prompt_tokens": 10, "cost": 0.1, "is_byok": True, "cost_details": {"upstream_inference_cost": 2}}, (10, 0, 0), 2.1),
    ],
)  # fmt: skip
def test_a_call_is_charged_in_full(model, name, reported, usage, cost):
    model.script(with_fields(code(ANSWER), usage=reported))
    result = run(model=name)
    assert (tuple(result.usage.model_dump().values()), result.cost_usd) == (usage, pytest.approx(cost))


def test_the_budget_counts_a_stated_cost(model):
    model.respond = lambda _: with_fields(code("pass"), usage={"prompt_tokens": 1, "cost": 0.03})
    assert (run(max_cost=0.05).status, len(model.requests)) == ("budget", 2)


def test_a_budget_that_cannot_be_kept_ends_the_run(model):
    model.script("pass")
    assert "--max-cost cannot be kept" in run(model="openrouter/unheard-of", max_cost=1).error


def test_a_resellers_own_price_counts():
    assert is_priced("bedrock/us.anthropic.claude-sonnet-4-6")
    tokens = {"prompt_tokens": 1000}
    assert charge_for(tokens, ["qwen/qwen2.5-vl-72b-instruct"], "https://openrouter.ai/api/v1").cost > 0


def test_the_fallback_takes_over_for_the_rest_of_the_run(model):
    overloaded = api_error(503, "overloaded", Retry_After="0")
    model.script("pass", *[overloaded] * 5, "pass", ANSWER)
    result = run(model="gpt-6.1-sol", fallback_model="claude-sonnet-4-6", progress=(notices := Notices()))
    assert [request.body["model"] for request in model.requests] == ["gpt-6.1-sol"] * 6 + ["claude-sonnet-4-6"] * 2
    assert "claude-sonnet-4-6 takes over" in notices.lines[-1]
    assert result.cost_usd == pytest.approx(0.0003 + 2 * 0.00045)
    assert '"model": "gpt-6.1-sol, then claude-sonnet-4-6"' in Path(result.run_dir, "run.json").read_text()
    assert "prompt_cache_options" not in model.requests[-1].body


def test_a_fallback_needs_a_price_under_a_budget_and_is_no_cure_for_a_bad_key(model):
    with pytest.raises(SetupError, match="price of unheard-of"):
        run(fallback_model="unheard-of", max_cost=1)
    model.script(api_error(401, "Incorrect API key"))
    assert ("refused the key" in run(fallback_model="other").error, len(model.requests)) == (True, 1)


def test_instructions_are_in_the_system_message(model, monkeypatch):
    monkeypatch.setenv("BROWSER_AGENT_INSTRUCTIONS", "Answer in Welsh, $please.")
    model.script(ANSWER)
    run()
    assert model.requests[0].messages[0]["content"][0]["text"].endswith("\nAnswer in Welsh, $please.")


def test_a_server_that_takes_no_cache_markers_gets_none(model):
    model.script(api_error(400, "Unknown parameter: 'prompt_cache_options'."), "pass", ANSWER)
    assert run().answer == "ok"
    assert ["prompt_cache" in str(request.body) for request in model.requests] == [True, False, False]


@pytest.mark.parametrize("says_who_it_is", [True, False])
def test_ollama_keeps_the_task_and_the_user_is_told(says_who_it_is):
    reads = [f"print('Page {number}. ' * 1240)" for number in range(3)]
    with Ollama(*reads, ANSWER, says_who_it_is=says_who_it_is) as server:
        options = {"base_url": server.base_url, "model": "llava", "images": PHOTOS[0]}
        browser_agent.run("Count the herons", progress=(notices := Notices()), **options)
    assert all(re.search(r"Task: Count the herons.*`click\(target\)`", read, re.DOTALL) for read in server.read)
    assert re.search(r"Page 2\..*more characters.*Task image 1:\n\[picture\]", server.read[3], re.DOTALL)
    (notice,) = notices.lines
    assert "OLLAMA_CONTEXT_LENGTH" in notice


def test_ollama_is_asked_again_if_it_had_no_room_for_the_pictures():
    with Ollama("final_answer('blind')", ANSWER) as server:
        assert run(base_url=server.base_url, model="llava", images=PHOTOS * 2).answer == "ok"
    assert all(f"Task image {number}" in server.read[1] for number in range(1, 7))


def test_a_server_whose_pictures_are_cheap_is_not_taken_to_cut(model):
    model.respond = lambda request: code(ANSWER, usage=(len(request.text) // 4 + 64 * len(request.images), 1))
    run("Count the herons. " * 400, model="gemma-3", images=PHOTOS * 2, progress=(notices := Notices()))
    assert (notices.lines, len(model.requests)) == ([], 1)


def test_an_ollama_with_room_is_left_alone():
    with Ollama("print('Page. ' * 1600)", ANSWER, context=32768) as server:
        run(base_url=server.base_url, model="llava", progress=(notices := Notices()))
    assert (notices.lines, server.read[1].count("Page. ")) == ([], 1600)


def test_a_key_with_a_curly_quote_is_named():
    with pytest.raises(SetupError, match="curly quote"):
        run(api_key="“sk-123”")


def test_a_reply_that_is_no_completion_says_so(model):
    model.script(Http({"detail": "Not here"}))
    assert "not a chat completion" in run().error
