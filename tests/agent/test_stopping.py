"""A stop counts from the moment a run is asked for, and for no later run."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from browser_agent import BrowserAgent, Cancellation, Settings
from tests.support.processes import wait_for
from tests.support.servers import HANG


@pytest.fixture
def agent(model):
    model.respond = lambda _: "final_answer('ran')"
    with BrowserAgent(Settings(no_browser=True)) as agent:
        yield agent


def test_a_stop_while_the_input_is_being_checked(agent, model):
    def images():
        agent.stop()
        yield from ()

    assert (agent.run("Go", images=images()).status, model.requests) == ("interrupted", [])
    assert (agent.verify("Heron", images()).status, model.requests) == ("interrupted", [])
    assert agent.run("Go").answer == "ran"


def test_a_stop_before_a_stream_is_first_read(agent, model):
    steps = agent.stream("Go")
    agent.stop()
    assert (list(steps), agent.last_result.status, model.requests) == ([], "interrupted", [])
    assert [step.number for step in agent.stream("Go")] == [1]


def test_one_stop_also_ends_a_run_that_waits_its_turn(agent, model):
    model.respond, asked = lambda _: HANG, []

    def images():
        asked.append(True)
        yield from ()

    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(agent.run, "Go", images=images()) for _ in range(2)]
        wait_for(lambda: model.requests and len(asked) == 2)
        agent.stop()
        assert [run.result(30).status for run in runs] == ["interrupted"] * 2
    assert len(model.requests) == 1


def test_a_stop_on_an_idle_agent_does_nothing(model, site):
    model.script("final_answer(S('h1').value)")
    with BrowserAgent() as agent:
        agent.stop()
        agent.page.go_to(site.page("<h1>Open</h1>"))
        agent.stop()
        assert (agent.driver.title, agent.run("Go").answer) == ("Test page", "Open")


def test_a_cancellation_counts_before_its_run_is_asked_for(agent):
    cancellation = Cancellation()
    cancellation.cancel()
    assert agent.run("Go", cancellation=cancellation).status == "interrupted"
    assert agent.run("Go").answer == "ran"
