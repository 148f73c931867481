"""What a recording holds of one run: its task, its replies, and what a replay of each has to meet."""

from pydantic import BaseModel


class RecordedStep(BaseModel):
    """A reply, and what a replay of it has to meet. Step 0 opens the start page and has no reply."""

    number: int
    reply: list[str] = []
    """By line, for the sake of diffs."""
    cut_off: bool = False
    failed: bool = False
    url: str | None = None
    found: list[str] = []
    refs: dict[int, str] = {}
    pause: float = 0
    """Seconds for which the page went on changing while the model wrote this reply."""
    answer_outdated: bool = False
    """The reply was a saved one whose answer a heal did not take, because its step had diverged."""
    rules: int = 1
    """The number of the `Rules` that it ran under."""
    extent: tuple[int, int] | None = None
    """How far its `Point`s count across and down the page. None for pixels."""


class RecordedRun(BaseModel):
    kind: str = "run"
    task: str
    url: str | None = None
    images: list[str] = []
    """A digest of each picture that came with the task."""
    references: list[str] | None = None
    """The same for the claimed gallery entry's pictures and notes. None if they are not to be compared."""
    model: str
    status: str | None = None
    steps: list[RecordedStep] = []
    inputs: dict[str, str] = {}
    facts: list[str] = []
    trust: list[str] = []
    live: list[str] | None = None
    """The steps as a routine, by line, for `--live-site`. None in version 1."""
    reached_no_page: bool = False
    """It tried to open pages, and got only network errors and server errors."""

    @property
    def why_not_to_keep(self) -> str | None:
        """Why it must not take the place of an earlier recording or routine."""
        if self.reached_no_page:
            return "No page could be opened"
        return None if self.status == "done" else "The run did not finish"
