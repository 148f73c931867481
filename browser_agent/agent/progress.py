"""How a caller follows a run as it goes."""

from pathlib import Path

from browser_agent.results import Step


class Progress:
    """Does nothing; subclass it and override what you need."""

    def run_started(self, run_dir: Path) -> None: ...

    def replied(self, step: Step) -> None:
        """The step has its thought and code, which has not run yet."""

    def step_ended(self, step: Step) -> None: ...

    def notice(self, text: str) -> None:
        """A retry, a replay going live, or something else that the user should know."""
