"""A run's folder: `run.json`, one line per step in `steps.jsonl`, and the pictures and pages that they name."""

import json
import secrets
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from browser_agent.core.files import cannot_write, read_versioned, write_atomically
from browser_agent.core.images import Picture
from browser_agent.core.screen import DEFAULT_VIEWPORT
from browser_agent.errors import SetupError
from browser_agent.results import Result, Step, StoredPicture
from browser_agent.safety.redaction import Secrets

MAX_MEGABYTES = 300
"""Of `run.json`, which holds the answer."""
# Names, times and paths that we chose. The answer's keys can come from a page, so `finish` redacts it as a whole.
OUR_FIELDS = (
    *("kind", "status", "started", "run_dir", "files", "path", "screenshot", "marked_screenshot", "shows"),
    "answer",
)


class QuotePicture(BaseModel):
    """A source with a quote's words highlighted, made when the quote was checked."""

    source: str
    quote: str
    path: str | None = None
    shows: Literal["page", "text"] = "page"
    """The page as Chrome draws it, or the source's kept text, set out by us."""
    problem: str | None = None
    """Why there is no picture."""


class RunInfo(BaseModel):
    version: int = 1
    kind: Literal["run", "verify"] = "run"
    task: str
    """For `verify`, the claim."""
    url: str | None = None
    model: str
    started: datetime
    images: list[StoredPicture] = []
    """What the model was given with the task: the user's images, then any gallery references."""
    seconds: float | None = None
    result: Result | None = None
    """None while the run is going on, and for ever if its process was killed."""
    not_recorded: list[str] = []
    """Requests that a replay had no response for."""
    routine: str | None = None
    """The file that the code came from."""
    live_site: bool = False
    """Whether it ran a recording's steps on the live site."""
    inputs: dict[str, str] = {}
    warnings: list[str] = []
    """What the recording or the learnt routine leaves out, or cannot be relied on for."""
    repair: str | None = None
    """How healing changed the routine, as a unified diff."""
    viewport: tuple[int, int] = DEFAULT_VIEWPORT
    facts: list[str] = []
    """Those stated with the claim."""
    trust: list[str] = []
    """The only hosts that counted as evidence, if any were named."""
    quote_pictures: list[QuotePicture] = []
    resembled: list[StoredPicture] = []
    """The gallery's pictures of the entry that the verdict says the guest resembles."""


class RunFolder:
    """Writes one run. Secrets are redacted here once more, as the last stop before the disk."""

    def __init__(self, home: Path, info: RunInfo, images: list[Picture], redactor: Secrets) -> None:
        self.info = info
        self._redactor = redactor
        self._pictures = 0
        self.path = home / "runs" / f"{info.started.astimezone(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
        try:
            for folder in (home, self.path.parent):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.mkdir(mode=0o700)
            self._lock = _running_lock(self.path)
            self._lock.acquire()
            info.images = [self.add_picture(image) for image in images]
            self._save_info()
        except OSError as error:
            raise SetupError(f"{cannot_write(home, error)} Free some space or set BROWSER_AGENT_HOME.") from error

    def add_file(self, name: str, data: bytes) -> str:
        path = self.path / name
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.touch(mode=0o600)
        path.write_bytes(data)
        return name

    def add_picture(self, picture: Picture) -> StoredPicture:
        self._pictures += 1
        path = self.add_file(f"pictures/{self._pictures:03}.jpg", picture.jpeg)
        return StoredPicture(path=path, label=picture.label, source=picture.source)

    def add_step(self, step: Step) -> None:
        path = self.path / "steps.jsonl"
        path.touch(mode=0o600)
        with path.open("ab") as file:
            file.write(f"{self._json(step)}\n".encode("utf-8", "replace"))

    def finish(self, result: Result, seconds: float) -> None:
        answer = self._redactor.redact(result.model_dump(mode="json")["answer"])
        self.info.result, self.info.seconds = result.model_copy(update={"answer": answer}), round(seconds, 2)
        try:
            self._save_info()
        finally:
            self._lock.release()

    def _save_info(self) -> None:
        write_atomically({self.path / "run.json": self._json(self.info, indent=2)})

    def _json(self, value: BaseModel, indent: int | None = None) -> str:
        redacted = self._redactor.redact_fields(value.model_dump(mode="json"), OUR_FIELDS)
        return json.dumps(redacted, ensure_ascii=False, indent=indent)


class StoredRun:
    """Reads a run that has finished, was killed, or is still going on."""

    def __init__(self, path: Path) -> None:
        if not (path / "run.json").is_file():
            raise SetupError(f"{path} is not a run folder: it has no run.json. `browser-agent runs` lists them.")
        self.path = path
        self.info = read_versioned(path / "run.json", RunInfo, MAX_MEGABYTES)

    @property
    def status(self) -> str:
        """The result's status, or `running`, or `killed`."""
        if self.info.result:
            return self.info.result.status
        try:
            with _running_lock(self.path).acquire(blocking=False):
                return "killed"
        except Timeout:
            return "running"

    def steps(self) -> list[Step]:
        path = self.path / "steps.jsonl"
        # What follows the last newline is a step that was being written.
        *lines, _ = (path.read_bytes() if path.exists() else b"").split(b"\n")
        steps = []
        for number, line in enumerate(lines, 1):
            try:
                steps.append(Step.model_validate_json(line))
            except ValidationError as error:
                raise SetupError(f"{path}, line {number}: not a step that this release can read.") from error
        return steps


def _running_lock(folder: Path) -> FileLock:
    # The system drops the lock when its process dies, which tells a killed run from a running one.
    return FileLock(folder / ".running", mode=0o600, thread_local=False)
