"""The table in JSON or JSON Lines. Values keep their types, and a key that a row lacks is None."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from browser_agent.core.text import one_line
from browser_agent.data.limits import MAX_CELLS, MAX_ROWS, check_size
from browser_agent.data.table import Table, unique_names
from browser_agent.data.wording import listed
from browser_agent.errors import SetupError

SPACE = re.compile(r"[\s\ufeff]*")
LISTS_WITHIN_DEPTH = 4
# Of commas and brackets. Some are inside strings, so they say only roughly how many values there are.
MAX_MARKS = 2 * MAX_CELLS


def json_table(text: str, name: str, key: str | None = None) -> Table:
    if (marks := sum(map(text.count, ",{["))) > MAX_MARKS:
        check_size(name, cells=marks)
    values = json_values(text, name)
    content = values[0] if len(values) == 1 else values
    # A file of JSON Lines may have only one.
    is_record = name.lower().endswith((".jsonl", ".ndjson"))
    if isinstance(content, dict) and not is_record:
        return _table_within(content, name, key)
    if key is not None:
        raise SetupError(f"{name} is a single list, so there is nothing to choose. Leave out `sheet`.")
    return _table(content if isinstance(content, list) else [content], name)


def json_values(text: str, name: str) -> list[Any]:
    """One for a JSON document, and one a line for JSON Lines."""
    decoder, values, place = json.JSONDecoder(object_pairs_hook=_object), [], 0
    try:
        while (place := _after_space(text, place)) < len(text):
            value, place = decoder.raw_decode(text, place)
            values.append(value)
            if len(values) > MAX_ROWS:
                check_size(name, rows=len(values))
    except json.JSONDecodeError as error:
        raise SetupError(f"{name}, line {error.lineno}: not valid JSON ({error.msg}).") from error
    except RecursionError:
        raise SetupError(f"{name} is nested too deeply to be read.") from None
    except ValueError as error:
        raise SetupError(f"{name} has a number with too many digits to be read.") from error
    return values


def _after_space(text: str, place: int) -> int:
    space = SPACE.match(text, place)
    return space.end() if space else place


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated key is numbered, where `json` would keep only its last value."""
    if len(plain := dict(pairs)) == len(pairs):
        return plain
    return dict(zip(unique_names(key for key, _ in pairs), (value for _, value in pairs), strict=True))


def _table_within(content: dict[str, Any], name: str, key: str | None) -> Table:
    lists = {path: (holder, items) for path, holder, items in _lists(content)}
    if key is not None and key not in lists:
        raise SetupError(f"{name} has no list named {key}. It has: {listed(list(lists)) or 'none'}.")
    tables = [path for path, (_, items) in lists.items() if items and isinstance(items[0], dict | list)]
    if "columns" in lists:
        tables = [path for path in ("rows", "data") if path in lists] or tables
    empty = [path for path, (_, items) in lists.items() if not items]
    candidates = [key] if key is not None else tables or empty or (list(lists) if len(content) == 1 else [])
    if not candidates:
        return _table([content], name)
    path = max(candidates, key=lambda each: len(lists[each][1]))
    holder, items = lists[path]
    columns = holder.get("columns")
    has_names = isinstance(columns, list) and columns is not items and all(isinstance(each, str) for each in columns)
    table = _table(items, name, columns if has_names else None)
    beside = {
        label: value
        for label, value in (content | holder).items()
        if value is not items and label != path.partition(".")[0] and not (has_names and value is columns)
    }
    if beside:
        # Plain values first: they are what tells of a next page, or that the rows were cut.
        plain = {label: value for label, value in beside.items() if not isinstance(value, dict | list)}
        words = [f"{label}: {one_line(json.dumps(value, ensure_ascii=False), 80)}" for label, value in plain.items()]
        rest = one_line(", ".join([*words, *(label for label in beside if label not in plain)]), 600)
        table.remarks.append(f"The rows are those of {path!r}. The file also has {rest}.")
    if others := [repr(other) for other in tables if other != path]:
        table.remarks.append(f"`sheet=` chooses another list: {listed(others)}.")
    return table


def _lists(holder: dict[str, Any], above: tuple[str, ...] = ()) -> Iterator[tuple[str, dict[str, Any], list[Any]]]:
    for key, value in holder.items():
        if isinstance(value, list):
            yield ".".join((*above, key)), holder, value
        elif isinstance(value, dict) and len(above) < LISTS_WITHIN_DEPTH:
            yield from _lists(value, (*above, key))


def _table(items: list[Any], name: str, columns: list[str] | None = None) -> Table:
    check_size(name, rows=len(items))
    if all(isinstance(item, list) for item in items):
        return _table_of_lists(items, name, columns)
    records = [item if isinstance(item, dict) else {"value": item} for item in items]
    keys = list(dict.fromkeys(chain.from_iterable(records)))
    check_size(name, len(records), len(keys))
    return Table(unique_names(keys), [[record.get(key) for key in keys] for record in records])


def _table_of_lists(rows: list[list[Any]], name: str, columns: list[str] | None) -> Table:
    remarks = []
    if columns is None and rows[1:] and all(isinstance(cell, str) for cell in rows[0]):
        columns, rows = rows[0], rows[1:]
        remarks.append("The first list is taken as the header.")
    names = columns or []
    width = max(map(len, [names, *rows]))
    check_size(name, len(rows), width)
    padded = [row + [None] * (width - len(row)) for row in rows]
    return Table(unique_names(names + [""] * (width - len(names))), padded, remarks)
