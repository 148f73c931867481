"""The results as CSV for a spreadsheet, in which no cell becomes a formula."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from browser_agent.batch.outcomes import Outcome, outcomes
from browser_agent.batch.output import OutputFile
from browser_agent.batch.rows import Row
from browser_agent.core.replacing import replace_file
from browser_agent.core.text import printable
from browser_agent.data.writing.formulas import guarded

ROW_COLUMNS = ("id", "row", "task", "claim", "status", "verdict", "answer")
RUN_COLUMNS = ("error", "steps", "input_tokens", "output_tokens", "cost_usd", "report")


def write_csv(path: Path, rows: list[Row], output: OutputFile, inputs: Sequence[str] | None, cite: bool) -> None:
    """After the columns that every batch has come a routine's `inputs`, or with `cite` the unsupported values."""
    ours = ROW_COLUMNS + RUN_COLUMNS + (("unsupported",) if cite else ())
    header = (*ours, *(f"input {name}" if name.lower() in ours else name for name in inputs or ()))
    lines = ((*_cells(outcome), *_further_cells(outcome, cite)) for outcome in outcomes(rows, output))
    table = chain([header], lines)
    # Excel reads UTF-8 only after a BOM.
    replace_file(path, chain([codecs.BOM_UTF8], map(_line, table)))


def as_plain_text(value: object) -> str:
    return "" if value is None else guarded(printable(str(value).replace("\r\n", "\n")))


def _further_cells(outcome: Outcome, cite: bool) -> list[str]:
    return [", ".join(outcome.unsupported)] if cite else [text for _, text in outcome.row.inputs]


def _cells(outcome: Outcome) -> tuple[object, ...]:
    row, result = outcome.row, outcome.result
    of_row = (row.id, row.number, row.task, row.claim, outcome.status, outcome.verdict, outcome.answer)
    if result is None:
        return of_row + (None,) * len(RUN_COLUMNS)
    tokens = (result.usage.input_tokens, result.usage.output_tokens)
    return (*of_row, outcome.error, result.steps, *tokens, result.cost_usd, outcome.report())


def _line(cells: Iterable[object]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(map(as_plain_text, cells))
    return line.getvalue().encode()
