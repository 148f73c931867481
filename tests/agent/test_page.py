"""`agent.page`: the verbs from plain Python, with no model."""

import re

import pytest

import browser_agent
from browser_agent import ActionFailed, BrowserAgent, Settings, SetupError
from browser_agent.browser.verbs.entries import VERBS
from tests.support.servers import HANG, Http

FORM = """<input aria-label=Name id=n><select aria-label=Size id=s><option>S<option>M</select>
<button onclick="setTimeout(() => ev(n.value + s.value), 300)">Save</button><a href=/file>Get</a>
<button onclick="fetch('/broken')">Break</button><button onclick="ev(confirm('Sure?'))">Ask</button>"""


@pytest.fixture
def page():
    with BrowserAgent(Settings(step_timeout=8)) as agent:
        yield agent.page


def test_verbs_predicates_and_keys_work_and_wait_for_the_page(page, site, home):
    site.routes["/broken"] = Http(status=500)
    site.routes["/file"] = Http("a,b", headers={"Content-Disposition": "attachment; filename=rows.csv"})
    page.go_to(site.page(FORM))
    page.write("Heron!", into=page.TextField("Name"))
    page.press(page.BACK_SPACE)
    page.select("Size", "M")
    page.click("Save")
    assert site.events == ["HeronM"]
    page.click("Break")
    seen = page.observe()
    assert f"HTTP 500 Internal Server Error from {site.url('/broken')}" in seen
    page.click(page.Ref(int(re.search(r'\[(\d+)\] button "Ask"', seen)[1])))
    assert page.Alert().text == "Sure?"
    page.Alert().accept()
    page.click(page.Link("Get").top_left + page.Point(2, 2))
    assert (site.events[-1], (home / "downloads/rows.csv").read_text()) == ("true", "a,b")
    assert page.look_at(page.Point(300, 300)).size == (1200, 1200)
    assert set(VERBS) | {"Config", "ENTER", "Point", "Ref"} <= set(dir(page))


def test_every_failure_is_an_action_failed(page, site):
    site.routes["/hang"] = HANG
    page.go_to(site.page(FORM))
    page.Config.implicit_wait_secs = 0
    for miss in (lambda: page.click("Sve"), lambda: page.Text("Nowhere").value):
        with pytest.raises(LookupError, match=r"No .* on this page") as raised:
            miss()
        assert isinstance(raised.value, ActionFailed)
    with pytest.raises(ActionFailed, match="did not end within 8 s"):
        page.wait_until(lambda: False, 600)
    with pytest.raises(AttributeError, match="no verb, predicate or key named 'clik'"):
        page.clik("Save")
    assert page.Button("Save").exists()


def test_the_guards_hold(site, monkeypatch):
    monkeypatch.setenv("DOOR_CODE", "open-sesame")
    with BrowserAgent(Settings(allow="127.0.0.1", secret="DOOR_CODE@127.0.0.1")) as agent:
        with pytest.raises(ActionFailed, match="not among the allowed hosts"):
            agent.page.go_to(site.url(host="localhost"))
        agent.page.go_to(site.page(FORM))
        agent.page.write("{{DOOR_CODE}}", into="Name")
        agent.page.click("Save")
        assert (site.events, agent.page.TextField("Name").value) == (["open-sesameS"], "{{DOOR_CODE}}")


def test_the_model_goes_on_from_the_same_page_and_hands_it_back(model, site):
    model.script("click('Save')", "final_answer('saved')")
    with BrowserAgent() as agent:
        agent.page.go_to(site.page(FORM))
        agent.page.write("Heron", into="Name")
        assert agent.run("Save it").answer == "saved"
        agent.page.write("Wren", into=agent.page.Ref(1))
        agent.page.click("Save")
    assert site.events == ["HeronS", "WrenS"]
    assert '[1] textbox "Name" = "Heron"' in model.requests[0].latest
    assert "Wrote into" not in model.requests[0].text


def test_with_no_model_a_run_is_refused_before_it_exists(home):
    with BrowserAgent() as agent:
        for ask in (agent.run, agent.verify, browser_agent.run):
            with pytest.raises(SetupError, match="No model is configured"):
                ask("Go")
    assert not home.exists()


def test_a_chrome_that_cannot_start_is_a_setup_error():
    with BrowserAgent(Settings(chrome="/bin/false")) as agent, pytest.raises(SetupError, match="Chrome did not start"):
        agent.page.go_to("http://127.0.0.1:1")
