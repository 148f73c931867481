"""The kinds of value that both processes know, and how each is taken apart and put together again."""

import base64
import builtins
import collections
import re
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import chain
from time import struct_time
from typing import Any, NamedTuple

from browser_agent.errors import ActionFailed, NotFound, StepTimedOut


class Recipe(NamedTuple):
    parts: Callable[[Any], Iterable[Any]]
    build: Callable[..., Any]


def _time_parts(moment: time | datetime) -> tuple[Any, ...]:
    return moment.fold, moment.hour, moment.minute, moment.second, moment.microsecond, moment.tzinfo


def _items_view(*pairs: tuple[Any, Any]) -> Any:
    return dict(pairs).items()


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
    struct_time: Recipe(lambda moment: (*moment, moment.tm_zone, moment.tm_gmtoff), lambda *parts: struct_time(parts)),
    Decimal: Recipe(lambda number: [str(number)], Decimal),
    Fraction: Recipe(lambda number: number.as_integer_ratio(), Fraction),
    type({}.keys()): Recipe(iter, lambda *keys: dict.fromkeys(keys).keys()),
    type({}.values()): Recipe(iter, lambda *values: dict(enumerate(values)).values()),
    type({}.items()): Recipe(iter, _items_view),
}
"""What its holder cannot change, so that a copy will do."""

CONTAINERS: dict[type, Recipe] = {
    **{kind: Recipe(lambda _: (), kind) for kind in (list, dict, set, bytearray, Counter, OrderedDict)},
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
    **{kind.__name__: kind for kind in (*COPIED, *CONTAINERS, *_ERRORS, str, float, bool, type(None), object, tzinfo)},
    "NotImplemented": NotImplemented,
    "Ellipsis": Ellipsis,
}
NAMES = {id(value): name for name, value in NAMED.items()}
JSON_SCALARS = frozenset({str, float, bool, type(None)})
LARGEST_JSON_INTEGER = 2**63
ERROR_MODULES = frozenset({"json.decoder", "re", "re._constants", "statistics", "queue", "_queue", "decimal"})
"""Both sides can import their errors, so `except json.JSONDecodeError` catches a tool's."""

NAMED_TUPLES: set[type] = set()
"""Those that generated code has made. They are plain data, where a user's may have methods."""


def namedtuple(*args: Any, **kwargs: Any) -> type:
    NAMED_TUPLES.add(kind := collections.namedtuple(*args, **kwargs))
    return kind


@cache
def namedtuple_like(name: str, fields: tuple[str, ...]) -> Any:
    return namedtuple(name, fields, rename=True)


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
