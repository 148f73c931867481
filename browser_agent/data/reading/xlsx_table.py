"""A workbook as a table, or as text."""

import datetime
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from openpyxl.utils import get_column_letter

from browser_agent.data.limits import MAX_UNPACKED_MEGABYTES, check_size
from browser_agent.data.reading.cell_formats import UnknownFormat, displayed
from browser_agent.data.reading.grids import row_text, table_of
from browser_agent.data.reading.headers import HEADER_WITHIN, Line, header_place, is_blank, is_figure, is_year
from browser_agent.data.reading.workbook import Sheet, SheetCell, sheet_named, sheets_of
from browser_agent.data.table import Cell, Table
from browser_agent.data.wording import listed, numbered
from browser_agent.errors import SetupError

# How a workbook holds a control character, and the underscore of a text that only looks like one.
ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F)_")
LITERALS = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')
MAX_HEADER_ROWS = 5


def xlsx_table(data: bytes, name: str, title: str | None) -> Table:
    with sheets_of(data, name, MAX_UNPACKED_MEGABYTES) as sheets:
        sheet = _first_with_data(sheets, name) if title is None else sheet_named(sheets, title, name)
        check_size(name, cells=sheet.filled_cells)
        lines, remarks = _lines(sheet, name)
        others = [other for other in sheets if other is not sheet and _has_data(other)]
        if not lines:
            why = remarks[0] if remarks else f"Those with data: {_listed(others)}."
            raise SetupError(f"The sheet {sheet.title!r} of {name} is empty. {why}")
        table = _table(sheet, lines, name)
    if others:
        table.remarks.insert(0, f"This is the sheet {sheet.title!r}. `sheet=` chooses another: {_listed(others)}.")
    table.remarks += [*remarks, *_mixed_columns(table)]
    return table


def xlsx_text(data: bytes, name: str) -> tuple[str, list[str]]:
    parts, remarks = [], []
    with sheets_of(data, name, MAX_UNPACKED_MEGABYTES) as sheets:
        check_size(name, cells=sum(sheet.filled_cells for sheet in sheets))
        for sheet in sheets:
            lines, of_sheet = _lines(sheet, name)
            heading = f"## Sheet {sheet.title}{'' if sheet.is_visible else ' (hidden)'}"
            rows = "\n".join(row_text(line.cells) for line in lines)
            parts.append(f"{heading}\n\n{rows or '(empty)'}")
            remarks += [f"Sheet {sheet.title!r}: {remark}" for remark in of_sheet]
    return "\n\n".join(parts), remarks


def _has_data(sheet: Sheet) -> bool:
    return any(row.unsaved or not all(is_blank(cell.value) for cell in row.cells.values()) for row in sheet.rows())


def _first_with_data(sheets: list[Sheet], name: str) -> Sheet:
    """A hidden one only if there is no other."""
    if first := next(filter(_has_data, sorted(sheets, key=lambda sheet: not sheet.is_visible)), None):
        return first
    raise SetupError(f"{name} is empty, so it has no table.")


def _mixed_columns(table: Table) -> Iterator[str]:
    """A sum over such a column fails, or leaves out the number that was typed as text."""
    mixed = []
    for place, column in enumerate(table.columns):
        if any(type(row[place]) in (int, float) for row in table.rows):
            texts = (row[place] for row in table.rows if isinstance(row[place], str))
            if text := next(filter(str.strip, texts), None):
                mixed.append(f"{column} ({text[:20]!r})")
    if mixed:
        yield f"There is text among the numbers in {numbered('the column', mixed)}."


def _listed(sheets: list[Sheet]) -> str:
    return ", ".join(f"{sheet.title!r}{'' if sheet.is_visible else ' (hidden)'}" for sheet in sheets) or "none"


def _lines(sheet: Sheet, name: str) -> tuple[list[Line], list[str]]:
    lines, hidden, unsaved, percent, size = [], [], [], set(), 0
    for row in sheet.rows():
        unsaved += [f"{get_column_letter(place + 1)}{row.number}" for place in row.unsaved]
        width = max([*row.cells, *row.unsaved]) + 1
        size += width
        check_size(name, cells=size)
        cells: list[Cell] = [""] * width
        for place, cell in row.cells.items():
            cells[place] = _value(cell)
            if "%" in cell.code and "%" in _symbols(cell.code) and not isinstance(cell.value, str):
                percent.add(place)
        if not all(map(is_blank, cells)):
            lines.append(Line(row.number, cells))
            if row.is_hidden:
                hidden.append(row.number)
    remarks = []
    if unsaved:
        remarks.append(
            f"A formula has no saved value in {listed(unsaved)}, and is given as empty. "
            "A spreadsheet works it out when it saves the workbook."
        )
    if hidden:
        remarks.append(f"Hidden or filtered out in the sheet, but included: {numbered('row', hidden)}.")
    widest = max((len(line.cells) for line in lines), default=0)
    if places := sorted(place for places in sheet.hidden_places for place in places[:widest] if place < widest):
        remarks.append(f"Hidden in the sheet, but included: {numbered('column', _letters(places))}.")
    if percent:
        remarks.append(f"Percentages in {numbered('column', _letters(sorted(percent)))} are fractions: 0.5 is 50%.")
    return lines, remarks


