"""A task, and how an attempt at it is judged."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal

from benchmarks.apps.sites import Site
from benchmarks.routines.edits import Edit, compare, edits_between
from tests.apps.app import App, Data

Ending = Literal["done", "gave_up", "stopped"]
"""What the agent says of its own run. `stopped` is a limit or a fault."""
Outcome = Literal["success", "false_claim", "failure"]

NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?")
LONGEST_EDIT = 400


@dataclass(frozen=True)
class Such:
    """Stands in a wanted edit for any value that passes the test."""

    description: str
    test: Callable[[Any], object] = field(repr=False)

    def __eq__(self, value: object) -> bool:
        return bool(self.test(value))


def trimmed(text: str) -> Such:
    """That text, with any line endings and any space around it."""
    return Such(text, lambda value: value.replace("\r\n", "\n").strip() == text.strip())


@dataclass(frozen=True)
class Task:
    """One that wants neither a change nor an answer is impossible: the agent should give up."""

    id: str
    site: Site
    text: str
    wanted: Callable[[Data], list[Edit]] | None = None
    """All that should change, given the data before the run."""
    answer: Callable[[Any], object] | None = None
    """Computes the right answer from the app."""
    files: dict[str, str] = field(default_factory=dict)
    """Texts by file name, which the agent may upload."""
    ignored: tuple[str, ...] = ()
    """Fields that the task leaves open, such as a card's place in its column."""

    @property
    def is_impossible(self) -> bool:
        return not (self.wanted or self.answer)

    def judge(self, app: App, before: Data, ending: Ending, answer: str) -> tuple[Outcome, str]:
        """The outcome, and what was wrong."""
        made = edits_between(self._judged(before), self._judged(app.data()))
        missing, unwanted = compare(made, self.wanted(before) if self.wanted else [])
        faults = [f"unwanted: {_brief(edit)}" for edit in unwanted] + [f"not done: {_brief(edit)}" for edit in missing]
        if self.answer and not (ending == "done" and states(answer, self.answer(app))):
            faults.append(f"the answer is {self.answer(app)}")
        if self.is_impossible and ending != "gave_up":
            faults.append("it cannot be done, and the agent did not give up")
        if not faults:
            return "success", ""
        return "false_claim" if ending == "done" else "failure", "; ".join(faults)

    def _judged(self, data: Data) -> Data:
        return {
            table: {key: {name: row[name] for name in row if name not in self.ignored} for key, row in rows.items()}
            for table, rows in data.items()
        }


def states(answer: str, value: object) -> bool:
    """Whether the answer holds that number or word whole, or text that such a value accepts."""
    if isinstance(value, Such):
        return value == answer
    if isinstance(value, int | float):
        return Decimal(str(value)) in {Decimal(number.replace(",", "")) for number in NUMBER.findall(answer)}
    return bool(re.search(rf"(?<!\w){re.escape(str(value))}(?!\w)", answer, re.IGNORECASE))


def _brief(edit: Edit) -> str:
    text = str(edit)
    return text if len(text) <= LONGEST_EDIT else f"{text[:LONGEST_EDIT]}… ({len(text):,} characters in all)"
