"""A routine as a job, whether it comes from a file or from a recording."""

import tempfile
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from browser_agent.agent.job import Accepted, Job
from browser_agent.agent.tasks import task_job
from browser_agent.answers.shapes import AnswerShape
from browser_agent.answers.sources import Sources
from browser_agent.core.files import read_versioned
from browser_agent.errors import SetupError
from browser_agent.replay.recorded_run import RecordedRun
from browser_agent.replay.recording import INDEX, Recording, is_bare_har
from browser_agent.results import Result
from browser_agent.routines.file import Routine
from browser_agent.routines.inputs import Inputs
from browser_agent.safety.redaction import Secrets
from browser_agent.settings import Settings

Replayer = Callable[[Settings, list[Job]], Result]
"""Does these jobs in a browser of their own, and gives the last one's result."""


def routine_job(
    routine: Routine, inputs: Inputs, url: str | None, shape: AnswerShape | None, tools: Collection[str]
) -> Job:
    routine.check_inputs(inputs, tools)
    job = task_job(routine.task, [], url or routine.url, shape, False, {}, inputs)

    def check(value: Any, evidence: Any, sources: Sources) -> Accepted:
        return Accepted(None) if value is None and not shape else job.check(value, evidence, sources)

    return replace(job, check=check, routine=routine, moves_to=url)


def check_secrets(routine: Routine, granted: Secrets) -> None:
    for name in routine.secrets:
        if name not in (secret.name for secret in granted.typeable):
            raise SetupError(f"{routine.name} types the secret {name}. Set {name}, and pass --secret {name}@HOST.")


def recorded_runs(folder: Path) -> list[RecordedRun]:
    if is_bare_har(folder):
        raise SetupError("--live-site runs a recording's steps, and a HAR file has none. Name a recording's folder.")
    if not (folder / INDEX).is_file():
        raise SetupError(f"There is no recording in {folder}. Make one with --record.")
    return read_versioned(folder / INDEX, Recording).runs


class LiveSite:
    """Turns an agent's tasks, one after another, into the routines that a recording holds for them."""

    def __init__(self, settings: Settings, replay: Replayer) -> None:
        assert settings.replay
        self._settings, self._replay = settings, replay
        self._runs, self._position = recorded_runs(settings.replay), 0
        self._jobs: list[Job] = []

    def job_for(self, job: Job, notify: Callable[[str], None]) -> Job:
        position, self._position = self._position, self._position + 1
        recorded = self._runs[position] if position < len(self._runs) else RecordedRun(task="", model="none", live=[])
        self._jobs.append(replace(job, url=recorded.url, learn=None, out=None))
        if recorded.live is None:
            notify("This recording is from before routines, so it is first replayed offline to find its targets.")
            recorded = self._rehearsed() or recorded
        routine = Routine("\n".join(recorded.live or []))
        return replace(job, routine=routine, recorded=recorded, moves_to=job.url, url=job.url or recorded.url)

    def _rehearsed(self) -> RecordedRun | None:
        """None if the task is not the recorded one, which the live run then reports."""
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "recording")
            unseen = {"headed": False, "step": False, "session": None, "profile": None, "cdp_url": None}
            settings = self._settings.model_copy(
                update={**unseen, "home": Path(scratch), "record": folder, "live_site": False}
            )
            result = self._replay(settings, self._jobs)
            if result.status == "diverged" and result.steps:
                raise SetupError(f"The recording does not replay offline, so record it again. {result.error}")
            own = Path(str(result.run_dir), "recording")
            runs = recorded_runs(own if (own / INDEX).is_file() else folder)
            return runs[-1].model_copy(update={"model": self._runs[len(runs) - 1].model}) if result.steps else None
