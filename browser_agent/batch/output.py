"""The output file: one line for each finished row. It is all the state that a batch has."""

import codecs
import json
import os
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Self

from filelock import FileLock, Timeout
from pydantic import ValidationError

from browser_agent.batch.replacing import replace_file
from browser_agent.core.files import MEGABYTE, cannot_write
from browser_agent.core.text import describe_invalid
from browser_agent.errors import SetupError, Status
from browser_agent.results import Result

VERSION = 1
LINE_START = b'{"id": '
MAX_LINE_MEGABYTES = 32


class RowResult(Result):
    id: str
    row: int
    version: int = VERSION
    fingerprint: str = ""
    attempts: int = 1

    def line(self) -> bytes:
        return json.dumps({"id": self.id, "row": self.row} | self.model_dump(mode="json")).encode() + b"\n"


class Entry(NamedTuple):
    """What is kept in memory of a line. Answers stay on disk."""

    status: Status
    fingerprint: str
    offset: int
    line_number: int


class OutputFile:
    """Use it in a `with` block, which keeps other batches out. Any thread may save."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.entries: dict[str, Entry] = {}
        real = path.resolve()
        # Not a lock on the file itself, which is replaced when a line is.
        self._other_batches = FileLock(real.with_name(f".{real.name}.lock"), mode=0o600, thread_local=False)
        self._writing = threading.Lock()
        self._lines = 0
        self._writable = False

    def __enter__(self) -> Self:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._other_batches.acquire(blocking=False)
            try:
                if self.path.exists():
                    self._read()
            except BaseException:
                self._other_batches.release()
                raise
        except Timeout:
            raise SetupError(f"Another batch is writing to {self.path}. Wait for it, or use another --out.") from None
        except OSError as error:
            raise SetupError(cannot_write(self.path, error)) from error
        self._writable = True
        return self

    def __exit__(self, *_: object) -> None:
        with self._writing:
            self._writable = False
            self._other_batches.release()

    def create(self) -> None:
        """Apart from entering, so that a batch which is refused leaves no empty file."""
        try:
            self.path.touch(mode=0o600)
        except OSError as error:
            raise SetupError(cannot_write(self.path, error)) from error

    def save(self, result: RowResult) -> None:
        """Append the row's line, or replace the one that it has. The line is on disk when this returns."""
        with self._writing:
            if not self._writable:
                raise SetupError(f"Cannot write to {self.path} any more.")
            # After a write that fails halfway, another would bury the torn line in the middle of the file.
            self._writable = False
            try:
                if result.id in self.entries:
                    self._rewrite({result.id: result})
                else:
                    offset = self._append(result.line())
                    self._lines += 1
                    self.entries[result.id] = Entry(result.status, result.fingerprint, offset, self._lines)
            except OSError as error:
                raise SetupError(cannot_write(self.path, error)) from error
            self._writable = True

    def remove(self, ids: list[str]) -> None:
        if ids:
            with self._writing:
                self._rewrite(dict.fromkeys(ids))

    def results(self, ids: Iterable[str]) -> Iterator[RowResult | None]:
        """The result of each of these rows, or None where it has none."""
        with self.path.open("rb") as file:
            for row_id in ids:
                if entry := self.entries.get(row_id):
                    file.seek(entry.offset)
                    yield self._parse(file.readline(), entry.line_number)
                else:
                    yield None

    def _read(self) -> None:
        line = b""
        with self.path.open("r+b") as file:
            if file.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
                file.seek(0)
            while following := file.readline(MAX_LINE_MEGABYTES * MEGABYTE):
                offset = file.tell() - len(following)
                if not file.peek(1) and self._is_torn(following):
                    file.truncate(offset)
                    break
                line = following
                self._lines += 1
                if line.strip():
                    self._index(self._parse(line, self._lines), offset)
        if line and not line.endswith(b"\n"):
            self._append(b"\n")

    def _is_torn(self, last_line: bytes) -> bool:
        """Whether a kill cut this line short. A file with no whole line of ours has to start as ours do."""
        if last_line.endswith(b"\n") or not (self.entries or LINE_START.startswith(last_line[: len(LINE_START)])):
            return False
        try:
            json.loads(last_line)
        except (ValueError, RecursionError):
            return True
        return False

    def _index(self, result: RowResult, offset: int) -> None:
        if earlier := self.entries.get(result.id):
            raise self._refusal(self._lines, f"line {earlier.line_number} has the same id")
        self.entries[result.id] = Entry(result.status, result.fingerprint, offset, self._lines)

    def _parse(self, line: bytes, number: int) -> RowResult:
        try:
            content = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise self._refusal(number, "it is not valid JSON") from error
        version = content.get("version") if isinstance(content, dict) else None
        if not isinstance(version, int):
            raise self._refusal(number, "it has no format version, so a batch did not write it")
        if version > VERSION:
            raise SetupError(
                f"{self.path}, line {number}: format version {version} is newer than this release. Upgrade."
            )
        try:
            return RowResult.model_validate(content)
        except ValidationError as error:
            raise self._refusal(number, f"it is not a row's result ({describe_invalid(error)})") from error

    def _refusal(self, number: int, reason: str) -> SetupError:
        remedy = "Mend or delete that line, or use another --out."
        return SetupError(f"{self.path}, line {number}: {reason}. The file is unchanged. {remedy}")

    def _append(self, data: bytes) -> int:
        with self.path.open("ab") as file:
            offset = file.tell()
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        return offset

    def _rewrite(self, changes: dict[str, RowResult | None]) -> None:
        entries: dict[str, Entry] = {}

        def lines() -> Iterator[bytes]:
            offset = 0
            with self.path.open("rb") as file:
                for row_id, entry in self.entries.items():
                    if row_id not in changes:
                        file.seek(entry.offset)
                        line, status, fingerprint = file.readline(), entry.status, entry.fingerprint
                    elif result := changes[row_id]:
                        line, status, fingerprint = result.line(), result.status, result.fingerprint
                    else:
                        continue
                    entries[row_id] = Entry(status, fingerprint, offset, len(entries) + 1)
                    offset += len(line)
                    yield line

        replace_file(self.path, lines())
        self.entries, self._lines = entries, len(entries)
