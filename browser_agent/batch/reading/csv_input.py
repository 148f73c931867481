"""Records from CSV, with whichever separator its header uses."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

from browser_agent.batch.reading.columns import Columns
from browser_agent.batch.reading.tables import (
    HEADER_WITHIN,
    Cells,
    Notify,
    Record,
    find_header,
    records_below_header,
    text_lines,
)
from browser_agent.errors import SetupError

# A file of one column has no separator, so its commas and semicolons are text.
NO_SEPARATOR = "\x1f"
SEPARATORS = (NO_SEPARATOR, ",", ";", "\t", "|")


def csv_records(path: Path, columns: Columns, notify: Notify) -> Iterator[Record]:
    lines = text_lines(path)
    separator = max(SEPARATORS, key=lambda candidate: _fit(path, lines, candidate, columns))
    return records_below_header(str(path), _rows(path, lines, separator), columns, notify, can_overflow=True)


def _fit(path: Path, lines: list[str], separator: str, columns: Columns) -> tuple[int, int]:
    """How much of a header this separator reveals."""
    top: list[Cells] = []
    with suppress(SetupError):  # Under the wrong separator, quotes seem to be misplaced.
        top.extend(islice(_rows(path, lines, separator), HEADER_WITHIN))
    header = find_header(top, columns)
    return (columns.header_score(header.texts), len(header.texts)) if header else (0, 0)


def _rows(path: Path, lines: list[str], separator: str) -> Iterator[Cells]:
    # Strict, or a quote that is never closed would swallow the rows after it without a word.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    for number in count(1):
        first_line = reader.line_num + 1
        try:
            yield Cells(number, [cell.strip() for cell in next(reader)])
        except StopIteration:
            return
        except csv.Error as error:
            problem = (
                f"A cell is longer than the limit of {csv.field_size_limit():,} characters, or its quote is not closed."
                if "field limit" in str(error)
                else 'A quote is misplaced or not closed. Quote the whole cell, and write "" for a quote inside it.'
            )
            if reader.line_num > first_line:  # There is no telling where the next row starts.
                raise SetupError(f"{path}, line {first_line}: {problem}") from error
            # A lenient reading still gives the failure its id.
            cells = next(csv.reader([lines[first_line - 1][: csv.field_size_limit()]], delimiter=separator))
            yield Cells(number, [cell.strip() for cell in cells], problem)
