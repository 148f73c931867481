"""One attempt: a freshly seeded app, an agent, and the judge."""

import json
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.apps.agents import AGENTS, Assignment
from benchmarks.apps.counting import CountingForwarder
from benchmarks.apps.results import Attempt
from benchmarks.apps.task import Task
from browser_agent import Settings, SetupError
from browser_agent.settings import DEFAULT_MODEL
from tests.apps.app import App

OPENAI = "https://api.openai.com/v1"


def attempt(task: Task, task_set: str, agent: str, settings: Settings) -> Attempt:
    if settings.proxy or settings.ca_cert:
        raise SetupError("The benchmark takes no proxy or ca_cert setting. Use HTTPS_PROXY and REQUESTS_CA_BUNDLE.")
    with ExitStack() as stack:
        counter = None
        if settings.provider == "openai":
            if not (settings.base_url or settings.api_key):
                raise SetupError("No model is configured. Set OPENAI_API_KEY or OPENAI_BASE_URL.")
            counter = stack.enter_context(CountingForwarder(settings.base_url or OPENAI, settings.model_timeout))
            settings = settings.changed(base_url=counter.base_url)
        app = stack.enter_context(task.site.launch())
        before = app.data()
        assignment = assign(task, app, settings.home / "benchmark")
        report = AGENTS[agent](assignment, settings)
        outcome, reason = task.judge(app, before, report.ending, report.answer)
    return Attempt(
        agent=agent,
        model=settings.model or DEFAULT_MODEL,
        task=task.id,
        task_set=task_set,
        app=task.site.name,
        outcome=outcome,
        reason=reason,
        ending=report.ending,
        answer=report.answer,
        calls=counter.calls if counter else report.steps,
        characters=counter.characters if counter else None,
        run_dir=assignment.folder,
    )


def assign(task: Task, app: App, home: Path) -> Assignment:
    home.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="", dir=home))  # The model sees its files' paths, so they name no task.
    for name, text in task.files.items():
        (folder / name).write_text(text, encoding="utf-8")
    state = folder / "storage-state.json"
    state.write_text(json.dumps(task.site.storage_state(app)), encoding="utf-8")
    files = [str(folder / name) for name in task.files]
    return Assignment(task.text, f"{app.origin}/", files, str(state), str(folder))
