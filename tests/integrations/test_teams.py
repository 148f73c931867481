import json

from PIL import Image
from smolagents import CodeAgent, OpenAIModel, ToolCallingAgent

from browser_agent import BrowserAgent, Settings
from tests.support.processes import wait_for
from tests.support.servers import HANG, api_error, completion


def manager_code(source):
    return completion(f"Thought: delegate.\n<code>\n{source}\n</code>")


def tool_calls(name, *each_calls_arguments):
    reply = completion(None)
    reply.body["choices"][0]["message"]["tool_calls"] = [
        {"id": f"call-{number}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        for number, arguments in enumerate(each_calls_arguments)
    ]
    return reply


def manager_model(model):
    return OpenAIModel("manager", model.base_url, "key")


def test_the_documented_code_agent_delegates(example, model, site, monkeypatch, capsys):
    monkeypatch.setenv("OPENAI_API_KEY", "key-for-the-manager")
    url = site.page("<h1>Masked ball</h1>")
    model.script(
        manager_code(f"final_answer('It says: ' + browser(task='Read {url}'))"),
        f"go_to({url!r})",
        "final_answer(find_all(S('h1'))[0].web_element.text)",
    )
    exec(example("integrations.md", "smolagents teams", url), {})

    assert capsys.readouterr().out.splitlines()[-1] == "It says: Masked ball"
    assert "def browser(" in model.requests[0].text and "real Chrome" in model.requests[0].text


def test_a_manager_passes_values_and_pictures_and_hears_of_failure(model):
    model.script(
        manager_code("a = browser('Double n', {'n': 21, 'photo': photo})\nfinal_answer([a, browser('Again')])"),
        "final_answer(n * 2)",
        api_error(401, "Wrong key"),
    )
    with BrowserAgent(Settings(no_browser=True), name="browser") as browser:
        manager = CodeAgent([], manager_model(model), managed_agents=[browser], verbosity_level=-1)
        doubled, failure = manager.run("Go", additional_args={"photo": Image.new("RGB", (30, 20))})

    assert doubled == "42" and failure.startswith("No answer (failed)")
    assert [image.size for image in model.requests[1].images] == [(30, 20)]


def test_a_tool_calling_agent_may_delegate_twice_at_once(model):
    model.script(
        tool_calls("browser", {"task": "One"}, {"task": "Two", "additional_args": {"n": 2}}),
        "final_answer('first reply')",
        "final_answer('second reply')",
        tool_calls("final_answer", {"answer": "both"}),
    )
    with BrowserAgent(Settings(no_browser=True), name="browser") as browser:
        manager = ToolCallingAgent([], manager_model(model), managed_agents=[browser], verbosity_level=-1)
        assert manager.run("Go") == "both"

    assert "browser" in [tool["function"]["name"] for tool in model.requests[0].body["tools"]]
    assert "first reply" in model.requests[-1].text and "second reply" in model.requests[-1].text


def test_the_documented_stream(example, model, site, capsys):
    model.script("print('looking')", "final_answer('Masked ball')")
    exec(example("integrations.md", "Streaming steps", site.page("<h1>Masked ball</h1>", title="Ball")), {})
    assert capsys.readouterr().out == "0 Ball\n1 Ball\n2 Ball\nMasked ball\n"


def test_a_stream_yields_the_steps_of_its_own_run_alone(model):
    model.script("final_answer('streamed')", "final_answer('plain')")
    with BrowserAgent(Settings(no_browser=True)) as agent:
        before, steps = agent.progress, agent.stream("First")
        assert next(steps).code == "final_answer('streamed')"
        assert agent.progress is before
        assert agent.run("Second").answer == "plain"
        assert list(steps) == []


def test_leaving_a_stream_early_stops_the_run_and_frees_the_agent(model):
    model.script("print('one')", HANG, "final_answer('again')")
    with BrowserAgent(Settings(no_browser=True)) as agent:
        for step in agent.stream("Count"):
            assert step.output == "one"
            wait_for(lambda: len(model.requests) == 2)
            break
        assert agent.last_result.status == "interrupted"
        assert agent.run("Once more").answer == "again"
