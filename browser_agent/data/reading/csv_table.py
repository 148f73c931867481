"""The table in CSV text. Cells stay text, as they are written."""

from collections.abc import Iterator

from browser_agent.core.text import counted
from browser_agent.data.limits import MAX_CELLS, MAX_COLUMNS, check_size
from browser_agent.data.reading.csv_rows import NO_SEPARATOR, SEPARATORS, CsvRow, csv_rows, lines_of
from browser_agent.data.reading.dialects import declared_separator, dialect_of
from browser_agent.data.reading.grids import table_of
from browser_agent.data.reading.headers import HEADER_WITHIN, Line, header_place
from browser_agent.data.table import Table
from browser_agent.data.wording import numbered
from browser_agent.errors import SetupError

# Some are inside quotes, so they say only roughly how many cells there are.
MAX_SEPARATORS = 4 * MAX_CELLS


def rows_in(text: str, name: str) -> Iterator[CsvRow]:
    """Every row, blank ones too, under whichever separator the text has."""
    lines = lines_of(text, name)
    if declared := declared_separator(lines):
        lines[0] = "\n"
    dialect = dialect_of(lines, declared)
    if dialect.separator != NO_SEPARATOR and (separators := text.count(dialect.separator)) > MAX_SEPARATORS:
        check_size(name, cells=separators)
    cells = 0
    for row in csv_rows(lines, name, dialect):
        cells += len(row.cells)
        if cells > MAX_CELLS or len(row.cells) > MAX_COLUMNS:
            check_size(name, columns=len(row.cells), cells=cells)
        if not (declared and row.number == 1):
            yield row


def csv_table(text: str, name: str) -> Table:
    lines, broken, empty = list[Line](), [], []
    for number, cells, problem in rows_in(text, name):
        if problem:
            broken.append(number)
        # In a single column, `""` is how an empty value is told from a blank line.
        if any(map(str.strip, cells)) or (cells == [""] and lines and len(lines[-1].cells) == 1):
            lines.append(Line(number, cells))
        elif len(cells) > 1:
            empty.append(number)
    if not lines:
        raise SetupError(f"{name} is empty, so it has no table.")
    place = header_place(lines)
    header, body = lines[place], lines[place + 1 :]
    table = table_of(name, lines[:place], [header], body)
    if broken:
        table.remarks.append(f"A quote is misplaced in {numbered('row', broken)}, so cells there may be wrong.")
    if inside := [number for number in empty if header.number < number < lines[-1].number]:
        table.remarks.append(f"Left out: {counted(len(inside), 'row')} with only empty cells.")
    table.remarks += _raggedness(header, body)
    if len(table.columns) == 1 and (separator := _separator_within(body[:HEADER_WITHIN])):
        table.remarks.append(
            f"It is read as one column, as row {header.number} has no {separator!r}. "
            "If that row is a title, the columns are still joined."
        )
    return table


def _separator_within(body: list[Line]) -> str | None:
    """One that the first row has, and most others as often."""
    for separator in SEPARATORS:
        counts = [line.cells[0].count(separator) for line in body]
        if counts[1:] and counts[0] and counts.count(counts[0]) * 2 > len(counts):
            return separator
    return None


def _raggedness(header: Line, body: list[Line]) -> Iterator[str]:
    named = max(place for place, cell in enumerate(header.cells, 1) if cell.strip() or place == 1)
    if short := [line.number for line in body if len(line.cells) < named]:
        yield f"There are fewer cells than columns in {numbered('row', short)}. The rest are given as empty."
    width = len(header.cells)
    if long := [line.number for line in body if len(line.cells) > width and any(map(str.strip, line.cells[width:]))]:
        yield f"There are more cells than the header has in {numbered('row', long)}, so values there may be shifted."
