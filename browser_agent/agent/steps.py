"""One step: get a reply, run its code, then look at the page."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from smolagents import ActionStep, TokenUsage

from browser_agent.agent.debugger import Decision, Stepper
from browser_agent.agent.job import Accepted, Job
from browser_agent.agent.progress import Progress
from browser_agent.agent.reply_source import ReplySource
from browser_agent.agent.step_log import StepLog
from browser_agent.answers.shapes import as_json_value
from browser_agent.browser.actions.navigation import open_start_page
from browser_agent.browser.journal import Journal
from browser_agent.browser.page.changes import changes_between
from browser_agent.browser.page.observing import Observation, observe
from browser_agent.browser.real_helium import helium_drives
from browser_agent.browser.session import Browser
from browser_agent.core.images import Picture
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed, RunEnded, StepTimedOut
from browser_agent.execution.executor import Answer, GuardedExecutor
from browser_agent.model.replies import Reply, parse_reply
from browser_agent.model.spending import cost_of
from browser_agent.model.transcript import OTHER_PICTURES, SCREENSHOTS, Entry, Transcript
from browser_agent.replay.recording import RecordedStep
from browser_agent.results import Step
from browser_agent.settings import Settings

UNUSABLE_REPLIES_IN_A_ROW = 3
REPEATS_REMEMBERED = 4
# Of a step's time, what is held back for its observation.
OBSERVATION_SHARE, LONGEST_RESERVE = 0.3, 6
SHORTEST_OBSERVATION = 2


@dataclass
class Underway:
    step: Step
    began: float
    entry: Entry = field(default_factory=Entry)
    reply: Reply | None = None
    action_seconds: float = 0
    acted: bool = False


@dataclass(kw_only=True)
class Steps:
    job: Job
    settings: Settings
    browser: Browser
    executor: GuardedExecutor
    replies: ReplySource
    transcript: Transcript
    log: StepLog
    progress: Progress
    stepper: Stepper | None
    user_callbacks: list[Callable[..., Any]]
    load_names: Callable[[], None]
    """Gives the executor its vocabulary, which is slow to import and so waits for the first reply."""

    accepted: Accepted | None = None
    _underway: Underway | None = None
    _last_page: Observation | None = None
    _unusable_replies: int = 0
    _recent: list[tuple[object, ...]] = field(default_factory=list)

    def open(self, url: str | None) -> None:
        """Step 0: show the model the start page, or the page that an earlier turn left open."""
        clock = self.browser.context.clock
        self._underway = underway = Underway(Step(number=0), clock.elapsed)
        with clock.limit(self._action_limit):
            try:
                if url:
                    open_start_page(self.browser, url)
            except (ActionFailed, StepTimedOut) as error:
                underway.entry.error = self.browser.context.secrets.redact(str(error)) or f"{url} did not load in time."
            underway.action_seconds = self._action_limit - clock.step_seconds_left
        self.transcript.opening = underway.entry
        self._end(underway, self._look(underway))

    def take(self, memory: ActionStep) -> str | None:
        clock = self.browser.context.clock
        began = clock.elapsed
        reply = self.replies.next(memory.step_number, self.transcript)
        action = parse_reply(reply)
        step = Step(number=memory.step_number, thought=action.thought, code=action.code, saved_reply=reply.saved)
        step.usage, step.cost_usd = reply.usage, cost_of(self.replies.model_name, reply.usage)
        step.model_seconds = round(clock.elapsed - began, 3)
        entry = Entry(action.as_reply, error=action.problem)
        self._underway = underway = Underway(step, began, entry, reply)
        memory.model_output, memory.code_action = reply.text, action.code
        memory.token_usage = TokenUsage(reply.usage.input_tokens, reply.usage.output_tokens)
        self.progress.replied(step)
        self._unusable_replies = self._unusable_replies + 1 if action.problem else 0
        if self._unusable_replies == UNUSABLE_REPLIES_IN_A_ROW:
            last = f'The last was: "{one_line(reply.text, 200)}"' if reply.text.strip() else "The last was empty."
            raise RunEnded(
                "failed", f"The model gave {self._unusable_replies} replies in a row with no code to run. {last}"
            )
        if action.more_blocks:
            entry.advice.append("Only your first code block was run. Write one block per reply.")
        if not action.problem:
            self._act(underway)
        underway.acted = True
        return entry.error

    def after_step(self, memory: ActionStep, agent: Any) -> None:
        """The screenshot callback. smolagents also calls it for a step that the run's end has cut short."""
        underway = self._underway
        if not (underway and underway.acted):
            return
        entry = underway.entry
        journal = self._look(underway)
        self._warn_of_repeat(underway)
        self._end(underway, journal)
        memory.is_final_answer = self.accepted is not None
        memory.action_output = self.accepted and self.accepted.answer
        memory.observations = described = entry.describe()
        memory.observations_images = [entry.screenshot.open()] if entry.screenshot else None
        for old in agent.memory.steps[-SCREENSHOTS:][:1]:
            if isinstance(old, ActionStep):
                old.observations, old.observations_images = one_line(old.observations, 300), None
        self.transcript.add(entry)
        self._call_user_callbacks(memory, agent)
        if memory.observations != described:
            entry.rewritten = self.browser.context.secrets.redact(str(memory.observations or ""))

    def store_unfinished(self, reason: str) -> None:
        """Keep the reply of a step that the run's end has cut short."""
        if (underway := self._underway) and underway.reply:
            underway.entry.error = underway.entry.error or reason
            self._store(underway, Journal())

    @property
    def _action_limit(self) -> float:
        whole = self.settings.step_timeout
        reserve = max(SHORTEST_OBSERVATION, min(LONGEST_RESERVE, OBSERVATION_SHARE * whole))
        return whole - min(reserve, whole / 2)

    def _act(self, underway: Underway) -> None:
        clock, entry = self.browser.context.clock, underway.entry
        self.load_names()
        decision = self.stepper.decide(underway.step.code) if self.stepper else Decision(underway.step.code)
        entry.advice += filter(None, [decision.advice])
        if decision.code != underway.step.code and underway.reply:
            # A recording has to hold what was really run.
            underway.step.code = decision.code or ""
            underway.reply.text = f"{underway.step.thought}\n```python\n{decision.code or 'pass'}\n```"
        if decision.code is None:
            return
        with clock.limit(self._action_limit):
            outcome = self.executor.execute(decision.code)
            underway.action_seconds = self._action_limit - clock.step_seconds_left
        entry.output, entry.error = outcome.output, outcome.error
        if outcome.answer:
            entry.error = self._judge(outcome.answer, underway.step.number)

    def _judge(self, answer: Answer, number: int) -> str | None:
        context = self.browser.context
        self.log.add_texts(number, context.journal)
        try:
            value, evidence = context.secrets.redact(as_json_value([answer.value, answer.evidence]))
            self.accepted = self.job.check(value, evidence, self.log.sources)
        except ActionFailed as error:
            return f"The answer was not accepted: {error}"
        return None

    def _look(self, underway: Underway) -> Journal:
        context, entry = self.browser.context, underway.entry
        with context.clock.limit(max(SHORTEST_OBSERVATION, self.settings.step_timeout - underway.action_seconds)):
            page = observe(self.browser)
        journal, before = context.take_journal(), self._last_page
        if page:
            page.url, page.title = context.secrets.redact([page.url, page.title])
            page.status = context.secrets.redact(page.status)
            entry.screenshot = Picture(page.screenshot, "Screenshot") if page.screenshot else None
            journal.notes += changes_between(before, page, journal, failed=bool(entry.error))
        if len(journal.pictures) > OTHER_PICTURES:
            journal.note(
                f"Only the last {OTHER_PICTURES} of the {len(journal.pictures)} pictures can be shown at once."
            )
        entry.pictures = journal.pictures[-OTHER_PICTURES:]
        entry.notes = context.secrets.redact([*journal.notes, *self.replies.notes_for_live_model()])
        entry.page = self._last_page = page
        return journal

    def _warn_of_repeat(self, underway: Underway) -> None:
        entry, page = underway.entry, underway.entry.page
        outcome = (underway.step.code, entry.output, entry.error, page and (page.url, page.status, page.text))
        if underway.step.code and (times := self._recent.count(outcome)):
            entry.advice.append(f"You have repeated this code {times + 1} times with the same result. Try another way.")
        self._recent = [*self._recent, outcome][-REPEATS_REMEMBERED:]

    def _store(self, underway: Underway, journal: Journal) -> None:
        step, entry = underway.step, underway.entry
        self._underway = None
        step.seconds = round(self.browser.context.clock.elapsed - underway.began, 3)
        self.log.add(step, entry, journal)
        self.progress.step_ended(step)

    def _end(self, underway: Underway, journal: Journal) -> None:
        entry = underway.entry
        url = entry.page.url if entry.page else None
        seen = RecordedStep(
            number=underway.step.number, failed=bool(entry.error), url=url, found=journal.found, refs=journal.refs_used
        )
        try:
            self.replies.step_ended(seen, underway.reply, entry.error, answered=self.accepted is not None)
            if seen.answer_outdated:
                self.accepted = None
                entry.advice.append("The answer was not accepted: it was written before the site changed. Check it.")
        finally:
            self._store(underway, journal)

    def _call_user_callbacks(self, memory: ActionStep, agent: Any) -> None:
        for callback in self.user_callbacks:
            try:
                with helium_drives(self.browser):
                    _call(callback, memory, agent)
            except Exception as error:
                name = getattr(callback, "__name__", type(callback).__name__)
                raise RunEnded("failed", f"The step callback {name} raised {type(error).__name__}: {error}") from error


def _call(callback: Callable[..., Any], memory: ActionStep, agent: Any) -> None:
    parameters = inspect.signature(callback).parameters
    if len(parameters) == 1:
        callback(memory)
    elif "agent" in parameters or any(each.kind == each.VAR_KEYWORD for each in parameters.values()):
        callback(memory, agent=agent)
    else:
        callback(memory, agent)
