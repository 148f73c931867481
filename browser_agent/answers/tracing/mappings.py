"""Dicts whose keys are data: in {"Heron": 12, "Skua": 9}, each value must stand with its key."""

from collections import defaultdict
from collections.abc import Iterator

from browser_agent.answers.reading.records import Record
from browser_agent.answers.tracing.index import Index
from browser_agent.answers.tracing.rows import Claim, Row


def keyed(rows: list[Row], index: Index) -> Iterator[tuple[Claim, list[Claim]]]:
    """Each key that names a table's row, with the values under it."""
    mappings: dict[object, list[tuple[Claim, list[Claim]]]] = defaultdict(list)
    for row in rows:
        if row.is_one_thing:
            mappings[row.place] += [(key, row.claims) for key in row.keys]
        elif row.keys:
            mappings[row] = [(key, [claim]) for key, claim in zip(row.keys, row.claims, strict=True)]
    for pairs in mappings.values():
        if len(pairs) > 1 and _name_rows([key for key, _ in pairs], index):
            yield from pairs


def _name_rows(keys: list[Claim], index: Index) -> bool:
    """Whether most are whole cells in one column of a table. An invented one must not excuse the others."""
    found: dict[tuple[str, str], set[Claim]] = defaultdict(set)
    for key in (key for key in keys if not key.value.is_number):
        for record in map(index.records.__getitem__, index.holders(key)):
            for column in _columns_with(key, record):
                found[column].add(key)
    return any(len(named) > max(1, len(keys) / 2) for named in found.values())


def _columns_with(key: Claim, record: Record) -> list[tuple[str, str]]:
    if not (record.group and record.group.is_table) or record.group.turned_from:
        return []
    whole = (cell for cell in record.cells if cell.column and cell.phrase.text == key.value.phrase.text)
    return [(record.group.kind, cell.column) for cell in whole]
