"""Running a step's code in its own process, and keeping its variables from one process to the next."""

import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from browser_agent.core.clock import Clock
from browser_agent.core.rules import CURRENT_RULES, Rules
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed, StepTimedOut
from browser_agent.execution.backups import needs_its_process
from browser_agent.execution.interpreter import OUTPUT_LIMIT, Collected
from browser_agent.execution.process import OUT_OF_TIME, CodeProcess, out_of_memory
from browser_agent.execution.sharing.stand_ins import ProcessEnded
from browser_agent.safety.redaction import Secrets

ERROR_LIMIT, SOURCE_LIMIT = 900, 80
STEP_LOST = (
    "The process that runs your code had to be replaced. What this step did in the browser stands, "
    "but variables are back to what they were before it."
)


@dataclass(frozen=True)
class Names:
    """What code can use without defining it."""

    helium: dict[str, Any] = field(default_factory=dict)
    functions: dict[str, Any] = field(default_factory=dict)
    """They win over `helium`'s."""
    variables: tuple[str, ...] = ()
    """Those that the user gave, which `from helium import *` leaves alone, as it does `functions`."""
    rules: Rules = CURRENT_RULES


@dataclass(frozen=True)
class Answer:
    value: Any
    evidence: Any = None


@dataclass
class Outcome:
    output: str = ""
    error: str | None = None
    answer: Answer | None = None
    losses: list[str] = field(default_factory=list)
    """What has not outlived a process, in words for the model."""
    gave_up: str | None = None
    """The reason."""
    cause: str = ""
    """The error, without the statement that it names."""
    line: int | None = None
    """Where the error arose, if that is known."""


Gate = Callable[[int], bool]
"""Is asked before each statement, by its position, whether to run it."""


