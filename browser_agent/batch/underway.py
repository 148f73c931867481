"""The side file that names the rows whose routine is acting, so that no kill makes one act twice."""

from collections.abc import Iterator
from pathlib import Path

from browser_agent.batch.lines import read_and_mend, writing_to
from browser_agent.batch.retries import Retry
from browser_agent.core.replacing import replace_file


class Underway:
    """Holds the result that each such row gets if it never ends. It relies on the output's locks."""

    def __init__(self, output: Path) -> None:
        real = output.resolve()
        self.path = real.with_name(f".{real.name}.underway")
        self._lines: dict[str, bytes] = {}

    def add(self, if_cut_short: Retry) -> None:
        self._lines[if_cut_short.id] = if_cut_short.line()
        self._write()

    def drop(self, row_id: str) -> None:
        if self._lines.pop(row_id, None):
            self._write()

    def left_behind(self) -> Iterator[Retry]:
        with writing_to(self.path):
            yield from (result for _, result in read_and_mend(self.path, Retry))

    def clear(self) -> None:
        self._lines.clear()
        self._write()

    def _write(self) -> None:
        if self._lines:
            replace_file(self.path, self._lines.values())
            return
        with writing_to(self.path):
            self.path.unlink(missing_ok=True)
