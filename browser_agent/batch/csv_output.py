"""The results as CSV for a spreadsheet, in which no cell becomes a formula."""

import codecs
import csv
import io
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from browser_agent.batch.outcomes import Outcome, Outcomes
from browser_agent.core.replacing import replace_file
from browser_agent.core.text import printable
from browser_agent.data.writing.formulas import guarded
from browser_agent.errors import SetupError
from browser_agent.storage.report import write_report

ROW_COLUMNS = ("id", "row", "task", "claim", "status", "verdict", "answer")
RUN_COLUMNS = ("error", "steps", "input_tokens", "output_tokens", "cost_usd", "report")
CLAIM_COLUMNS = ("name", "facts", "notes")
LINK_COLUMN = "report link"  # No input's name has a space.


def write_csv(path: Path, outcomes: Outcomes, inputs: Sequence[str] | None, cite: bool) -> None:
    """A new column goes at the end, so that programs find the others in their places."""

    def cells(outcome: Outcome) -> list[object]:
        further = [", ".join(outcome.unsupported)] if cite else [text for _, text in outcome.row.inputs]
        link = _relative(outcome.report.path, path.parent) if outcome.report else None
        return [*_cells(outcome), *further, *(_claim_cells(outcome) if has_claims else ()), link]

    has_claims = any(row.claim for row in outcomes.rows)
    ours = ROW_COLUMNS + RUN_COLUMNS + (("unsupported",) if cite else ())
    of_inputs = (f"input {name}" if name.lower() in ours else name for name in inputs or ())
    header: list[object] = [*ours, *of_inputs, *(CLAIM_COLUMNS if has_claims else ()), LINK_COLUMN]
    # Excel reads UTF-8 only after a BOM.
    replace_file(path, chain([codecs.BOM_UTF8], map(_line, chain([header], map(cells, outcomes)))))


def as_plain_text(value: object) -> str:
    return "" if value is None else guarded(printable(str(value).replace("\r\n", "\n")))


def _cells(outcome: Outcome) -> tuple[object, ...]:
    row, result = outcome.row, outcome.result
    of_row = (row.id, row.number, row.task, row.claim, outcome.status, outcome.verdict, outcome.answer)
    if result is None:
        return of_row + (None,) * len(RUN_COLUMNS)
    tokens = (result.usage.input_tokens, result.usage.output_tokens)
    return (*of_row, outcome.error, result.steps, *tokens, result.cost_usd, _report_on_this_machine(outcome))


def _claim_cells(outcome: Outcome) -> tuple[str, ...]:
    findings = "\n".join(f"{finding}: {fact}" for fact, finding in outcome.findings)
    return outcome.row.name, findings, "\n".join(outcome.notes)


def _report_on_this_machine(outcome: Outcome) -> Path | None:
    """The one in the run's folder, written now if a kill prevented that, or else the one beside the results."""
    if outcome.result and outcome.result.run_dir:
        path = Path(outcome.result.run_dir, "report.html")
        with suppress(SetupError, OSError):
            return path if path.is_file() else write_report(path.parent)
    return outcome.report.path.absolute() if outcome.report else None


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # On Windows, no relative path leads to another drive.
        return str(path.resolve())


def _line(cells: Iterable[object]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(map(as_plain_text, cells))
    return line.getvalue().encode()
