"""An agent's runs, one at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from browser_agent.agent.equipment import Equipment
from browser_agent.agent.job import Job
from browser_agent.agent.memory import Memory
from browser_agent.agent.progress import Progress
from browser_agent.agent.routine.jobs import check_secrets
from browser_agent.agent.run import Run
from browser_agent.browser.actions.navigation import refusal_to_open
from browser_agent.browser.launch.chrome import check_can_start
from browser_agent.core.clock import POLL_SECONDS, Cancellation
from browser_agent.errors import ActionFailed, RunEnded, SetupError
from browser_agent.model.spending import Spending
from browser_agent.results import Result
from browser_agent.routines.saving import check_can_learn_into
from browser_agent.safety.logins import Logins, split_login
from browser_agent.settings import Settings


class Runner:
    def __init__(self, equipment: Equipment) -> None:
        self._equipment = equipment
        self._memory = Memory(equipment.browser)
        self._one_at_a_time = threading.Lock()

    def run(
        self, job: Job, settings: Settings, spending: Spending, progress: Progress, cancellation: Cancellation
    ) -> Result:
        """`settings` may differ from the agent's own in its limits."""
        self.check(job, settings, spending)
        equipment, browser = self._equipment, self._equipment.browser
        try:
            with (
                self._turn(cancellation),
                equipment.context.during_run(settings.timeout, cancellation, progress.notice),
                self._memory.taking_turn() as earlier_page,
            ):
                if browser.was_used_directly:  # The model is shown the page as it is now, not how it got there.
                    browser.was_used_directly = False
                    equipment.context.take_journal()
                equipment.fit_viewport(job.routine.viewport if job.routine else None)
                start_url = job.url or earlier_page
                has_to_ask_first = equipment.mode.code_from == "model" and not job.routine
                will_browse_at_once = start_url or (job.expects_to_browse and not has_to_ask_first)
                if will_browse_at_once and not settings.no_browser:
                    browser.warm_up()
                return Run(job, settings, equipment, self._memory, spending, progress).work(start_url)
        except RunEnded as ended:  # While waiting for its turn, for the conversation or for a task image.
            return Result(status=ended.status, error=str(ended), session_id=settings.session)

    def start_browser(self, cancellation: Cancellation) -> None:
        context = self._equipment.context
        try:
            with self._turn(cancellation), context.during_run(None, cancellation, context.notify):
                _ = self._equipment.browser.tab
        except ActionFailed as error:
            self._equipment.browser.close()
            raise SetupError(str(error)) from error
        except RunEnded as ended:
            raise SetupError(str(ended)) from ended

    def forget(self) -> None:
        self._equipment.browser.reset()
        self._equipment.executor.forget()
        self._equipment.context.files.forget_made()
        self._memory.forget()

    @contextmanager
    def _turn(self, cancellation: Cancellation) -> Iterator[None]:
        while not self._one_at_a_time.acquire(timeout=POLL_SECONDS):
            cancellation.check()
        try:
            cancellation.check()
            yield
        finally:
            self._one_at_a_time.release()

    def check(self, job: Job, settings: Settings, spending: Spending) -> None:
        equipment = self._equipment
        may_ask_model = settings.heal if job.routine else equipment.mode.may_ask_model and not job.author
        if job.routine:
            check_secrets(job.routine, equipment.context.secrets)
        if settings.heal and not (job.routine or settings.replay):
            raise SetupError("--heal needs --replay, or a routine.")
        if job.learn and (job.routine or settings.no_browser):
            raise SetupError("--learn needs a run that browses with a model or its saved replies.")
        if job.learn:
            check_can_learn_into(job.learn)
        if may_ask_model:
            equipment.check_model()
        if job.url and settings.no_browser:
            raise SetupError("--url needs the browser, and --no-browser turns it off. For a picture, use --image.")
        if job.url and (refusal := refusal_to_open(job.url, equipment.context.policy)):
            raise SetupError(f"Cannot open {split_login(job.url)[0]}: {refusal}.")
        if job.url and not settings.replay:
            try:
                Logins().take_from(job.url, equipment.context.secrets)
            except ActionFailed as error:
                raise SetupError(str(error)) from error
        if not settings.no_browser and (job.expects_to_browse or settings.headed):
            check_can_start(settings, equipment.context.route)
        if may_ask_model:
            spending.check_can_price(equipment.endpoints)
