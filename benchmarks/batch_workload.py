"""What the batch benchmarks share: a list of rows, a scripted model, the encyclopedia, and a Grid on request."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.support.grid import JAR, NO_JAR, Grid
from tests.support.processes import start_cli
from tests.support.servers import FIXTURES, ScriptedModel, Site, code

ARTICLE = "Thistlewick"
BROWSING = (f"click(Link({ARTICLE!r}))", "scroll_down(600)", "final_answer(S('h1').value)")


@dataclass
class Workload:
    folder: Path
    model: ScriptedModel
    options: list[Any]

    @property
    def out(self) -> Path:
        return self.folder / "results.jsonl"

    @property
    def finished(self) -> int:
        return self.out.read_bytes().count(b"\n") if self.out.exists() else 0

    def results(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.out.read_text().split("\n")[:-1]]

    def start(self, workers: int) -> subprocess.Popen[str]:
        own = {name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "BROWSER_AGENT_"))}
        own |= {name: value for name, value in os.environ.items() if name.startswith("BROWSER_AGENT_CHROME")}
        own |= {"OPENAI_BASE_URL": self.model.base_url, "BROWSER_AGENT_HOME": str(self.folder)}
        arguments = ["batch", "rows.csv", "--out", self.out, "--workers", workers, *self.options]
        with (self.folder / "log").open("a") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            return start_cli(*arguments, cwd=self.folder, env=own | {"BROWSER_AGENT_SEARCH": "off"}, **streams)

    def check_succeeded(self, process: subprocess.Popen[str]) -> None:
        if process.wait():
            sys.exit(f"The batch exited with {process.returncode}:\n{(self.folder / 'log').read_text()[-3000:]}")


@contextmanager
def workload(
    rows: int, replies: tuple[str, ...], reply_seconds: float, grid: Grid | None = None, browser: bool = True
) -> Iterator[Workload]:
    with tempfile.TemporaryDirectory() as folder, ScriptedModel() as model, Site(FIXTURES / "demo/site") as site:
        model.respond = lambda request: code(replies[min(request.step, len(replies)) - 1], delay=reply_seconds)
        lines = [f"guest-{number},Look up the costume of guest-{number}.\n" for number in range(rows)]
        Path(folder, "rows.csv").write_text("id,task\n" + "".join(lines))
        options = ["--url", site.url("index.html")] if browser else ["--no-browser"]
        yield Workload(Path(folder), model, options + (["--grid", grid.url] if grid else []))


def place_named_in_arguments(slots_per_node: int) -> Grid | nullcontext[None]:
    if sys.argv[1:] not in (["local"], ["grid"]):
        sys.exit("Say where the browsers run: local or grid.")
    if sys.argv[1] == "grid" and not JAR:
        sys.exit(NO_JAR)
    return Grid(slots=slots_per_node) if sys.argv[1] == "grid" else nullcontext()
