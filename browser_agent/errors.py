"""The three kinds of failure: a broken set-up, a wrong action, and the end of a run."""

from typing import Literal

Status = Literal["done", "max_steps", "timeout", "budget", "failed", "diverged", "interrupted"]


class SetupError(Exception):
    """Bad usage, settings or input. The message names the cause and the remedy in one line."""


class ChromeIsGone(SetupError):
    """The running Chrome that was named does not answer."""


class ActionFailed(Exception):
    """An action could not be done. The message goes back to the model."""


class NotFound(ActionFailed, LookupError):
    """Nothing on the page fits. A LookupError, as in Helium."""


class StepTimedOut(BaseException):
    """The step's time is up. Not an Exception, so that generated code cannot catch it."""


class RunEnded(BaseException):
    """The run is over without an answer. Not an Exception, so that generated code cannot catch it."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status: Status = status


class Obstacle(RunEnded):
    """No other task would fare better: the key is refused, say."""

    def __init__(self, reason: str) -> None:
        super().__init__("failed", reason)


class GaveUp(RunEnded):
    def __init__(self, reason: str) -> None:
        super().__init__("failed", reason)
