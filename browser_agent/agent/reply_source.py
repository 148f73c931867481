"""Where a run's replies come from: the recording while it still holds, otherwise the live model."""

from collections.abc import Callable

from browser_agent.agent.progress import Progress
from browser_agent.browser.page.idling import IdlePage
from browser_agent.browser.session import Browser
from browser_agent.errors import RunEnded
from browser_agent.model.asking import LiveModel
from browser_agent.model.replies import Reply
from browser_agent.model.transcript import Transcript
from browser_agent.replay.divergence import Replay
from browser_agent.replay.recording import RecordedRun, RecordedStep
from browser_agent.replay.tape import RunTape, replays_replies


class ReplySource:
    def __init__(
        self,
        run: RecordedRun,
        tape: RunTape | None,
        browser: Browser,
        live: Callable[[], LiveModel],
        progress: Progress,
    ) -> None:
        self._run, self._tape, self._browser, self._live, self._progress = run, tape, browser, live, progress
        self._live_name = run.model
        self._replay: Replay | None = None
        self.while_waiting: Callable[[], None] = lambda: None
        if tape:
            tape.begin(run)
            if tape.playing and replays_replies(browser.settings):
                self._replay = Replay(tape, run)
                run.model = self._replay.model

    @property
    def model_name(self) -> str:
        return self._run.model

    @property
    def is_replaying(self) -> bool:
        return self._replay is not None

    def start(self) -> None:
        if self._replay:
            self._diverge_if(self._replay.check_task(), "before step 1")
        if self._replay:
            self._progress.notice(f"Replaying saved replies of {self.model_name}. No live model is asked.")

    def next(self, number: int, transcript: Transcript) -> Reply:
        if self._replay and not self._replay.step(number):
            self._diverge_if(
                "Expected the run to have ended, as the recording does; saw no answer yet.", f"at step {number}"
            )
        saved = self._replay and self._replay.step(number)
        self._browser.refs.recorded = saved.refs if saved else {}
        if saved:
            self._browser.context.clock.sleep(saved.pause)
            return Reply("\n".join(saved.reply), saved.cut_off, saved=True, pause=saved.pause)
        idle_page = IdlePage(self._browser) if self._browser.settings.record else None
        reply = self._live().reply_to(transcript, self.while_waiting)
        reply.pause = idle_page.seconds_of_change() if idle_page else 0
        return reply

    def notes_for_live_model(self) -> list[str]:
        if self._replay or not self._tape:
            return []
        notes, self._tape.missing_pages = self._tape.missing_pages, []
        return [f"This run sees only recorded pages. {note}" for note in notes[:3]] if self._tape.playing else []

    def step_ended(self, seen: RecordedStep, reply: Reply | None, error: str | None, answered: bool) -> None:
        """Record the step and hold it to the replay. Sets `seen.answer_outdated`."""
        if not self._tape:
            return
        if reply:
            seen.reply, seen.cut_off, seen.pause = reply.text.split("\n"), reply.cut_off, reply.pause
        self._run.steps.append(seen)
        if replay := self._replay:
            self._diverge_if(replay.check_step(seen, error), f"at step {seen.number}")
            saved = replay.step(seen.number)
            seen.answer_outdated = answered and (not self.is_replaying or bool(saved and saved.answer_outdated))

    def _diverge_if(self, difference: str | None, when: str) -> None:
        if not difference or not self._tape:
            return
        if not self._browser.settings.heal:
            raise RunEnded("diverged", f"The replay diverged {when}. {difference}")
        self._progress.notice(f"The replay diverged {when}; the live model and site take over. {difference}")
        self._replay, self._tape.playing, self._run.model = None, False, self._live_name
