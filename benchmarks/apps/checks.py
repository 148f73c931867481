"""Checks of the data that a run hands back. Files are read here without the product's own readers."""

import csv
import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal, InvalidOperation
from pathlib import Path

import openpyxl

from benchmarks.apps.task import Report
from tests.apps.app import Row


def file_faults(folder: Path, name: str, wanted: list[Row]) -> Iterator[str]:
    """The CSV or xlsx file must have just these rows, in any order."""
    paths = list(folder.rglob(name))
    if not paths:
        yield f"there is no {name}"
    for path in paths:
        header, *rows = _cells_of(path) or [()]
        if any(len(row) != len(header) for row in rows):
            yield f"{name}: a row is not as long as the header"
        else:
            found = [dict(zip(header, row, strict=True)) for row in rows]
            yield from (f"{name}: {fault}" for fault in row_faults(found, wanted))


def row_faults(found: list[Row], wanted: list[Row]) -> Iterator[str]:
    columns = list(wanted[0])
    if odd := [row for row in found if set(row) != set(columns)]:
        yield f"the columns are {list(odd[0])}, not {columns}"
        return
    missing, unwanted = list(wanted), []
    for row in found:
        if match := next((each for each in missing if all(is_same(row[name], each[name]) for name in columns)), None):
            missing.remove(match)
        else:
            unwanted.append(row)
    if missing:
        yield f"{len(missing)} of {len(wanted)} rows are missing, such as {missing[0]}"
    if unwanted:
        yield f"{len(unwanted)} rows are wrong or repeated, such as {unwanted[0]}"


def is_same(cell: object, value: object) -> bool:
    """A number may have any plain spelling. Text must be exact, with its leading zeros."""
    if value is None:
        return cell in (None, "")
    if isinstance(value, int | float):
        try:
            return Decimal(str(cell)) == Decimal(str(value))
        except InvalidOperation:
            return False
    return (cell.date().isoformat() if isinstance(cell, datetime) else cell) == value


def structured(report: Report) -> object:
    """The answer of a task with a schema, or None if there is none."""
    try:
        return json.loads(report.answer)
    except ValueError:
        return None


def tracing_faults(report: Report, computed: Sequence[str] = ()) -> Iterator[str]:
    """`computed` points to the values that the app shows nowhere. Those, and no others, must be flagged."""
    if not report.evidence:
        yield "there is no evidence"
    if sorted(report.unsupported) != sorted(computed):
        yield f"unsupported is {report.unsupported}, not {list(computed)}"


def _cells_of(path: Path) -> list[Sequence[object]]:
    if path.suffix == ".xlsx":
        return list(openpyxl.load_workbook(path).active.values)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))
