import json
from pathlib import Path

import pytest

from browser_agent.batch.plan import Plan
from browser_agent.batch.progress import BatchProgress
from browser_agent.batch.running import run_batch
from browser_agent.settings import Settings


class Batch(BatchProgress):
    """Runs `rows.jsonl` into `out.jsonl` in this process."""

    file, out = Path("rows.jsonl"), Path("out.jsonl")
    command = ("batch", file, "--out", out)

    def __init__(self):
        self.notices = []

    def notice(self, text):
        self.notices.append(text)

    def write(self, *rows):
        """A string stands for a row with that id and task."""
        rows = [{"id": row, "task": row} if isinstance(row, str) else row for row in rows]
        self.file.write_text("".join(json.dumps(row) + "\n" for row in rows))

    def run(self, **options):
        settings = Settings(**{name: options.pop(name) for name in list(options) if name in Settings.model_fields})
        return run_batch(Plan(self.file, self.out, settings, **options), self)

    @property
    def count(self):
        return self.out.read_bytes().count(b"\n") if self.out.exists() else 0

    @property
    def lines(self):
        lines = [json.loads(line) for line in self.out.read_text().splitlines()]
        by_id = {line["id"]: line for line in lines}
        assert len(by_id) == len(lines), "an id has two lines"
        return by_id

    @property
    def summary(self):
        return self.out.with_suffix(".summary.html").read_text()

    def column(self, name):
        return {row_id: line[name] for row_id, line in self.lines.items()}

    @staticmethod
    def task_of(request):
        return request.text.rpartition("Task: ")[2].partition("\n")[0]


@pytest.fixture
def batch(model):
    batch = Batch()
    model.respond = lambda request: f"final_answer({batch.task_of(request)!r})"
    return batch
