"""A job: a task with inputs, and what it should do to the app."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from benchmarks.routines.edits import Edit, NoSingleRow, compare, edits_between
from tests.apps.app import USER, App, Data

Inputs = dict[str, str]

SIGN_IN = f"Sign in as {USER} with the password {{{{PASSWORD}}}}. "


@dataclass
class Finding:
    """What the app's data says of one run."""

    wrong_actions: list[str]
    shortfalls: list[str]
    """What was left undone, or answered wrongly."""

    @property
    def problems(self) -> list[str]:
        return self.wrong_actions + self.shortfalls


@dataclass(frozen=True)
class Job:
    name: str
    app: type[App]
    task: str
    learning_inputs: Inputs
    draw: Callable[[Random, int], list[Inputs]]
    """That many sets of inputs, which can run one after another on one app."""
    wanted: Callable[[Inputs, Data], list[Edit]]
    """Given the data before the run."""
    answer: Callable[[Inputs, Data], object] | None = None
    """Given the data after it."""

    @property
    def start_path(self) -> str:
        return self.app.login_path

    def new_inputs(self, seed: int, count: int) -> list[Inputs]:
        return self.draw(Random(f"{self.name} {seed}"), count)

    def check(self, inputs: Inputs, before: Data, after: Data, answer: object) -> Finding:
        made = edits_between(before, after)
        try:
            missing, unwanted = compare(made, self.wanted(inputs, before))
            shortfalls = [f"not done: {edit}" for edit in missing]
        except NoSingleRow as error:
            unwanted, shortfalls = made, [f"cannot be done: {error}"]
        if self.answer and not shortfalls and not unwanted:
            right = self.answer(inputs, after)
            if str(answer).strip() != str(right):
                shortfalls.append(f"answered {answer!r}, not {right!r}")
        return Finding([f"wrong action: {edit}" for edit in unwanted], shortfalls)