class Executor:
    def __init__(self, clock: Clock, megabytes: int) -> None:
        self._clock, self._megabytes = clock, megabytes
        self._process: CodeProcess | None = None
        self._in_use = threading.RLock()
        self._variables: dict[str, Any] = {}
        """While a process runs and nobody has asked for them, these are only backups."""
        self._is_watched = False
        self._agreed: dict[str, Any] = {}
        self._names: Names | None = None
        self._definitions: dict[str, str] = {}
        self._too_large: list[str] = []
        self._lost: list[str] = []
        self._printed: list[str] = []
        self._printed_size = 0

    @property
    def variables(self) -> dict[str, Any]:
        """From now on they follow the code's own, after every step. A change to them reaches the code."""
        self._is_watched = True
        with self._unless_busy() as process:
            if process:
                self._collect(process, everything=True)
        return self._variables

    def give(self, variables: dict[str, Any]) -> None:
        self._variables |= variables
        for name in variables:
            self._agreed.pop(name, None)  # The code may have rebound it since its backup was made.

    def warm_up(self) -> CodeProcess:
        with self._in_use:
            if self._process is None or self._process.why_ended:
                self._count_losses()
                self._process = CodeProcess(self._clock, self._megabytes, self._printed.append, _weakly(self._catch_up))
                self._process.end_with(self)
            return self._process

    def execute(self, code: str, names: Names, secrets: Secrets, gate: Gate = lambda _: True) -> Outcome:
        with self._in_use:
            self._printed.clear()
            self._printed_size, outcome = 0, Outcome()
            try:
                with self._clock.outside_step():
                    process = self._ready(names)
                self._run(process, code, outcome, secrets, gate)
                self._collect(process, everything=self._is_watched)
            except ProcessEnded as ended:
                outcome.error = outcome.error or f"Your code {ended}."
                self._count_losses()
                outcome.losses.append(STEP_LOST)
            outcome.output = self._output(secrets)
            if self._lost:
                outcome.losses.append(f"These variables were lost with their process: {', '.join(self._lost)}.")
                self._lost = []
            return outcome

    def close(self) -> None:
        """End the process. The next one starts with the variables that can do without it."""
        with self._unless_busy() as process:
            if process:
                self._collect(process, everything=True)
        if process := self._process:
            process.end()

    def forget(self) -> None:
        if process := self._process:
            process.end()
        self._process, self._is_watched = None, False
        self._variables, self._agreed, self._definitions, self._too_large, self._lost = {}, {}, {}, [], []

    @contextmanager
    def _unless_busy(self) -> Iterator[CodeProcess | None]:
        """The process, if it is running and no other thread has code in it."""
        if not self._in_use.acquire(blocking=False):
            yield None
            return
        try:
            with suppress(ProcessEnded):  # The next step tells the model.
                yield self._process if self._process and self._names and not self._process.why_ended else None
        finally:
            self._in_use.release()

    def _ready(self, names: Names) -> CodeProcess:
        process = self.warm_up()
        is_new = self._names is None
        if names is not self._names:
            users_names = (*names.functions, *names.variables)
            helium, functions = tuple(names.helium.items()), tuple(names.functions.items())
            process.housekeep(
                "use_names", helium, functions, users_names, names.rules.can_give_up, names.rules.needs_no_imports
            )
            self._names = names
        self._send_changes(process)
        if is_new and self._definitions:
            self._lost += process.housekeep("define", tuple(self._definitions.items()))
        return process

    def _run(self, process: CodeProcess, code: str, outcome: Outcome, secrets: Secrets, gate: Gate) -> None:
        def describe(kind: str | None, message: str) -> str:
            line = one_line(secrets.redact(message), ERROR_LIMIT)
            return f"{kind}: {line}" if kind else line

        process.shared.compare_all_next_time()
        try:
            sources = process.housekeep("prepare", code)
        except ProcessEnded:
            raise
        except Exception as error:
            kind = None if isinstance(error, ActionFailed) else type(error).__name__
            outcome.error = f"Nothing was run. {describe(kind, str(error))}"
            return
        for position, source in enumerate(sources):
            try:
                self._clock.check()
                if not gate(position):
                    continue
                ending, *details = process.ask("run", position)
            except StepTimedOut:
                ending, details = "time", []
            except ProcessEnded as ended:
                ending, details = "ended", [str(ended)]
            except Exception as error:  # Such as an answer that there was no room to send.
                ending, details = "error", [type(error).__name__, str(error), None]
            if ending == "answer":
                outcome.answer = Answer(*details)
                return
            if ending == "gave up":
                outcome.gave_up = secrets.redact(details[0]).strip() or "No reason was given."
                return
            if ending == "error":
                outcome.cause, outcome.line = describe(*details[:2]), details[2]
            if ending != "done":
                what = {"time": OUT_OF_TIME, "memory": out_of_memory(self._megabytes)}.get(ending)
                what = f"failed: {outcome.cause}" if ending == "error" else f"{what or details[0]}."
                rest = " The lines after it were not run." if position + 1 < len(sources) else ""
                outcome.error = f"{one_line(secrets.redact(source), SOURCE_LIMIT)} {what}{rest}"
                return

    def _catch_up(self) -> None:
        """A tool or another thread may have set a variable."""
        with self._unless_busy() as process:
            if process and self._is_watched:
                self._send_changes(process)

    def _send_changes(self, process: CodeProcess) -> None:
        now, agreed = dict(self._variables), self._agreed
        changed = tuple((name, value) for name, value in now.items() if name not in agreed or agreed[name] is not value)
        deleted = tuple(agreed.keys() - now.keys())
        try:
            if changed or deleted:
                process.housekeep("set_variables", changed, deleted)
        except RecursionError as error:
            raise process.end("was given a variable that is nested too deeply") from error
        self._agreed = now

    def _collect(self, process: CodeProcess, everything: bool) -> None:
        self._send_changes(process)
        process.shared.compare_all_next_time()
        try:
            found = Collected(*process.housekeep("collect", everything))
        except (MemoryError, RecursionError) as error:
            raise process.end(f"left variables that cannot be copied ({type(error).__name__})") from error
        self._too_large, self._definitions = list(found.too_large), dict(found.definitions)
        self._printed_size = found.printed_size
        now = {name: self._agreed[name] for name in found.unchanged} | dict(found.values)
        self._variables.update(now)
        for name in self._agreed.keys() - now.keys():
            self._variables.pop(name, None)
        self._agreed = now

    def _count_losses(self) -> None:
        """Let go of what only the process that has ended could hold."""
        tied = [name for name, value in self._agreed.items() if needs_its_process(value)]
        for name in tied:
            if self._variables.get(name) is self._agreed[name]:
                del self._variables[name]
        given_anew = self._variables.keys()
        self._definitions = {name: source for name, source in self._definitions.items() if name not in given_anew}
        self._lost += [name for name in (*self._too_large, *tied) if name not in {*self._definitions, *given_anew}]
        self._agreed, self._too_large, self._names, self._process = {}, [], None, None

    def _output(self, secrets: Secrets) -> str:
        printed = "".join(self._printed)
        text, size = secrets.redact(printed).rstrip(), max(self._printed_size, len(printed))
        return text if size <= OUTPUT_LIMIT else f"{text[:OUTPUT_LIMIT]}… [cut: {size:,} characters were printed]"


def _weakly(method: Callable[[], None]) -> Callable[[], None]:
    """So that a process does not keep its own executor from being collected."""
    reference = weakref.WeakMethod(method)
    return lambda: alive() if (alive := reference()) else None
