"""The results as CSV for a spreadsheet, in which no cell becomes a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from browser_agent.batch.outcomes import Outcome, outcomes
from browser_agent.batch.output import OutputFile
from browser_agent.batch.rows import Row
from browser_agent.core.replacing import replace_file
from browser_agent.core.text import printable

ROW_COLUMNS = ("id", "row", "task", "claim", "status", "verdict", "answer")
RUN_COLUMNS = ("error", "steps", "input_tokens", "output_tokens", "cost_usd", "report")
# A spreadsheet that expects semicolons or tabs also starts a cell after those, and after a line break.
FORMULA_START = re.compile(r"""^(?=[\t\n])|(^|[;\t\n])(?=[^\S\t\n]*["\ufeff]*[=+\-@＝＋－＠])""")


def write_csv(path: Path, rows: list[Row], output: OutputFile, inputs: Sequence[str] | None = None) -> None:
    """A routine's `inputs` follow the columns that every batch has."""
    ours = ROW_COLUMNS + RUN_COLUMNS
    header = (*ours, *(f"input {name}" if name.lower() in ours else name for name in inputs or ()))
    lines = ((*_cells(outcome), *(text for _, text in outcome.row.inputs)) for outcome in outcomes(rows, output))
    table = chain([header], lines)
    # Excel reads UTF-8 only after a BOM.
    replace_file(path, chain([codecs.BOM_UTF8], map(_line, table)))


def as_plain_text(value: object) -> str:
    text = "" if value is None else printable(str(value).replace("\r\n", "\n"))
    return FORMULA_START.sub(r"\1'", text)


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
