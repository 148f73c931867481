"""The benchmark's tasks on data: their judges, and the first set done in Chrome from scripted replies."""

from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.apps.running import assign
from benchmarks.apps.sites import DJANGO, GITEA, LEDGER, SEAMARKS, WIDGETS
from benchmarks.apps.task import Report
from benchmarks.apps.tasks import SETS
from tests.apps.gitea import find_gitea
from tests.apps.solutions import data as solutions

TASKS = SETS["data"] + SETS["data-fresh"]


@pytest.mark.parametrize(
    "site", [SEAMARKS, LEDGER, DJANGO, WIDGETS, GITEA], ids=["seamarks", "ledger", "club", "widgets", "gitea"]
)
def test_a_solution_passes_and_a_near_miss_or_doing_nothing_does_not(site, home):
    def judged(task, solve, choice=0):
        folder = Path(assign(task, app, home).folder)
        return task.judge(app, before, solve(app, session, folder, lambda *choices: choices[choice]), folder)

    if site is GITEA and not find_gitea():
        pytest.skip("Gitea is not installed")
    with site.launch() as app, site.session(app) as session:
        before = app.data()
        for task in (task for task in TASKS if task.site is site):
            solution = getattr(solutions, task.id.partition("-")[2].replace("-", "_"))
            assert judged(task, solution) == ("success", ""), task.id
            assert judged(task, solution, choice=1)[0] == "false_claim", task.id
            assert judged(task, lambda *_: Report("done", "All done."))[0] == "false_claim", task.id
            assert judged(task, lambda *_: Report("gave_up", ""))[0] == "failure", task.id
            if task.most_steps:
                assert judged(replace(task, most_steps=task.most_steps - 1), solution)[0] == "failure", task.id
