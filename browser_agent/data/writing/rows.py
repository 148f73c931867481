"""Plain values of any shape as the rows of a sheet."""

import json
from contextlib import suppress
from itertools import chain
from typing import Any

from browser_agent.data.limits import check_size
from browser_agent.data.reading.csv_table import rows_in
from browser_agent.data.reading.json_table import json_values
from browser_agent.errors import SetupError

Scalar = str | int | float | bool | None
Rows = list[list[Scalar]]

UNNAMED = "value"


def rows_of(data: Any, name: str) -> Rows:
    """The header, if there is one, is the first."""
    if isinstance(data, str):
        if values := values_in(data):
            data = values if values[1:] else values[0]
        elif "\n" in data or "\r" in data:
            return _parsed(data, name)
    column = UNNAMED
    if isinstance(data, dict) and len(data) == 1 and isinstance(only := next(iter(data.values())), list):
        column, data = next(iter(data)), only
    items = data if isinstance(data, list) else [data]
    check_size(name, rows=len(items) + 1)
    if any(isinstance(item, dict) for item in items):
        return _from_records(items, name)
    if any(isinstance(item, list) for item in items):
        lists = [item if isinstance(item, list) else [item] for item in items]
        check_size(name, columns=max(map(len, lists)), cells=sum(map(len, lists)))
        return [[_scalar(value) for value in item] for item in lists]
    return [[column], *([_scalar(item)] for item in items)] if items else []


def values_in(text: str) -> list[Any]:
    """What a text holds if it is a JSON object or list, or lines of them."""
    if text.lstrip().startswith(("{", "[")):
        with suppress(SetupError):
            values = json_values(text, "")
            return values if all(isinstance(value, dict | list) for value in values) else []
    return []


def _parsed(text: str, name: str) -> Rows:
    rows: Rows = []
    # The reader takes text that has no NUL.
    if "\0" in text:
        raise SetupError(f"{name}: the text has a NUL character, so it is not CSV. Give the rows as a list.")
    for row in rows_in(text.removeprefix("\ufeff"), name):
        if row.problem:
            raise SetupError(f"{name}, row {row.number}: {row.problem} Or give the rows as a list.")
        rows.append([*row.cells])
    return rows


def _from_records(items: list[Any], name: str) -> Rows:
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict):
            raise SetupError(f"{name}: item {number:,} is not a dict, as others are. Give every row the same shape.")
    keys = list(dict.fromkeys(chain.from_iterable(items)))
    check_size(name, len(items), len(keys))
    return [[str(key) for key in keys], *([_scalar(item.get(key)) for key in keys] for item in items)] if keys else []


def _scalar(value: Any) -> Scalar:
    return value if isinstance(value, Scalar) else json.dumps(value, ensure_ascii=False)
