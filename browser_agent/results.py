"""What a run hands back: its steps as they end, and its result."""

import json
from typing import Any, Literal, get_args

from pydantic import BaseModel, PrivateAttr, SerializerFunctionWrapHandler, model_serializer

from browser_agent.errors import Status

EXIT_STATUS = {"done": 0, "diverged": 3, "interrupted": 130}
POINTERS_NAMED = 20

VerdictName = Literal["match", "mismatch", "inconclusive"]
VERDICTS = get_args(VerdictName)
VERDICT_EXIT_STATUS: dict[VerdictName, int] = {"match": 0, "mismatch": 4, "inconclusive": 5}


class Usage(BaseModel):
    input_tokens: int = 0
    output_tokens: int = 0
    """With any thinking."""
    cached_tokens: int = 0
    """The part of `input_tokens` that was read from the provider's cache."""

    @property
    def total(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cached_tokens=self.cached_tokens + other.cached_tokens,
        )


class Mark(BaseModel):
    """Where an action landed, in pixels of the screenshot."""

    x: float
    y: float
    width: float
    height: float
    label: str
    hit_nothing: bool = False
    """Whether it was a click on the page's bare background."""


class StoredPicture(BaseModel):
    path: str
    label: str
    source: str | None = None
    """What evidence calls this picture: a URL or `gallery:NAME`. None for the user's own images."""


class Step(BaseModel):
    """One reply of the model and what came of it. Step 0 opens `url`. Paths are relative to the run folder."""

    number: int
    thought: str = ""
    code: str = ""
    output: str = ""
    error: str | None = None
    notes: list[str] = []
    """What the actions did, and what the page did in turn."""
    changed_nothing: bool = False
    """Whether it acted, and the page showed no sign of it."""
    failures: list[str] = []
    """The notes that tell of a failure, such as an HTTP error. Requests in the background are left out."""
    observation: str = ""
    """All that the model was told."""
    url: str | None = None
    title: str | None = None
    screenshot: str | None = None
    marks: list[Mark] = []
    marked_screenshot: str | None = None
    """The page just before the action, which is what `marks` refer to."""
    pictures: list[StoredPicture] = []
    console_errors: list[str] = []
    saved_reply: bool = False
    line: int | None = None
    """Where its code starts in the routine, if it came from one."""
    seconds: float = 0
    model_seconds: float = 0
    usage: Usage = Usage()
    cost_usd: float | None = None


class Divergence(BaseModel):
    """Where a run left its recording or routine."""

    step: int
    line: int | None = None
    """Of the routine's file."""
    reason: str
    """What was expected and what was seen."""


class Result(BaseModel):
    status: Status
    answer: Any = None
    error: str | None = None
    steps: int = 0
    usage: Usage = Usage()
    run_dir: str | None = None
    session_id: str | None = None
    cost_usd: float | None = None
    saved_replies: int = 0
    """How many of the replies came from a recording, not from a live model."""
    evidence: list[dict[str, Any]] | None = None
    """With `cite`: each piece's `source`, `quote` and `step`."""
    unsupported: list[str] | None = None
    """With `cite` and a structured answer: JSON pointers to the values that no source holds."""
    files: list[str] = []
    """Paths of what the run downloaded or saved."""
    warnings: list[str] = []
    """What fell short without ending the run, such as a download that did not finish."""
    gave_up: bool = False
    """Whether the code called `give_up`. The status is then `failed`, and `error` is the reason."""
    divergence: Divergence | None = None
    """Also set for a run that was healed: the first place at which it diverged."""
    _met_obstacle: bool = PrivateAttr(False)
    """Whether it failed for a cause that would fail any other task too."""

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS.get(self.status, 1)

    @property
    def answer_text(self) -> str:
        """The answer itself if it is text, otherwise its JSON."""
        answer = self.model_dump(mode="json", include={"answer"})["answer"]
        return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)

    @property
    def reply_text(self) -> str:
        """For a host that takes only a string: the answer, or why there is none."""
        return self.answer_text if self.status == "done" else f"No answer ({self.status}): {self.error}"

    @property
    def unsupported_text(self) -> str:
        """Empty if there is nothing to warn of."""
        named, rest = (self.unsupported or [])[:POINTERS_NAMED], len(self.unsupported or []) - POINTERS_NAMED
        more = f" and {rest:,} more" if rest > 0 else ""
        return f"Not found in any source: {', '.join(named)}{more}" if named else ""

    @model_serializer(mode="wrap")
    def _omit_what_does_not_apply(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        optional = ("evidence", "unsupported", "divergence")
        return {name: value for name, value in serialize(self).items() if name not in optional or value is not None}


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run, raised again once the run has been saved."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result
