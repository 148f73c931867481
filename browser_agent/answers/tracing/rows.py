"""A structured answer as rows of values, each with its JSON pointer."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from browser_agent.answers.reading.records import name_of
from browser_agent.answers.reading.values import Value, value_of


@dataclass(slots=True, eq=False)
class Claim:
    pointer: str
    given: str | int | float
    name: str
    """Its key, as `name_of` gives it. Empty in a list."""
    value: Value
    order: int

    @property
    def field(self) -> str:
        return self.pointer.rpartition("/")[2]


@dataclass(eq=False)
class Row:
    """The values of one dict or list."""

    place: str
    """The pointer of what holds it."""
    is_one_thing: bool
    """False for a list of values, and for a dict that may sum up separate facts."""
    claims: list[Claim] = field(default_factory=list)
    switches: list[Claim] = field(default_factory=list)
    """Its booleans."""
    keys: list[Claim] = field(default_factory=list)
    """Keys that may be data, as in {"Heron": 12}: that of each claim, or the one that the whole row is under."""
    is_list: bool = False
    outer: "Row | None" = None
    """The thing that it is nested in, or the key that its list is filed under."""
    path: str = ""
    """From the list of such things to it. The same for its like in each of them."""


def rows_of(answer: Any) -> list[Row]:
    return list(_rows(answer, "", Row("", False), count()))


def _rows(node: Any, pointer: str, row: Row, order: Iterator[int]) -> Iterator[Row]:
    row.is_list = isinstance(node, list)
    holds_rows = row.is_list or _are_rows_by_name(node)
    holds_lists = not row.is_list and len(node) > 1 and all(isinstance(item, list) for item in node.values())
    for key, item in node.items() if isinstance(node, dict) else enumerate(node):
        inner = f"{pointer}/{str(key).replace('~', '~0').replace('/', '~1')}"
        if isinstance(item, dict | list):
            nested = Row(pointer, holds_rows, outer=row.outer, path=row.path)
            if holds_rows and isinstance(key, str):
                nested.keys = [_key(key)]
            if row.is_one_thing:
                nested.outer, nested.path = row, f"{row.path or row.place}/{key}"
            elif holds_lists and not row.outer:
                nested.outer, nested.path = Row(pointer, False, keys=[_key(str(key))]), pointer
            yield from _rows(item, inner, nested, order)
        elif item is not None and str(item).strip():
            claim = Claim(inner, item, name_of(key) if isinstance(key, str) else "", _value(item), next(order))
            (row.switches if isinstance(item, bool) else row.claims).append(claim)
            if isinstance(key, str) and not row.is_one_thing and not isinstance(item, bool):
                row.keys.append(_key(key))
    if row.claims:
        yield row


def _key(key: str) -> Claim:
    return Claim("", key, "", value_of(key), -1)


def _value(item: str | int | float) -> Value:
    return value_of(str(item) if isinstance(item, bool) else item)


def _are_rows_by_name(node: dict[str, Any]) -> bool:
    """As in {"Heron": {"length": 12}, "Skua": {"length": 9}}."""
    first, *others = [*node.values()] or [None]
    return (
        isinstance(first, dict)
        and bool(others)
        and all(isinstance(o, dict) and o.keys() == first.keys() for o in others)
    )
