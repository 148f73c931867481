"""From the rows of a CSV file or a sheet to a table, with a remark for all that is left out."""

import re
from collections.abc import Iterator, Sequence

from browser_agent.core.text import one_line, shorten
from browser_agent.data.limits import check_size
from browser_agent.data.reading.headers import HEADER_WITHIN, Line, is_blank, is_figure, is_year
from browser_agent.data.table import Cell, Table, unique_names
from browser_agent.data.wording import numbered

TOTAL = re.compile(r"((grand |sub-? ?)?totals?|sum):?", re.IGNORECASE)
STACKED_WITH = " / "


def table_of(name: str, titles: Sequence[Line], headers: Sequence[Line], body: Sequence[Line]) -> Table:
    """Several `headers` are stacked. The body's lists become the table's rows."""
    remarks = []
    if titles:
        words = shorten(" / ".join(one_line(row_text(line.cells).strip(" |")) for line in titles), 500)
        remarks.append(f"The header is row {headers[0].number}. Above it, and left out: {words}")
    header_keys = {_key(header.cells) for header in headers}
    firsts = {_name(header.cells[0]).casefold() for header in headers}
    repeats = {
        line.number for line in body if _name(line.cells[0]).casefold() in firsts and _key(line.cells) in header_keys
    }
    if repeats:
        remarks.append(f"Left out, as repeating the header: {numbered('row', sorted(repeats))}.")
        body = [line for line in body if line.number not in repeats]
    names = _stacked(headers)
    places = _used_places(names, body)
    check_size(name, len(body), len(places))
    names += [""] * (places[-1] + 1 - len(names))
    columns = unique_names(names[place] for place in places)
    if unnamed := [column for column, place in zip(columns, places, strict=True) if not names[place]]:
        remarks.append(f"The header has no name for {numbered('the column', [repr(each) for each in unnamed])}.")
    rows = [_cells_at(places, line.cells) for line in body]
    return Table(columns, rows, [*remarks, *_doubts(names, headers[0], body, rows)])


def _doubts(names: list[str], header: Line, body: Sequence[Line], rows: list[list[Cell]]) -> Iterator[str]:
    """Rows that may not be what they are taken for."""
    if any(is_figure(each) and not is_year(each) for each in names):
        yield f"Row {header.number} is taken as the header, but has figures: it may be a row of data."
    if len(rows) < 2:
        return
    if len(rows[0]) == 1 and (body[0].number > header.number + 1 or is_blank(rows[0][0])):
        yield f"Row {header.number} is taken as the header, but a blank row follows: it may be a title."
    below = [[row[place] for row in rows[1:HEADER_WITHIN]] for place, cell in enumerate(rows[0]) if not is_blank(cell)]
    is_over_figures = all(is_figure(cell) for cells in below for cell in cells)
    if below and is_over_figures and not any(map(is_figure, rows[0])):
        yield f"Row {body[0].number} has only words, above figures: it may hold units. It is among the rows."
    if TOTAL.fullmatch(next((_name(cell) for cell in rows[-1] if not is_blank(cell)), "")):
        yield "The last row looks like a total. It is among the rows."


def row_text(cells: Sequence[Cell]) -> str:
    return " | ".join(" ".join(str(cell).splitlines()) for cell in cells)


def _name(cell: Cell) -> str:
    # Files that were joined have a byte order mark before each header.
    return " ".join(str(cell).removeprefix("\ufeff").split())


def _key(cells: Sequence[Cell]) -> str:
    return "\0".join(_name(cell).casefold() for cell in cells).rstrip("\0")


def _stacked(headers: Sequence[Line]) -> list[str]:
    names = []
    for place in range(max(len(header.cells) for header in headers)):
        parts = (_name(header.cells[place]) for header in headers if place < len(header.cells))
        names.append(STACKED_WITH.join(dict.fromkeys(filter(None, parts))))
    return names


def _used_places(names: list[str], body: Sequence[Line]) -> list[int]:
    """A column with neither a name nor a value is a margin, or comes of a separator at the end of each line."""
    used = {place for place, name in enumerate(names) if name}
    named_up_to = next((place for place, name in enumerate(names) if not name), len(names))
    for line in body:
        if len(line.cells) > named_up_to:
            used.update(place for place, cell in enumerate(line.cells[named_up_to:], named_up_to) if not is_blank(cell))
    return sorted(used) or [0]


def _cells_at(places: list[int], cells: list[Cell]) -> list[Cell]:
    if len(cells) == len(places) == places[-1] + 1:
        return cells
    return [cells[place] if place < len(cells) else "" for place in places]
