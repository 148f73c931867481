"""What the input formats share: their limits, their column names, and finding a header among rows of cells."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice, zip_longest
from pathlib import Path

from browser_agent.core.files import read_text
from browser_agent.core.text import name_key, one_line
from browser_agent.errors import SetupError

MAX_ROWS = 100_000
MAX_MEGABYTES = 20
# As many as a spreadsheet has rows: some exports include every empty one.
MAX_LINES = 2**20
HEADER_WITHIN = 50
FIELDS = ("id", "task", "claim", "url")
IMAGE_COLUMN = re.compile(r"(image|photo)s?\d*")


@dataclass(slots=True)
class Cells:
    number: int
    """As the spreadsheet numbers its rows."""
    texts: list[str]
    problem: str | None = None


@dataclass(slots=True)
class Record:
    """A row's text by column name, before anything is made of it."""

    number: int
    values: list[tuple[str, str]] = field(default_factory=list)
    problem: str | None = None


def text_lines(path: Path) -> list[str]:
    text = read_text(path, MAX_MEGABYTES)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise SetupError(f"{path}, line {line}: a NUL byte, which is not text. Save the file with the UTF-8 encoding.")
    lines = list(islice(io.StringIO(text, newline=None), MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise SetupError(f"{path} has more than the limit of {MAX_LINES:,} lines. Split it.")
    return lines


@lru_cache(maxsize=256)
def field_of(column: str) -> str | None:
    """The field that a column holds, whatever its case and spacing."""
    key = name_key(column[:100]).rstrip(":*")
    return key if key in FIELDS else "image" if IMAGE_COLUMN.fullmatch(key) else None


def header_score(cells: Cells) -> int:
    """Zero unless this could be the header. A title may say "Claim" too, but it names fewer fields."""
    fields = set(map(field_of, cells.texts)) - {None}
    return len(fields) if fields & {"task", "claim"} else 0


def find_header(rows: Iterable[Cells]) -> Cells | None:
    return max(filter(header_score, islice(rows, HEADER_WITHIN)), key=header_score, default=None)


def no_header(name: str, rows: Iterable[Cells]) -> SetupError:
    first = next((", ".join(filter(None, row.texts)) for row in islice(rows, HEADER_WITHIN) if any(row.texts)), None)
    if first is None:
        return SetupError(f"{name} has no rows.")
    return SetupError(
        f"{name} needs a header with a column named task or claim in its first {HEADER_WITHIN} rows. "
        f"It starts: {one_line(first, 100)}"
    )


def records_below_header(name: str, rows: Iterator[Cells], can_overflow: bool) -> Iterator[Record]:
    """`can_overflow` says that a cell beyond the last column may be a piece of the one before it."""
    top = list(islice(rows, HEADER_WITHIN))
    header = find_header(top)
    if header is None:
        raise no_header(name, top)
    fields = list(map(field_of, header.texts))
    if repeated := next((each for each in FIELDS if fields.count(each) > 1), None):
        raise SetupError(f"{name}, row {header.number}: more than one column is named {repeated}. Rename one.")
    for row in chain(top, rows):
        # Exports that were joined, or made for printing, repeat their header.
        if row.number > header.number and (row.problem or (any(row.texts) and not _repeats(row, header))):
            values = list(zip_longest(header.texts, row.texts, fillvalue=""))
            yield Record(row.number, values, row.problem or (_overflow(row, header) if can_overflow else None))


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
