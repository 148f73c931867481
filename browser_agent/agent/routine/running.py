"""A routine's run from its start page to its end, with any healing on the way."""

from dataclasses import dataclass, field

from browser_agent.agent.job import Accepted, Job
from browser_agent.agent.routine.following import Follower, Stop
from browser_agent.agent.routine.healing import AskModel, Healer
from browser_agent.agent.step.code import CodeRunner
from browser_agent.agent.step.steps import Steps
from browser_agent.errors import RunEnded
from browser_agent.replay.divergence import task_difference
from browser_agent.replay.recorded_run import RecordedRun
from browser_agent.results import Divergence
from browser_agent.safety.logins import revealed


@dataclass
class RoutineRun:
    job: Job
    code: CodeRunner
    as_recorded: RecordedRun
    """This run's task, as a recording would hold it."""
    divergence: Divergence | None = None
    repair: str | None = None
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        assert self.job.routine
        self._original = self.job.routine
        self._routine = self._original.moved_to(self.job.moves_to)

    def work(self, steps: Steps, start_url: str | None, ask_model: AskModel | None) -> Accepted:
        """`ask_model` is None unless it may heal."""
        routine, browser, context = self._routine, steps.browser, steps.browser.context
        if self.job.recorded:
            self._hold_to_task(self.job.recorded)
            context.notify(
                f"Running saved steps of {self.job.recorded.model} on the live site. No live model is asked."
            )
        context.is_exact, context.inputs = True, set(self.job.inputs.values())
        context.rules = steps.replies.live_rules = routine.rules
        if start_url or browser.in_use:
            steps.open(start_url and revealed(start_url, context.secrets))
        follower = Follower(routine, steps, self.code)
        ending = follower.follow_from(routine.first_position)
        healer = None
        while isinstance(ending, Stop) and ending.can_be_healed and ask_model:
            healer, self.divergence = (
                healer or Healer(follower, self.job, ask_model),
                self.divergence or ending.divergence,
            )
            ending = healer.heal(ending)
        if isinstance(ending, Stop):
            self.divergence = ending.divergence
            raise RunEnded(
                "diverged", f"The {'routine' if routine.path else 'replay'} diverged. {ending.divergence.reason}"
            )
        if healer:
            self.repair, self.warnings = healer.save(self._original, browser.settings.home / "locks")
        self.warnings += context.secrets.redact(list(dict.fromkeys(follower.watch.shortfalls)))  # No model sees them.
        if self.repair:
            context.notify(f"Updated {routine.path}:\n{self.repair}")
        return ending

    def _hold_to_task(self, recorded: RecordedRun) -> None:
        if difference := task_difference(recorded, self.as_recorded.model_copy(update={"url": recorded.url})):
            self.divergence = Divergence(step=0, reason=difference)
            raise RunEnded("diverged", f"The replay diverged before step 1. {difference}")
