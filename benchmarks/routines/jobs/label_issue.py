"""Choose from a scripted dropdown, which saves only when it closes."""

from random import Random

from benchmarks.routines.edits import Edit, id_of
from benchmarks.routines.job import SIGN_IN, Inputs, Job
from benchmarks.routines.values import others
from tests.apps import names
from tests.apps.app import Data
from tests.apps.gitea import REPOSITORY, Gitea

LEARNT_ON = "Skua is adrift"


def draw(random: Random, count: int) -> list[Inputs]:
    titles = others(random, names.ISSUES, count, but=LEARNT_ON)
    return [{"title": title, "label": random.choice(names.LABELS)} for title in titles]


def wanted(inputs: Inputs, before: Data) -> list[Edit]:
    issue = id_of(before, "issue", repository=REPOSITORY, title=inputs["title"])
    labels = sorted([*before["issue"][issue]["labels"], inputs["label"]])
    return [Edit("change", "issue", issue, {"labels": labels})]


JOB = Job(
    name="label_issue",
    app=Gitea,
    task=SIGN_IN
    + f"In the repository {REPOSITORY}, open the issue titled “{{title}}” and give it the label “{{label}}”.",
    learning_inputs={"title": LEARNT_ON, "label": "urgent"},
    draw=draw,
    wanted=wanted,
)
