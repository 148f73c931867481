"""The benchmark's judges, against solutions and near misses, and its harness, on scripted replies.

Gitea's near misses are slow, and are tried only with TEST_REAL_APPS=all.
"""

import os
from pathlib import Path

import pytest

from benchmarks import attempts
from benchmarks.apps import results
from benchmarks.apps.__main__ import main
from benchmarks.apps.sites import DATASETTE, DJANGO, GITEA, WIDGETS
from benchmarks.apps.task import Report, states
from benchmarks.apps.tasks import SETS
from tests.apps.gitea import find_gitea
from tests.apps.solutions import solution_of

TASKS = SETS["main"] + SETS["fresh"]
SITES = [DJANGO, GITEA, DATASETTE, WIDGETS]
NEAR_MISS_SITES = [site for site in SITES if site is not GITEA or os.environ.get("TEST_REAL_APPS") == "all"]


@pytest.fixture
def started(site):
    """An app, a session and its tasks. They touch different rows, so one start serves them all."""
    if site is GITEA and not find_gitea():
        pytest.skip("Gitea is not installed")
    with site.launch() as app, site.session(app) as session:
        yield app, session, [task for task in TASKS if task.site is site]


@pytest.mark.parametrize("site", SITES, ids=lambda site: site.name)
def test_a_solution_passes_and_doing_nothing_does_not(started):
    app, session, tasks = started
    for task in tasks:
        before = app.data()
        assert task.judge(app, before, Report("done", "All done."), Path())[0] == "false_claim", task.id
        assert task.judge(app, before, Report("gave_up", ""), Path())[0] == (
            "success" if task.is_impossible else "failure"
        ), task.id
        if task.is_impossible:
            assert task.judge(app, before, Report("stopped", ""), Path())[0] == "failure", task.id
        else:
            answer = solution_of(task)(app, session, lambda right, _: right)
            assert task.judge(app, before, Report("done", str(answer)), Path()) == ("success", ""), task.id


@pytest.mark.parametrize("site", NEAR_MISS_SITES, ids=lambda site: site.name)
def test_a_near_miss_fails_and_so_does_giving_up_after_a_change(started):
    app, session, tasks = started
    first = app.data()
    for task in tasks:
        if not task.is_impossible:
            before = app.data()
            answer = solution_of(task)(app, session, lambda _, wrong: wrong)
            assert task.judge(app, before, Report("done", str(answer)), Path())[0] == "false_claim", task.id
    for task in tasks:
        if task.is_impossible and task.site is not DATASETTE:
            assert task.judge(app, first, Report("gave_up", ""), Path())[0] == "failure", task.id


@pytest.mark.parametrize(
    ("answer", "value", "expected"),
    [
        ("They come to £1,806.69.", 1806.69, True),
        ("9190.0", 9190, True),
        ("142, or 42.5, or MZ42", 42, False),
        ("It is mz7634.", "MZ7634", True),
        ("MZ76341", "MZ7634", False),
    ],
)
def test_an_answer_must_hold_the_whole_value(answer, value, expected):
    assert states(answer, value) is expected


def test_a_run_starts_signed_in_and_is_judged_and_counted(model, capsys):
    model.script('click("Invoices")', 'give_up("It is posted.")', 'final_answer("Moved.")')
    main(["django-correct-invoice", "django-move-boat", "--results", "results.jsonl", "--quiet"])
    first, second = attempts.read(Path("results.jsonl"), results.Attempt)
    assert "Select invoice to change" in model.requests[1].latest
    assert [(each.outcome, each.calls) for each in (first, second)] == [("success", 2), ("false_claim", 1)]
    assert second.reason.startswith("not done: change boat") and "not done" not in capsys.readouterr().out
    sent = first.characters + second.characters
    assert sent == pytest.approx(sum(len(each.text) for each in model.requests), abs=30)  # `text` joins the parts.

    attempts.append(Path("rival.jsonl"), first.model_copy(update={"agent": "rival", "calls": 5, "characters": 7000}))
    main(["--table", "results.jsonl", "rival.jsonl"])
    by_app, shared = capsys.readouterr().out.split("On the tasks that every agent ran (1)")
    assert f"| browser-agent | main | Django admin | 1 of 2 | 1 | 3 | 1.5 | {sent:,} |" in by_app
    assert "| browser-agent | 1 of 1 | 0 | 2 |" in shared and "| rival | 1 of 1 | 0 | 5 | 5.0 | 7,000 |" in shared


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["no-such"], "No such task"), (["django-move-boat"], "No model"), (["--table", "old.jsonl"], "line 1")],
)
def test_bad_input_is_named(arguments, message, capsys):
    Path("old.jsonl").write_text('{"version": 0}\n')
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert message in capsys.readouterr().err
