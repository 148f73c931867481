"""A recording's steps on the live site, and runs that give up. Replies are scripted."""

import json
from pathlib import Path

import pytest

import browser_agent
from browser_agent import BrowserAgent, Settings
from tests.routines.desk import Desk
from tests.support.numbered import by_number
from tests.support.servers import Http


@pytest.fixture
def record(model):
    def record(url, *replies):
        model.script(*map(by_number, replies))
        return browser_agent.run("Do it", url=url, record="tape", base_url=model.base_url)

    return record


@pytest.fixture
def live():
    with BrowserAgent(Settings(replay="tape", live_site=True)) as agent:

        def live(url, task="Do it"):
            agent.reset(replay="tape")
            agent.page.Config.implicit_wait_secs = 0.2
            return agent.run(task, url=url)

        yield live


@pytest.fixture
def booked(record, desk):
    filling = 'write("Tern", into=<<textbox "Guest>>)\nclick(<<button "Save">>)'
    record(desk.url(), 'click(<<link "New booking">>)', filling, 'final_answer("Tern has the Attic")')


def test_the_steps_act_on_the_live_site_and_catch_it_broken(booked, live, desk):
    result = live(desk.url())
    assert (result.answer, desk.bookings[48], result.saved_replies) == ("Tern has the Attic", ("Tern", "Attic"), 2)
    assert "The task differs" in live(desk.url(), "Do another").error
    with Desk() as elsewhere:
        elsewhere.banner = "<a href=/x>News</a>"
        assert live(elsewhere.url()).status == "done" and len(desk.posts) == 2
        elsewhere.on_save = lambda fields: fields.update(room="Loft")
        assert 'Expected the answer\'s words "attic"' in live(elsewhere.url()).error
        elsewhere.on_save = lambda _: Http("Oops", 500)
        result = live(elsewhere.url())
        assert (result.status, result.answer) == ("diverged", None) and "HTTP 500" in result.error


def test_a_recording_from_before_routines_runs_live_too(booked, desk):
    index = json.loads(Path("tape/recording.json").read_text())
    del index["runs"][0]["live"]
    Path("tape/recording.json").write_text(json.dumps(index))
    result = browser_agent.run("Do it", replay="tape", live_site=True)
    assert (result.status, len(desk.posts)) == ("done", 2)


def test_what_the_code_read_must_be_unchanged_and_the_difference_is_shown(record, site):
    terms = f"<p>{'Our terms are long. ' * 40}Returns are taken for 14 days.</p>"
    record(site.page(terms), "print(read_page())", 'final_answer("A fortnight")')
    site.page(terms.replace("14", "30"))
    error = browser_agent.run("Do it", replay="tape", live_site=True).error
    assert "taken for 14 days" in error and "taken for 30 days" in error


def test_giving_up_is_a_failure_that_replays_and_replaces_nothing(record, model, site):
    url = site.page("<h1>Sold out</h1>")
    result = record(url, 'try:\n    give_up("It is sold out")\nexcept Exception:\n    final_answer("caught")')
    assert (result.status, result.error, result.gave_up, result.exit_status) == ("failed", "It is sold out", True, 1)
    assert "give_up(" in model.requests[0].text
    replayed = browser_agent.run("Do it", url=url, replay="tape")
    assert (replayed.error, replayed.gave_up) == ("It is sold out", True)

    before = Path("tape/recording.json").read_text()
    site.stop()
    assert record(url, 'final_answer("The site is down")').status == "done"
    assert Path("tape/recording.json").read_text() == before


def test_under_older_rules_the_new_names_are_still_unknown(record, site):
    url = site.page("<a href=/x>A</a>")
    record(url, 'print("a")', 'print("b")', 'final_answer("kept")')
    index = json.loads(Path("tape/recording.json").read_text())
    for step, code in zip(
        index["runs"][0]["steps"][1:], ['give_up("no")', 'click(Link("A", within="A"))'], strict=False
    ):
        step |= {"reply": ["```python", code, "```"], "failed": True, "rules": 2}
    Path("tape/recording.json").write_text(json.dumps(index))
    assert browser_agent.run("Do it", url=url, replay="tape").answer == "kept"
