"""The output file: one line for each finished row. With its two side files, it says which rows are left."""

import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Self

from filelock import FileLock, Timeout

from browser_agent.batch.lines import (
    RowResult,
    append,
    digest,
    parse,
    read_and_mend,
    read_lines,
    refusal,
    run_name,
    writing_to,
)
from browser_agent.batch.retries import Retries, Retry
from browser_agent.batch.underway import Underway
from browser_agent.core.replacing import replace_file
from browser_agent.errors import SetupError, Status

__all__ = ["Entry", "OutputFile", "RowResult"]


class Entry(NamedTuple):
    """What is kept in memory of a row's latest result. Answers stay on disk."""

    status: Status
    fingerprint: str
    offset: int
    line_number: int
    digest: str
    routine: str | None
    run: str | None
    """The name of its run's folder."""
    retry_offset: int | None = None
    """Where the result is in the side file, until it replaces the line at `offset`."""

    @classmethod
    def of(cls, result: RowResult, offset: int, line_number: int, line_digest: str) -> Self:
        run = run_name(result.run_dir) if result.run_dir else None
        return cls(result.status, result.fingerprint, offset, line_number, line_digest, result.routine, run)


class OutputFile:
    """Use it in a `with` block, which keeps other batches out. Any thread may save."""

    def __init__(self, path: Path, notice: Callable[[str], None] = lambda _: None) -> None:
        self.path = path
        self.entries: dict[str, Entry] = {}
        real = path.resolve()
        # Not a lock on the file itself, which is replaced when a line is.
        self._other_batches = FileLock(real.with_name(f".{real.name}.lock"), mode=0o600, thread_local=False)
        self._retries = Retries(path, notice)
        self._underway, self._notice = Underway(path), notice
        self._writing = threading.Lock()
        self._lines = 0
        self._writable = False

    def __enter__(self) -> Self:
        with writing_to(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            try:
                self._other_batches.acquire(blocking=False)
            except Timeout:
                raise SetupError(
                    f"Another batch is writing to {self.path}. Wait for it, or use another --out."
                ) from None
            try:
                self._read()  # First, so that nothing is merged into a file that is refused.
                self.merge()
                self._settle_rows_cut_short()
            except BaseException:
                self._other_batches.release()
                raise
        self._writable = True
        return self

    def __exit__(self, *_: object) -> None:
        with self._writing:
            self._writable = False
            try:
                self._retries.merge()
            finally:
                self._other_batches.release()

    def create(self) -> bool:
        """Whether it is new. Apart from entering, so that a batch which is refused leaves no empty file."""
        with writing_to(self.path):
            is_new = not self.path.exists()
            self.path.touch(mode=0o600)
        return is_new

    def save(self, result: RowResult) -> None:
        """Append the row's line, to the side file if it has one already. The line is on disk when this returns."""
        with self._writing, writing_to(self.path):
            if not self._writable:
                raise SetupError(f"Cannot write to {self.path} any more.")
            # After a write that fails halfway, another would bury the torn line in the middle of the file.
            self._writable = False
            self._append(result)
            self._underway.drop(result.id)
            self._writable = True

    def begin(self, if_cut_short: RowResult) -> None:
        """Call this before a row acts. Unless `save` follows, the next command gives the row this result."""
        with self._writing:
            if not self._writable:
                raise SetupError(f"Cannot write to {self.path} any more.")
            self._underway.add(Retry(**dict(if_cut_short), replaces=self._digest_of(if_cut_short.id)))

    def merge(self) -> None:
        """Put the retried rows' results in place of their lines. Entering and leaving do so too."""
        with self._writing, writing_to(self.path):
            if self._retries.merge():
                self._read()

    def remove(self, ids: list[str]) -> None:
        if not ids:
            return
        self.merge()
        with self._writing, writing_to(self.path):
            kept = {self.entries[row_id].line_number for row_id in self.entries.keys() - ids}
            replace_file(self.path, (line.content for line in read_lines(self.path) if line.number in kept))
            self._read()

    def results(self, ids: Iterable[str]) -> Iterator[RowResult | None]:
        """The latest result of each of these rows, merged or not, or None where it has none."""
        with self.path.open("rb") as file:
            for row_id in ids:
                entry = self.entries.get(row_id)
                if entry is None:
                    yield None
                elif entry.retry_offset is not None:
                    yield self._retries.result_at(entry.retry_offset)
                else:
                    file.seek(entry.offset)
                    yield parse(self.path, entry.line_number, file.readline(), RowResult)

    def _append(self, result: RowResult) -> None:
        if entry := self.entries.get(result.id):
            offset = self._retries.add(result, entry.digest)
            entry = Entry.of(result, entry.offset, entry.line_number, entry.digest)._replace(retry_offset=offset)
        else:
            line = result.line()
            offset = append(self.path, line)
            self._lines += 1
            entry = Entry.of(result, offset, self._lines, digest(line))
        self.entries[result.id] = entry

    def _digest_of(self, row_id: str) -> str:
        return self.entries[row_id].digest if row_id in self.entries else ""

    def _settle_rows_cut_short(self) -> None:
        # A row whose line has changed since it began did end: the kill came just after.
        cut_short = [row for row in self._underway.left_behind() if row.replaces == self._digest_of(row.id)]
        for row in cut_short:
            self._append(row.result())
        self.merge()
        self._underway.clear()
        if cut_short:
            self._notice(
                "Rows that were acting when the batch stopped may have submitted something, and are not started "
                f"again without --retry-failed: {', '.join(str(row.row) for row in cut_short)}."
            )

    def _read(self) -> None:
        entries: dict[str, Entry] = {}
        for line, result in read_and_mend(self.path, RowResult):
            if earlier := entries.get(result.id):
                raise refusal(self.path, line.number, f"line {earlier.line_number} has the same id")
            entries[result.id] = Entry.of(result, line.offset, line.number, digest(line.content))
        self.entries, self._lines = entries, sum(1 for _ in read_lines(self.path))
