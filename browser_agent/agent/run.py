"""One run, from its folder being made to its result."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, partial
from typing import Any

from browser_agent.agent.equipment import Equipment
from browser_agent.agent.job import Accepted, Job
from browser_agent.agent.memory import Memory
from browser_agent.agent.out_file import write_answer
from browser_agent.agent.progress import Progress
from browser_agent.agent.prompting import instructions, standing_guidance, system_prompt
from browser_agent.agent.quote_pictures import picture_quotes
from browser_agent.agent.routine.learning import add_live_steps, save_routine
from browser_agent.agent.routine.running import RoutineRun
from browser_agent.agent.step.code import CodeRunner
from browser_agent.agent.step.debugger import Debugger
from browser_agent.agent.step.log import StepLog
from browser_agent.agent.step.looking import Lookout
from browser_agent.agent.step.reply_source import ReplySource
from browser_agent.agent.step.steps import NOT_ACCEPTED, Steps
from browser_agent.browser.wording import line_for
from browser_agent.core.clock import in_background
from browser_agent.core.files import cannot_write, is_disk_full
from browser_agent.core.imports import preload
from browser_agent.core.rules import CURRENT_RULES
from browser_agent.core.text import counted
from browser_agent.errors import GaveUp, Obstacle, RunEnded, SetupError, Status
from browser_agent.model.asking import LiveModel
from browser_agent.model.prices import Charge
from browser_agent.model.spending import Spending
from browser_agent.model.transcript import Transcript
from browser_agent.replay.recorded_run import RecordedRun
from browser_agent.results import Interrupted, Result, Step
from browser_agent.routines.learning.lesson import Lesson
from browser_agent.safety.logins import split_login
from browser_agent.settings import Settings
from browser_agent.storage.folder import RunFolder, RunInfo

MISSES_NAMED = 5


def _charge(result: Result, charge: Charge) -> None:
    total = Charge(result.usage, result.cost_usd) + charge
    result.usage, result.cost_usd = total.usage, total.cost and round(total.cost, 8)


class Tally(Progress):
    """Adds up the steps on their way to the caller's Progress."""

    def __init__(self, result: Result, progress: Progress) -> None:
        self._result, self._progress = result, progress

    def replied(self, step: Step) -> None:
        self._result.steps = step.number
        self._result.saved_replies += step.saved_reply
        _charge(self._result, Charge(step.usage, step.cost_usd))
        self._progress.replied(step)

    def step_ended(self, step: Step) -> None:
        self._progress.step_ended(step)


