"""Rows as a workbook, in which text is always stored as text."""

import io
import json
import math
import re
from typing import Any

from browser_agent.data.writing.changes import Changes, cell_name
from browser_agent.data.writing.rows import Rows, Scalar
from browser_agent.errors import SetupError

MAX_CELL_CHARACTERS = 32_767
# A spreadsheet keeps 15 digits of a number.
LARGEST_EXACT = 10**15 - 1
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A spreadsheet would read this as the code of a character.
LOOKS_ESCAPED = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
RISKY_STARTS = ("=", "+", "-", "@", "#")


def check_fits_sheet(rows: Rows, name: str) -> None:
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            if (
                isinstance(value, str)
                and len(value) > MAX_CELL_CHARACTERS // 2
                and _length(value) > MAX_CELL_CHARACTERS
            ):
                raise SetupError(
                    f"{name}: cell {cell_name(number, column)} has more than the {MAX_CELL_CHARACTERS:,} characters "
                    "that a workbook's cell holds. Use .csv or .json."
                )


def xlsx_content(rows: Rows, name: str, changes: Changes) -> bytes:
    from openpyxl import Workbook

    book, output = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("Sheet1")
    try:
        for number, row in enumerate(rows, 1):
            sheet.append([_stored(sheet, value, (number, column), changes) for column, value in enumerate(row, 1)])
        book.save(output)
    except OSError as error:  # The rows pass through a temporary file.
        raise SetupError(f"Cannot write {name}: {error.strerror or error}.") from error
    return output.getvalue()


def _length(text: str) -> int:
    """As a spreadsheet counts, with two for an emoji."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _stored(sheet: Any, value: Scalar, cell: tuple[int, int], changes: Changes) -> Any:
    if isinstance(value, float):
        if math.isfinite(value):
            # openpyxl would write 16 digits, and some need 17.
            return value if float(f"{value:.16g}") == value else _typed(sheet, repr(value), "n")
        changes.add("What is not a finite number was stored as text", cell)
        value = json.dumps(value)
    if isinstance(value, int) and abs(value) > LARGEST_EXACT:
        changes.add("A number of more than 15 digits was stored as text, so that it loses none", cell)
        value = str(value)
    if not isinstance(value, str):
        return value
    if NOT_IN_XML.search(value):
        value = NOT_IN_XML.sub("\ufffd", value)
        changes.add("A control character that a workbook cannot hold was replaced with \ufffd", cell)
    if value.startswith(RISKY_STARTS) or "_x" in value:
        return _typed(sheet, LOOKS_ESCAPED.sub("_x005F_", value), "s")
    return value or None


def _typed(sheet: Any, text: str, data_type: str) -> Any:
    """Left to itself, openpyxl takes `=…` for a formula and `#N/A` for an error."""
    from openpyxl.cell import WriteOnlyCell

    cell: Any = WriteOnlyCell(sheet)
    cell._value, cell.data_type = text, data_type
    # So that it does not become a formula when the cell is edited, either.
    cell.quotePrefix = data_type == "s"
    return cell
