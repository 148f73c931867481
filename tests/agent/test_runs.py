"""The Python interface, end to end."""

import json
from pathlib import Path
from typing import Annotated

import pytest
from PIL import Image
from pydantic import BaseModel, BeforeValidator
from smolagents import ChatMessage, Model, tool

import browser_agent
from browser_agent import BrowserAgent, Settings, SetupError, Spending
from browser_agent.storage.folder import StoredRun
from tests.support.processes import run_cli
from tests.support.servers import Http, code


def test_a_run_browses_answers_and_stores_each_step(model, site):
    site.page("<p>She wears a silver circlet.", "/heron", "Night Heron")
    model.script("click('Heron')", "final_answer('A silver circlet')")
    result = browser_agent.run("What does she wear?", url=site.page("<a href=/heron>Heron</a>"))

    assert (result.status, result.answer, result.error, result.steps) == ("done", "A silver circlet", None, 2)
    assert result.usage.model_dump() == {"input_tokens": 200, "output_tokens": 20, "cached_tokens": 0}
    assert result.cost_usd > 0
    first, second = model.requests
    assert first.text.index("Task: What does she wear?") < first.text.index("search_item_ctrl_f")
    assert '[1] link "Heron"' in first.latest
    assert f"URL: {site.url('/heron')}\nTitle: Night Heron" in second.latest
    assert [message["role"] for message in second.messages] == ["system", "user", "assistant", "user"]
    assert "stop" not in first.body
    stored = StoredRun(Path(result.run_dir))
    assert (stored.info.version, stored.info.result) == (1, result)
    assert [Image.open(stored.path / step.screenshot).size for step in stored.steps()] == [(1280, 900)] * 3


def test_a_long_run_sends_task_images_once_and_the_latest_screenshot(model, site):
    url = site.page("<p>" + "Many words. " * 3000)
    model.script(*["scroll_down(100)"] * 6, "final_answer('ok')")
    browser_agent.run("Look", url=url, images=[Image.new("RGB", (50, 60), "red")])

    assert [len(request.screenshots) for request in model.requests] == [1] * 7
    assert {[image.size for image in request.images].count((50, 60)) for request in model.requests} == {1}
    assert len({json.dumps([r.messages[0], r.messages[1]["content"][:3]]) for r in model.requests}) == 1
    assert model.requests[-1].text.count("Text in view") == 1


def test_no_browser_never_starts_chrome(model, site):
    Image.new("RGB", (40, 30), "red").save("red.png")
    site.routes["/red.png"] = Http(Path("red.png").read_bytes(), headers={"Content-Type": "image/png"})
    model.script("go_to('http://127.0.0.1:1')", "final_answer('red')")
    result = browser_agent.run("Colour?", images=["red.png", site.url("/red.png")], no_browser=True, chrome="/missing")

    assert result.answer == "red"
    assert [[image.size for image in request.images] for request in model.requests] == [[(40, 30)] * 2] * 2
    assert "There is no browser" in model.requests[1].latest
    assert site.received[0].headers["user-agent"].startswith("browser-agent/")


class Costume(BaseModel):
    colour: str
    items: int


@pytest.mark.parametrize(
    "shape", [{"output": Costume}, {"schema": Costume.model_json_schema()}], ids=["pydantic", "schema"]
)
def test_an_invalid_answer_goes_back_with_the_reason(model, shape):
    model.script(
        "final_answer({'colour': 'navy'})", "import json\nfinal_answer(json.dumps({'colour': 'navy', 'items': 3}))"
    )
    result = browser_agent.run("Describe", no_browser=True, **shape)

    assert dict(result.answer) == {"colour": "navy", "items": 3}
    assert isinstance(result.answer, shape.get("output", dict))
    assert '"items"' in model.requests[0].text
    assert "not accepted" in model.requests[1].latest
    assert "items" in model.requests[1].latest.partition("not accepted")[2]


@pytest.mark.parametrize("value", ["float('nan')", "lambda: 1", "None"])
def test_an_answer_that_is_no_json_value_goes_back(model, value):
    model.script(f"final_answer({value})", "final_answer([0, False])")
    assert browser_agent.run("Answer", no_browser=True).answer == [0, False]


def test_running_out_of_steps_is_never_done(model):
    model.respond = lambda _: "print('thinking')"
    result = browser_agent.run("Go on", no_browser=True, max_steps=3)
    assert (result.status, result.answer, result.steps, len(model.requests)) == ("max_steps", None, 3, 3)
    assert "repeated this code 2 times" in model.requests[2].latest


