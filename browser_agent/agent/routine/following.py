"""Running a routine, a passage to a step, until it ends or cannot go on."""

from dataclasses import dataclass, replace

from browser_agent.agent.job import Accepted
from browser_agent.agent.step.code import CodeRunner
from browser_agent.agent.step.steps import Steps, Underway
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed, RunEnded, StepTimedOut
from browser_agent.execution.executor import Answer, Outcome
from browser_agent.results import Divergence
from browser_agent.routines.deeds import Trouble
from browser_agent.routines.file import Routine, called_name, is_check


@dataclass(frozen=True)
class Stop:
    """Why a routine cannot go on."""

    position: int
    divergence: Divergence
    can_be_healed: bool


class Follower:
    def __init__(self, routine: Routine, steps: Steps, code: CodeRunner) -> None:
        assert code.watch and code.checks
        self.routine, self.watch, self.checks, self.execute = routine, code.watch, code.checks, code.unwatched
        self.steps = replace(steps, execute=self._run_passage)
        self.skipped: set[int] = set()
        """Statements that healing has replaced."""
        self._passage = range(0)
        self._position = 0
        self._stop: Stop | None = None

    def follow_from(self, position: int) -> Accepted | Stop:
        routine, end = self.routine, len(self.routine.statements)
        self._stop = None
        while True:
            while position in self.skipped:
                position += 1
            # The debugger pauses before each step, and should before each action.
            self._passage = routine.passage_from(position, is_short=self.steps.debugger is not None)
            self._passage = range(
                position, next((at for at in self._passage if at in self.skipped), self._passage.stop)
            )
            line = routine.statements[position].lineno if routine.path and position < end else None
            losses = self.steps.browser.losses
            taken = self.steps.follow(self._code, line, is_saved=routine.path is None)
            position = self._passage.stop
            if self.steps.browser.losses > losses and not taken.accepted:  # No fault of the site's, or the routine's.
                raise RunEnded("failed", f"Chrome was lost in step {taken.step.number}, so the routine cannot go on.")
            if ending := self._stop or taken.accepted or self._refused_answer(taken):
                return ending
            if position >= end:  # The debugger skipped or replaced the last passage.
                return Accepted(None)

    def stop_at_trouble(self) -> Stop | None:
        if not self.watch.trouble:
            return None
        trouble, statement = self.watch.trouble
        lines = [node.lineno for node in self.routine.statements]
        if statement is self.watch.opening:
            return Stop(self._position, Divergence(step=0, reason=f"At the start page: {trouble}"), False)
        is_ours = statement.node.lineno in lines and not self.watch.namer
        position = lines.index(statement.node.lineno) if is_ours else self._position
        return self._stop_at(position, None, str(trouble), trouble)

    @property
    def _code(self) -> str:
        return self.routine.source_of(self._passage)

    def _run_passage(self, code: str) -> Outcome:
        if code != self._code:
            return self.watch.follow(code, lambda gate: self.execute(code, gate))
        source, is_last = self.routine.source, self._passage.stop >= len(self.routine.statements)
        outcome = self.watch.follow(source, lambda gate: self.execute(source, gate), self._lets_through)
        try:
            self.watch.judge_the_rest()
        except (ActionFailed, StepTimedOut) as error:
            outcome.error = outcome.error or str(error) or "The page did not settle within the step's time limit."
        if (stop := self.stop_at_trouble()) or outcome.error:
            failure = self.checks.failure if outcome.error else None
            cause = outcome.cause or outcome.error or ""
            self._stop = stop or self._stop_at(self._position, outcome.line, cause, failure)
            outcome.error, outcome.answer, outcome.gave_up = self._stop.divergence.reason, None, None
        elif is_last and not (outcome.answer or outcome.gave_up):
            outcome.answer = Answer(None)
        return outcome

    def _lets_through(self, position: int) -> bool:
        if position not in self._passage:
            return False
        if not is_check(self.routine.statements[position]):  # A check may be expecting the trouble.
            self.watch.conclude()
            if self.watch.trouble:
                self._passage = range(self._passage.start, position)
                return False
        self._position = position
        return True

    def _refused_answer(self, taken: Underway) -> Stop | None:
        if taken.entry.error:
            return self._stop_at(self._position, None, taken.entry.error, None)
        return None

    def _stop_at(self, position: int, line: int | None, cause: str, trouble: Trouble | None) -> Stop:
        routine = self.routine
        line = line or routine.statements[position].lineno
        code = one_line(self.steps.secrets.redact(routine.line_at(line)), 160)
        place = f"line {line} of {routine.name}, {code}" if routine.path else code
        is_assertion = cause.startswith("AssertionError")
        if is_assertion:
            cause = f"Expected it to hold; saw that it does not. {cause.partition(': ')[2]}".strip()
        elif not cause.startswith("Expected"):
            cause = f"Expected it to work; saw: {cause}"
        # A link that leads nowhere is the site's fault, and an address that does is the routine's.
        is_old_address = (
            trouble is not None
            and trouble.kind == "missing page"
            and called_name(routine.statements[position]) == "go_to"
        )
        reason = f"At {place}: {self.steps.secrets.redact(cause)}"
        divergence = Divergence(step=self.steps.count.taken, line=line if routine.path else None, reason=reason)
        return Stop(position, divergence, can_be_healed=not is_assertion and (trouble is None or is_old_address))
