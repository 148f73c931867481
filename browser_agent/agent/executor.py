"""Running the model's code in smolagents' interpreter, behind our guard and under our clock."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from smolagents import local_python_executor as interpreter

from browser_agent.agent import guard
from browser_agent.agent.allowed_python import MODULES, builtin_functions, copy_of_module
from browser_agent.clock import Clock
from browser_agent.errors import ActionFailed, StepTimedOut
from browser_agent.text import one_line

OUTPUT_LIMIT = 10_000
ERROR_LIMIT = 900
CONTROL_FLOW = (interpreter.ReturnException, interpreter.BreakException, interpreter.ContinueException)


@dataclass
class Answer(BaseException):
    """Raised by `final_answer`. Not an Exception, so that generated code cannot catch it."""

    value: Any
    evidence: Any = None


@dataclass
class Outcome:
    output: str = ""
    error: str | None = None
    answer: Answer | None = None


class _Settings:
    """Stands in for an object on the left of `a.b = c`."""

    def __init__(self, owner: object) -> None:
        self._owner = owner

    def __getitem__(self, name: str) -> Any:
        return guard.get_attribute(self._owner, name)

    def __setitem__(self, name: str, value: object) -> None:
        if name != "implicit_wait_secs" or type(self._owner).__name__ != "Config":
            raise ActionFailed(f"The attribute {name} cannot be set. Use a variable or a dict.")
        setattr(self._owner, name, value)


class GuardedExecutor(interpreter.PythonExecutor):
    def __init__(self, clock: Clock, redact: Callable[[str], str]) -> None:
        self._clock, self._redact = clock, redact
        self.variables: dict[str, Any] = {}
        self.functions: dict[str, Any] = {}
        """What this run offers: verbs and tools. A variable may shadow them."""
        self.helium: dict[str, Any] = {}
        self._defined: dict[str, Any] = {}
        self._printed: list[str] = []
        self._printed_size = 0
        self._builtins = builtin_functions() | {
            "final_answer": _final_answer,
            guard.GET: guard.get_attribute,
            guard.SETTABLE: _Settings,
            guard.TICK: self._tick,
            guard.IMPORT: self._import,
            guard.PRINT: self._print,
        }

    def send_tools(self, tools: dict[str, Any]) -> None:
        """A Tool object can save itself to disk, so tools arrive as plain functions, in `functions`."""

    def send_variables(self, variables: dict[str, Any]) -> None:
        self.variables |= variables

    def __call__(self, code_action: str) -> interpreter.CodeOutput:
        outcome = self.execute(code_action)
        if outcome.error:
            raise interpreter.InterpreterError(outcome.error)
        return interpreter.CodeOutput(outcome.answer and outcome.answer.value, outcome.output, bool(outcome.answer))

    def execute(self, code: str) -> Outcome:
        self._printed, self._printed_size = [], 0
        self._defined |= self.functions | self.helium
        self.variables |= {"_operations_count": {"counter": 0}, guard.FLOW: CONTROL_FLOW}
        try:
            statements = self._parse(code)
        except (SyntaxError, ValueError, RecursionError, MemoryError, ActionFailed) as error:
            return Outcome(error=f"Nothing was run. {self._describe(error)}")
        outcome = Outcome()
        for statement in statements:
            source = one_line(self._redact(ast.get_source_segment(code, statement) or ""), 80)
            try:
                self._run(statement)
                continue
            except Answer as answer:
                outcome.answer = answer
            except StepTimedOut:
                outcome.error = f"{source} was stopped at the step's time limit."
            except (Exception, SystemExit, GeneratorExit) as error:
                outcome.error = f"{source} failed: {self._describe(error)}"
            if outcome.error and statement is not statements[-1]:
                outcome.error += " The lines after it were not run."
            break
        outcome.output = self.output
        return outcome

    @property
    def output(self) -> str:
        text = self._redact("".join(self._printed)).rstrip()
        if self._printed_size <= OUTPUT_LIMIT:
            return text
        return f"{text[:OUTPUT_LIMIT]}… [cut: {self._printed_size:,} characters were printed]"

    def _parse(self, code: str) -> list[ast.stmt]:
        tree = ast.parse(code)
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                self._import(node.module or ".", everything=True)
        guard.check(tree, {*self.variables, *self._defined, *self._builtins, *interpreter.ERRORS})
        return tree.body

    def _run(self, statement: ast.stmt) -> None:
        is_expression = isinstance(statement, ast.Expr)
        for part in guard.rewrite(statement):
            self._clock.check()
            value = interpreter.evaluate_ast(part, self.variables, self._builtins, self._defined, [])
            # As at Python's prompt: a model that forgets print() still sees what it asked for.
            if is_expression and value is not None:
                self._print(value)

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
        module = (
            SimpleNamespace(**self.helium) if name == "helium" and self.helium else copy_of_module(name, self._clock)
        )
        if module is None:
            raise ActionFailed(f"{name} cannot be imported. These can: {', '.join(MODULES.split())}.")
        if everything:
            self.variables |= vars(module)
        return module


def _final_answer(value: Any = None, evidence: Any = None, *, answer: Any = None) -> None:
    raise Answer(answer if value is None else value, evidence)
