"""Cited answers on real apps, judged by their databases."""

import pytest

import browser_agent
from benchmarks.tracing import LOG_IN, scores
from tests.apps.app import PASSWORD, SECRET
from tests.apps.django_admin import DjangoAdmin
from tests.apps.gitea import find_gitea

NEEDS_GITEA = pytest.mark.skipif(not find_gitea(), reason="Gitea is not installed")


@pytest.fixture(autouse=True)
def password(monkeypatch):
    monkeypatch.setenv("PASSWORD", PASSWORD)


@pytest.mark.parametrize("job", ["boats with harbours", "postings", pytest.param("issues", marks=NEEDS_GITEA)])
def test_true_rows_pass_and_spoilt_ones_are_caught(job, tmp_path):
    ((_, counts),) = scores([job], tmp_path)
    assert counts["true values"] > 100 and counts["invented"] and counts["spliced"]
    assert {name: count for name, count in counts.items() if count and name.startswith(("false", "missed"))} == {}


def test_djangos_form_is_a_source_until_the_run_changes_it(model):
    with DjangoAdmin() as app:
        app.sql("UPDATE marina_boat SET notes = 'Keel bolts checked', insured = 1 WHERE id = 1")
        query = "SELECT b.name, h.name AS harbour, berth, launched, notes FROM marina_boat b"
        (boat,) = app.sql(f"{query} JOIN marina_harbour h ON h.id = harbour_id WHERE b.id = 1")
        other = "Teal Dock" if boat["harbour"] != "Teal Dock" else "Pelican Point"
        form = f"{app.origin}/admin/marina/boat/1/change/"
        quotes = [f"Berth: [{boat['berth']}]", "[x] Insured", f"Home harbour: {boat['harbour']}", "Keel bolts checked"]
        edit = f"write('Slip 99', into='Berth')\nselect('Home harbour', {other!r})\nclick('Save and continue editing')"
        changed = {"name": boat["name"], "harbour": other, "berth": "Slip 99", "launched": boat["launched"]}
        evidence = [{"source": form, "quote": quote} for quote in quotes]
        model.script(
            f"{LOG_IN['django']}\ngo_to({form!r})\nprint(read_page())",
            edit,
            f"go_to('/admin/marina/boat/')\nwrite({boat['name']!r} + ENTER, into=S('#searchbar'))",
            f"final_answer({[boat, changed]}, evidence={evidence})",
        )
        result = browser_agent.run("Edit it.", url=app.login_url, secret=SECRET, cite=True, max_steps=4)
        assert app.sql("SELECT berth FROM marina_boat WHERE id = 1") == [{"berth": "Slip 99"}]
    assert all(value in model.requests[1].latest for value in boat.values())
    assert (result.error, result.unsupported) == (None, ["/1/harbour", "/1/berth"])
