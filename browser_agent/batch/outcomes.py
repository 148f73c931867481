"""Each row beside its result, in the input's order, for the summary and the CSV."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from browser_agent.batch.output import Entry, OutputFile, RowResult
from browser_agent.batch.reports.row_reports import RowReport, RowReports
from browser_agent.batch.rows import Row
from browser_agent.data.wording import listed
from browser_agent.results import VERDICTS

RUN_AGAIN = "give it a new id, or delete its line from the results"
OUTDATED = f"The row was edited after it was done. To run it again, {RUN_AGAIN}."
NOT_CHECKED = "not checked"


class Finding(NamedTuple):
    fact: str
    finding: str


def was_edited_since(row: Row, result: RowResult | Entry | None) -> bool:
    """Whether the result answers what the row asked before it was edited."""
    return result is not None and result.status == "done" and result.fingerprint != row.fingerprint


@dataclass(frozen=True)
class Outcome:
    row: Row
    result: RowResult | None
    report: RowReport | None = None

    @property
    def is_outdated(self) -> bool:
        return was_edited_since(self.row, self.result)

    @property
    def status(self) -> str:
        return "outdated" if self.is_outdated else self.result.status if self.result else "unfinished"

    @property
    def gave_up(self) -> bool:
        return self.result is not None and self.result.gave_up

    @property
    def was_healed(self) -> bool:
        return self.status == "done" and self.result is not None and self.result.divergence is not None

    @property
    def error(self) -> str | None:
        return OUTDATED if self.is_outdated else self.result.error if self.result else None

    @property
    def verdict(self) -> str | None:
        answer = self.result.answer if self.result and self.row.claim and not self.is_outdated else None
        return answer["verdict"] if isinstance(answer, dict) and answer.get("verdict") in VERDICTS else None

    @property
    def answer(self) -> str:
        """For a claim, the verdict's reason."""
        if self.result is None or self.result.answer is None or self.is_outdated:
            return ""
        return str(self.result.answer.get("reason", "")) if self.verdict else self.result.answer_text

    @property
    def findings(self) -> list[Finding]:
        """The verdict's, or without one the row's stated facts."""
        checked = [each for each in self._listed_in_verdict("facts") if isinstance(each, dict)]
        found = [Finding(str(each.get("fact", "")), str(each.get("finding", NOT_CHECKED))) for each in checked]
        return found or [Finding(fact, NOT_CHECKED) for fact in self.row.facts]

    @property
    def notes(self) -> list[str]:
        return [str(note) for note in self._listed_in_verdict("notes")]

    @property
    def unsupported(self) -> list[str]:
        """The empty pointer, which is to the whole answer, would not be seen."""
        pointers = self.result.unsupported if self.result and not self.is_outdated else None
        return [pointer or "the answer" for pointer in pointers or ()]

    @property
    def warnings(self) -> list[str]:
        of_run = self.result.warnings if self.result and not self.is_outdated else []
        return [f"Found in no source: {listed(self.unsupported)}.", *of_run] if self.unsupported else of_run

    def _listed_in_verdict(self, field: str) -> list[Any]:
        value = self.result.answer.get(field) if self.result and self.verdict else None
        return value if isinstance(value, list) else []


@dataclass(frozen=True)
class Outcomes:
    """Read from the disk each time that it is gone through, so that one answer at a time is in memory."""

    rows: list[Row]
    output: OutputFile
    reports: RowReports

    def __iter__(self) -> Iterator[Outcome]:
        for row, result in zip(self.rows, self.output.results(row.id for row in self.rows), strict=True):
            yield Outcome(row, result, self.reports.of(row, result))
