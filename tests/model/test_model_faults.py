import pytest

import browser_agent
from browser_agent.model.replies import Reply, parse_reply
from tests.support.notices import Notices
from tests.support.servers import HANG, Http, api_error, code, completion

ANSWER = "final_answer('ok')"


def run(**options):
    return browser_agent.run("Go", no_browser=True, **options)


@pytest.mark.parametrize(
    "fault",
    [
        api_error(429, "slow down"),
        api_error(503, "the vision image is being provisioned"),
        api_error(504, "it took too long"),
        Http(reset=True),
        HANG,
    ],
)
def test_a_passing_fault_is_retried_visibly(model, fault):
    model.script(fault, ANSWER)
    assert run(progress=(notices := Notices()), model_timeout=3).answer == "ok"
    assert "(attempt 2" in notices.lines[0]


def test_retry_after_is_honoured(model):
    model.script(api_error(429, "slow down", Retry_After="2"), ANSWER)
    run()
    assert model.requests[1].time - model.requests[0].time >= 2


@pytest.mark.parametrize(
    ("fault", "remedy", "requests"),
    [
        (api_error(429, "slow down", Retry_After="0"), "Gave up after 5 attempts", 5),
        (api_error(429, "slow down", Retry_After="86400"), "wait of 86400 s", 1),
        (api_error(429, "insufficient_quota"), "out of credit", 1),
        (HANG, "Gave up after 2 attempts", 2),
        (api_error(401, "Incorrect API key\nprovided"), "Check OPENAI_API_KEY", 1),
        (api_error(404, "The model `gpt-4o` does not exist"), "Check --model", 1),
        (api_error(400, "image_url is only supported by certain models"), "Choose a vision model", 1),
        (api_error(500, "this model is missing data required for image input"), "Choose a vision model", 1),
        (api_error(404, "The model `some-vision-model` does not exist"), "Check --model", 1),
        (api_error(400, "maximum context length is 100 tokens"), "longer context", 1),
        (Http("<html>Sign in to the proxy</html>"), "not a chat completion", 1),
        (completion(""), "3 replies in a row", 3),
        (completion("I cannot help with that."), "I cannot help with that.", 3),
    ],
)
def test_a_lasting_fault_ends_in_one_line(model, fault, remedy, requests):
    model.respond = lambda _: fault
    result = run(model_timeout=1 if fault is HANG else 60)
    assert (result.status, result.answer, len(model.requests)) == ("failed", None, requests)
    assert remedy in result.error
    assert "\n" not in result.error


def test_a_request_that_is_too_long_is_shrunk(model):
    def respond(request):
        if len(request.text) > 9000:
            return api_error(400, "context_length_exceeded")
        return ANSWER if len(model.requests) > 5 else f"print('{len(model.requests)}' * 4000)"

    model.respond = respond
    assert run(progress=(notices := Notices())).answer == "ok"
    assert "sending less" in notices.lines[0]


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        (completion(None), "was empty"),
        (completion("I would answer 4."), "had no code"),
        (completion("```python\nfinal_answer('partial')\nprin", "length"), "cut off"),
        (completion("```python\nfinal_answer('partial')\n"), "cut off"),
        (completion("Perhaps\n```python\nfinal_answer('draft')\n```\nNo, wait, the", "length"), "cut off"),
        (completion("<think>Perhaps\n```python\nfinal_answer('draft')\n```\n"), "was empty"),
        (code("final_answer('partial')\nprint(1"), "Nothing was run"),
        (code("print('no usage')", usage=None), "no usage"),
    ],
)
def test_an_unusable_reply_is_not_run_and_the_model_is_told(model, reply, told):
    model.script(reply, ANSWER)
    assert run().answer == "ok"
    assert told in model.requests[1].latest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Thought: go\n```py\na()\n```\nObservation: made up\n```py\nb()\n```", "a()"),
        ("```\r\n  a()\r\n```", "a()"),
        ("<think>```python\nb()\n```</think><code>a()</code>", "a()"),
        ('```json\n{"x": 1}\n```\nSo:\n```python\na()\n```', "a()"),
        ("```python\na('''\n```\n''')\n```", "a('''\n```\n''')"),
        ("```python\na()```", "a()"),
        ("```python\nb()\n```\nNo.</think>\n```python\na()\n```", "a()"),
        ("```python\nb()\n```\nNo.</think>So:\n```python\na()\n```", "a()"),
        ("Use <code>b()</code>.\n```python\na()\n```", "a()"),
        ("```python\na('</think>')\n```", "a('</think>')"),
    ],
)
def test_the_first_whole_block_is_the_code(text, expected):
    assert parse_reply(Reply(text)).code == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It says:\n```\nDoors open at 8\n```\nSo:\n```python\nclick('A')\n```", "click('A')"),
        ("It says:\n```\nSaved\n```\nand\n```\nSent\n```\n```py\nclick('A')\n```", "click('A')"),
        ("It says:\n```\nSaved\n```\n<code>\nclick('A')\n</code>", "click('A')"),
        ("```json\n{}\n```\n```\nSaved\n```\n```python\nclick('A')\n```", "click('A')"),
        ("```\nclick('A')\n```\nThat is the <code>A</code> button.", "click('A')"),
        ("<code>\nclick('A')\n</code>", "click('A')"),
        ("```\nSaved\n```\n```python\nclick('A')", ""),
    ],
)
def test_a_plain_fence_is_the_code_only_if_no_marked_block_follows(text, expected):
    assert parse_reply(Reply(text)).code == expected
