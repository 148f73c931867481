"""The benchmark's tasks on data: their judges, and the first set done in Chrome from scripted replies."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.apps.running import assign, attempts_at
from benchmarks.apps.sites import DJANGO, GITEA, LEDGER, SEAMARKS, WIDGETS
from benchmarks.apps.task import Report
from benchmarks.apps.tasks import SETS
from browser_agent import Settings
from tests.apps.gitea import find_gitea
from tests.apps.solutions import data as solutions

TASKS = SETS["data"] + SETS["data-fresh"]
COLLECT = """
marks = read_table()
while Link("Next page").exists():
    click(Link("Next page"))
    marks += read_table()
save_file("marks.csv", marks)
final_answer(len(marks))"""
ASK_WORKBOOK = """
due = [row for row in read_table(NAME) if row["account"] == "Dredging" and not row["reconciled"]]
code = min(due, key=lambda row: float(row["amount"]))["bank_code"]
final_answer(code, evidence=[{"source": NAME, "quote": code}])"""
VALUE_STOCK = """
stock = [{name: row[name] for name in ("Item", "Quantity", "Price", "Shelf")} for row in read_table()]
save_file("stock.csv", stock)
final_answer(sum(int(row["Quantity"]) * float(row["Price"]) for row in stock))"""


def attempts(task_id):
    [task] = [task for task in TASKS if task.id == task_id]
    made = list(attempts_at(task, "data", "browser-agent", Settings()))
    assert [(each.outcome, each.reason) for each in made] == [("success", "")] * len(made)
    return made


def test_a_thousand_rows_are_collected_across_pages_and_again_by_the_routine(model):
    filtering = (
        'select(S("select[name=_filter_column]"), "region")\nwrite(region, into=S(".filter-value"))\nclick("Apply")'
    )
    model.script(filtering, COLLECT)
    first, again = attempts("datasette-collect-seamarks")
    assert (first.answer, first.calls, first.note) == ("1000", 2, "Later pages read: 9. Exports used: 0.")
    assert (again.calls, again.note) == (0, "Later pages read: 11. Exports used: 0.")


def test_a_question_is_answered_from_an_xlsx_export_that_the_evidence_names(model):
    def ask(request):
        return ASK_WORKBOOK.replace("NAME", repr(re.search(r"Posting-[\d-]+\.xlsx", request.latest)[0]))

    model.script('click("Postings")\nclick("Export")\nselect("Format", "xlsx")\nclick("Submit")', ask)
    attempts("django-ask-workbook")


def test_a_virtual_grid_is_read_to_its_end(model):
    model.script('click("Stock")', VALUE_STOCK)
    attempts("widgets-value-stock")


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
