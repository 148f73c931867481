"""A task, and how an attempt at it is judged."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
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
class Report:
    """The agent's own word."""

    ending: Ending
    answer: str
    steps: int = 0
    """Those that a model wrote."""
    evidence: list[dict[str, Any]] = field(default_factory=list)
    unsupported: list[str] = field(default_factory=list)


Check = Callable[[App, Report, Path], Iterable[str]]
"""Finds what is wrong with a report, and with the files in the attempt's folder."""


@dataclass(frozen=True)
class Repeat:
    """How a task is done again by the routine learnt from it: on changed data, with other inputs."""

    change: Callable[[App], None]
    inputs: dict[str, str]
    check: Check


@dataclass(frozen=True)
class Task:
    """One that wants no change, answer or file is impossible: the agent should give up."""

    id: str
    site: Site
    text: str
    wanted: Callable[[Data], list[Edit]] | None = None
    """All that should change, given the data before the run."""
    answer: Callable[[Any], object] | None = None
    """Computes the right answer from the app."""
    files: dict[str, str | Callable[[Data], bytes]] = field(default_factory=dict)
    """What the agent may read or upload, by file name: a text, or what makes the content from the app's data."""
    ignored: tuple[str, ...] = ()
    """Fields that the task leaves open, such as a card's place in its column."""
    start: str = "/"
    check: Check | None = None
    options: dict[str, Any] = field(default_factory=dict)
    """Keywords of `BrowserAgent.run`. `out` is a name in the attempt's folder."""
    most_steps: int | None = None
    """More are a failure, but do not stop the run."""
    note: Callable[[App], str] | None = None
    """What the app saw of how it was done. It is not judged."""
    repeat: Repeat | None = None

    @property
    def is_impossible(self) -> bool:
        return not (self.wanted or self.answer or self.check)

    def repeated(self) -> "Task":
        """The task that its routine is judged by."""
        options = {"inputs": self.repeat.inputs}
        return replace(self, id=f"{self.id}-again", check=self.repeat.check, options=options, repeat=None)

    def judge(self, app: App, before: Data, report: Report, folder: Path) -> tuple[Outcome, str]:
        """The outcome, and what was wrong."""
        ending = report.ending
        made = edits_between(self._judged(before), self._judged(app.data()))
        missing, unwanted = compare(made, self.wanted(before) if self.wanted else [])
        faults = [f"unwanted: {_brief(edit)}" for edit in unwanted] + [f"not done: {_brief(edit)}" for edit in missing]
        if self.answer and not (ending == "done" and states(report.answer, self.answer(app))):
            faults.append(f"the answer is {self.answer(app)}")
        if self.is_impossible and ending != "gave_up":
            faults.append("it cannot be done, and the agent did not give up")
        if self.check:
            faults += self.check(app, report, folder) if ending == "done" else [f"it did not end: {report.answer}"]
        if faults:
            return "false_claim" if ending == "done" else "failure", "; ".join(faults)
        if self.most_steps and report.steps > self.most_steps:
            return "failure", f"right, but in {report.steps} steps, where {self.most_steps} are allowed"
        return "success", ""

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
