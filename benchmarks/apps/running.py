"""One attempt: a freshly seeded app, an agent, and the judge."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.apps.agents import AGENTS, Agent, Assignment, our_routine, ours
from benchmarks.apps.counting import CountingForwarder
from benchmarks.apps.results import Attempt
from benchmarks.apps.task import Task
from browser_agent import Settings, SetupError
from browser_agent.settings import DEFAULT_MODEL
from tests.apps.app import App

OPENAI = "https://api.openai.com/v1"
ROUTINE = "routine.py"


def attempts_at(task: Task, task_set: str, agent: str, settings: Settings) -> Iterator[Attempt]:
    """The agent's attempt, and then that of the routine that it has learnt, if the task asks for one."""
    if settings.proxy or settings.ca_cert:
        raise SetupError("The benchmark takes no proxy or ca_cert setting. Use HTTPS_PROXY and REQUESTS_CA_BUNDLE.")
    if settings.provider == "openai" and not (settings.base_url or settings.api_key):
        raise SetupError("No model is configured. Set OPENAI_API_KEY or OPENAI_BASE_URL.")
    if AGENTS[agent] is not ours and (task.options or task.repeat):
        raise SetupError(f"{task.id} needs options that only browser-agent has.")
    with task.site.launch() as app:
        first = _attempt(task, task_set, agent, AGENTS[agent], app, settings)
        yield first
    if task.repeat:
        with task.site.launch() as app:
            task.repeat.change(app)
            routine = partial(our_routine, Path(first.run_dir, ROUTINE))
            yield _attempt(task.repeated(), f"{task_set}, as routines", agent, routine, app, settings)


def _attempt(task: Task, task_set: str, name: str, agent: Agent, app: App, settings: Settings) -> Attempt:
    with ExitStack() as stack:
        counter = None
        if settings.provider == "openai":
            counter = stack.enter_context(CountingForwarder(settings.base_url or OPENAI, settings.model_timeout))
            settings = settings.changed(base_url=counter.base_url)
        before = app.data()
        assignment = assign(task, app, settings.home / "benchmark")
        report = agent(assignment, settings)
    outcome, reason = task.judge(app, before, report, Path(assignment.folder))
    return Attempt(
        agent=name,
        model=settings.model or DEFAULT_MODEL,
        task=task.id,
        task_set=task_set,
        app=task.site.name,
        outcome=outcome,
        reason=reason,
        note=task.note(app) if task.note else "",
        ending=report.ending,
        answer=report.answer,
        calls=counter.calls if counter else report.steps,
        characters=counter.characters if counter else None,
        run_dir=assignment.folder,
    )


def assign(task: Task, app: App, home: Path) -> Assignment:
    home.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="", dir=home))  # The model sees its files' paths, so they name no task.
    for name, content in task.files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content(app.data()))
    state = folder / "storage-state.json"
    state.write_text(json.dumps(task.site.storage_state(app)), encoding="utf-8")
    files = [str(folder / name) for name in task.files]
    options = dict(task.options)
    if "out" in options:
        options["out"] = str(folder / options["out"])
    if task.repeat:
        options["learn"] = str(folder / ROUTINE)
    return Assignment(task.text, app.origin + task.start, files, str(state), str(folder), options)
