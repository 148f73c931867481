"""The processes that do a job: the agent learning it, its routine, and the Playwright script."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.routines.job import Inputs, Job
from tests.apps.app import HOST, PASSWORD, SECRET
from tests.support.processes import COMMAND

ROOT = Path(__file__).parents[2]
RUNS_HOME = ROOT / ".cache" / "routines"
"""Outlives the benchmark, so that a failure's report can be read."""
MODEL_VARIABLES = (
    "OPENAI_",
    "HF_",
    *(f"BROWSER_AGENT_{name}" for name in ("PROVIDER", "MODEL", "FALLBACK_MODEL", "BASE_URL", "API_KEY", "HEAL")),
)


@dataclass
class Outcome:
    status: str
    exit_status: int
    seconds: float
    answer: object = None
    error: str | None = None
    run_dir: str | None = None

    @property
    def done(self) -> bool:
        return (self.status, self.exit_status) == ("done", 0)

    @property
    def diverged(self) -> bool:
        return (self.status, self.exit_status) == ("diverged", 3)


Contender = Callable[[Job, str, Inputs], Outcome]
"""Does the job, starting at that address."""


@dataclass
class Agent:
    learnt: Path
    """The folder of the routines."""

    def file(self, job: Job) -> Path:
        return self.learnt.resolve() / f"{job.name}.py"

    def learn(self, job: Job, url: str, inputs: Inputs) -> Outcome:
        self.learnt.mkdir(parents=True, exist_ok=True)
        # A relayed model can take many minutes over one reply.
        environment = {"BROWSER_AGENT_MODEL_TIMEOUT": "7200", "BROWSER_AGENT_MAX_STEPS": "30"} | agent_environment()
        environment["BROWSER_AGENT_ALLOW"] = HOST  # Gitea links to its makers' site, and a model may wander.
        command = [*COMMAND, "run", job.task, *agent_options(url, inputs), "--learn", str(self.file(job))]
        return agent_outcome(*timed(command, env=environment))

    def repeat(self, job: Job, url: str, inputs: Inputs) -> Outcome:
        environment = {
            name: value
            for name, value in agent_environment().items()
            if not name.startswith(MODEL_VARIABLES) and not name.endswith("_API_KEY")
        }
        command = [*COMMAND, "routine", str(self.file(job)), *agent_options(url, inputs)]
        with tempfile.TemporaryDirectory() as away_from_dotenv:
            return agent_outcome(*timed(command, env=environment, cwd=away_from_dotenv, stderr=subprocess.PIPE))


def playwright(job: Job, url: str, inputs: Inputs) -> Outcome:
    command = [sys.executable, "-m", f"benchmarks.routines.scripts.{job.name}", url, json.dumps(inputs)]
    process, seconds = timed(command, env=os.environ | {"PASSWORD": PASSWORD}, cwd=ROOT, stderr=subprocess.PIPE)
    if process.returncode == 0:
        return Outcome("done", 0, seconds, json.loads(process.stdout))
    lines = process.stderr.splitlines()
    raised = [index for index, line in enumerate(lines) if line.startswith(("AssertionError", "playwright."))]
    if not raised:
        return Outcome("failed", process.returncode, seconds, error=process.stderr[-1000:])
    # A failed assertion or locator is a script's way to diverge.
    return Outcome("diverged", 3, seconds, error=" ".join(" ".join(lines[raised[-1] :]).split())[:300])


def agent_environment() -> dict[str, str]:
    return {"BROWSER_AGENT_HOME": str(RUNS_HOME), **os.environ, "BROWSER_AGENT_SEARCH": "off", "PASSWORD": PASSWORD}


def agent_options(url: str, inputs: Inputs) -> list[str]:
    options = ["--url", url, "--secret", SECRET, "--json"]
    for name, value in inputs.items():
        options += ["--input", f"{name}={value}"]
    return options


def agent_outcome(process: subprocess.CompletedProcess[str], seconds: float) -> Outcome:
    try:
        result = json.loads(process.stdout)
    except ValueError:
        return Outcome("no result", process.returncode, seconds, error=(process.stderr or process.stdout)[-1000:])
    details = {name: result.get(name) for name in ("answer", "error", "run_dir")}
    return Outcome(result["status"], process.returncode, seconds, **details)


def timed(command: list[str], **options: object) -> tuple[subprocess.CompletedProcess[str], float]:
    began = time.monotonic()
    process = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, encoding="utf-8", **options)
    return process, time.monotonic() - began
