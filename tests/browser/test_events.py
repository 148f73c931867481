"""What the model is told of what its actions caused."""

import dataclasses

import pytest

import browser_agent
from browser_agent.browser import events
from browser_agent.browser.wording import line_for, tell
from browser_agent.safety.redaction import Secrets
from tests.support.servers import Http, Site


def test_a_failure_is_told_after_any_number_of_actions(browse, site):
    site.routes["/save"] = Http(status=500)
    page = "<input aria-label=Name><input aria-label=Port><button onclick=\"fetch('/save')\">Save</button>"
    notes = browse(page, "for n in range(45):\n    write(n, into=['Name', 'Port'][n % 2])\nclick('Save')")[1].notes
    assert notes[20] == "(6 more actions are not listed.)"
    assert notes[-2] == 'Clicked the button "Save".'
    assert notes[-1].startswith(f"HTTP 500 Internal Server Error from {site.url('/save')}")


def test_no_kind_of_failure_crowds_out_another():
    missing = [events.HttpError(f"/{number}", None, 404, "Not Found") for number in range(300)]
    rare = [events.HttpError("/save", None, 500, ""), events.HttpError("/page", "1", 404, ""), events.TabOpened()]
    lines = tell([*missing[:150], *rare, *missing[150:]], Secrets())
    assert len(lines) == 16
    assert lines[6].startswith("(288 more like “HTTP 404 Not Found from /6")
    assert lines[7:10] == [line_for(event, Secrets()) for event in rare]


def test_go_to_gives_the_cause_of_its_own_failure_only(model, site):
    with Site() as gone:
        refusing = gone.url()
    elsewhere = site.url("/a.png", "localhost")
    site.routes["/away"] = Http(status=302, headers={"Location": elsewhere})
    url = site.page(f"<img src='{elsewhere}'>")
    model.script(f"go_to({url!r})\ngo_to({refusing!r})", f"go_to({site.url('/away')!r})", "final_answer('ok')")
    browser_agent.run("Go", allow="127.0.0.1")
    notes, error = model.requests[1].latest.split("Error: ")
    assert "Blocked a request to http://localhost" in notes
    assert f"Could not load {refusing}: ERR_CONNECTION_REFUSED." in error
    assert "/away: Blocked a request to http://localhost" in model.requests[2].latest
    assert model.requests[2].latest.count("Blocked") == 1


KINDS = [kind for kind in vars(events).values() if dataclasses.is_dataclass(kind) and not kind.__subclasses__()]


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_every_event_has_words(kind):
    values = {
        "action": "click",
        "change": "reloaded",
        "count": 0,
        **dict.fromkeys(("size", "limit", "drawn", "total", "received", "times"), 1),
    }
    line = line_for(kind(**{part.name: values.get(part.name, "x") for part in dataclasses.fields(kind)}), Secrets())
    assert line[0].isupper() or line[0] == "x"
