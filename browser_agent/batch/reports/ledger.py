"""What every attempt at a row has spent. The output has only each row's last result."""

import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from browser_agent.batch.lines import read_lines, run_name, writing_to
from browser_agent.batch.output import OutputFile
from browser_agent.core.files import Notify
from browser_agent.core.replacing import replace_file
from browser_agent.errors import SetupError
from browser_agent.results import Usage

VERSION = 1


class Spent(BaseModel):
    """One line of the file. Of several for one run, the last counts."""

    version: int = VERSION
    id: str
    run: str
    attempts: int = 1
    """More where it was taken from a line of the output, which adds up the attempts of one command."""
    usage: Usage = Usage()
    cost_usd: float | None = None

    def line(self) -> bytes:
        return self.model_dump_json().encode() + b"\n"


class Totals(BaseModel):
    usage: Usage = Usage()
    cost: float = 0
    attempts: Counter[str] = Counter()
    """By row id."""


class Ledger:
    """It relies on the batch's lock. Any thread may record."""

    def __init__(self, folder: Path, notice: Notify) -> None:
        self.path, self._notice = folder / "spent.jsonl", notice
        self._writing = threading.Lock()

    def clear(self) -> None:
        with writing_to(self.path):
            self.path.unlink(missing_ok=True)

    def record(self, row_id: str, run_dir: str, usage: Usage, cost_usd: float | None) -> None:
        """What the run has spent so far. A full disk is left for the row's own line to report."""
        spent = Spent(id=row_id, run=run_name(run_dir), usage=usage, cost_usd=cost_usd)
        with self._writing, suppress(OSError), self.path.open("ab") as file:
            file.write(spent.line())

    def balance(self, output: OutputFile) -> Totals:
        """Leaves one line for each run, and takes in the output's lines that it lacks, such as an earlier release's."""
        with self._writing, writing_to(self.path):
            runs = self._read()
            lacking = {
                key: run for key, entry in output.entries.items() if (run := entry.run or entry.digest) not in runs
            }
            for result in filter(None, output.results(lacking)):
                if result.run_dir or result.usage.total:
                    run = lacking[result.id]
                    runs[run] = Spent(
                        run=run, **result.model_dump(include={"id", "attempts", "usage", "cost_usd"})
                    ).line()
            replace_file(self.path, runs.values())
        totals = Totals()
        for spent in map(Spent.model_validate_json, runs.values()):
            totals.usage += spent.usage
            totals.cost += spent.cost_usd or 0
            totals.attempts[spent.id] += spent.attempts
        return totals

    def _read(self) -> dict[str, bytes]:
        runs, damaged = {}, 0
        for line in read_lines(self.path):
            try:
                spent = Spent.model_validate_json(line.content)
            except ValidationError:
                damaged += line.content.endswith(b"\n")  # A line without its end was torn by a kill.
                continue
            if spent.version > VERSION:
                raise SetupError(f"{self.path} has format version {spent.version}, newer than this release. Upgrade.")
            runs[spent.run] = spent.line()
        if damaged:
            self._notice(f"Damaged lines of {self.path} are dropped, so the cost may be too low: {damaged:,}.")
        return runs
