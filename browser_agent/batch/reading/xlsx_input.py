"""Records from the one sheet of a workbook that has the wanted columns."""

import datetime
from collections.abc import Iterator
from pathlib import Path

from openpyxl.utils import get_column_letter

from browser_agent.batch.reading.columns import Columns
from browser_agent.batch.reading.tables import (
    MAX_MEGABYTES,
    Cells,
    Record,
    find_header,
    no_header,
    records_below_header,
)
from browser_agent.core.files import Notify, read_bytes
from browser_agent.data.reading.cell_formats import UnknownFormat, displayed, is_regional_date
from browser_agent.data.reading.workbook import Sheet, SheetCell, sheet_named, sheets_of, titles_of
from browser_agent.errors import SetupError

MAX_UNPACKED_MEGABYTES = 100
MAX_COLUMNS = 256
UNSAVED = "It has a formula with no saved value. Open the workbook in a spreadsheet and save it."


def xlsx_records(path: Path, title: str | None, columns: Columns, notify: Notify) -> Iterator[Record]:
    with sheets_of(read_bytes(path, MAX_MEGABYTES), str(path), MAX_UNPACKED_MEGABYTES) as sheets:
        sheet = _choose_sheet(path, sheets, columns) if title is None else sheet_named(sheets, title, str(path))
        rows = _rows_as_displayed(sheet, notify) if columns.as_displayed else _rows(sheet, notify)
        yield from records_below_header(f"{path}, sheet {sheet.title}", rows, columns, notify, can_overflow=False)


def _choose_sheet(path: Path, sheets: list[Sheet], columns: Columns) -> Sheet:
    visible = [sheet for sheet in sheets if sheet.is_visible]
    headers = [(sheet, header) for sheet in visible if (header := find_header(_rows(sheet), columns))]
    whole = [sheet for sheet, header in headers if not columns.missing(header.texts)]
    # With no whole header, the nearest is read, so that the error names what it lacks.
    headers.sort(key=lambda pair: -columns.header_score(pair[1].texts))
    fitting = whole or [sheet for sheet, _ in headers[:1]]
    if len(fitting) > 1:
        raise SetupError(
            f"{path} has {columns.holding} on several sheets: {titles_of(fitting)}. Choose one with --sheet."
        )
    if not fitting:
        raise no_header(str(path), (row for sheet in visible for row in _rows(sheet)), columns)
    return fitting[0]


def _rows(sheet: Sheet, notify: Notify = lambda _: None) -> Iterator[Cells]:
    for number, cells, problem in _within_columns(sheet, notify):
        yield Cells(number, _texts(cells), problem)


def _rows_as_displayed(sheet: Sheet, notify: Notify) -> Iterator[Cells]:
    """With each cell's format applied, and a merged cell in each of the rows that it spans."""
    carried: dict[int, tuple[int, SheetCell]] = {}
    has_told = False
    for number, cells, problem in _within_columns(sheet, notify):
        # A row that is blank but for a merged cell stays blank.
        if cells:
            cells |= {place: cell for place, (last, cell) in carried.items() if number <= last}
        for places, last in sheet.merged.get(number, []):
            if places.start in cells:
                carried[places.start] = (last, cells[places.start])
        row = Cells(number, _texts(cells), problem)
        for place, (value, code) in cells.items():
            if is_regional_date(value, code) and not has_told:
                has_told = True
                notify(
                    f"Dates in the computer's regional format, as in {get_column_letter(place + 1)}{number}, are read "
                    f"as {row.texts[place]}. For another form, give the cells a custom format such as dd/mm/yyyy."
                )
            try:
                row.texts[place] = displayed(value, code) or row.texts[place]
            except UnknownFormat:
                row.unclear[place] = f"has the format {code}, which cannot be applied here. Store the cell as text."
        yield row


def _within_columns(sheet: Sheet, notify: Notify) -> Iterator[tuple[int, dict[int, SheetCell], str | None]]:
    """Each row's number, cells and problem."""
    has_told = False
    for row in sheet.rows():
        cells = {place: cell for place, cell in row.cells.items() if place < MAX_COLUMNS}
        if len(cells) < len(row.cells) and not has_told:
            has_told = True
            notify(f"Only the first {MAX_COLUMNS} columns are read, and row {row.number} has more.")
        yield row.number, cells, UNSAVED if any(place < MAX_COLUMNS for place in row.unsaved) else None


def _texts(cells: dict[int, SheetCell]) -> list[str]:
    return [_text(cells[place].value) if place in cells else "" for place in range(max(cells, default=-1) + 1)]


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    # Excel stores a carriage return inside a cell in this form, and the underscore of what only looks like one.
    return str(value).replace("_x000D_", "").replace("_x005F_", "_").strip()
