"""What of the code's variables can outlive its process: plain data, imports and functions."""

import ast
from collections.abc import Callable, MappingView
from typing import Any

from browser_agent.execution.sharing.stand_ins import StandIn
from browser_agent.execution.sharing.values import CONTAINERS, COPIED, items_of, refill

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
        elif kind in CONTAINERS or isinstance(value, tuple | frozenset | MappingView):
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
        if type(value) in COPIED and not isinstance(value, int | bytes):
            unseen += COPIED[type(value)].parts(value)
        elif (type(value) in CONTAINERS or isinstance(value, tuple)) and id(value) not in seen:
            seen.add(id(value))
            unseen += items_of(value)
            unseen.append(getattr(value, "default_factory", None))
    return False


def definitions_in(statement: ast.stmt) -> dict[str, str]:
    """For each name that it imports or gives a function, the source that makes the same again and does nothing else."""
    inner = statement.body if isinstance(statement, ast.Try) else [statement]
    return {name: ast.unparse(node) for node in inner for name in _defined_by(node)}


def _defined_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name for alias in statement.names]
    if isinstance(statement, ast.FunctionDef) and not statement.decorator_list:
        function, targets = statement.args, [ast.Name(statement.name)]
    elif isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Lambda):
        function, targets = statement.value.args, [each for each in statement.targets if isinstance(each, ast.Name)]
    else:
        return []
    return [] if any(isinstance(node, ast.Call) for node in ast.walk(function)) else [name.id for name in targets]
