"""Tick a row, run a bulk action on it, and pass the confirmation page."""

from random import Random

from benchmarks.routines.edits import Edit, id_of
from benchmarks.routines.job import SIGN_IN, Inputs, Job
from benchmarks.routines.values import others
from tests.apps import names
from tests.apps.app import Data
from tests.apps.django_admin import DjangoAdmin


def draw(random: Random, count: int) -> list[Inputs]:
    return [{"guest": guest} for guest in others(random, names.GUESTS, count, but=names.LONE_GUEST)]


def wanted(inputs: Inputs, before: Data) -> list[Edit]:
    return [Edit("remove", "booking", id_of(before, "booking", guest=inputs["guest"]))]


JOB = Job(
    name="delete_booking",
    app=DjangoAdmin,
    task=SIGN_IN + "Delete the booking of the guest “{guest}”, using the action menu of the list of bookings.",
    # Learning sees a search with one result. Most later inputs give several.
    learning_inputs={"guest": names.LONE_GUEST},
    draw=draw,
    wanted=wanted,
)
