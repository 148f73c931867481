"""Rows as CSV."""

import csv
import io
import json
import math
import re

from browser_agent.data.reading.csv_rows import SEPARATORS
from browser_agent.data.writing.changes import Changes
from browser_agent.data.writing.formulas import guarded
from browser_agent.data.writing.rows import Rows, Scalar

NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def csv_content(rows: Rows, separator: str, changes: Changes) -> bytes:
    output = io.StringIO()
    # With no separator of its own in the file, a reader would take one from inside the cells.
    is_unclear = all(len(row) < 2 for row in rows) and any(
        each in str(cell) for row in rows for cell in row for each in SEPARATORS
    )
    writer = csv.writer(output, delimiter=separator, quoting=csv.QUOTE_ALL if is_unclear else csv.QUOTE_MINIMAL)
    for number, row in enumerate(rows, 1):
        writer.writerow([_text(value, (number, column), changes) for column, value in enumerate(row, 1)])
    text = output.getvalue()
    # Excel reads UTF-8 only after a byte order mark. Other programs trip over one, so it is there only when needed.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _text(value: Scalar, cell: tuple[int, int], changes: Changes) -> str:
    if not isinstance(value, str):
        if value is None or isinstance(value, bool):
            return "" if value is None else str(value).lower()
        if isinstance(value, int) or math.isfinite(value):
            return str(value)
        value = json.dumps(value)
    if NOT_TEXT.search(value):
        value = NOT_TEXT.sub("\ufffd", value)
        changes.add("A character that is not text was replaced with \ufffd", cell)
    if (safe := guarded(value)) != value:
        changes.add(
            "An apostrophe was put before text that a spreadsheet would run as a formula (.xlsx needs none)", cell
        )
    return safe
