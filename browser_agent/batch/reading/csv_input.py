"""Records from CSV, with whichever separator its header uses."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from browser_agent.batch.reading.columns import Columns
from browser_agent.batch.reading.tables import Cells, Record, find_header, records_below_header, text_lines
from browser_agent.core.files import Notify
from browser_agent.data.reading.csv_rows import NO_SEPARATOR, Dialect, csv_rows
from browser_agent.data.reading.headers import HEADER_WITHIN
from browser_agent.errors import SetupError

# In a tie the first wins.
SEPARATORS = (NO_SEPARATOR, ",", ";", "\t", "|")
LONGEST_CELL = 2**17


def csv_records(path: Path, columns: Columns, notify: Notify, encoding: str | None) -> Iterator[Record]:
    lines = text_lines(path, encoding, notify)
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
    dialect = Dialect(separator, skips_spaces=True, longest_cell=LONGEST_CELL)
    for number, cells, problem in csv_rows(lines, str(path), dialect):
        yield Cells(number, [cell.strip() for cell in cells], problem)
