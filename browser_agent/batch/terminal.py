"""A batch's progress on standard error: a bar on a terminal, and a line for each row everywhere."""

from datetime import timedelta
from typing import Self

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from browser_agent.batch.outcomes import Outcome
from browser_agent.batch.progress import BatchProgress, Tally
from browser_agent.core.text import one_line, printable


class TerminalBar(BatchProgress):
    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, emoji=False, highlight=False)
        self._tally: Tally | None = None
        self._live = Live(console=self._console, get_renderable=self._bar, transient=True, redirect_stdout=False)

    def __enter__(self) -> Self:
        if self._console.is_interactive:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()
        if not self._tally:
            return
        self._say(_counts(self._tally), "bold")
        if (in_all := self._tally.spent_in_all) and in_all.usage.total > self._tally.spending.tokens:
            self._say(f"With earlier commands: {_spent(in_all.usage.total, in_all.cost)}")

    def started(self, tally: Tally) -> None:
        self._tally = tally
        if tally.left < tally.rows:
            self._say(f"Continuing: {tally.rows - tally.left:,} of {tally.rows:,} rows already have a result.")

    def row_ended(self, outcome: Outcome, tally: Tally) -> None:
        row, result = outcome.row, outcome.result
        assert result
        detail = result.error or outcome.verdict or one_line(result.answer_text, 80)
        whose = f" ({one_line(row.title, 40)})" if row.title else ""
        line = f"Row {row.number}{whose} {'gave up' if result.gave_up else result.status}"
        if result.error or result.answer is not None or not result.routine:
            line += ": " + one_line(detail, 600).removeprefix(f"Row {result.row}: ")
        if not self._live.is_started:
            line += f" [{_counts(tally)}{_time_left(tally)}]"
        self._say(line, None if result.status == "done" else "red")
        for note in outcome.notes:
            self._say(f"  {note}", "dim")

    def notice(self, text: str) -> None:
        self._say(one_line(text, 600), "yellow")

    def _say(self, text: str, style: str | None = None) -> None:
        self._console.print(printable(text), style=style, soft_wrap=True)

    def _bar(self) -> Table:
        bar = Table.grid(padding=(0, 1))
        if tally := self._tally:
            bar.add_row(ProgressBar(tally.rows, tally.rows - tally.left, width=20), _counts(tally) + _time_left(tally))
        return bar


def _counts(tally: Tally) -> str:
    counts = [f"{tally.done:,}/{tally.rows:,} done", f"{tally.failed:,} failed"]
    if tally.outdated:
        counts.append(f"{tally.outdated:,} outdated")
    return " · ".join([*counts, _spent(tally.spending.tokens, tally.spending.cost)])


def _spent(tokens: int, cost: float) -> str:
    return f"{tokens:,} tokens · ${cost:,.4f}" if cost else f"{tokens:,} tokens"


def _time_left(tally: Tally) -> str:
    seconds = tally.seconds_left
    return f" · {timedelta(seconds=round(seconds))} left" if seconds else ""
