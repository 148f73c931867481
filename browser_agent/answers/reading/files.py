"""The records of tables, and of files and other plain text."""

import csv
import io
import json
from typing import Any
from urllib.parse import urlsplit

from browser_agent.answers.reading.lists import name_records, turned
from browser_agent.answers.reading.records import Cell, Document, Group, Record, name_of
from browser_agent.browser.journal import CellKind
from browser_agent.data.table import Table, unique_names

ADDRESS_STARTS = ("http://", "https://")
LINES_SAMPLED = 20


def table_records(table: Table, page: Document | None, document: Document) -> list[Record]:
    """`page` is the one that shows the table."""
    whole = Record(document)
    columns = frozenset(map(name_of, table.columns))
    # Two columns may be the names and values of one thing's facts.
    group = Group(" ".join(sorted(columns)), columns, is_table=len(columns) != 2, has_rows=True)
    headings = _sole_headings(page) if page else ()
    for row in table.rows:
        record = Record(document, whole, group, headings=headings)
        for column, value in zip(table.columns, row, strict=True):
            if isinstance(value, str) and not value.startswith("http"):
                if value:
                    record.cells.append(Cell(value, record, column))
            else:
                record.cells += [_cell(inner, record, column) for inner in _scalars(value)]
        whole.cells += record.cells
        group.records.append(record)
    if not group.is_table:
        name_records(group)
    return [whole, *group.records, *(turned(group) if group.is_table else [])]


def _sole_headings(page: Document) -> tuple[Cell, ...]:
    """Where on the page the table stands is not known, so a heading applies only if it has no rival."""
    headings = [cell for cell in page.whole.cells if cell.level and cell.is_read and not cell.is_around]
    levels = [cell.level for cell in headings]
    return (*page.whole.headings, *(cell for cell in headings if levels.count(cell.level) == 1))


def _cell(value: Any, record: Record, column: str) -> Cell:
    text = str(value)
    is_address = text.startswith(ADDRESS_STARTS) and " " not in text
    return Cell(text, record, column, CellKind.WRITTEN_ADDRESS if is_address else CellKind.TEXT)


def _scalars(value: Any) -> list[Any]:
    if not isinstance(value, dict | list):
        return [] if value is None else [value]
    return [inner for item in (value.values() if isinstance(value, dict) else value) for inner in _scalars(item)]


def text_records(text: str, document: Document) -> list[Record]:
    if records := json_records(text, document):
        return records
    if table := _as_table(text, document.source):
        header, *rows = table_records(table, None, document)
        header.cells[:0] = [Cell(column, header) for column in table.columns]
        return [header, *rows]
    whole, lines = Record(document), Group(document.source)
    for line in filter(str.strip, text.splitlines()):
        record = Record(document, whole, lines)
        record.cells.append(Cell(line, record))
        whole.cells += record.cells
        lines.records.append(record)
    name_records(lines)
    return [whole, *lines.records]


def _as_table(text: str, source: str) -> Table | None:
    """If its name says so, or its first lines all have the same three fields or more."""
    is_named = urlsplit(source).path.lower().endswith((".csv", ".tsv"))
    first = text.lstrip().partition("\n")[0]
    delimiter = max(",;\t|", key=first.count)
    if not is_named and first.count(delimiter) < 2:
        return None
    try:
        rows = list(filter(None, csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)))
    except csv.Error:
        return None
    if len(rows) < 2 or not (is_named or len({len(row) for row in rows[:LINES_SAMPLED]}) == 1):
        return None
    width = max(map(len, rows))
    header, *body = (row + [""] * (width - len(row)) for row in rows)
    return Table(unique_names(header), body)


def json_records(text: str, document: Document) -> list[Record]:
    """Each object or list in a list is a record. Empty for what is neither JSON nor JSON Lines."""
    if not text.lstrip().startswith(("{", "[")):
        return []
    records = [Record(document)]
    try:
        _add_json(_parsed(text), "", records[0], records)
    except (ValueError, RecursionError):
        return []
    return records


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except ValueError:
        return [json.loads(line) for line in text.splitlines() if line.strip()]


def _add_json(value: Any, key: str, record: Record, records: list[Record]) -> None:
    if not isinstance(value, dict | list):
        for cell in [] if value is None else [_cell(value, record, key)]:
            for holder in record.outwards():
                holder.cells.append(cell)
        return
    named = list(value.items()) if isinstance(value, dict) else [(key, item) for item in value]
    objects = [item for _, item in named if isinstance(item, dict)]
    # Objects under their ids are a list too.
    is_list = isinstance(value, list) or (len(objects) == len(named) > 1 and objects[0].keys() == objects[1].keys())
    columns = frozenset(name_of(name) for each in objects for name in each)
    group = Group(" ".join(sorted(columns)) or key, columns, is_table=not _are_named_facts(objects), has_rows=True)
    for name, item in named:
        if is_list and isinstance(item, dict | list):
            group.records.append(inner := Record(record.document, record, group))
            records.append(inner)
            _add_json([name] if isinstance(value, dict) else [], "", inner, records)
            _add_json(item, "", inner, records)
        else:
            # An inner object's keys are not the record's columns.
            _add_json(item, name if isinstance(value, list) or not key else key, record, records)
    if not group.is_table:
        name_records(group)


def _are_named_facts(objects: list[dict[str, Any]]) -> bool:
    return bool(objects) and all(len(each) <= 2 for each in objects)
