"""What of the code's variables can outlive its process: plain data, imports and functions."""

import ast
from collections.abc import Callable
from typing import Any

from browser_agent.execution.stand_ins import StandIn
from browser_agent.execution.values import CONTAINERS, items_of, refill

# A variable is copied after each step if it has at most this many values. A hundred characters count as one.
MOST_VALUES = 10_000
CHARACTERS_PER_VALUE = 100


class TooLarge(Exception):
    pass


def small_copy(original: Any, is_shared: Callable[[object], bool]) -> Any:
    room = MOST_VALUES

    def copy(value: Any) -> Any:
        nonlocal room
        kind = type(value)
        if is_shared(value):
            return value
        if kind in (str, bytes, int):
            room -= value.__sizeof__() // CHARACTERS_PER_VALUE
        elif kind in CONTAINERS or isinstance(value, tuple | frozenset):
            room -= len(value)
        if room < 0:
            raise TooLarge
        if kind in CONTAINERS:
            recipe = CONTAINERS[kind]
            refill(duplicate := recipe.build(*recipe.parts(value)), list(map(copy, items_of(value))))
            return duplicate
        return kind(map(copy, value)) if kind in (tuple, frozenset) else value

    try:
        return copy(original)
    except RecursionError:
        raise TooLarge from None


def needs_its_process(original: Any) -> bool:
    """Whether it is or holds a stand-in, as for a generator."""
    unseen, seen = [original], set()
    while unseen:
        value = unseen.pop()
        if issubclass(type(value), StandIn):
            return True
        if (type(value) in CONTAINERS or type(value) in (tuple, frozenset)) and id(value) not in seen:
            seen.add(id(value))
            unseen += items_of(value)
            unseen.append(getattr(value, "default_factory", None))
    return False


def is_definition(statement: ast.stmt) -> bool:
    """Whether running it again makes the same thing, and does nothing else."""
    function = statement.value if isinstance(statement, ast.Assign) else statement
    if not isinstance(function, ast.FunctionDef | ast.Lambda):
        return isinstance(statement, ast.Import | ast.ImportFrom)
    if isinstance(statement, ast.Assign) and not all(isinstance(target, ast.Name) for target in statement.targets):
        return False
    defaults = [*function.args.defaults, *filter(None, function.args.kw_defaults)]
    is_decorated = isinstance(function, ast.FunctionDef) and bool(function.decorator_list)
    return not is_decorated and all(isinstance(default, ast.Constant) for default in defaults)
