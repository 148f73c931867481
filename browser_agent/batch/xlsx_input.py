"""Records from the one sheet of a workbook that holds tasks or claims."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from browser_agent.batch.tables import (
    MAX_LINES,
    MAX_MEGABYTES,
    Cells,
    Record,
    find_header,
    no_header,
    records_below_header,
)
from browser_agent.core.files import MEGABYTE, read_bytes
from browser_agent.core.text import one_line
from browser_agent.errors import SetupError

MAX_UNPACKED_MEGABYTES = 100
MAX_COLUMNS = 256


def xlsx_records(path: Path, sheet: str | None) -> Iterator[Record]:
    data = read_bytes(path, MAX_MEGABYTES)
    try:
        # openpyxl warns of every style and extension that it does not know.
        with warnings.catch_warnings(action="ignore"):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            if unpacked > MAX_UNPACKED_MEGABYTES * MEGABYTE:
                raise SetupError(f"{path} unpacks to more than the limit of {MAX_UNPACKED_MEGABYTES} MB. Split it.")
            chosen = _choose_sheet(path, load_workbook(io.BytesIO(data), read_only=True).worksheets, sheet)
            yield from records_below_header(f"{path}, sheet {chosen.title}", _rows(chosen, data), can_overflow=False)
    except SetupError:
        raise
    except Exception as error:  # A damaged workbook can raise nearly anything, from the zip, the XML or openpyxl.
        raise SetupError(
            f"{path} cannot be read as a workbook ({one_line(error, 100)}). Save it as .xlsx, without a password."
        ) from error


def _choose_sheet(path: Path, sheets: list[Any], name: str | None) -> Any:
    if name is not None:
        if named := [sheet for sheet in sheets if sheet.title.casefold() == name.casefold()]:
            return named[0]
        raise SetupError(f"{path} has no sheet named {name}. It has: {_titles(sheets)}.")
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    fitting = [sheet for sheet in visible if find_header(_rows(sheet))]
    if len(fitting) > 1:
        raise SetupError(f"{path} has tasks or claims on several sheets: {_titles(fitting)}. Choose one with --sheet.")
    if not fitting:
        raise no_header(str(path), (row for sheet in visible for row in _rows(sheet)))
    return fitting[0]


def _titles(sheets: list[Any]) -> str:
    return ", ".join(sheet.title for sheet in sheets)


def _cells(sheet: Any) -> Iterator[tuple[int, Any]]:
    # The size that a sheet declares is often wrong, and rows beyond it would be dropped.
    sheet.reset_dimensions()
    return enumerate(islice(sheet.iter_rows(), MAX_LINES), 1)


def _rows(sheet: Any, workbook_data: bytes | None = None) -> Iterator[Cells]:
    """With `workbook_data`, a formula gives the value that was saved with it."""

    @cache
    def calculated_rows() -> Iterator[tuple[int, Any]]:
        return _cells(load_workbook(io.BytesIO(workbook_data or b""), read_only=True, data_only=True)[sheet.title])

    for number, cells in _cells(sheet):
        cells, problem = cells[:MAX_COLUMNS], None
        if workbook_data and (formulas := [place for place, cell in enumerate(cells) if cell.data_type == "f"]):
            cells = next(row for at, row in calculated_rows() if at == number)[:MAX_COLUMNS]
            if any(cells[place].value is None and cells[place].data_type == "n" for place in formulas):
                problem = "It has a formula with no saved value. Open the workbook in a spreadsheet and save it."
        yield Cells(number, [_text(cell.value) for cell in cells], problem)


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    # Excel stores a carriage return inside a cell in this form.
    return "" if value is None else str(value).replace("_x000D_", "").strip()