class Run:
    def __init__(
        self, job: Job, settings: Settings, equipment: Equipment, memory: Memory, spending: Spending, progress: Progress
    ) -> None:
        self._job, self._settings, self._equipment = job, settings, equipment
        self._memory, self._progress = memory, progress
        self._context = context = equipment.context
        loaded = context.clock.call(partial(job.load_images, context))
        self._images = [photo.shown for photo, _ in loaded]
        self._photos = memory.photos_for(job, [photo for photo, _ in loaded])
        task, url = context.secrets.redact(job.task), context.secrets.redact(job.url)
        inputs, facts = context.secrets.redact_fields(job.inputs), context.secrets.redact(job.facts)
        self._model = LiveModel(equipment.endpoints, settings, context, spending, cache(self._use_the_wait))
        live = job.author(context) if job.author else self._model
        self._recorded = RecordedRun(
            kind=job.kind,
            task=task,
            url=url,
            images=[digest for _, digest in loaded],
            references=job.reference_digests,
            model=live.name,
            inputs=inputs,
            facts=facts,
            trust=context.secrets.redact(job.trust),
        )
        self._secrets = context.secrets.sparing(job.answer_words)
        self._replies = ReplySource(self._recorded, equipment, live, self._secrets)
        self._code = CodeRunner(job, equipment, self._photos)
        self._routine = RoutineRun(job, self._code, self._recorded) if job.routine else None
        self._author = (job.recorded.model if job.recorded else "none") if job.routine else None
        """Set for a routine, until a model is asked to heal it."""
        info = RunInfo(
            kind=job.kind,
            task=task,
            url=url,
            model=self._author or self._replies.model_name,
            started=datetime.now(UTC),
            live_site=job.recorded is not None,
            routine=str(job.routine.path) if job.routine and job.routine.path else None,
            inputs=inputs,
            viewport=context.viewport,
            facts=facts,
            trust=job.trust,
        )
        self._folder = RunFolder(settings.home, info, [*self._images, *job.references], self._secrets)
        self._result = Result(status="failed", run_dir=str(self._folder.path), session_id=settings.session)
        self._transcript: Transcript | None = None
        self._start_url: str | None = None
        self._model_steps, self._earlier_files = 0, len(context.files.known)

    def work(self, start_url: str | None) -> Result:
        """Take steps until the run ends, and store it. Only Ctrl-C and our own bugs escape."""
        try:
            self._work_to_an_end(start_url)
            self._wait_for_downloads()
        except KeyboardInterrupt as interrupt:
            self._end("interrupted", "Interrupted.")
            raise Interrupted(self._result) from interrupt
        finally:
            self._store()
        return self._result

    def _work_to_an_end(self, start_url: str | None) -> None:
        try:
            self._progress.run_started(self._folder.path)
            self._replies.start()
            self._take_steps(start_url)
        except RunEnded as ended:
            self._end(ended.status, str(ended))
            self._result.gave_up = isinstance(ended, GaveUp)
        except (OSError, SetupError) as error:
            self._fail(error)

    def _wait_for_downloads(self) -> None:
        """An answer stands even if the run's time is up before they have come."""
        try:
            if self._result.status not in ("interrupted", "timeout"):
                self._equipment.browser.wait_for_downloads(self._settings)
        except RunEnded as ended:
            if ended.status == "interrupted":
                self._end(ended.status, str(ended))

    def _report_lost_downloads(self) -> None:
        browser, context = self._equipment.browser, self._context
        browser.give_up_downloads("the run ended")
        context.downloads = self._settings.home / "downloads"  # For what the page starts between runs.
        lines = Counter(line_for(event, context.secrets) for event in browser.take_lost_downloads())
        self._warn(*(f"{line} ({times:,} times)" if times > 1 else line for line, times in lines.items()))

    def _take_steps(self, start_url: str | None) -> None:
        job, settings, equipment, context = self._job, self._settings, self._equipment, self._context
        if job.routine:
            equipment.executor.warm_up()
        else:
            # Imported here, while Chrome starts and after all input has been checked: smolagents is slow to load.
            preload("browser_agent.agent.code_agent")
        context.downloads, context.keeps_text = self._folder.path / "downloads", job.keeps_text
        context.witness = self._code.watch or context.witness
        equipment.executor.give(job.variables)
        has_page = bool(start_url) or equipment.browser.in_use
        page = start_url or (equipment.browser.tab.url if has_page and self._code.watch else "")
        login = split_login(page)[1]
        self._start_url = page if login else context.logins.put_into(page) or None
        if ":" in login and "{{" not in context.secrets.redact(login):
            self._progress.notice("The password in the address is stored with the run. A --secret would hide it.")
        self._transcript = self._new_transcript(has_page)
        steps = Steps(
            check_answer=job.check,
            longest_answer=job.longest_answer,
            browser=equipment.browser,
            step_timeout=settings.step_timeout,
            is_step_renewable=settings.is_step_timeout_default,
            secrets=self._secrets,
            replies=self._replies,
            debugger=Debugger(equipment.browser, self._code.execute) if settings.step else None,
            execute=self._code.execute,
            transcript=self._transcript,
            log=StepLog(self._folder, job, context.secrets),
            progress=Tally(self._result, self._progress),
            lookout=Lookout(equipment.browser),
            watch=self._code.watch,
        )
        steps.log.sources.year = (equipment.tape.made if equipment.tape else self._folder.info).started.year
        if self._routine:
            accepted = self._routine.work(steps, start_url, self._ask_to_heal if settings.heal else None)
            self._folder.info.repair = self._routine.repair
            self._warn(*self._routine.warnings)
        else:
            model = None if self._replies.is_replaying or job.author else equipment.endpoints[0].model
            if has_page:
                steps.open(start_url)
            accepted = self._ask(model, steps)
        self._result.status, self._result.answer, self._result.evidence = "done", accepted.answer, accepted.evidence
        self._result.unsupported = accepted.unsupported
        self._folder.info.resembled = [self._folder.add_picture(picture) for picture in accepted.resembled]
        self._warn(*accepted.warnings)
        if job.out:
            self._warn(*write_answer(job.out, self._result, context.files))
        picture_quotes(accepted, steps.log.sources, equipment.browser, self._folder)

    def _new_transcript(self, has_page: bool, *more: str) -> Transcript:
        job, secrets = self._job, self._context.secrets
        how = instructions(self._settings, secrets, self._equipment.tools, has_page)
        system = "\n\n".join([system_prompt(), *standing_guidance(self._settings, secrets)])
        pictures = [*(photo.shown for photo in self._photos), *job.references]
        return Transcript(system, self._memory.turns, "\n\n".join([job.prompt(secrets), how, *more]), pictures)

    def _ask(self, model: Any, steps: Steps) -> Accepted:
        try:
            return self._ask_until_answered(model, steps)
        except RunEnded as ended:
            if not steps.doubted or isinstance(ended, GaveUp) or ended.status in ("interrupted", "diverged"):
                # Noted here, since a routine that cannot be healed ends as `diverged`.
                self._result._met_obstacle |= isinstance(ended, Obstacle)
                raise
            reason = self._context.secrets.redact(str(ended))
            self._warn(f"The model did not answer again, so its first answer stands. {reason}")
            return steps.doubted

    def _ask_until_answered(self, model: Any, steps: Steps) -> Accepted:
        from browser_agent.agent.code_agent import BrowsingCodeAgent

        left, before = self._settings.max_steps - self._model_steps, steps.count.taken
        steps.count.allowed = before + left
        agent = BrowsingCodeAgent(model, self._equipment, steps, self._code.execute)
        accepted = agent.work_on(steps.transcript.task, left) if left else None
        self._model_steps += steps.count.taken - before
        if not accepted:
            allowed = counted(self._settings.max_steps, "step")
            error = (steps.count.last and steps.count.last.error) or ""
            refusal = f" {error}" if error.startswith(NOT_ACCEPTED) else ""
            raise RunEnded("max_steps", f"No answer within {allowed}. Raise --max-steps to allow more.{refusal}")
        return accepted

    def _ask_to_heal(self, steps: Steps, briefing: str) -> Accepted:
        preload("browser_agent.agent.code_agent")
        self._author, self._transcript = None, self._new_transcript(self._equipment.browser.in_use, briefing)
        self._transcript.opening = steps.count.last and replace(steps.count.last, error=None)
        return self._ask(self._equipment.endpoints[0].model, replace(steps, transcript=self._transcript))

    def _use_the_wait(self) -> None:
        """Work that the first step needs, done while the model thinks."""
        equipment = self._equipment
        with suppress(SetupError):  # It is raised again if the thing is really needed.
            equipment.executor.warm_up()
            if self._job.expects_to_browse and not self._settings.no_browser:
                equipment.browser.warm_up()
        in_background(lambda: (equipment.vocabulary.names, equipment.endpoints[0].has_price))

    def _end(self, status: Status, reason: str) -> None:
        self._result.status, self._result.error = status, self._context.secrets.redact(reason)

    def _fail(self, error: OSError | SetupError) -> None:
        self._end("failed", cannot_write(self._folder.path, error) if isinstance(error, OSError) else str(error))
        self._result._met_obstacle |= is_disk_full(error)

    def _store(self) -> None:
        """If something cannot be stored the run has failed, but its answer is still returned."""
        self._report_lost_downloads()
        if self._result.status in ("interrupted", "timeout"):
            self._equipment.browser.stop_loading()
        result, digest = self._result, self._transcript.digest() if self._transcript else ""
        self._recorded.status, self._folder.info.model = result.status, self._author or self._replies.model_name
        _charge(result, self._model.take_unreported())
        result.divergence = (self._routine or self._replies).divergence
        result.files = self._context.files.made_since(self._earlier_files)
        try:
            self._learn()
            self._save_recording()
            self._memory.remember(self._job, result, digest, self._images)
        except SetupError as error:
            self._fail(error)
        try:
            self._folder.finish(result, self._context.clock.elapsed)
        except OSError as error:
            self._fail(error)

    def _learn(self) -> None:
        job, watch, recorded = self._job, self._code.watch, self._recorded
        if job.routine or not (watch and watch.namer):
            return
        recorded.reached_no_page = watch.requests.reached_no_page
        task, tools = job.template or job.task, self._code.foreign_names
        lesson = Lesson(
            watch.statements,
            watch.requests.ignored,
            watch.namer,
            task,
            self._start_url,
            self._result,
            self._secrets,
            tools,
            self._context.viewport,
            recorded.steps[-1].rules if recorded.steps else CURRENT_RULES.number,
        )
        if self._equipment.mode.record_to:
            self._warn(*add_live_steps(lesson, recorded))
        if job.keep_lesson:
            job.keep_lesson(lesson, recorded.why_not_to_keep)
        if job.learn:
            self._warn(*save_routine(lesson, job.learn, recorded.why_not_to_keep, self._folder, self._progress.notice))
        if watch.missed_something:
            self._warn("What you did in the browser yourself is not saved. A routine or a replay will leave it out.")

    def _save_recording(self) -> None:
        if not (tape := self._equipment.tape):
            return
        self._folder.info.not_recorded = missing = list(tape.not_recorded)
        if missing:
            more = ", …" if len(missing) > MISSES_NAMED else ""
            self._progress.notice(f"Not in the recording: {', '.join(missing[:MISSES_NAMED])}{more}")
        try:
            notice = tape.save(self._folder.path)
        finally:
            self._warn(*tape.warnings())
        if notice:
            self._progress.notice(notice)

    def _warn(self, *warnings: str) -> None:
        self._folder.info.warnings += warnings
        self._result.warnings += warnings
        for warning in warnings:
            self._progress.notice(warning)
