"""A structured answer as rows of values, each with its JSON pointer."""

from collections.abc import Iterator
from dataclasses import dataclass, field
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


def rows_of(answer: Any) -> list[Row]:
    return list(_rows(answer, "", False, iter(range(1 << 62))))


def _rows(node: Any, pointer: str, is_one_thing: bool, order: Iterator[int]) -> Iterator[Row]:
    row = Row(pointer.rpartition("/")[0], is_one_thing)
    holds_rows = isinstance(node, list) or _are_rows_by_name(node)
    for key, item in node.items() if isinstance(node, dict) else enumerate(node):
        inner = f"{pointer}/{str(key).replace('~', '~0').replace('/', '~1')}"
        if isinstance(item, dict | list):
            for each in _rows(item, inner, holds_rows, order):
                if holds_rows and isinstance(key, str) and each.place == pointer and each.is_one_thing:
                    each.keys = [_key(key)]
                yield each
        elif item is not None and str(item).strip():
            claim = Claim(inner, item, name_of(key) if isinstance(key, str) else "", _value(item), next(order))
            (row.switches if isinstance(item, bool) else row.claims).append(claim)
            if isinstance(key, str) and not is_one_thing and not isinstance(item, bool):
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
