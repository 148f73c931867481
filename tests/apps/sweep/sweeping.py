"""Carries out a plan: first the census, while the app is as seeded, and then the trials."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from browser_agent import BrowserAgent, Settings
from browser_agent.agent.page import Page
from browser_agent.errors import ActionFailed
from tests.apps.app import HOST
from tests.apps.sweep.census import Census
from tests.apps.sweep.driving import run, visit
from tests.apps.sweep.plan import Plan, Trial
from tests.apps.sweep.trials import LOUD, Outcome, attempt

UPLOADS = {"licence.txt": "Licensed.\n", "medical.txt": "Fit for sea.\n"}


@dataclass
class Sweep:
    census: Census = field(default_factory=Census)
    outcomes: list[Outcome] = field(default_factory=list)


@contextmanager
def open_page() -> Iterator[Page]:
    with TemporaryDirectory(prefix="sweep-") as folder:
        files = [Path(folder, name) for name in UPLOADS]
        for file in files:
            file.write_text(UPLOADS[file.name], encoding="utf-8")
        with BrowserAgent(Settings(allow=[HOST], file=files, home=Path(folder, "home"), search="off")) as agent:
            yield agent.page


def sweep(page: Page, plan: Plan) -> Sweep:
    result = Sweep()
    with plan.app() as app:
        visit(page, app.login_url)
        run(page, plan.sign_in)
        for scene in plan.scenes:
            visit(page, app.origin + scene.path)
            try:
                run(page, scene.code)
                result.census.take(page, scene)
            except ActionFailed as error:
                result.outcomes.append(Outcome(Trial("The census", scene.path, scene.code, {}), LOUD, str(error)))
        result.outcomes += [attempt(page, app, trial) for trial in plan.trials]
    return result
