"""A job on Django's admin: learnt and recorded once from scripted replies, then judged by the database."""

import pytest

import browser_agent
from tests.apps.app import PASSWORD, SECRET, USER
from tests.apps.django_admin import DjangoAdmin
from tests.apps.faults import raise_on_save
from tests.support.numbered import by_number

TASK = "Add the insured boat {name}, of {harbour}."
REPLIES = [
    f'write("{USER}", into=<<textbox "Username>>)\nwrite("{{{{PASSWORD}}}}", into=<<textbox "Password>>)\nclick(<<button "Log in">>)',
    'click(<<link "Add" in "Boats>>)',
    'select(<<select "Kind>>, "Ketch")\nwrite("2019-05-14", into=<<textbox "Launched>>)\nclick(<<checkbox "Insured>>)\nclick(<<combobox>>)',
    'write("Teal Dock")',
    'click(<<option "Teal Dock">>)\nclick(<<button "Save">>)',
    'write(name, into=<<textbox "Name>>)\nclick(<<button "Save">>)',
    'final_answer("It was added successfully")',
]
LEARNT_WITH = {"name": "Snow Bunting", "harbour": "Teal Dock"}


def boats_named(app, name):
    query = "SELECT h.name, insured FROM marina_boat b JOIN marina_harbour h ON h.id = harbour_id WHERE b.name = ?"
    return [tuple(row.values()) for row in app.sql(query, name)]


@pytest.fixture(autouse=True)
def password(monkeypatch):
    monkeypatch.setenv("PASSWORD", PASSWORD)


def test_a_learnt_job_repeats_and_catches_a_broken_app(model):
    def repeat(app, **inputs):
        return browser_agent.routine("add.py", url=app.login_url, inputs=inputs, secret=SECRET)

    def check_live(app):
        return browser_agent.run(
            TASK, url=app.login_url, inputs=LEARNT_WITH, secret=SECRET, replay="tape", live_site=True
        )

    model.script(*map(by_number, REPLIES))
    with DjangoAdmin() as app:
        learnt = browser_agent.run(
            TASK, url=app.login_url, inputs=LEARNT_WITH, secret=SECRET, learn="add.py", record="tape"
        )
        assert (learnt.status, boats_named(app, "Snow Bunting")) == ("done", [("Teal Dock", 1)])

    with DjangoAdmin() as app:
        result = repeat(app, name='Skua "à Voile" & Co', harbour="Pelican Point")
        assert (result.status, result.answer, result.error) == ("done", None, None)
        assert boats_named(app, 'Skua "à Voile" & Co') == [("Pelican Point", 1)]
        assert repeat(app, name="Stray", harbour="Pelican").status == "diverged" and not boats_named(app, "Stray")
        assert check_live(app).answer == "It was added successfully"
        assert boats_named(app, "Snow Bunting") == [("Teal Dock", 1)]

    with DjangoAdmin(raise_on_save) as app:
        for result in (repeat(app, name="Stray", harbour="Teal Dock"), check_live(app)):
            assert result.exit_status == 3 and "HTTP 500 from POST" in result.error
    assert len(model.requests) == len(REPLIES)
