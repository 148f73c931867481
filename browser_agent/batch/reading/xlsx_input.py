"""Records from the one sheet of a workbook that has the wanted columns."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from browser_agent.batch.reading.columns import Columns
from browser_agent.batch.reading.tables import (
    MAX_LINES,
    MAX_MEGABYTES,
    Cells,
    Notify,
    Record,
    find_header,
    no_header,
    records_below_header,
)
from browser_agent.core.files import MEGABYTE, read_bytes
from browser_agent.core.text import one_line
from browser_agent.data.reading.cell_formats import UnknownFormat, displayed, is_regional_date
from browser_agent.errors import SetupError

MAX_UNPACKED_MEGABYTES = 100
MAX_COLUMNS = 256
MERGED_RANGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")


def xlsx_records(path: Path, sheet: str | None, columns: Columns, notify: Notify) -> Iterator[Record]:
    data = read_bytes(path, MAX_MEGABYTES)
    try:
        # openpyxl warns of every style and extension that it does not know.
        with warnings.catch_warnings(action="ignore"):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            if unpacked > MAX_UNPACKED_MEGABYTES * MEGABYTE:
                raise SetupError(f"{path} unpacks to more than the limit of {MAX_UNPACKED_MEGABYTES} MB. Split it.")
            chosen = _choose_sheet(path, load_workbook(io.BytesIO(data), read_only=True).worksheets, sheet, columns)
            rows = _rows_as_displayed(chosen, data, notify) if columns.as_displayed else _rows(chosen, data, notify)
            yield from records_below_header(f"{path}, sheet {chosen.title}", rows, columns, notify, can_overflow=False)
    except SetupError:
        raise
    except Exception as error:  # A damaged workbook can raise nearly anything, from the zip, the XML or openpyxl.
        raise SetupError(
            f"{path} cannot be read as a workbook ({one_line(error, 100)}). Save it as .xlsx, without a password."
        ) from error


def _choose_sheet(path: Path, sheets: list[Any], name: str | None, columns: Columns) -> Any:
    if name is not None:
        if named := [sheet for sheet in sheets if sheet.title.casefold() == name.casefold()]:
            return named[0]
        raise SetupError(f"{path} has no sheet named {name}. It has: {_titles(sheets)}.")
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    headers = [(sheet, header) for sheet in visible if (header := find_header(_rows(sheet), columns))]
    whole = [sheet for sheet, header in headers if not columns.missing(header.texts)]
    # With no whole header, the nearest is read, so that the error names what it lacks.
    headers.sort(key=lambda pair: -columns.header_score(pair[1].texts))
    fitting = whole or [sheet for sheet, _ in headers[:1]]
    if len(fitting) > 1:
        raise SetupError(
            f"{path} has {columns.holding} on several sheets: {_titles(fitting)}. Choose one with --sheet."
        )
    if not fitting:
        raise no_header(str(path), (row for sheet in visible for row in _rows(sheet)), columns)
    return fitting[0]


def _titles(sheets: list[Any]) -> str:
    return ", ".join(sheet.title for sheet in sheets)


def _cells(sheet: Any) -> Iterator[tuple[int, Any]]:
    # The size that a sheet declares is often wrong, and rows beyond it would be dropped.
    sheet.reset_dimensions()
    return enumerate(islice(sheet.iter_rows(), MAX_LINES), 1)


def _rows(sheet: Any, workbook_data: bytes | None = None, notify: Notify = lambda _: None) -> Iterator[Cells]:
    for number, cells, problem in _calculated(sheet, workbook_data, notify):
        yield Cells(number, [_text(cell.value) for cell in cells], problem)


def _rows_as_displayed(sheet: Any, workbook_data: bytes, notify: Notify) -> Iterator[Cells]:
    """With each cell's format applied, and a merged cell in each of the rows that it spans."""
    spans, has_told = _merged_downwards(sheet), False
    carried: dict[int, tuple[int, Any]] = {}
    for number, cells, problem in _calculated(sheet, workbook_data, notify):
        by_place = dict(enumerate(cells))
        # A row that is blank but for a merged cell stays blank.
        if any(cell.value is not None for cell in cells):
            by_place |= {place: cell for place, (last, cell) in carried.items() if number <= last}
        carried |= {place: (last, by_place[place]) for place, last in spans.get(number, []) if place in by_place}
        row = Cells(number, [""] * (max(by_place, default=-1) + 1), problem)
        for place, cell in by_place.items():
            code = cell.number_format or "General"
            row.texts[place] = plain = _text(cell.value)
            try:
                row.texts[place] = displayed(cell.value, code) or plain
            except UnknownFormat:
                row.unclear[place] = f"has the format {code}, which cannot be applied here. Store the cell as text."
            if is_regional_date(cell.value, code) and not has_told:
                has_told = True
                notify(
                    f"Dates in the computer's regional format, as in {cell.coordinate}, are read as {plain}. "
                    "For another form, give the cells a custom format such as dd/mm/yyyy."
                )
        yield row


def _merged_downwards(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row, the place and last row of each merged cell. A sheet that is read row by row does not list them."""
    spans: dict[int, list[tuple[int, int]]] = {}
    with sheet._get_source() as source:
        for reference in MERGED_RANGE.findall(source.read()):
            column, first, _, last = (edge or 0 for edge in range_boundaries(reference.decode()))
            spans.setdefault(first, []).append((column - 1, last))
    return spans


def _calculated(sheet: Any, workbook_data: bytes | None, notify: Notify) -> Iterator[tuple[int, Any, str | None]]:
    """Each row's number, cells and problem. With `workbook_data`, a formula gives the value that was saved with it."""

    @cache
    def calculated_rows() -> Iterator[tuple[int, Any]]:
        return _cells(load_workbook(io.BytesIO(workbook_data or b""), read_only=True, data_only=True)[sheet.title])

    has_told = False
    for number, cells in _cells(sheet):
        if not has_told and any(cell.value is not None for cell in cells[MAX_COLUMNS:]):
            has_told = True
            notify(f"Only the first {MAX_COLUMNS} columns are read, and row {number} has more.")
        cells, problem = cells[:MAX_COLUMNS], None
        if workbook_data and (formulas := [place for place, cell in enumerate(cells) if cell.data_type == "f"]):
            cells = next(row for at, row in calculated_rows() if at == number)[:MAX_COLUMNS]
            if any(cells[place].value is None and cells[place].data_type == "n" for place in formulas):
                problem = "It has a formula with no saved value. Open the workbook in a spreadsheet and save it."
        yield number, cells, problem


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    # Excel stores a carriage return inside a cell in this form.
    return "" if value is None else str(value).replace("_x000D_", "").strip()
