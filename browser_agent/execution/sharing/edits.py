"""How a container has changed since both sides agreed on it, and making that change to the other side's.

Only the change is made, so whatever another thread or agent has put into the same container meanwhile stays.
"""

import operator
from collections import deque
from itertools import takewhile
from typing import Any

from browser_agent.execution.sharing.values import items_of, refill

Edit = tuple[list[Any], list[Any]]
"""What goes, and what comes. For a sequence, what goes is a start and an end."""


def are_same(ours: list[Any], theirs: list[Any]) -> bool:
    return len(ours) == len(theirs) and all(map(operator.is_, ours, theirs))


def edit_between(container: Any, before: list[Any], now: list[Any]) -> Edit:
    """Items are told apart by identity, since comparing or hashing one can run anybody's code."""
    if isinstance(container, dict):
        return _edit_of_mapping(before, now)
    if isinstance(container, set):
        had, has = set(map(id, before)), set(map(id, now))
        return [item for item in before if id(item) not in has], [item for item in now if id(item) not in had]
    start = _shared_start(before, now)
    tail = _shared_start(before[start:][::-1], now[start:][::-1])
    return [start, len(before) - tail], now[start : len(now) - tail]


def apply_edit(container: Any, before: list[Any], edit: Edit) -> list[Any]:
    """Returns what both sides now agree on, which lacks any change that this side has yet to send."""
    going, coming = edit
    if isinstance(container, dict | set):
        agreed: Any = {} if isinstance(container, dict) else set()
        refill(agreed, before)
        for each in (container, agreed):
            _edit_by_key(each, going, coming)
        return items_of(agreed)
    start, end = going
    if start == len(before):
        container.extend(coming)
    elif isinstance(container, deque):
        items = list(container)
        _splice(items, before, start, end, coming)
        refill(container, items)
    else:
        _splice(container, before, start, end, coming)
    return [*before[:start], *coming, *before[end:]]


def _shared_start(ours: list[Any], theirs: list[Any]) -> int:
    return sum(takewhile(bool, map(operator.is_, ours, theirs)))


def _edit_of_mapping(before: list[Any], now: list[Any]) -> Edit:
    places = {id(key): place for place, key in enumerate(before[::2])}
    staying: set[int] = set()
    coming: list[Any] = []
    last_place = -1
    for key, value in zip(now[::2], now[1::2], strict=True):
        place = places.get(id(key), -1)
        if place > last_place:
            staying.add(last_place := place)
        else:
            last_place = len(before)  # The order holds only if every later key is added anew.
        if place not in staying or before[2 * place + 1] is not value:
            coming += key, value
    return [key for place, key in enumerate(before[::2]) if place not in staying], coming


def _edit_by_key(container: Any, going: list[Any], coming: list[Any]) -> None:
    if isinstance(container, set):
        container.difference_update(going)
        container.update(coming)
        return
    for key in going:
        container.pop(key, None)
    for key, value in zip(coming[::2], coming[1::2], strict=True):
        container[key] = value


def _splice(sequence: Any, before: list[Any], start: int, end: int, coming: list[Any]) -> None:
    if not are_same(list(sequence[:end]), before[:end]):  # Both sides have changed this part.
        for gone in before[start:end]:
            if (place := next((place for place, item in enumerate(sequence) if item is gone), None)) is not None:
                del sequence[place]
        end = start
    sequence[start:end] = coming
