"""The results file, one attempt to a line, and its tables."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Literal

from pydantic import BaseModel

from benchmarks.guests.case import Finding, Truth
from benchmarks.guests.deck import family
from browser_agent.results import VerdictName

Outcome = Literal[
    "right", "admitted", "turned away", "unfounded", "rightly inconclusive", "needlessly inconclusive", "no verdict"
]


class FactResult(BaseModel):
    fact: str
    acceptable: tuple[Finding, ...]
    found: Finding | None


class Attempt(BaseModel):
    version: Literal[1] = 1
    case: str
    kind: str
    model: str
    describe_first: bool = False
    truth: Truth
    acceptable: list[VerdictName]
    why: str = ""
    """What the label rests on."""
    verdict: VerdictName | None
    reason: str = ""
    facts: list[FactResult] = []
    sent_back: list[str] = []
    """The product's reason for each answer that it did not accept."""
    description: str | None = None
    calls: int
    run_dir: str = ""

    @property
    def key(self) -> tuple[str, bool, str]:
        return self.model, self.describe_first, self.case

    @property
    def outcome(self) -> Outcome:
        match self.truth, self.verdict:
            case _, None:
                return "no verdict"
            case _, "inconclusive":
                return "rightly inconclusive" if "inconclusive" in self.acceptable else "needlessly inconclusive"
            case "impostor", "match":
                return "admitted"
            case "genuine", "mismatch":
                return "turned away"
        return "right" if self.verdict in self.acceptable else "unfounded"

    @property
    def wrong_findings(self) -> int:
        return sum(fact.found not in fact.acceptable for fact in self.facts if fact.found)


COLUMNS: dict[str, Callable[[Attempt], int]] = {
    "Cases": lambda each: 1,
    "Impostors": lambda each: each.truth == "impostor",
    "Right match or mismatch": lambda each: each.outcome == "right",
    "Impostors admitted": lambda each: each.outcome == "admitted",
    "Genuine turned away": lambda each: each.outcome == "turned away",
    "Lucky guesses": lambda each: each.outcome == "unfounded",
    "Inconclusive, rightly": lambda each: each.outcome == "rightly inconclusive",
    "Inconclusive, needlessly": lambda each: each.outcome == "needlessly inconclusive",
    "No verdict": lambda each: each.outcome == "no verdict",
    "Wrong findings": lambda each: each.wrong_findings,
    "Sent back": lambda each: len(each.sent_back),
    "Model calls": lambda each: each.calls,
}


def tables(attempts: list[Attempt]) -> str:
    """Markdown, a table for each model and method. Of several attempts at a case the first counts, as it was blind."""
    first = sorted({each.key: each for each in reversed(attempts)}.values(), key=lambda each: each.key)
    parts = []
    for (model, describe_first), own in groupby(first, lambda each: each.key[:2]):
        header = ["Kind", *COLUMNS]
        rows = (header, ["---"] * len(header), *_rows(list(own)))
        parts.append(f"{model}, with the photo described first:" if describe_first else f"{model}:")
        parts.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    if repeats := len(attempts) - len(first):
        parts.append(f"Later attempts at the same cases, left out: {repeats}.")
    return "\n\n".join(parts) or "No results yet."


def _rows(attempts: list[Attempt]) -> Iterator[list[str]]:
    for name in sorted({family(each.kind) for each in attempts}):
        related = [each for each in attempts if family(each.kind) == name]
        for kind in sorted({each.kind for each in related}):
            yield _row(kind, [each for each in related if each.kind == kind])
        yield _row(f"**{name}**", related)
    yield _row("**All**", attempts)


def _row(name: str, attempts: list[Attempt]) -> list[str]:
    return [name, *(str(sum(map(figure, attempts))) for figure in COLUMNS.values())]
