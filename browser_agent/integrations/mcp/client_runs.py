"""Runs whose code comes from an MCP client, one call at a time, in one browser."""

import queue
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from pathlib import Path

from browser_agent.agent.job import Job
from browser_agent.agent.progress import Progress
from browser_agent.agent.routine.learning import script_of, why_not_to_learn
from browser_agent.api import BrowserAgent
from browser_agent.browser.context import RunContext
from browser_agent.core.clock import Cancellation, in_background
from browser_agent.core.text import one_line
from browser_agent.errors import SetupError
from browser_agent.model.replies import Reply
from browser_agent.model.sight import Sight
from browser_agent.model.transcript import Transcript
from browser_agent.results import Result, Step
from browser_agent.routines.learning.lesson import Lesson
from browser_agent.routines.learning.script import Script
from browser_agent.settings import Settings

UNNAMED_TASK = "Browse as the MCP client directs."


@dataclass
class Turn:
    """What has happened since the client last spoke."""

    run_dir: Path | None = None
    step: Step | None = None
    notices: list[str] = field(default_factory=list)
    result: Result | None = None
    """Once the run has ended."""


class _Run(Progress):
    """Stands where the model would, and hands its turn to the client."""

    def __init__(self, name: str, sight: Sight) -> None:
        self.name, self._sight = name, sight
        self.cancellation = Cancellation()
        self._turn = Turn()
        self._code: Future[str] = Future()
        self._is_clients_turn: queue.SimpleQueue[None] = queue.SimpleQueue()

    def begin(self, work: Callable[[], Result]) -> None:
        self.running = in_background(work)
        self.running.add_done_callback(lambda _: self._is_clients_turn.put(None))

    def in_context(self, context: RunContext) -> "_Run":
        self._context = context
        return self

    def reply_to(self, transcript: Transcript) -> Reply:
        self._is_clients_turn.put(None)
        text, self._code = self._context.clock.wait(self._code), Future()
        return Reply(text, extent=self._sight.units(self._context.viewport).extent)

    def say(self, text: str) -> None:
        self._code.set_result(text)

    def next_turn(self) -> Turn:
        self._is_clients_turn.get()
        turn, self._turn = self._turn, Turn(self._turn.run_dir)
        return replace(turn, result=self.running.result()) if self.running.done() else turn

    def run_started(self, run_dir: Path) -> None:
        self._turn.run_dir = run_dir

    def step_ended(self, step: Step) -> None:
        self._turn.step = step

    def notice(self, text: str) -> None:
        self._turn.notices.append(text)


class ClientRuns:
    """Its methods wait, and take turns. Only `cancel` and `close` may be called meanwhile."""

    def __init__(self, settings: Settings) -> None:
        self.agent = BrowserAgent(settings)
        self.sight = Sight("", settings.coordinates)
        self._run: _Run | None = None
        self._lesson: tuple[Lesson, str | None] | None = None

    @property
    def is_open(self) -> bool:
        return self._run is not None

    def start(self, job: Job, client: str) -> Turn:
        def keep_lesson(lesson: Lesson, why_not: str | None) -> None:
            # A look at the page after a task must not take that task's place.
            if job.task != UNNAMED_TASK or any(statement.deeds for statement in lesson.statements[1:]):
                self._lesson = lesson, why_not

        run = _Run(client, self.sight)
        job = replace(job, author=run.in_context, keep_lesson=keep_lesson)
        self.agent.check_job(job)  # Before an unfinished task is ended for its sake.
        return self._begin(run, lambda: self.agent.carry_out(job, run.cancellation, run))

    def follow(self, routine: Callable[[Cancellation, Progress], Result]) -> Turn:
        run = _Run("none", self.sight)
        return self._begin(run, lambda: routine(run.cancellation, run))

    def step(self, code: str, thought: str = "") -> Turn:
        run = self._run
        assert run
        if run.running.done():
            run.notice("Your code was not run, since the task had ended. Send it again to begin another.")
        else:
            block = code if code.lstrip().startswith("```") else f"```python\n{code}\n```"
            # One line, and with no marks of code, so that nothing in it can be taken for the code.
            run.say(f"{one_line(thought, 2000).replace('```', '').replace('<', '‹')}\n{block}")
        return self._next_turn(run)

    def script(self) -> Script:
        """Of the latest task."""
        if not self._lesson:
            raise SetupError("There is nothing to save yet. Do the job with start_task and run_code first.")
        lesson, why_not = self._lesson
        if why_not := why_not or why_not_to_learn(lesson):
            raise SetupError(f"{why_not}, so no routine was saved.")
        return script_of(lesson)

    def cancel(self) -> None:
        if run := self._run:
            run.cancellation.cancel()

    def interrupt(self) -> None:
        """Returns once any open run has been saved. The browser stays."""
        if run := self._run:
            run.cancellation.cancel()
            wait([run.running])
            self._run = None

    def close(self) -> None:
        self.interrupt()
        self.agent.close(keep_variables=False)

    def _begin(self, run: _Run, work: Callable[[], Result]) -> Turn:
        self.interrupt()
        run.begin(work)
        self._run = run
        return self._next_turn(run)

    def _next_turn(self, run: _Run) -> Turn:
        try:
            turn = run.next_turn()
        except BaseException:
            self._run = None
            raise
        if turn.result:
            self._run = None
        return turn
