"""The kinds of value that both processes know, and how each is taken apart and put together again."""

import base64
import builtins
import re
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta, timezone
from itertools import chain
from typing import Any, NamedTuple

from browser_agent.errors import ActionFailed, NotFound, StepTimedOut


class Recipe(NamedTuple):
    parts: Callable[[Any], Iterable[Any]]
    build: Callable[..., Any]


def _time_parts(moment: time | datetime) -> tuple[Any, ...]:
    return moment.fold, moment.hour, moment.minute, moment.second, moment.microsecond, moment.tzinfo


COPIED: dict[type, Recipe] = {
    tuple: Recipe(iter, lambda *items: items),
    frozenset: Recipe(iter, lambda *items: frozenset(items)),
    int: Recipe(lambda number: [hex(number)], lambda digits: int(digits, 16)),  # JSON refuses the longest ones.
    bytes: Recipe(lambda data: [base64.b64encode(data).decode()], base64.b64decode),
    complex: Recipe(lambda number: (number.real, number.imag), complex),
    range: Recipe(lambda span: (span.start, span.stop, span.step), range),
    slice: Recipe(lambda span: (span.start, span.stop, span.step), slice),
    re.Pattern: Recipe(lambda pattern: (pattern.pattern, pattern.flags), re.compile),
    date: Recipe(lambda day: [day.toordinal()], date.fromordinal),
    time: Recipe(_time_parts, lambda fold, *parts: time(*parts, fold=fold)),
    datetime: Recipe(lambda moment: (moment.date(), moment.timetz()), datetime.combine),
    timedelta: Recipe(lambda span: (span.days, span.seconds, span.microseconds), timedelta),
    timezone: Recipe(lambda zone: zone.__getinitargs__(), timezone),
}
"""What cannot change, so that a copy is as good as the original."""

CONTAINERS: dict[type, Recipe] = {
    **{kind: Recipe(lambda _: (), kind) for kind in (list, dict, set, Counter, OrderedDict)},
    defaultdict: Recipe(lambda mapping: [mapping.default_factory], defaultdict),
    deque: Recipe(lambda queue: [queue.maxlen], lambda longest: deque(maxlen=longest)),
}
"""What can change. The recipe makes an empty one."""

_ERRORS = [
    kind
    for kind in (*vars(builtins).values(), ActionFailed, NotFound, StepTimedOut)
    if isinstance(kind, type) and issubclass(kind, BaseException) and not issubclass(kind, BaseExceptionGroup)
]
NAMED: dict[str, Any] = {
    **{kind.__name__: kind for kind in (*COPIED, *CONTAINERS, *_ERRORS, str, float, bool, type(None), object)},
    "NotImplemented": NotImplemented,
    "Ellipsis": Ellipsis,
}
NAMES = {id(value): name for name, value in NAMED.items()}


def is_json_scalar(value: object) -> bool:
    return type(value) in (str, float, bool, type(None)) or (type(value) is int and value.bit_length() < 64)


def is_copied(value: Any) -> bool:
    if type(value) in (time, datetime):
        return value.tzinfo is None or type(value.tzinfo) is timezone
    return type(value) in COPIED


def items_of(container: Any) -> list[Any]:
    """For a mapping, its keys and values in turn."""
    return list(chain.from_iterable(container.items()) if isinstance(container, dict) else container)


def refill(container: Any, items: list[Any]) -> None:
    container.clear()
    if isinstance(container, dict):
        for key, value in zip(items[::2], items[1::2], strict=True):
            container[key] = value
    elif isinstance(container, set):
        container.update(items)
    else:
        container.extend(items)
