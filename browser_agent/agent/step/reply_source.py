"""Where a run's replies come from: the recording while it still holds, otherwise the live model."""

from browser_agent.agent.equipment import Equipment
from browser_agent.browser.page.idling import IdlePage
from browser_agent.core.rules import CURRENT_RULES, RULES, Rules
from browser_agent.core.screen import Size
from browser_agent.errors import RunEnded
from browser_agent.model.asking import Author
from browser_agent.model.replies import Reply, names_in_code
from browser_agent.model.transcript import Transcript
from browser_agent.replay.divergence import Replay
from browser_agent.replay.recorded_run import RecordedRun, RecordedStep
from browser_agent.results import Divergence
from browser_agent.safety.redaction import Secrets

MISSING_PAGES_NAMED = 3


class ReplySource:
    def __init__(self, run: RecordedRun, equipment: Equipment, live: Author, secrets: Secrets) -> None:
        self._run, self._live, self._secrets = run, live, secrets
        self._mode, self._tape, self._browser = equipment.mode, equipment.tape, equipment.browser
        self._notify = equipment.context.notify
        self._replay: Replay | None = None
        self.divergence: Divergence | None = None
        self.live_rules = CURRENT_RULES
        """A routine's own, also while it is healed, so that the new lines fit the others."""
        if self._tape:
            self._tape.begin(run)
            if self._tape.playing and self._mode.code_from == "recording":
                self._replay = Replay(self._tape, run)
                run.model = self._replay.model

    @property
    def model_name(self) -> str:
        return self._run.model

    @property
    def is_replaying(self) -> bool:
        return self._replay is not None

    @property
    def opening_rules(self) -> Rules:
        saved = self._replay and self._replay.step(0)
        return RULES[saved.rules] if saved else self.live_rules

    def start(self) -> None:
        if self._replay:
            self._diverge_if(self._replay.check_task(), 0, "before step 1")
        if self._replay:
            self._notify(f"Replaying saved replies of {self.model_name}. No live model is asked.")

    def has_reply(self, number: int) -> bool:
        """A recording may have been made with fewer steps allowed."""
        return not self._replay or self._replay.step(number) is not None

    def next(self, number: int, transcript: Transcript) -> Reply:
        if self._replay and not self._replay.step(number):
            self._diverge_if(
                "Expected the run to have ended, as the recording does; saw no answer yet.",
                number - 1,
                f"at step {number}",
            )
        saved = self._replay and self._replay.step(number)
        self._browser.refs.recorded = saved.refs if saved else {}
        if saved:
            self._browser.context.clock.sleep(saved.pause)
            text, rules, extent = "\n".join(saved.reply), RULES[saved.rules], saved.extent and Size(*saved.extent)
            return Reply(text, saved.cut_off, saved=True, pause=saved.pause, rules=rules, extent=extent)
        idle_page = IdlePage(self._browser) if self._mode.record_to else None
        reply = self._live.reply_to(transcript)
        reply.rules = self.live_rules
        reply.pause = idle_page.seconds_of_change() if idle_page else 0
        self._run.model = self._live.name
        return reply

    def notes_for_live_model(self) -> list[str]:
        if self._replay or not self._tape:
            return []
        missing, self._tape.missing_pages = self._tape.missing_pages, []
        if not self._tape.playing:
            return []
        notes = [f"This run sees only recorded pages. {note}" for note in missing[:MISSING_PAGES_NAMED]]
        return self._secrets.redact(notes)

    def step_ended(self, seen: RecordedStep, reply: Reply, error: str | None, answered: bool) -> None:
        """Record the step and hold it to the replay. Sets `seen.answer_outdated`."""
        if not self._tape:
            return
        if reply.text:
            # The code has to run again, also where a secret happens to be spelt like one of its names.
            seen.reply = self._secrets.sparing(names_in_code(reply)).redact(reply.text).split("\n")
        seen.cut_off, seen.pause, seen.rules = reply.cut_off, reply.pause, reply.rules.number
        seen.extent = None if reply.extent == self._browser.context.viewport else reply.extent
        self._run.steps.append(seen)
        if replay := self._replay:
            self._diverge_if(replay.check_step(seen, error), seen.number, f"at step {seen.number}")
            saved = replay.step(seen.number)
            seen.answer_outdated = answered and (not self.is_replaying or bool(saved and saved.answer_outdated))

    def _diverge_if(self, difference: str | None, step: int, when: str) -> None:
        if not difference or not self._tape:
            return
        self.divergence = Divergence(step=step, reason=self._secrets.redact(difference))
        if self._mode.on_divergence == "stop":
            raise RunEnded("diverged", f"The replay diverged {when}. {difference}")
        self._notify(f"The replay diverged {when}; the live model and site take over. {difference}")
        self._replay, self._tape.playing, self._run.model = None, False, self._live.name
