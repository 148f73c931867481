"""Find an issue by its title, comment on it and close it. The button's name changes as the comment is typed."""

from random import Random

from benchmarks.routines.edits import Edit, id_of
from benchmarks.routines.job import SIGN_IN, Inputs, Job
from benchmarks.routines.values import others, remark
from tests.apps import names
from tests.apps.app import Data
from tests.apps.gitea import REPOSITORY, Gitea

LEARNT_ON = "Night Heron leaks"


def draw(random: Random, count: int) -> list[Inputs]:
    return [{"title": title, "comment": remark(random)} for title in others(random, names.ISSUES, count, but=LEARNT_ON)]


def wanted(inputs: Inputs, before: Data) -> list[Edit]:
    issue = id_of(before, "issue", repository=REPOSITORY, title=inputs["title"])
    comment = {"repository": REPOSITORY, "number": before["issue"][issue]["number"], "body": inputs["comment"]}
    return [Edit("add", "comment", fields=comment), Edit("change", "issue", issue, {"state": "closed"})]


JOB = Job(
    name="close_issue",
    app=Gitea,
    task=SIGN_IN
    + f"In the repository {REPOSITORY}, close the issue titled “{{title}}” with the comment “{{comment}}”.",
    learning_inputs={"title": LEARNT_ON, "comment": "Caulked and dry since Monday."},
    draw=draw,
    wanted=wanted,
)
