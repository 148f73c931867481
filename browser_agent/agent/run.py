"""One run, from its folder being made to its result."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from browser_agent.agent import vocabulary
from browser_agent.agent.job import Job
from browser_agent.agent.progress import Progress
from browser_agent.agent.prompting import instructions, prompt
from browser_agent.agent.reply_source import ReplySource
from browser_agent.agent.search import Search
from browser_agent.agent.step_log import StepLog
from browser_agent.core.clock import in_background
from browser_agent.core.files import cannot_write
from browser_agent.core.images import Picture
from browser_agent.core.imports import preload
from browser_agent.core.text import counted
from browser_agent.errors import RunEnded, SetupError, Status
from browser_agent.model import providers
from browser_agent.model.asking import LiveModel
from browser_agent.model.spending import Spending, is_priced
from browser_agent.model.transcript import Transcript
from browser_agent.replay.recording import RecordedRun
from browser_agent.results import Result, Step, Usage
from browser_agent.settings import Settings
from browser_agent.storage.folder import RunFolder, RunInfo

if TYPE_CHECKING:
    from browser_agent.agent.runner import Runner
    from browser_agent.agent.steps import Steps


class Tally(Progress):
    """Adds up the steps on their way to the caller's Progress."""

    def __init__(self, result: Result, progress: Progress) -> None:
        self._result, self._progress = result, progress

    def replied(self, step: Step) -> None:
        result = self._result
        result.steps, result.usage = step.number, result.usage + step.usage
        result.saved_replies += step.saved_reply
        if step.cost_usd is not None:
            result.cost_usd = round((result.cost_usd or 0) + step.cost_usd, 8)
        self._progress.replied(step)

    def step_ended(self, step: Step) -> None:
        self._progress.step_ended(step)


class Run:
    def __init__(self, runner: "Runner", job: Job, settings: Settings, spending: Spending, progress: Progress) -> None:
        self._runner, self._job, self._settings, self._progress = runner, job, settings, progress
        self._context = context = runner.browser.context
        loaded = context.clock.call(partial(job.load_images, context))
        self.images = [picture for picture, _ in loaded]
        task, url = context.secrets.redact(job.task), context.secrets.redact(job.url)
        name = providers.model_name(settings, runner.given_model)
        digests = [digest for _, digest in loaded]
        self._recorded = RecordedRun(
            kind=job.kind, task=task, url=url, images=digests, references=job.reference_digests, model=name
        )

        @cache
        def live_model() -> LiveModel:
            return LiveModel(runner.model, name, settings, context, spending)

        self._replies = ReplySource(self._recorded, runner.tape, runner.browser, live_model, progress)
        info = RunInfo(kind=job.kind, task=task, url=url, model=self._replies.model_name, started=datetime.now(UTC))
        self._folder = RunFolder(settings.home, info, [*self.images, *job.references], context.secrets)
        self.result = Result(
            status="failed", usage=Usage(), run_dir=str(self._folder.path), session_id=settings.session
        )
        self.transcript: Transcript | None = None
        self._steps: Steps | None = None

    def work(self, start_url: str | None, earlier_images: list[Picture]) -> None:
        """Take steps until the run ends, and set the result. Only KeyboardInterrupt and our own bugs escape."""
        try:
            self._progress.run_started(self._folder.path)
            self._replies.start()
            self._take_steps(start_url, earlier_images)
        except RunEnded as ended:
            self._end(ended.status, str(ended))
        except OSError as error:
            self._end("failed", cannot_write(self._folder.path, error))
        except SetupError as error:
            self._end("failed", str(error))
        except KeyboardInterrupt:
            self._end("interrupted", "Interrupted.")
            raise

    def finish(self, save_conversation: Callable[[], None]) -> None:
        """Store the outcome. If something cannot be stored the run has failed, but its answer is still returned."""
        tape, result = self._runner.tape, self.result
        self._recorded.status, self._folder.info.model = result.status, self._replies.model_name
        try:
            if tape:
                self._folder.info.not_recorded = missing = list(tape.not_recorded)
                if missing:
                    self._progress.notice(f"Not in the recording: {', '.join(missing[:5])}{', …' * (len(missing) > 5)}")
                if notice := tape.save(self._folder.path):
                    self._progress.notice(notice)
            save_conversation()
        except SetupError as error:
            result.status, result.error = "failed", str(error)
        try:
            self._folder.finish(result, self._context.clock.elapsed)
        except OSError as error:
            result.status, result.error = "failed", cannot_write(self._folder.path, error)

    def _take_steps(self, start_url: str | None, earlier_images: list[Picture]) -> None:
        # Imported here, while Chrome starts and after all input has been checked: smolagents is slow to load.
        preload("browser_agent.agent.code_agent", "browser_agent.agent.steps")
        from browser_agent.agent.code_agent import BrowsingCodeAgent
        from browser_agent.agent.debugger import Stepper
        from browser_agent.agent.steps import Steps

        runner, job, settings, context = self._runner, self._job, self._settings, self._context
        browser, executor = runner.browser, runner.executor
        context.downloads, context.keeps_text = self._folder.path / "downloads", job.keeps_text
        has_page = bool(start_url) or browser.in_use
        tools = [tool.description for tool in runner.tools]
        task = context.secrets.redact(f"{job.prompt}\n\n{instructions(settings, context.secrets, tools, has_page)}")
        pictures = [*(self.images or earlier_images), *job.references]
        self.transcript = Transcript(prompt("system"), runner.conversation.turns, task, pictures)

        @cache
        def load_names() -> None:
            search = Search(settings.search, context, runner.tape)
            executor.helium = vocabulary.page_names(browser)
            executor.functions = vocabulary.other_names(browser, search, runner.tools, job.functions(context))
            executor.variables |= job.variables

        self._replies.while_waiting = cache(self._use_the_wait)
        self._steps = steps = Steps(
            job=job,
            settings=settings,
            browser=browser,
            executor=executor,
            replies=self._replies,
            transcript=self.transcript,
            log=StepLog(self._folder, job, context.secrets),
            progress=Tally(self.result, self._progress),
            stepper=Stepper(browser, executor) if settings.step else None,
            user_callbacks=runner.step_callbacks,
            load_names=load_names,
        )
        model: Any = None if self._replies.is_replaying else runner.model
        if has_page:
            steps.open(start_url)
        agent = BrowsingCodeAgent(model, executor, prompt("system"), steps.take, [steps.after_step])
        agent.work_on(task, settings.max_steps)
        if not steps.accepted:
            allowed = counted(settings.max_steps, "step")
            raise RunEnded("max_steps", f"No answer within {allowed}. Raise --max-steps to allow more.")
        self.result.status = "done"
        self.result.answer, self.result.evidence = steps.accepted.answer, steps.accepted.evidence

    def _use_the_wait(self) -> None:
        """Work that the first step needs, done while the model thinks."""
        browser = self._runner.browser
        if self._job.expects_to_browse and not self._settings.no_browser:
            with suppress(SetupError):  # It is raised again if the browser is really needed.
                browser.warm_up()
        in_background(lambda: (vocabulary.page_names(browser), is_priced(self._replies.model_name)))

    def _end(self, status: Status, reason: str) -> None:
        self.result.status, self.result.error = status, self._context.secrets.redact(reason)
        if self._steps:
            with suppress(OSError):  # The disk being full may be why the run has ended.
                self._steps.store_unfinished(reason)