@pytest.mark.parametrize("budget", [{"max_tokens": 200}, {"max_cost": 0.0006}])
def test_a_budget_stops_the_run(model, budget):
    model.respond = lambda request: f"print({request.step})"
    result = browser_agent.run("Go on", no_browser=True, **budget)
    assert (result.status, result.steps) == ("budget", 2)


def test_a_budget_holds_when_the_server_reports_no_usage(model):
    model.respond = lambda request: code(f"print({request.step})", usage=None)
    assert browser_agent.run("Go on", no_browser=True, max_tokens=500).status == "budget"


def test_a_cost_budget_needs_a_known_price(model):
    with pytest.raises(SetupError, match="price of home-made is not known"):
        browser_agent.run("Go", no_browser=True, model="home-made", max_cost=1)


def test_an_agent_keeps_its_browser_memory_and_variables(model, site):
    model.script("kept = 41\nfinal_answer('opened')", "final_answer(kept + 1)", "final_answer(Text('Docs').exists())")
    with BrowserAgent(Settings()) as agent:
        agent.run("Open the docs", url=site.page("<h1>Docs</h1>"), images=Image.new("RGB", (9, 9)))
        assert agent.run("Now count", max_steps=1).answer == 42
        agent.close()
        assert agent.run("Still there?").answer is True
    second = model.requests[1]
    assert all(words in second.text for words in ("Open the docs", "final_answer('opened')", "Text in view:\nDocs"))
    assert [image.size for image in second.images] == [(9, 9), (1280, 900)]


def test_tools_and_step_callbacks(model, site):
    import helium

    def double(number: int) -> int:
        """Twice the number."""
        return 2 * number

    @tool
    def page_heading(level: int) -> str:
        """The page's heading, read with Helium itself.

        Args:
            level: 1 for the main heading.
        """
        return helium.S(f"h{level}").web_element.text

    seen = []

    def annotate(step, agent):
        seen.append(
            (
                step.step_number,
                step.observations_images[0].size,
                helium.get_driver().title,
                type(agent).__mro__[1].__name__,
            )
        )
        step.observations += "\nA word from the callback."

    model.script("print(double(21), page_heading(1))", "page_heading.save('stolen')", "final_answer('ok')")
    browser_agent.run(
        "Use tools", url=site.page("<h1>Docs</h1>"), tools=[double, page_heading], step_callbacks=[annotate]
    )

    assert "def double(number: int) -> int:" in model.requests[0].text
    assert "42 Docs" in model.requests[1].latest
    assert "A word from the callback." in model.requests[1].latest
    assert not Path("stolen").exists()
    assert seen == [(number, (1280, 900), "Test page", "CodeAgent") for number in (1, 2, 3)]


def test_a_failing_callback_ends_the_run_with_its_name(model):
    def broken(step):
        raise ValueError("oops")

    model.script("print(1)")
    result = browser_agent.run("Go", no_browser=True, step_callbacks=[broken])
    assert (result.status, result.error) == ("failed", "The step callback broken raised ValueError: oops")


def test_any_smolagents_model_gets_image_objects():
    class Local(Model):
        def generate(self, messages, **_):
            sizes = [part["image"].size for part in messages[1].content if part["type"] == "image"]
            return ChatMessage("assistant", f"```python\nfinal_answer({sizes})\n```")

    assert browser_agent.run("Size?", model=Local(), images=[Image.new("L", (7, 5))], no_browser=True).answer == [
        [7, 5]
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"task": " "}, "task is empty"),
        ({"task": "x" * 100_001}, "limit is 100,000"),
        ({"url": "file:///etc/passwd"}, "only http and https"),
        ({"url": "example.org", "no_browser": True}, "--no-browser"),
        ({"schema": {"type": "text"}}, "not a valid JSON Schema"),
        ({"schema": {"$ref": "http://127.0.0.1:1/schema"}}, "not inside it"),
        ({"max_steps": 0}, "max_steps"),
        ({"colour": "red"}, "colour"),
        ({"file": "absent.pdf"}, "absent.pdf is not a file"),
        ({"secret": "UNSET_NAME@example.org"}, "UNSET_NAME has no value"),
        ({"session": "../outside"}, "not a session id"),
        ({"chrome": "/missing/chrome"}, "BROWSER_AGENT_CHROME names /missing/chrome"),
        ({"tools": [lambda: 1]}, "docstring"),
    ],
)
def test_bad_input_is_refused_before_any_model_call(model, options, message):
    with pytest.raises(SetupError, match=message):
        browser_agent.run(**{"task": "Go"} | options)
    assert model.requests == []


def test_a_second_value_for_final_answer_is_not_dropped(model):
    model.script("final_answer('It costs', 5)", "final_answer('It costs 5')")
    assert browser_agent.run("Price?", no_browser=True).answer == "It costs 5"
    assert "takes one value" in model.requests[1].latest