def _letters(places: list[int]) -> list[str]:
    return [get_column_letter(place + 1) for place in places]


@lru_cache(maxsize=256)
def _symbols(code: str) -> str:
    """Of the format for positive numbers."""
    return LITERALS.sub("", code).partition(";")[0].lower()


def _value(cell: SheetCell) -> Cell:
    value, code = cell
    if isinstance(value, str):
        return ESCAPED.sub(lambda found: chr(int(found[1], 16)), value) if "_x" in value else value
    if isinstance(value, datetime.datetime) and value.time() == datetime.time() and "h" not in _symbols(code):
        return value.date().isoformat()
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, datetime.timedelta):
        return f"{'-' if value < datetime.timedelta() else ''}{displayed(abs(value), '[h]:mm:ss')}"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    # A postcode or an article number, which is stored without its leading zeros.
    if type(value) is int and _symbols(code).count("0") > 1 and not set(_symbols(code)) & set(".,#%e"):
        with suppress(UnknownFormat):
            return displayed(value, code)
    return value


def _table(sheet: Sheet, lines: list[Line], name: str) -> Table:
    merged = _spread_merged(sheet, lines, name)
    first = header_place(lines)
    end = first + 1
    while end < min(len(lines), first + MAX_HEADER_ROWS) and _goes_on_below(sheet, lines[first:end], lines[end]):
        end += 1
    table = table_of(name, lines[:first], lines[first:end], lines[end:])
    if in_body := [number for number in merged if number > lines[end - 1].number]:
        table.remarks.append(
            f"A merged cell's value is repeated in each cell that it covers: {numbered('row', in_body)}."
        )
    return table


def _spread_merged(sheet: Sheet, lines: list[Line], name: str) -> list[int]:
    """Fills the cells that merged ones cover, and gives the rows in which those start. A blank row stays out."""
    widest, size, starts = max(len(line.cells) for line in lines), 0, {}
    margin = min(next(_filled(line)) for line in lines[:HEADER_WITHIN])
    for at, line in enumerate(lines):
        for places, last_row in sheet.merged.get(line.number, []):
            value = line.cells[places.start] if places.start < len(line.cells) else ""
            # A title, or the heading of a group of rows, is not a value of each column.
            is_banner = len(places) > 1 and places.start == margin and list(_filled(line)) == [margin]
            if is_blank(value) or is_banner:
                continue
            starts[line.number] = True
            stop, below = min(places.stop, widest), at
            while below < len(lines) and lines[below].number <= last_row:
                cells = lines[below].cells
                size += stop - min(places.start, len(cells))
                check_size(name, cells=size)
                cells += [""] * (stop - len(cells))
                cells[places.start : stop] = [value] * (stop - places.start)
                below += 1
    return list(starts)


def _filled(line: Line) -> Iterator[int]:
    return (place for place, cell in enumerate(line.cells) if not is_blank(cell))


def _goes_on_below(sheet: Sheet, headers: list[Line], below: Line) -> bool:
    """Whether a header's cell reaches into the next row, or spans columns that the next row names."""
    if any(span.last_row >= below.number for header in headers for span in sheet.merged.get(header.number, [])):
        return True
    spans = sheet.merged.get(headers[-1].number, [])
    groups = [span.places for span in spans if len(span.places) > 1]
    parts = [below.cells[places.start : places.stop] for places in groups]
    is_named = any(sum(not is_blank(cell) for cell in part) > 1 for part in parts)
    has_data = any(is_figure(cell) and not is_year(cell) for cell in below.cells)
    # Figures, such as sizes, can name the parts too. Nothing then stands under the first header.
    starts_blank = next(_filled(below)) > next(_filled(headers[-1]))
    return is_named and below.number == headers[-1].number + 1 and (starts_blank or not has_data)
