"""Create a row through a form with text, a choice, a Select2 relation, a date and a checkbox."""

from datetime import date, timedelta
from random import Random

from benchmarks.routines.edits import Edit, id_of
from benchmarks.routines.job import SIGN_IN, Inputs, Job
from benchmarks.routines.values import fresh_names
from tests.apps import names
from tests.apps.app import Data
from tests.apps.django_admin import DjangoAdmin


def draw(random: Random, count: int) -> list[Inputs]:
    return [
        {
            "name": name,
            "kind": random.choice(names.KINDS),
            "harbour": random.choice(names.HARBOURS),
            "launched": str(date(1950, 1, 1) + timedelta(random.randrange(27000))),
        }
        for name in fresh_names(random, count)
    ]


def wanted(inputs: Inputs, before: Data) -> list[Edit]:
    boat = {
        "name": inputs["name"],
        "kind": f"kind-{names.KINDS.index(inputs['kind'])}",
        "harbour_id": id_of(before, "harbour", name=inputs["harbour"]),
        "launched": inputs["launched"],
        "insured": True,
        "berth": "",
        "notes": "",
    }
    return [Edit("add", "boat", fields=boat)]


JOB = Job(
    name="add_boat",
    app=DjangoAdmin,
    task=SIGN_IN + "Add an insured boat named “{name}”, of the kind “{kind}”, with the home harbour “{harbour}”, "
    "launched on {launched}.",
    learning_inputs={"name": "Snow Bunting", "kind": "Ketch", "harbour": "Teal Dock", "launched": "2019-05-14"},
    draw=draw,
    wanted=wanted,
)
