"""Each row beside its result, in the input's order, for the summary and the CSV."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from browser_agent.batch.output import Entry, OutputFile, RowResult
from browser_agent.batch.rows import Row
from browser_agent.data.wording import listed
from browser_agent.errors import SetupError
from browser_agent.results import VERDICTS
from browser_agent.storage.report import write_report

OUTDATED = "The row was edited after it was done. To run it again, give it a new id."


def was_edited_since(row: Row, result: RowResult | Entry | None) -> bool:
    """Whether the result answers what the row asked before it was edited."""
    return result is not None and result.status == "done" and result.fingerprint != row.fingerprint


@dataclass(frozen=True)
class Outcome:
    row: Row
    result: RowResult | None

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
    def unsupported(self) -> list[str]:
        """The empty pointer, which is to the whole answer, would not be seen."""
        pointers = self.result.unsupported if self.result and not self.is_outdated else None
        return [pointer or "the answer" for pointer in pointers or ()]

    @property
    def warnings(self) -> list[str]:
        of_run = self.result.warnings if self.result and not self.is_outdated else []
        return [f"Found in no source: {listed(self.unsupported)}.", *of_run] if self.unsupported else of_run

    def report(self) -> Path | None:
        """Written now if a kill came between the row's line and its report. None if the run's folder is gone."""
        if not self.result or not self.result.run_dir:
            return None
        path = Path(self.result.run_dir, "report.html")
        try:
            return path if path.is_file() else write_report(path.parent)
        except (SetupError, OSError):
            return None


def outcomes(rows: list[Row], output: OutputFile) -> Iterator[Outcome]:
    return map(Outcome, rows, output.results(row.id for row in rows))
