"""How a caller follows a batch as it goes."""

import time
from dataclasses import dataclass, field

from browser_agent.batch.outcomes import Outcome
from browser_agent.batch.output import RowResult
from browser_agent.batch.reports.ledger import Totals
from browser_agent.model.spending import Spending


@dataclass
class Tally:
    """Counts are of the whole file. `spending` and the pace are of this command alone."""

    rows: int
    done: int
    failed: int
    spending: Spending
    outdated: int = 0
    spent_in_all: Totals | None = None
    """By this command and those before it. Known once the summary is written."""
    finished_now: int = 0
    began: float = field(default_factory=time.monotonic)

    @property
    def left(self) -> int:
        return self.rows - self.done - self.failed - self.outdated

    @property
    def seconds_left(self) -> float | None:
        return (time.monotonic() - self.began) / self.finished_now * self.left if self.finished_now else None

    def count(self, result: RowResult) -> None:
        self.done += result.status == "done"
        self.failed += result.status != "done"
        # A row that could not start says nothing about the pace.
        self.finished_now += result.run_dir is not None


class BatchProgress:
    """Does nothing; subclass it. Workers call it from their own threads."""

    def started(self, tally: Tally) -> None: ...

    def row_ended(self, outcome: Outcome, tally: Tally) -> None: ...

    def notice(self, text: str) -> None: ...
