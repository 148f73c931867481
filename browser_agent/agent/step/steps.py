"""A run's steps. `Steps.take` is the whole of one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from browser_agent.agent.job import Accepted, Check
from browser_agent.agent.progress import Progress
from browser_agent.agent.step.debugger import Debugger
from browser_agent.agent.step.log import StepLog
from browser_agent.agent.step.looking import Lookout
from browser_agent.agent.step.reply_source import ReplySource
from browser_agent.agent.step.scribe import Scribe
from browser_agent.answers.shapes import as_json_value
from browser_agent.browser.actions.navigation import open_start_page
from browser_agent.browser.journal import Journal
from browser_agent.browser.session import Browser
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed, GaveUp, RunEnded, StepTimedOut
from browser_agent.execution.executor import Answer, Outcome
from browser_agent.model.replies import Action, Reply, parse_reply
from browser_agent.model.transcript import Entry, Transcript
from browser_agent.replay.recorded_run import RecordedStep
from browser_agent.results import Step
from browser_agent.routines.watch import Watch
from browser_agent.safety.redaction import Secrets

NOT_ACCEPTED = "The answer was not accepted"
UNUSABLE_REPLIES_IN_A_ROW = 3
REPEATS_REMEMBERED = 4
# Of a step's time, what is held back for its observation.
OBSERVATION_SHARE, LONGEST_RESERVE = 0.3, 6
SHORTEST_OBSERVATION = 2


@dataclass
class Underway:
    step: Step
    """What is stored."""
    entry: Entry
    """What the model is told."""
    began: float
    reply: Reply
    action_seconds: float = 0
    accepted: Accepted | None = None
    gave_up: str | None = None
    journal: Journal | None = None
    """None until the page has been looked at."""


@dataclass
class Count:
    taken: int = 0
    allowed: int = 0
    """The number of the last step that a model may take. 0 while none is asked."""
    last: Entry | None = None
    """What the model would be told of the latest step."""


@dataclass(kw_only=True)
class Steps:
    check_answer: Check
    longest_answer: int
    browser: Browser
    step_timeout: float
    is_step_renewable: bool
    secrets: Secrets
    replies: ReplySource
    debugger: Debugger | None
    execute: Callable[[str], Outcome]
    transcript: Transcript
    log: StepLog
    progress: Progress
    lookout: Lookout
    watch: Watch | None
    count: Count = field(default_factory=Count)
    """Shared by a routine's steps and those of the model that heals it."""
    doubted: Accepted | None = None
    """An answer that was sent back over its values. It stands if the run would otherwise end without one."""

    _unusable_replies: int = 0
    _recent: list[tuple[object, ...]] = field(default_factory=list)

    def __post_init__(self) -> None:
        context = self.browser.context
        self._clock = context.clock
        if context.keeps_text and not isinstance(context.witness, Scribe):
            context.witness = Scribe(self.browser, context.witness)

    def take(self) -> Underway:
        began, number = self._clock.elapsed, self.count.taken + 1
        if self.doubted and not self._has_step_left():
            raise RunEnded("max_steps", "The recording has no further step.")
        reply = self.replies.next(number, self.transcript)
        action = parse_reply(reply)
        now = self._begin(number, began, reply, action)
        with self._stored(now):
            self.progress.replied(now.step)
            self._judge_reply(now, action)
            code = self._ask_debugger(now) if action.code else None
            answer = self._run(now, code) if code else None
            if answer:
                self._judge_answer(now, answer)
                self._tell_doubt(now)
            self._look(now)
            self._warn_of_repeat(now)
            self._hold_to_recording(now)
        return _unless_given_up(now)

    def follow(self, code: str, line: int | None, is_saved: bool) -> Underway:
        """A step whose code is a routine's."""
        self.count.taken += 1
        self.browser.context.extent = None  # A routine counts in pixels, whoever has healed it.
        step = Step(number=self.count.taken, code=code, line=line, saved_reply=is_saved)
        now = Underway(step, Entry(), self._clock.elapsed, Reply("", rules=self.browser.context.rules))
        with self._stored(now):
            self.progress.replied(step)
            chosen = self._ask_debugger(now) if code else code
            if answer := self._run(now, chosen) if chosen is not None else None:
                self._judge_answer(now, answer)
            self._look(now)
        return _unless_given_up(now)

    def open(self, url: str | None) -> None:
        """Step 0: show the model the start page, or the page that an earlier turn left open."""
        now = Underway(Step(number=0), Entry(), self._clock.elapsed, Reply("", rules=self.replies.opening_rules))
        self.browser.context.rules = now.reply.rules
        with self._action_time(now):
            try:
                if url:
                    with self.browser.context.witness.calling("go_to", {"url": url}):
                        open_start_page(self.browser, url)
                if self.browser.context.is_exact and self.watch:
                    self.watch.conclude()  # So that the page is pictured once, and not also while it loads.
            except (ActionFailed, StepTimedOut) as error:
                now.entry.error = self.browser.context.secrets.redact(str(error) or f"{url} did not load in time.")
        self._look(now)
        with self._stored(now):
            self._hold_to_recording(now)
        self.transcript.opening = now.entry

    def _begin(self, number: int, began: float, reply: Reply, action: Action) -> Underway:
        context = self.browser.context
        context.rules, context.extent, self.count.taken = reply.rules, reply.extent, number
        step = Step(
            number=number,
            thought=action.thought,
            code=action.code,
            saved_reply=reply.saved,
            usage=reply.usage,
            cost_usd=reply.cost,
            model_seconds=round(self._clock.elapsed - began, 3),
        )
        return Underway(step, Entry(action.as_reply, error=action.problem), began, reply)

    @contextmanager
    def _stored(self, now: Underway) -> Iterator[None]:
        """Also a step that the run's end cuts short is kept."""
        try:
            yield
        except BaseException as ending:
            if now.journal is None:
                now.entry.error = now.entry.error or self.secrets.redact(str(ending)) or "Interrupted."
            with suppress(OSError):  # The disk being full may be why the run has ended.
                self._store(now)
            raise
        self._store(now)
        self.count.last = now.entry
        if now.step.number and now.entry.reply:
            self.transcript.add(now.entry)

    def _store(self, now: Underway) -> None:
        now.step.seconds = round(self._clock.elapsed - now.began, 3)
        self.log.add(now.step, now.entry, now.journal or Journal())
        self.progress.step_ended(now.step)

    def _judge_reply(self, now: Underway, action: Action) -> None:
        if now.reply.refusal:
            words = one_line(now.reply.refusal, 300)
            raise RunEnded("failed", f"The model or its content filter refused to answer: {words}")
        self._unusable_replies = self._unusable_replies + 1 if action.problem else 0
        if self._unusable_replies == UNUSABLE_REPLIES_IN_A_ROW:
            text = now.reply.text.strip()
            last = f'The last was: "{one_line(text, 200)}"' if text else "The last was empty."
            raise RunEnded(
                "failed", f"The model gave {UNUSABLE_REPLIES_IN_A_ROW} replies in a row with no code to run. {last}"
            )
        if action.more_blocks:
            now.entry.advice.append("Only your first code block was run. Write one block per reply.")

    def _ask_debugger(self, now: Underway) -> str | None:
        if not self.debugger:
            return now.step.code
        decision = self.debugger.decide(now.step.code)
        now.entry.advice += decision.advice
        if decision.was_taken_over and self.watch:
            self.watch.missed_something = True
        if decision.code != now.step.code:
            # A recording has to hold what was really run.
            now.step.code = decision.code or ""
            now.reply.text = f"{now.step.thought}\n```python\n{decision.code or 'pass'}\n```"
        return decision.code

    @contextmanager
    def _action_time(self, now: Underway) -> Iterator[None]:
        reserve = max(SHORTEST_OBSERVATION, min(LONGEST_RESERVE, OBSERVATION_SHARE * self.step_timeout))
        limit = self.step_timeout - min(reserve, self.step_timeout / 2)
        with self._clock.limit(limit, self.is_step_renewable):
            yield
            now.action_seconds += limit - self._clock.step_seconds_left

    def _run(self, now: Underway, code: str) -> Answer | None:
        with self._action_time(now):
            outcome = self.execute(code)
        now.entry.output, now.entry.error, now.gave_up = outcome.output, outcome.error, outcome.gave_up
        now.entry.advice += outcome.losses
        return outcome.answer

    def _judge_answer(self, now: Underway, answer: Answer) -> None:
        self.log.add_texts(now.step.number, self.browser.context.journal)
        try:
            with self._action_time(now):  # Reading a generator runs its code.
                parts = [
                    as_json_value(part, now.reply.rules, self.longest_answer)
                    for part in (answer.value, answer.evidence)
                ]
            value, evidence = self.secrets.redact(parts)
            sources = self.log.sources
            sources.rules, sources.check_clock, sources.redact = now.reply.rules, self._clock.check, self.secrets.redact
            now.accepted = self.check_answer(value, evidence, sources)
        except ActionFailed as error:
            now.entry.error = f"{NOT_ACCEPTED}: {self.secrets.redact(str(error))}"

    def _tell_doubt(self, now: Underway) -> None:
        if not (now.accepted and now.accepted.doubt) or self.doubted:
            return
        doubt, now.accepted = now.accepted.doubt, now.accepted.if_unanswered or now.accepted
        if self._has_step_left():
            now.entry.error = f"{NOT_ACCEPTED} yet: {self.secrets.redact(doubt)}"
            self.doubted, now.accepted = now.accepted, None

    def _has_step_left(self) -> bool:
        return self.count.taken < self.count.allowed and self.replies.has_reply(self.count.taken + 1)

    def _look(self, now: Underway) -> None:
        with self._clock.limit(max(SHORTEST_OBSERVATION, self.step_timeout - now.action_seconds)):
            now.journal = self.lookout.look(now.entry)
            if self.watch:
                self.watch.step_ended(now.journal)
        now.entry.notes += self.replies.notes_for_live_model()

    def _warn_of_repeat(self, now: Underway) -> None:
        entry, page = now.entry, now.entry.page
        outcome = (now.step.code, entry.output, entry.error, page and (page.url, page.status, page.text))
        if now.step.code not in ("", "pass") and (times := self._recent.count(outcome)):
            entry.advice.append(f"You have repeated this code {times + 1} times with the same result. Try another way.")
        self._recent = [*self._recent, outcome][-REPEATS_REMEMBERED:]

    def _hold_to_recording(self, now: Underway) -> None:
        entry, journal = now.entry, now.journal or Journal()
        url = entry.page.url if entry.page else None
        seen = RecordedStep(
            number=now.step.number, failed=bool(entry.error), url=url, found=journal.found, refs=journal.refs_used
        )
        self.replies.step_ended(seen, now.reply, entry.error, answered=bool(now.accepted or now.gave_up))
        if seen.answer_outdated:
            now.accepted = now.gave_up = None
            entry.advice.append("The answer was not accepted: it was written before the site changed. Check it.")


def _unless_given_up(now: Underway) -> Underway:
    if now.gave_up:
        raise GaveUp(now.gave_up)
    return now
