"""A recording's folder: `recording.json` for the model and the search engine, `pages.har` and `bodies/` for sites."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel

from browser_agent.core.files import MEGABYTE, cannot_write, read_text, read_versioned, write_atomically
from browser_agent.core.rules import RULES
from browser_agent.core.screen import Viewport
from browser_agent.errors import SetupError
from browser_agent.net.exchanges import Search
from browser_agent.replay import bodies
from browser_agent.replay.bodies import MAX_MEGABYTES
from browser_agent.replay.har import Exchange, har_text, read_har, whole_har
from browser_agent.replay.recorded_run import RecordedRun

INDEX, PAGES = "recording.json", "pages.har"
# Two files cannot be replaced at once. Both wait under these names, and the new recording counts once its pages have
# moved: from then on the waiting index is the one that belongs to them.
NEXT_INDEX, NEXT_PAGES = ".next-recording.json", ".next-pages.har"
VERSION = 2


class Recording(BaseModel):
    version: int = VERSION
    """Version 1 has its bodies inside the HAR, and no WebSockets."""
    started: datetime
    seed: int = 0
    timezone: str | None = None
    secrets: list[str] = []
    """As NAME@HOST. Their values are never stored."""
    one_time_secrets: list[str] = []
    """The names of those that stand for a one-time code."""
    viewport: Viewport | None = None
    """None for the default."""
    runs: list[RecordedRun] = []
    searches: list[Search] = []
    step_times: dict[str, float] = {}
    """When each step first used the page, by "run.step", on the clock of the WebSocket messages. Empty without any."""


def is_bare_har(path: Path) -> bool:
    return path.suffix.lower() == ".har" and not path.is_dir()


def load(path: Path, encoding: str | None = None) -> tuple[Recording, list[Exchange]]:
    if is_bare_har(path):
        exchanges = read_har(path, encoding=encoding)
        return Recording(started=min((exchange.time for exchange in exchanges), default=datetime.now(UTC))), exchanges
    recording = _read_index(path, "Make one with --record, or name a .har file.")
    if any(step.rules not in RULES for run in recording.runs for step in run.steps):
        raise SetupError(f"{path} was recorded under rules that are newer than this release. Upgrade to replay it.")
    return recording, read_har(path / PAGES, trusts_empty_bodies=recording.version == 1)


def export(path: Path, target: Path) -> None:
    """Write the recording's pages as one HAR file, with the bodies inside."""
    if not is_bare_har(target):
        raise SetupError(f"{target} cannot be the HAR file: name a file that ends in .har.")
    _read_index(path, "Name a folder that --record made.")
    if target.resolve() == (path / PAGES).resolve():
        raise SetupError(f"{target} is part of the recording. Name another file.")
    pieces = whole_har(path / PAGES)
    try:
        bodies.write_pieces(target, pieces)
    except OSError as error:
        raise SetupError(cannot_write(target, error)) from error


def prepare_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
        bodies.check_folder(path)
        write_atomically({path / ".probe": ""})
        (path / ".probe").unlink(missing_ok=True)
    except OSError as error:
        raise SetupError(cannot_write(path, error)) from error


def save(path: Path, recording: Recording, exchanges: list[Exchange]) -> None:
    """Wherever this is cut off, the folder holds the whole of the old recording or the whole of the new."""
    files: bodies.Bodies = {}
    pages = har_text(exchanges, files).encode("utf-8", "replace")
    if len(pages) + sum(len(body) for body in files.values() if isinstance(body, bytes)) > MAX_MEGABYTES * MEGABYTE:
        raise SetupError(f"The recording was not saved: it is larger than the limit of {MAX_MEGABYTES} MB.")
    try:
        path.mkdir(parents=True, exist_ok=True)
        bodies.check_folder(path)
        if _index_of(path).name == NEXT_INDEX:
            (path / NEXT_INDEX).replace(path / INDEX)
        listed_before = _listed_bodies(path)
        bodies.write(path, files)
        write_atomically({path / NEXT_PAGES: pages, path / NEXT_INDEX: recording.model_dump_json(indent=1) + "\n"})
        (path / NEXT_PAGES).replace(path / PAGES)
        (path / NEXT_INDEX).replace(path / INDEX)
    except OSError as error:
        raise SetupError(f"The recording was not saved. {cannot_write(path, error)}") from error
    try:
        bodies.remove_others(path, files, listed_before)
    except OSError as error:
        raise SetupError(f"The recording was saved, but old bodies remain. {cannot_write(path, error)}") from error


def _index_of(path: Path) -> Path:
    was_cut_off = (path / NEXT_INDEX).is_file() and not (path / NEXT_PAGES).exists()
    return path / (NEXT_INDEX if was_cut_off else INDEX)


def _read_index(path: Path, remedy: str) -> Recording:
    if not (index := _index_of(path)).is_file():
        raise SetupError(f"There is no recording in {path}. {remedy}")
    return read_versioned(index, Recording)


def _listed_bodies(path: Path) -> set[str]:
    with suppress(SetupError):  # There may be no earlier recording, or a damaged one.
        return set(bodies.OUR_NAME.findall(read_text(path / PAGES, MAX_MEGABYTES)))
    return set()
