"""The runs kept in a home folder: listing them, finding the latest, and removing old ones."""

import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel

from browser_agent.errors import SetupError
from browser_agent.storage.folder import StoredRun

SECONDS_PER_DAY = 24 * 60 * 60


class RunSummary(BaseModel):
    run_dir: Path
    started: datetime
    status: str
    """A result's status, or `running`, `killed` or `unreadable`."""
    kind: str | None = None
    task: str = ""
    steps: int = 0
    seconds: float | None = None
    cost_usd: float | None = None
    problem: str | None = None
    """Why the run is unreadable."""


def list_runs(home: Path) -> list[RunSummary]:
    """Every run, newest first."""
    return _newest_first(_run_folders(home))


def latest_run(home: Path) -> Path:
    """The newest run, even a damaged one: an older run in its place would pass for it."""
    named_starts = {folder: _start_in_name(folder) for folder in _run_folders(home) if _has_begun(folder)}
    if not named_starts:
        raise SetupError(f"There are no runs in {home / 'runs'} yet. Make one with `browser-agent demo`.")
    # Names give the start to the second, so only ties and renamed folders have to be read.
    newest = max(filter(None, named_starts.values()), default=None)
    return _newest_first([folder for folder, start in named_starts.items() if start in (newest, None)])[0].run_dir


def prune_runs(home: Path, *, keep: int | None = None, older_than_days: float | None = None) -> list[Path]:
    """Remove the runs that are beyond the newest `keep` and older than `older_than_days`, and return their folders.

    A limit that is None protects nothing. Running and unreadable runs always stay.
    """
    if keep is None and older_than_days is None:
        raise SetupError("Say which runs to remove: give a number to keep, an age in days, or both.")
    if not all(limit is None or limit >= 0 for limit in (keep, older_than_days)):
        raise SetupError("The number of runs to keep and the age in days must be zero or more.")
    now = datetime.now(UTC)
    readable = [run for run in list_runs(home) if run.status != "unreadable"]
    unwanted = [
        run.run_dir
        for run in readable[keep:]
        if run.status != "running"
        and (older_than_days is None or (now - run.started).total_seconds() > older_than_days * SECONDS_PER_DAY)
    ]
    for folder in unwanted:
        try:
            with suppress(FileNotFoundError):  # Another prune got there first.
                shutil.rmtree(folder)
        except OSError as error:
            raise SetupError(f"Cannot remove {folder}: {error.strerror or error}.") from error
    return unwanted


def _run_folders(home: Path) -> list[Path]:
    try:
        return [entry for entry in (home / "runs").iterdir() if not entry.is_symlink() and entry.is_dir()]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise SetupError(f"Cannot read {home / 'runs'}: {error.strerror}. Check BROWSER_AGENT_HOME.") from error


def _has_begun(folder: Path) -> bool:
    try:
        return (folder / "run.json").is_file()
    except OSError:
        return False


def _newest_first(folders: list[Path]) -> list[RunSummary]:
    return sorted(map(_summarize, folders), key=lambda run: (run.started, run.run_dir), reverse=True)


def _summarize(folder: Path) -> RunSummary:
    try:
        run = StoredRun(folder)
        info = run.info
        if info.result:
            steps, cost = info.result.steps, info.result.cost_usd
        else:
            replies = [step for step in run.steps() if step.number > 0]
            costs = [step.cost_usd for step in replies if step.cost_usd is not None]
            steps, cost = len(replies), sum(costs) if costs else None
        return RunSummary(
            run_dir=folder,
            started=info.started.astimezone(UTC),
            status=run.status,
            kind=info.kind,
            task=info.task,
            steps=steps,
            seconds=info.seconds,
            cost_usd=cost,
        )
    except (SetupError, OSError) as error:
        started = _start_in_name(folder) or _last_changed(folder)
        return RunSummary(run_dir=folder, started=started, status="unreadable", problem=str(error))


def _start_in_name(folder: Path) -> datetime | None:
    try:
        return datetime.strptime(folder.name.rpartition("-")[0], "%Y%m%d-%H%M%S").replace(tzinfo=UTC)
    except ValueError:
        return None


def _last_changed(folder: Path) -> datetime:
    try:
        return datetime.fromtimestamp(folder.stat().st_mtime, UTC)
    except OSError:
        return datetime.now(UTC)
