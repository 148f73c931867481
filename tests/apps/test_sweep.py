"""The quick part of `python -m benchmarks.sweep`, and proof that the sweep can tell when something is wrong."""

import pytest

from tests.apps.sweep.census import MISSED
from tests.apps.sweep.plan import Plan, Scene, Trial
from tests.apps.sweep.plans import PLANS
from tests.apps.sweep.sweeping import open_page, sweep
from tests.apps.sweep.trials import LOUD, RIGHT, SILENT
from tests.apps.widgets import Widgets


@pytest.fixture(scope="module")
def page():
    with open_page() as page:
        yield page


@pytest.mark.parametrize("app", ["django", "datasette", "widgets"])
def test_no_control_is_missed_and_every_widget_works(page, app):
    result = sweep(page, PLANS[app].only(lambda part: part.quick))

    assert result.census.controls and result.outcomes
    faults = [f"{f.scene}: missed {f.subject}" for f in result.census.findings if f.kind == MISSED]
    faults += [f"{o.trial.name}: {o.verdict}: {o.detail}" for o in result.outcomes if o.verdict != RIGHT]
    assert not faults, "\n".join(faults)


def test_the_sweep_tells_what_is_wrong(page):
    def retitle(key, code):
        return Trial("Title", f"/notices/{key}", code, {("notice", key): {"title": "Gale"}})

    trials = [
        retitle(1, 'write("Gale", into="Title"); click("Publish")'),
        retitle(2, 'write("Gale", into="Title")'),
        retitle(2, 'write("Gale", into="Title"); write("Stay in.", into="Write the notice"); click("Publish")'),
        retitle(3, "Ref(10**6).value"),
    ]
    result = sweep(page, Plan(Widgets, [Scene("/", operable="h1")], trials))

    assert [(finding.kind, finding.subject) for finding in result.census.findings] == [(MISSED, "<h1>Welcome</h1>")]
    assert [outcome.verdict for outcome in result.outcomes] == [RIGHT, SILENT, SILENT, LOUD]
