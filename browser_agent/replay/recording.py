"""A recording's folder: `recording.json` for the model and the search engine, `pages.har` for the sites."""

from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel

from browser_agent.core.files import MEGABYTE, cannot_write, read_versioned, write_atomically
from browser_agent.core.rules import RULES
from browser_agent.errors import SetupError
from browser_agent.net.exchanges import Search
from browser_agent.replay.har import MAX_MEGABYTES, Exchange, har_text, read_har
from browser_agent.replay.recorded_run import RecordedRun

INDEX, PAGES = "recording.json", "pages.har"


class Recording(BaseModel):
    version: int = 1
    started: datetime
    seed: int = 0
    timezone: str | None = None
    secrets: list[str] = []
    """As NAME@HOST. Their values are never stored."""
    runs: list[RecordedRun] = []
    searches: list[Search] = []


def is_bare_har(path: Path) -> bool:
    return path.suffix.lower() == ".har" and not path.is_dir()


def load(path: Path) -> tuple[Recording, list[Exchange]]:
    if is_bare_har(path):
        exchanges = read_har(path)
        return Recording(started=min((exchange.time for exchange in exchanges), default=datetime.now(UTC))), exchanges
    if not (path / INDEX).is_file():
        raise SetupError(f"There is no recording in {path}. Make one with --record, or name a .har file.")
    recording = read_versioned(path / INDEX, Recording)
    if any(step.rules not in RULES for run in recording.runs for step in run.steps):
        raise SetupError(f"{path} was recorded under rules that are newer than this release. Upgrade to replay it.")
    return recording, read_har(path / PAGES)


def prepare_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
        write_atomically({path / ".probe": ""})
        (path / ".probe").unlink(missing_ok=True)
    except OSError as error:
        raise SetupError(cannot_write(path, error)) from error


def save(path: Path, recording: Recording, exchanges: list[Exchange]) -> None:
    pages = har_text(exchanges)
    if len(pages.encode("utf-8", "replace")) > MAX_MEGABYTES * MEGABYTE:
        raise SetupError(f"The recording was not saved: it is larger than the limit of {MAX_MEGABYTES} MB.")
    try:
        path.mkdir(parents=True, exist_ok=True)
        write_atomically({path / PAGES: pages, path / INDEX: recording.model_dump_json(indent=1) + "\n"})
    except OSError as error:
        raise SetupError(f"The recording was not saved. {cannot_write(path, error)}") from error
