"""Running generated code behind the guard, a statement at a time, inside its own process.

It runs as real Python. smolagents' own interpreter silently gets some ordinary code wrong: `[*a, b]` nests, and a
misspelt name reads a similar variable.
"""

import ast
import os
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from types import CodeType, SimpleNamespace
from typing import Any, NamedTuple

from browser_agent.errors import ActionFailed, StepTimedOut
from browser_agent.execution import guard
from browser_agent.execution.allowed_python import builtin_functions, copy_of_module
from browser_agent.execution.backups import TooLarge, definitions_in, small_copy
from browser_agent.execution.channel import OUT_OF_MEMORY, Channel, Operations

OUTPUT_LIMIT = 10_000
# Longer than any message is shown, so that a secret across the cut is still whole when it is redacted.
LONGEST_TEXT = 2 * OUTPUT_LIMIT
# Of the memory limit, what must be free for the process to go on after a MemoryError.
ROOM_TO_GO_ON = 0.25

Pairs = tuple[tuple[str, Any], ...]


@dataclass
class Answered(BaseException):
    """Raised by `final_answer`."""

    value: Any
    evidence: Any = None


@dataclass
class GaveUp(BaseException):
    """Raised by `give_up`."""

    reason: str


@dataclass(frozen=True)
class Statement:
    source: str
    definitions: dict[str, str]
    compiled: CodeType


class Collected(NamedTuple):
    """The variables after a step."""

    values: Pairs
    """Unless everything was asked for, these are small copies, for use if this process has to be ended."""
    unchanged: tuple[str, ...]
    too_large: tuple[str, ...]
    definitions: Pairs
    printed_size: int


