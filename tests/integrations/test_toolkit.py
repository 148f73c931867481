"""A stock smolagents CodeAgent, with its own interpreter, on our browser."""

import re

import pytest
from smolagents import CodeAgent, OpenAIModel, Tool

import browser_agent
from browser_agent import Settings, SetupError, Toolkit
from tests.support.servers import Http, completion

PAGE = """<h2>News</h2><a href=/>More</a><h2>Results</h2><a href=/one>One</a><p class=price>12</p>
<p>Row 3 <button onclick="ev('edit')">Edit</button><input aria-label=Name onkeydown="event.key == 'Enter' && ev(value)">
<button onclick="fetch('/broken'); ev(confirm('Sure?'))">Ask</button><p>Saved"""


def stock_code(source):
    return completion(f"Thought: go on.\n<code>\n{source}\n</code>")


def stock_agent(kit, model):
    chat = OpenAIModel("stock", model.base_url, "key")
    return CodeAgent(
        kit.tools, chat, step_callbacks=[kit.screenshot_callback], instructions=kit.instructions, verbosity_level=-1
    )


def test_a_stock_agent_browses_sees_and_hears_of_failures(model, site):
    site.routes["/broken"] = Http(status=500)
    steps = [
        f"go_to({site.page(PAGE)!r})",
        "write('Wren', into=Ref(4))\npress('Control+a')\nwrite('Heron')\npress('Enter')\nclick(Button('Edit', to_right_of='Row 3'))",
        "click('Ask')\nAlert().accept()",
        "click('Nowhere')",
        "wait_until(Text('Saved').exists)\nwait_until(lambda: S('.price').value)\nlook_at(Point(300, 300))\nprint(close_popups())",
        "final_answer([search_item_ctrl_f('Saved')[:12], [a.href for a in find_all(Link(below='Results'))]])",
    ]
    model.script(*map(stock_code, steps))
    with Toolkit() as kit:
        assert all(isinstance(tool, Tool) for tool in kit.tools)
        assert stock_agent(kit, model).run("Go") == ["Match 1 of 1", [site.url("/one")]]

    assert site.events == ["Heron", "edit", "true"]
    told = [request.latest for request in model.requests]
    assert '[4] textbox "Name"' in told[1] and "HTTP 500" in told[3] and "Nearest labels" in told[4]
    assert "There was no pop-up to close." in told[5]
    assert [len(request.screenshots) for request in model.requests] == [0, 1, 2, 2, 2, 2]
    assert (1200, 1200) in [image.size for image in model.requests[5].images]
    assert model.requests[5].text.count("Controls in view") == 1


def test_the_instructions_teach_only_names_that_are_tools(tmp_path):
    (tmp_path / "ticket.txt").touch()
    with Toolkit(Settings(search="duckduckgo", file=tmp_path / "ticket.txt")) as kit:
        code = re.sub(r'"[^"]*"', "", " ".join(re.findall("`([^`]+)`", kit.instructions)))
        plain_python = {"target", "url", "x", "y", "a", "rows", "for", "in", "True"}
        names = set(re.findall(r"(?<![.\w])[A-Za-z_]\w*\b(?!=)", code)) - plain_python
        assert {"search_item_ctrl_f", "go_back", "close_popups", "attach_file", "web_search", "Ref"} <= names
        assert names <= {tool.name for tool in kit.tools}


def test_the_documented_example(example, model, site, monkeypatch, capsys, new_processes):
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    url = site.page("<h1>Masked ball</h1>")
    model.script(stock_code(f"go_to({url!r})"), stock_code("final_answer(S('h1').value)"))
    exec(example("integrations.md", "Your own smolagents agent", url), {})
    assert (capsys.readouterr().out.splitlines()[-1], new_processes()) == ("Masked ball", [])


def test_a_setting_that_cannot_hold_is_refused():
    with pytest.raises(SetupError, match="cannot use the setting record"):
        Toolkit(Settings(record="tape"))


def test_our_own_agent_has_the_same_tools_and_the_users_win(model):
    def click(target: str) -> str:
        """The user's own click."""
        return f"own {target}"

    registered = {}
    model.script("from helium import *\nfinal_answer([click('a'), select])")
    options = {"tools": [click], "additional_args": {"select": 1}, "no_browser": True}
    result = browser_agent.run("Go", step_callbacks=[lambda _, agent: registered.update(agent.tools)], **options)
    assert (result.answer, registered["click"]("b")) == (["own a", 1], "own b")
    assert set(registered) == {"final_answer", *(tool.name for tool in Toolkit().tools)}
