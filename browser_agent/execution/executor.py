"""Running the model's code behind our guard and under our clock.

It runs as real Python. smolagents' own interpreter silently gets some ordinary code wrong: `[*a, b]` nests, and a
misspelt name reads a similar variable.
"""

import ast
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType, SimpleNamespace
from typing import Any

from smolagents.local_python_executor import CodeOutput, InterpreterError, PythonExecutor

from browser_agent.core.clock import Clock
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed, RunEnded, StepTimedOut
from browser_agent.execution import guard
from browser_agent.execution.allowed_python import MODULES, builtin_functions, copy_of_module

OUTPUT_LIMIT = 10_000
ERROR_LIMIT = 900


@dataclass
class Answer(BaseException):
    """Raised by `final_answer`."""

    value: Any
    evidence: Any = None


@dataclass
class Outcome:
    output: str = ""
    error: str | None = None
    answer: Answer | None = None


class _Attributes:
    """Stands in for the object on the left of `a.b = c`."""

    def __init__(self, owner: object) -> None:
        self._owner = owner

    def __getitem__(self, name: str) -> Any:
        return guard.get_attribute(self._owner, name)

    def __setitem__(self, name: str, value: object) -> None:
        if name != "implicit_wait_secs" or type(self._owner).__name__ != "Config":
            raise ActionFailed(f"The attribute {name} cannot be set. Use a variable or a dict.")
        setattr(self._owner, name, value)


class GuardedExecutor(PythonExecutor):
    def __init__(self, clock: Clock, redact: Callable[[str], str]) -> None:
        self._clock, self._redact = clock, redact
        self.functions: dict[str, Any] = {}
        """This run's tools. Like `helium`, they are built-ins, which a variable may shadow."""
        self.helium: dict[str, Any] = {}
        self._printed: list[str] = []
        self._printed_size = 0
        self._builtins = builtin_functions() | {
            "final_answer": _final_answer,
            "print": self._print,
            guard.ANSWER: _final_answer,
            guard.GET: guard.get_attribute,
            guard.SETTABLE: _Attributes,
            guard.TICK: self._tick,
            guard.IMPORT: self._import,
            guard.ECHO: lambda value: None if value is None else self._print(value),
            guard.UNCATCHABLE: (Answer, StepTimedOut, RunEnded, KeyboardInterrupt),
        }
        self.variables: dict[str, Any] = {}

    def send_tools(self, tools: dict[str, Any]) -> None:
        """A Tool object can save itself to disk, so tools arrive as plain functions, in `functions`."""

    def send_variables(self, variables: dict[str, Any]) -> None:
        self.variables |= variables

    def __call__(self, code_action: str) -> CodeOutput:
        outcome = self.execute(code_action)
        if outcome.error:
            raise InterpreterError(outcome.error)
        return CodeOutput(outcome.answer and outcome.answer.value, outcome.output, bool(outcome.answer))

    def execute(self, code: str) -> Outcome:
        self._printed, self._printed_size = [], 0
        self.variables["__builtins__"] = self._builtins | self.helium | self.functions
        try:
            statements = self._compile(code)
        except (SyntaxError, ValueError, RecursionError, MemoryError, ActionFailed) as error:
            return Outcome(error=f"Nothing was run. {self._describe(error)}")
        outcome = Outcome()
        for number, (source, compiled) in enumerate(statements, 1):
            try:
                self._clock.check()
                exec(compiled, self.variables)
                continue
            except Answer as answer:
                outcome.answer = answer
            except StepTimedOut:
                outcome.error = f"{source} was stopped at the step's time limit."
            except (RunEnded, KeyboardInterrupt):
                raise
            except BaseException as error:
                outcome.error = f"{source} failed: {self._describe(error)}"
            if outcome.error and number < len(statements):
                outcome.error += " The lines after it were not run."
            break
        outcome.output = self._output()
        return outcome

    def _compile(self, code: str) -> list[tuple[str, CodeType]]:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                self._import(node.module or ".", everything=True)
        guard.check(tree, {*self.variables, *self.variables["__builtins__"]})
        sources = [one_line(self._redact(ast.unparse(statement)), 80) for statement in tree.body]
        return list(zip(sources, map(guard.compile_guarded, tree.body), strict=True))

    def _output(self) -> str:
        text = self._redact("".join(self._printed)).rstrip()
        if self._printed_size <= OUTPUT_LIMIT:
            return text
        return f"{text[:OUTPUT_LIMIT]}… [cut: {self._printed_size:,} characters were printed]"

    def _describe(self, error: BaseException) -> str:
        message = one_line(self._redact(str(error)), ERROR_LIMIT)
        return message if isinstance(error, ActionFailed) else f"{type(error).__name__}: {message}"

    def _tick(self) -> bool:
        self._clock.check()
        return True

    def _print(self, *values: object, sep: str = " ", end: str = "\n", flush: bool = False) -> None:
        text = sep.join(map(str, values)) + end
        # Some slack is kept, so that a secret across the cut is still whole when it is redacted.
        if (room := 2 * OUTPUT_LIMIT - self._printed_size) > 0:
            self._printed.append(text[:room])
        self._printed_size += len(text)

    def _import(self, name: str, everything: bool = False) -> SimpleNamespace:
        is_helium = name == "helium" and self.helium
        module = SimpleNamespace(**self.helium) if is_helium else copy_of_module(name, self._clock)
        if module is None:
            raise ActionFailed(f"{name} cannot be imported. These can: {', '.join(MODULES.split())}.")
        if everything:
            self.variables |= vars(module)
        return module


def _final_answer(value: Any = None, evidence: Any = None, *, answer: Any = None) -> None:
    raise Answer(answer if value is None else value, evidence)
