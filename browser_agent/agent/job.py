"""One task, as the runner takes it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from PIL import Image

from browser_agent.agent.photos import Original, Photo
from browser_agent.answers.reading.records import Cell
from browser_agent.answers.shapes import MAX_ANSWER_CHARACTERS
from browser_agent.answers.sources import Sources
from browser_agent.browser.context import RunContext
from browser_agent.core import images
from browser_agent.core.files import read_bytes
from browser_agent.core.images import Picture
from browser_agent.errors import SetupError
from browser_agent.model.asking import Author
from browser_agent.net.fetching import fetch_image
from browser_agent.replay.recorded_run import RecordedRun
from browser_agent.routines.file import Routine
from browser_agent.routines.learning.lesson import Lesson
from browser_agent.safety.redaction import Secrets

MAX_TASK_CHARACTERS = 100_000
MAX_IMAGES = 16

ImageSource = str | Path | bytes | Image.Image
Functions = dict[str, Callable[..., Any]]


@dataclass
class Accepted:
    answer: Any
    evidence: list[dict[str, Any]] | None = None
    unsupported: list[str] | None = None
    doubt: str | None = None
    """What the model is told once, if it has a step left in which to answer again."""
    within_answer: list[dict[str, Any]] = field(default_factory=list)
    """Checked evidence that is part of the answer itself, as a verdict's and its facts' is."""
    warnings: list[str] = field(default_factory=list)
    resembled: list[Picture] = field(default_factory=list)
    if_unanswered: "Accepted | None" = None
    """What stands in its place if the model does not answer the doubt."""
    samples: list[Cell] = field(default_factory=list)
    """If the product chose the evidence itself, the cells that it quotes."""


Check = Callable[[Any, Any, Sources], Accepted]
"""Takes `final_answer`'s value and evidence. Raises ActionFailed to send the answer back to the model."""


@dataclass
class Job:
    task: str
    """As the user put it; for `verify`, the claim."""
    prompt: Callable[[Secrets], str]
    """The task for the model. Only what the user wrote is redacted in it, never our own words."""
    check: Check
    kind: Literal["run", "verify"] = "run"
    url: str | None = None
    images: list[ImageSource] = field(default_factory=list)
    image_label: str = "Task image"
    references: list[Picture] = field(default_factory=list)
    """Shown after the task's own images."""
    reference_texts: dict[str, str] = field(default_factory=dict)
    reference_digests: list[str] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)
    trust: list[str] = field(default_factory=list)
    functions: Callable[[RunContext, Functions], Functions] = lambda _context, _verbs: {}
    """Further names for the model's code, which may build on the verbs."""
    answer_words: frozenset[str] = frozenset()
    """The field names and fixed values that an answer must use, even if a secret is spelt like one."""
    variables: dict[str, Any] = field(default_factory=dict)
    keeps_text: bool = False
    expects_to_browse: bool = True
    inputs: dict[str, str] = field(default_factory=dict)
    template: str = ""
    """The task before its inputs were filled in."""
    learn: Path | None = None
    out: Path | None = None
    """Where the answer is also written."""
    longest_answer: int = MAX_ANSWER_CHARACTERS
    routine: Routine | None = None
    """The code, if no model writes it."""
    moves_to: str | None = None
    """An address on the origin to which the routine's own are moved."""
    recorded: RecordedRun | None = None
    """With `--live-site`: the run that the routine was made from."""
    author: Callable[[RunContext], Author] | None = None
    """Who writes the code in the model's place."""
    keep_lesson: Callable[[Lesson, str | None], None] | None = None
    """Is given what a routine could be made from, and any reason not to make one."""

    def __post_init__(self) -> None:
        noun = "claim" if self.kind == "verify" else "task"
        if not self.task.strip():
            raise SetupError(f"The {noun} is empty.")
        if len(self.task) > MAX_TASK_CHARACTERS:
            raise SetupError(f"The {noun} has {len(self.task):,} characters; the limit is {MAX_TASK_CHARACTERS:,}.")
        if len(self.images) > MAX_IMAGES:
            raise SetupError(f"There are {len(self.images)} images; the limit is {MAX_IMAGES}.")

    def load_images(self, context: RunContext) -> list[tuple[Photo, str]]:
        """Each image, and a digest of what it was made from. The label leaves out file names, which can mislead."""
        loaded = []
        for number, source in enumerate(self.images, 1):
            label = f"{self.image_label} {number}"
            if isinstance(source, Image.Image):
                data, image = source.tobytes(), images.flatten(source, max(source.size))
                file = images.without_loss(image)
                image.thumbnail((images.LONGEST_SIDE, images.LONGEST_SIDE))
            else:
                data = file = _bytes_of(source, context)
                image = images.decode(data, label if isinstance(source, bytes) else str(source))
            loaded.append((Photo(Picture(images.encode(image), label), Original(file)), digest(data)))
        return loaded


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _bytes_of(source: str | Path | bytes, context: RunContext) -> bytes:
    if isinstance(source, bytes):
        return source
    if isinstance(source, str) and source.lower().startswith(("http://", "https://")):
        return fetch_image(source, context)
    return read_bytes(Path(source).expanduser(), images.MAX_MEGABYTES)
