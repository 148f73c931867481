"""Find a row among look-alikes, edit it, and answer with one of its values."""

from random import Random

from benchmarks.routines.edits import Edit, id_of
from benchmarks.routines.job import SIGN_IN, Inputs, Job
from benchmarks.routines.values import others
from tests.apps import names
from tests.apps.app import Data
from tests.apps.django_admin import DjangoAdmin

LEARNT_ON = "Night Heron"
PLACES = [
    "Q",
    "Buoy ",
    "Gull's Steps ",
    "Slip & Crane ",
    '"Visitors" ',
    "Bouée nº ",
    "桟橋",
    "Outer wall, past the light, ",
]


def draw(random: Random, count: int) -> list[Inputs]:
    boats = others(random, names.BOATS, count, but=LEARNT_ON)
    return [{"boat": boat, "berth": f"{random.choice(PLACES)}{random.randrange(1, 200)}"} for boat in boats]


def wanted(inputs: Inputs, before: Data) -> list[Edit]:
    return [Edit("change", "boat", id_of(before, "boat", name=inputs["boat"]), {"berth": inputs["berth"]})]


def sail_number(inputs: Inputs, after: Data) -> str:
    return after["boat"][id_of(after, "boat", name=inputs["boat"])]["sail_number"]


JOB = Job(
    name="move_boat",
    app=DjangoAdmin,
    task=SIGN_IN + "Change the berth of the boat named “{boat}” to “{berth}”. Answer with its sail number alone.",
    learning_inputs={"boat": LEARNT_ON, "berth": "Mooring 12"},
    draw=draw,
    wanted=wanted,
    answer=sail_number,
)