class Interpreter:
    def __init__(self, host: Channel, as_code: Callable[..., Any], tick: Callable[[], bool], memory_limit: int) -> None:
        """`as_code` calls a function so that the time limit can stop it."""
        self._host, self._as_code, self._tick, self._memory_limit = host, as_code, tick, memory_limit
        self._own_builtins = builtin_functions() | {
            "final_answer": _final_answer,
            "print": self._print,
            guard.ANSWER: _final_answer,
            guard.GET: guard.get_attribute,
            guard.SETTABLE: guard.Attributes,
            guard.TICK: tick,
            guard.IMPORT: self._import,
            guard.ECHO: lambda value: None if value is None else self._print(value),
            guard.UNCATCHABLE: (Answered, GaveUp, StepTimedOut),
        }
        # One dict for good, because a function keeps the built-ins that it was defined under.
        self._builtins = dict(self._own_builtins)
        self._variables: dict[str, Any] = {"__builtins__": self._builtins}
        self._helium: dict[str, Any] = {}
        self._users_names: set[str] = set()
        self._host_has: dict[str, Any] = {}
        self._definitions: dict[str, tuple[str, Any]] = {}
        self._statements: list[Statement] = []
        self._printed_size = 0

    @property
    def operations(self) -> Operations:
        own = (self.use_names, self.set_variables, self.define, self.prepare, self.run, self.collect)
        return {method.__name__: method for method in own}

    def use_names(
        self, helium: Pairs, functions: Pairs, users_names: tuple[str, ...], can_give_up: bool, has_modules: bool
    ) -> None:
        """They are built-ins, so a variable may shadow them."""
        self._helium, self._users_names = dict(helium), set(users_names)
        self._builtins.clear()
        give_up = {"give_up": _give_up} if can_give_up else {}
        modules = {name: self._import(name) for name in guard.READY_MODULES.split() if has_modules}
        self._builtins.update(self._own_builtins | give_up | modules | self._helium | dict(functions))

    def set_variables(self, changed: Pairs, deleted: tuple[str, ...]) -> None:
        for known in (self._variables, self._host_has):
            known.update(changed)
            for name in deleted:
                known.pop(name, None)

    def define(self, definitions: Pairs) -> tuple[str, ...]:
        """Make an earlier process's imports and functions again. Returns the names that could not be made."""
        for name, source in definitions:
            before = dict(self._variables)
            with suppress(Exception):
                exec(guard.compile_guarded(ast.parse(source).body[0]), self._variables)
                before[name] = self._variables[name]
                self._definitions[name] = source, before[name]
            self._variables.clear()
            self._variables.update(before)
        return tuple(name for name, _ in definitions if name not in self._definitions)

    def prepare(self, code: str) -> tuple[str, ...]:
        """The source of each statement. Raises if any of the code is refused."""
        self._printed_size = 0
        self._host.shared.compare_all_next_time()
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                before = dict(self._variables)
                self._import(node.module or ".", everything=True)
                self._note_definitions(dict.fromkeys(self._variables, ast.unparse(node)), before)
        guard.check(tree, {*self._variables, *self._builtins})
        self._statements = [
            Statement(ast.unparse(node), definitions_in(node), guard.compile_guarded(node)) for node in tree.body
        ]
        return tuple(statement.source for statement in self._statements)

    def run(self, position: int) -> tuple[Any, ...]:
        """How the statement ended: "done", "answer", "gave up", "time", "memory" or "error", and then the details."""
        statement = self._statements[position]
        before = {name: self._variables.get(name) for name in statement.definitions}
        try:
            self._as_code(exec, statement.compiled, self._variables)
        except Answered as answer:
            return "answer", answer.value, answer.evidence
        except GaveUp as giving_up:
            return "gave up", giving_up.reason[:LONGEST_TEXT]
        except StepTimedOut:
            return ("time",)
        except MemoryError:
            pass  # Until this block ends, its traceback holds whatever the code was building.
        except BaseException as error:
            kind = None if isinstance(error, ActionFailed) else type(error).__name__
            return "error", kind, self._as_code(str, error)[:LONGEST_TEXT], _line_of(error)
        else:
            self._note_definitions(statement.definitions, before)
            return ("done",)
        try:
            bytes(int(self._memory_limit * ROOM_TO_GO_ON))
        except MemoryError:
            os._exit(OUT_OF_MEMORY)
        return ("memory",)

    def collect(self, everything: bool) -> tuple[Any, ...]:
        """The fields of a `Collected`."""
        self._host.shared.compare_all_next_time()
        variables = {name: value for name, value in self._variables.items() if name != "__builtins__"}
        self._host_has = {name: value for name, value in self._host_has.items() if self._still_is(name, value)}
        self._definitions = {name: made for name, made in self._definitions.items() if self._still_is(name, made[1])}
        unchanged, values, too_large = tuple(self._host_has), [], []
        for name, value in variables.items():
            if name in self._host_has:
                continue
            if everything:
                values.append((name, self._host_has.setdefault(name, value)))
            else:
                try:
                    values.append((name, small_copy(value, self._host.shared.holds)))
                except TooLarge:
                    too_large.append(name)
        definitions = tuple((name, source) for name, (source, _) in self._definitions.items())
        return tuple(Collected(tuple(values), unchanged, tuple(too_large), definitions, self._printed_size))

    def _note_definitions(self, sources: dict[str, str], before: dict[str, Any]) -> None:
        for name, source in sources.items():
            if before.get(name) is not self._variables.get(name):
                self._definitions[name] = source, self._variables.get(name)

    def _still_is(self, name: str, value: object) -> bool:
        return name in self._variables and self._variables[name] is value

    def _print(self, *values: object, sep: str = " ", end: str = "\n", flush: bool = False) -> None:
        text = sep.join(map(str, values)) + end
        room, self._printed_size = LONGEST_TEXT - self._printed_size, self._printed_size + len(text)
        if text and room > 0:
            self._host.ask("print", text[:room])

    def _sleep(self, seconds: float) -> None:
        time.sleep(seconds)
        self._host.ask("woke")  # The answer brings whatever another thread has changed meanwhile.

    def _import(self, name: str, everything: bool = False) -> SimpleNamespace:
        module = SimpleNamespace(**self._helium) if name == "helium" else copy_of_module(name, self._tick, self._sleep)
        if module is None:
            raise ActionFailed(f"{name} cannot be imported. These can: {', '.join(guard.MODULES.split())}.")
        if everything:
            hidden = self._users_names if name == "helium" else ()
            self._variables |= {item: value for item, value in vars(module).items() if item not in hidden}
        return module


def _line_of(error: BaseException) -> int | None:
    """The innermost line of the code that was running."""
    line, trace = None, error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == guard.FILE_NAME:
            line = trace.tb_lineno
        trace = trace.tb_next
    return line


def _give_up(reason: object) -> None:
    raise GaveUp(str(reason))


def _final_answer(value: Any = None, evidence: Any = None, *, answer: Any = None) -> None:
    raise Answered(answer if value is None else value, evidence)
