"""Create something, and answer with the number that the app gave it."""

from random import Random

from benchmarks.routines.edits import Edit, id_of
from benchmarks.routines.job import SIGN_IN, Inputs, Job
from benchmarks.routines.values import fresh_names, remark
from tests.apps.app import Data
from tests.apps.gitea import REPOSITORY, Gitea

TROUBLES = ["", " leaks", " needs a pump & hose", " won't answer her helm when running before a following sea"]


def draw(random: Random, count: int) -> list[Inputs]:
    return [{"title": name + random.choice(TROUBLES), "body": remark(random)} for name in fresh_names(random, count)]


def wanted(inputs: Inputs, before: Data) -> list[Edit]:
    plain = {"repository": REPOSITORY, "state": "open", "labels": [], "milestone": None, "assignees": []}
    return [Edit("add", "issue", fields=plain | inputs)]


def number(inputs: Inputs, after: Data) -> int:
    return after["issue"][id_of(after, "issue", repository=REPOSITORY, title=inputs["title"])]["number"]


JOB = Job(
    name="open_issue",
    app=Gitea,
    task=SIGN_IN + f"In the repository {REPOSITORY}, open an issue with the title “{{title}}” and the description "
    "“{body}”. Answer with the new issue's number, as an integer.",
    learning_inputs={"title": "Snow Bunting has a bent tiller", "body": "Noticed after the Sunday race."},
    draw=draw,
    wanted=wanted,
    answer=number,
)
