"""What the input formats share: their limits, and finding a header among rows of cells."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from pathlib import Path

from browser_agent.batch.reading.columns import Columns
from browser_agent.core.files import Notify, read_text
from browser_agent.core.text import name_key, one_line
from browser_agent.data.reading.csv_rows import lines_of
from browser_agent.data.reading.headers import HEADER_WITHIN
from browser_agent.errors import SetupError

MAX_ROWS = 100_000
MAX_MEGABYTES = 20


@dataclass(slots=True)
class Cells:
    number: int
    """As the spreadsheet numbers its rows."""
    texts: list[str]
    problem: str | None = None
    unclear: dict[int, str] = field(default_factory=dict)
    """By a cell's place, why its text cannot be relied on. It matters only in a column that is used."""


@dataclass(slots=True)
class Record:
    """A row's text by column name, before anything is made of it."""

    number: int
    values: list[tuple[str, str]] = field(default_factory=list)
    problem: str | None = None


def text_lines(path: Path, encoding: str | None, notify: Notify) -> list[str]:
    text = read_text(path, MAX_MEGABYTES, encoding, notify)
    return lines_of(text.replace("\r\n", "\n").replace("\r", "\n"), str(path))


def find_header(rows: Iterable[Cells], columns: Columns) -> Cells | None:
    best = max(islice(rows, HEADER_WITHIN), key=lambda row: columns.header_score(row.texts), default=None)
    return best if best and columns.header_score(best.texts) else None


def no_header(name: str, rows: Iterable[Cells], columns: Columns) -> SetupError:
    first = next((", ".join(filter(None, row.texts)) for row in islice(rows, HEADER_WITHIN) if any(row.texts)), None)
    if first is None:
        return SetupError(f"{name} has no rows.")
    return SetupError(
        f"{name} needs a header with {columns.wanted} in its first {HEADER_WITHIN} rows. "
        f"It starts: {one_line(first, 100)}"
    )


def require_inputs(name: str, names: Iterable[str], columns: Columns) -> None:
    names = list(dict.fromkeys(filter(None, names)))
    if missing := columns.missing(names):
        raise SetupError(
            f"{name} has no column for the routine's input{'s' if missing[1:] else ''} {', '.join(missing)}. "
            f"Its columns are: {one_line(', '.join(names))}"
        )


def records_below_header(
    name: str, rows: Iterator[Cells], columns: Columns, notify: Notify, can_overflow: bool
) -> Iterator[Record]:
    """`can_overflow` says that a cell beyond the last column may be a piece of the one before it."""
    top = list(islice(rows, HEADER_WITHIN))
    header = find_header(top, columns)
    if header is None:
        raise no_header(name, top, columns)
    if repeated := columns.repeated(header.texts):
        raise SetupError(f"{name}, row {header.number}: more than one column is named {repeated}. Rename one.")
    require_inputs(name, header.texts, columns)
    used = {place: field for place, text in enumerate(header.texts) if (field := columns.field_of(text))}
    repeats = []
    for row in chain(top, rows):
        if row.number <= header.number or not (row.problem or any(row.texts)):
            continue
        # Exports that were joined, or made for printing, repeat their header.
        if not row.problem and _repeats(row, header):
            repeats.append(str(row.number))
            continue
        values = list(zip_longest(header.texts, row.texts, fillvalue=""))
        unclear = next((f"Its {used[place]} {why}" for place, why in row.unclear.items() if place in used), None)
        yield Record(row.number, values, row.problem or unclear or (_overflow(row, header) if can_overflow else None))
    if repeats and columns.inputs:  # A real value can be spelt like its column.
        notify(f"Rows that repeat the header are not run: {one_line(', '.join(repeats), 100)}")


def _repeats(row: Cells, header: Cells) -> bool:
    pairs = zip_longest(row.texts, header.texts, fillvalue="")
    return all(name_key(ours[:100]) == name_key(theirs[:100]) for ours, theirs in pairs)


def _overflow(row: Cells, header: Cells) -> str | None:
    if extra := next(filter(None, row.texts[len(header.texts) :]), None):
        return (
            f"It has more cells than the header has columns ({one_line(extra, 40)!r} is left over). "
            "Put quotes around a cell that holds the separator, or name the column."
        )
    return None
