"""One worker: an agent with a warm Chrome, which starts each row with nothing from the last."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from browser_agent.agent.progress import Progress
from browser_agent.api import BrowserAgent
from browser_agent.batch.plan import Plan
from browser_agent.batch.progress import BatchProgress
from browser_agent.batch.reports.ledger import Ledger
from browser_agent.batch.rows import Row
from browser_agent.core.clock import Cancellation
from browser_agent.errors import RunEnded, SetupError
from browser_agent.model.spending import Spending
from browser_agent.replay import recording
from browser_agent.results import Result, Step, Usage

ATTEMPTS = 3


class CannotWork(Exception):
    """The settings are at fault, not the row, so no other row would fare better."""


@dataclass
class Assignment:
    row: Row
    lost_attempts: list[Result] = field(default_factory=list)
    run_dir: str | None = None
    may_have_acted: bool = False
    """Whether a routine has begun its first step. Such a row is never started again unless the user asks."""

    @property
    def is_last_attempt(self) -> bool:
        return len(self.lost_attempts) == ATTEMPTS - 1


class Worker(Progress):
    def __init__(
        self,
        plan: Plan,
        spending: Spending,
        ledger: Ledger,
        progress: BatchProgress,
        ending: Cancellation,
        before_acting: Callable[[Assignment], None],
    ) -> None:
        self._before_acting, self._ledger = before_acting, ledger
        self._usage, self._cost = Usage(), 0.0
        self._plan, self._spending, self._progress, self._ending = plan, spending, progress, ending
        self._agent: BrowserAgent | None = None
        self._assignment: Assignment | None = None
        self._losses_seen = 0
        self._awaits_first_browser = bool(plan.settings.grid) and not plan.settings.no_browser
        self.is_waiting_for_browser = self.is_closing = False
        self.cannot_get_browser: str | None = None

    @property
    def lost_browser(self) -> bool:
        return self._agent is not None and self._agent.browsers_lost > self._losses_seen

    @property
    def needs_browser(self) -> bool:
        """Whether getting a browser may take long or fail, so that no row should be kept waiting for it."""
        return self._agent is not None and (self._awaits_first_browser or self.lost_browser)

    def get_browser(self) -> None:
        assert self._agent
        self.is_waiting_for_browser = True
        try:
            self._agent.start_browser(self._ending)
        except SetupError as error:
            self.cannot_get_browser = str(error)
        else:
            self.cannot_get_browser = None
            self.is_waiting_for_browser = self._awaits_first_browser = False
            self._losses_seen = self._agent.browsers_lost

    def prepare(self, row: Row) -> None:
        """Forget the last row, and take up this one's recording."""
        recordings = self._plan.recordings_of(row)
        if self._agent:
            self._agent.reset(**recordings)
            return
        if "replay" in recordings:  # If this fails, only the row is at fault.
            recording.load(recordings["replay"], self._plan.settings.encoding)
        try:
            settings = self._plan.settings.changed(**recordings)
            self._agent = BrowserAgent(settings, progress=self, spending=self._spending)
        except SetupError as error:
            raise CannotWork(str(error)) from error

    def attempt(self, assignment: Assignment) -> Result:
        result = self._run(assignment)
        if result.run_dir:
            self._ledger.record(assignment.row.id, result.run_dir, result.usage, result.cost_usd)
        return result

    def _run(self, assignment: Assignment) -> Result:
        assert self._agent
        self._assignment, row, plan = assignment, assignment.row, self._plan
        url, images = row.url or plan.url, row.image_sources(plan.file.absolute().parent)
        if plan.routine:
            try:
                routine, inputs = plan.read_routine(), dict(row.inputs)
            except SetupError as error:
                raise CannotWork(str(error)) from error
            return self._agent.routine(routine, inputs=inputs, url=url, schema=plan.schema, cancellation=self._ending)
        if row.claim:
            return self._agent.verify(
                row.claim, images, facts=row.facts, gallery=plan.gallery, url=url, cancellation=self._ending
            )
        return self._agent.run(
            row.task, images=images, url=url, schema=plan.schema, cite=plan.cite, cancellation=self._ending
        )

    def close(self) -> None:
        if self._agent:
            self._agent.close(keep_variables=False)

    def run_started(self, run_dir: Path) -> None:
        if self._assignment:
            self._assignment.run_dir = str(run_dir)
        self._usage, self._cost = Usage(), 0.0

    def replied(self, step: Step) -> None:
        if self._assignment and self._assignment.run_dir and step.usage.total:
            # After each reply, so that an attempt which is killed counts too.
            self._usage, self._cost = self._usage + step.usage, self._cost + (step.cost_usd or 0)
            self._ledger.record(self._assignment.row.id, self._assignment.run_dir, self._usage, self._cost or None)
        if self._plan.routine and self._assignment and not self._assignment.may_have_acted:
            # A run that is ending anyway stops here, where its row can still start again.
            self._ending.check()
            if self.lost_browser:
                raise RunEnded("interrupted", "The browser was lost.")
            self._before_acting(self._assignment)
            self._assignment.may_have_acted = True

    def step_ended(self, step: Step) -> None:
        if not (self._agent and self._assignment and self.lost_browser):
            return
        # A row does not go on without its pages. A task whose page always hangs is left to the model at last.
        if self._plan.routine or not self._assignment.is_last_attempt:
            self._agent.stop()

    def notice(self, text: str) -> None:
        if self._assignment:
            self._progress.notice(f"Row {self._assignment.row.number}: {text}")
