"""The wiring point: one browser, one model and one memory, across any number of runs."""

import base64
import threading
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Any

from browser_agent.agent.credentials import secrets_of
from browser_agent.agent.job import Job
from browser_agent.agent.progress import Progress
from browser_agent.agent.run import Run
from browser_agent.browser.actions.navigation import refusal_to_open
from browser_agent.browser.context import RunContext
from browser_agent.browser.launch.chrome import check_can_start
from browser_agent.browser.session import Browser
from browser_agent.core.clock import Clock
from browser_agent.core.images import Picture
from browser_agent.errors import RunEnded, SetupError
from browser_agent.execution.tools import UserTool
from browser_agent.model import providers
from browser_agent.model.spending import Spending
from browser_agent.replay.tape import RunTape, may_ask_model, replays_replies
from browser_agent.results import Interrupted, Result
from browser_agent.safety.policy import HostPolicy
from browser_agent.safety.redaction import Secrets
from browser_agent.settings import Settings
from browser_agent.storage.conversations import Conversation, ConversationFile, SavedImage, Turn

if TYPE_CHECKING:
    from browser_agent.execution.executor import GuardedExecutor


class Runner:
    def __init__(
        self, settings: Settings, model: Any, tools: Iterable[Any], step_callbacks: Iterable[Callable[..., Any]]
    ) -> None:
        self.given_model = model
        self.tools = [UserTool.of(tool) for tool in tools]
        self.step_callbacks = list(step_callbacks)
        self.conversation = Conversation()
        self._one_run_at_a_time = threading.Lock()
        if model is None and may_ask_model(settings):
            providers.check_configured(settings)
        for path in settings.file:
            if not path.is_file():
                raise SetupError(f"--file {path} is not a file.")
        context = RunContext(Clock(), HostPolicy(settings.allow), Secrets())
        self.browser = Browser(settings, context, offline=bool(settings.replay) and not settings.heal)
        self.use(settings)

    def use(self, settings: Settings) -> None:
        """Take up the recording and the session that these settings name."""
        tape = RunTape(settings) if settings.record or settings.replay else None
        context = self.browser.context
        context.secrets = secrets_of(settings, self.given_model, tape.made.secrets if tape else None)
        if tape:
            tape.secrets = context.secrets
        self.settings = self.browser.settings = settings
        self.tape = context.tape = tape
        self._saved = ConversationFile(settings.home, settings.session) if settings.session is not None else None

    @cached_property
    def model(self) -> Any:
        return providers.build_model(self.settings) if self.given_model is None else self.given_model

    @cached_property
    def executor(self) -> "GuardedExecutor":
        from browser_agent.execution.executor import GuardedExecutor

        context = self.browser.context
        return GuardedExecutor(context.clock, lambda text: context.secrets.redact(text))

    def run(self, job: Job, settings: Settings, spending: Spending, progress: Progress) -> Result:
        """`settings` may differ from the runner's own in its limits."""
        self._check(job, settings, spending)
        context = self.browser.context
        clock = context.clock
        with self._one_run_at_a_time:
            clock.restart(settings.timeout)
            context.notify = progress.notice
            try:
                with self._saved.taking_turn(clock) if self._saved else nullcontext(self.conversation) as conversation:
                    return self._take_turn(job, settings, spending, progress, conversation)
            except RunEnded as ended:  # While waiting for the conversation or for a task image.
                return Result(status=ended.status, error=str(ended), session_id=settings.session)
            finally:
                clock.restart(None)
                context.notify = Progress().notice

    def forget(self) -> None:
        self.browser.reset()
        self.conversation = Conversation()
        self.__dict__.pop("executor", None)

    def _check(self, job: Job, settings: Settings, spending: Spending) -> None:
        if job.url and settings.no_browser:
            raise SetupError("--url needs the browser, and --no-browser turns it off. For a picture, use --image.")
        if job.url and (refusal := refusal_to_open(job.url, self.browser.context.policy)):
            raise SetupError(f"Cannot open {job.url}: {refusal}.")
        if not settings.no_browser and (job.expects_to_browse or settings.headed):
            check_can_start(settings)
        if may_ask_model(settings):
            spending.check_enforceable(providers.model_name(settings, self.given_model))

    def _take_turn(
        self, job: Job, settings: Settings, spending: Spending, progress: Progress, conversation: Conversation
    ) -> Result:
        start_url = job.url
        if conversation.turns != self.conversation.turns or not self.browser.in_use:
            # Another process has moved the conversation on, or its browser has been closed.
            if self.conversation.turns and self.browser.in_use:
                self.browser.reset()  # That process may have signed out.
            url, cookies = conversation.page(self.browser.context.secrets)
            start_url = job.url or (None if settings.no_browser else url)
            self.browser.cookies_to_restore += cookies
        self.conversation = conversation
        will_browse_at_once = start_url or (job.expects_to_browse and replays_replies(settings))
        if will_browse_at_once and not settings.no_browser:
            self.browser.warm_up()
        run = Run(self, job, settings, spending, progress)
        earlier = [Picture(base64.b64decode(image.jpeg_base64), image.label) for image in conversation.images]
        try:
            run.work(start_url, earlier if job.kind == "run" else [])
        except KeyboardInterrupt as interrupt:
            raise Interrupted(run.result) from interrupt
        finally:
            run.finish(lambda: self._remember(job, run))
        return run.result

    def _remember(self, job: Job, run: Run) -> None:
        conversation, result, redact = self.conversation, run.result, self.browser.context.secrets.redact
        answer = result.model_dump(mode="json")["answer"]
        outcome = (
            f"```python\nfinal_answer({answer!r})\n```" if result.status == "done" else f"Unfinished: {result.error}"
        )
        task = f"Check the claim: {job.task}" if job.kind == "verify" else job.task
        digest = run.transcript.digest() if run.transcript else ""
        conversation.turns.append(Turn(task=redact(task), digest=digest, outcome=outcome, run_dir=result.run_dir))
        if run.images:
            encoded = [(image.label, base64.b64encode(image.jpeg).decode()) for image in run.images]
            conversation.images = [
                SavedImage(label=f"{label}, from earlier", jpeg_base64=data) for label, data in encoded
            ]
        running = self.browser.running if self.browser.in_use else None
        if running and (tab := running.tabs.current) and (cookies := running.cookies()) is not None:
            conversation.keep_page(tab.url, cookies, self.browser.context.secrets)
        if self._saved:
            self._saved.save(conversation)
