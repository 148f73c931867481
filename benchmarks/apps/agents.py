"""The agents that can attempt a task. Each gets the same assignment."""

import json
import os
import subprocess
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import browser_agent
from benchmarks.apps.task import Report
from browser_agent import Result, Settings, SetupError
from browser_agent.settings import DEFAULT_MODEL
from tests.apps.app import HOST

BROWSER_USE_SCRIPT = Path(__file__).parents[1] / "contenders/browser_use_task.py"


@dataclass(frozen=True)
class Assignment:
    task: str
    url: str
    files: list[str]
    storage_state: str
    folder: str
    """For whatever the agent keeps of its run."""
    options: dict[str, Any] = field(default_factory=dict)
    max_steps: int = 20
    width: int = 1280
    height: int = 900


Agent = Callable[[Assignment, Settings], Report]


def ours(assignment: Assignment, settings: Settings) -> Report:
    with browser_agent.BrowserAgent(_settings_for(assignment, settings)) as agent:
        result = agent.run(assignment.task, url=assignment.url, **assignment.options)
    return _report_of(result, result.steps)


def our_routine(path: Path, assignment: Assignment, settings: Settings) -> Report:
    if not path.exists():
        return Report("stopped", "No routine was learnt.")
    with browser_agent.BrowserAgent(_settings_for(assignment, settings)) as agent:
        return _report_of(agent.routine(path, url=assignment.url, heal=False, **assignment.options), steps=0)


def _settings_for(assignment: Assignment, settings: Settings) -> Settings:
    return settings.changed(
        home=assignment.folder,
        file=assignment.files,
        storage_state=assignment.storage_state,
        max_steps=assignment.max_steps,
        viewport=f"{assignment.width}x{assignment.height}",
        allow=HOST,
        search="off",
    )


def _report_of(result: Result, steps: int) -> Report:
    if result.status == "done":
        return Report("done", result.answer_text, steps, result.evidence or [], result.unsupported or [])
    return Report("gave_up" if result.gave_up else "stopped", f"{result.status}: {result.error}", steps)


def browser_use(assignment: Assignment, settings: Settings) -> Report:
    python = os.environ.get("BROWSER_USE_PYTHON")
    if not python:
        raise SetupError("Set BROWSER_USE_PYTHON to the Python of an environment that has browser-use.")
    if settings.provider != "openai":
        raise SetupError("browser-use is run only with the openai provider.")
    model = {"model": settings.model or DEFAULT_MODEL, "base_url": settings.base_url, "timeout": settings.model_timeout}
    key = settings.api_key.get_secret_value() if settings.api_key else "none"
    log, report = Path(assignment.folder, "browser-use.log"), Path(assignment.folder, "report.json")
    with log.open("wb") as output:
        subprocess.run(
            [python, BROWSER_USE_SCRIPT],
            input=json.dumps(asdict(assignment) | model | {"chrome": settings.chrome}).encode(),
            env=os.environ | {"OPENAI_API_KEY": key},
            stdout=output,
            stderr=output,
        )
    if not report.exists():
        raise SetupError(f"browser-use ended without a report. See {log}.")
    return Report(**json.loads(report.read_text(encoding="utf-8")))


AGENTS: dict[str, Agent] = {"browser-agent": ours, "browser-use": browser_use}