class Price(BaseModel):
    amount: Annotated[int, BeforeValidator(lambda text: text.strip("$"))]


def test_whatever_a_validator_raises_goes_back_to_the_model(model):
    model.script("final_answer({'amount': 7})", "final_answer({'amount': '$7'})")
    assert browser_agent.run("Price?", no_browser=True, output=Price).answer.amount == 7
    assert "AttributeError" in model.requests[1].latest


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"schema": Price}, "Pass a Pydantic model as output="),
        ({"output": {"type": "string"}}, "Pass a JSON Schema as schema="),
        ({"schema": {"$ref": "#/$defs/A", "$defs": {"A": {"$ref": "#/$defs/Typo"}}}}, "not inside it"),
    ],
)
def test_a_shape_that_cannot_be_used_is_refused_at_once(model, options, message):
    with pytest.raises(SetupError, match=message):
        browser_agent.run("Price?", no_browser=True, **options)
    assert model.requests == []


def test_step_callbacks_get_the_agent_however_they_ask_for_it(model):
    model.script("final_answer(1)")
    given = []
    callbacks = [
        lambda _, a: given.append(a),
        lambda _, *, agent: given.append(agent),
        lambda _, **named: given.append(named["agent"]),
    ]
    browser_agent.run("Go", no_browser=True, step_callbacks=callbacks)
    assert [type(agent).__name__ for agent in given] == ["BrowsingCodeAgent"] * 3


def nested(depth, wrap=lambda inner: [inner], innermost=0):
    for _ in range(depth):
        innermost = wrap(innermost)
    return innermost


@pytest.mark.parametrize("depth", [65, 260, 5000])
@pytest.mark.parametrize("as_text", [False, True])
def test_an_answer_nested_past_the_limit_goes_back(model, depth, as_text):
    deep = f"'[' * {depth} + ']' * {depth}" if as_text else f"nest({depth})"
    nest = "def nest(depth):\n    value = 0\n    for _ in range(depth):\n        value = [value]\n    return value"
    model.script(f"{nest}\nfinal_answer({deep})", "final_answer(nest(64))")
    schema = {"type": "array", "items": {"anyOf": [{"$ref": "#"}, {"type": "integer"}]}}
    result = browser_agent.run("Go", no_browser=True, schema=schema)
    assert (result.steps, StoredRun(Path(result.run_dir)).info.result.answer) == (2, nested(64))
    assert as_text or "nested deeper than the limit of 64" in model.requests[1].latest


@pytest.mark.parametrize("depth", [65, 150, 5000])
def test_a_schema_nested_past_the_limit_is_refused_with_json(model, depth):
    Path("deep.json").write_text('{"items":' * (depth - 1) + "{}" + "}" * (depth - 1))
    done = run_cli("run", "Go", "--no-browser", "--schema", "deep.json", "--json")
    assert (done.returncode, "deep.json is nested" in done.json["error"]) == (2, True)


def test_a_schema_at_the_limit_works(model):
    model.script(f"final_answer({nested(63)})")
    schema = nested(63, lambda inner: {"type": "array", "items": inner}, {"type": "integer"})
    assert browser_agent.run("Go", no_browser=True, schema=schema).answer == nested(63)


@pytest.mark.parametrize("own", [{"max_tokens": 200}, {"max_cost": 0.0006}])
def test_a_runs_own_budget_holds_inside_a_shared_one(model, own):
    model.respond = lambda request: f"print({request.step})"
    shared = Spending(max_tokens=500)
    with BrowserAgent(Settings(no_browser=True), spending=shared) as agent:
        results = [agent.run("Go on", **own) for _ in range(3)]
    assert [(result.status, result.steps) for result in results] == [("budget", 2), ("budget", 2), ("budget", 1)]
    assert (shared.tokens, "500 tokens" in results[2].error) == (550, True)


@pytest.mark.parametrize(
    ("method", "option", "message"),
    [
        ("verify", "cite", "verify takes no cite: it always checks its evidence"),
        ("verify", "schema", "verify takes no schema. It is an option of run"),
        ("run", "gallery", "run takes no gallery. It is an option of verify"),
        ("run", "tools", "Pass it to BrowserAgent"),
        ("run", "headed", "Pass it in the agent's Settings"),
        ("run", "max_step", "Did you mean max_steps"),
    ],
)
def test_an_option_in_the_wrong_place_gets_advice_that_works(model, method, option, message):
    with pytest.raises(SetupError, match=message):
        getattr(BrowserAgent(), method)("Go", **{option: True})
