"""Files with one row's result on each line: the format, and how to read and append so that a kill does no harm."""

import codecs
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import NamedTuple, TypeVar

from pydantic import ValidationError

from browser_agent.core.files import MEGABYTE, cannot_write
from browser_agent.core.text import describe_invalid
from browser_agent.errors import SetupError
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
    routine: str | None = None
    """The name of the routine's file."""
    may_have_acted: bool = False
    """Whether the routine got as far as its first action."""

    def line(self) -> bytes:
        fields = self.model_dump(mode="json", exclude=None if self.routine else {"routine", "may_have_acted"})
        return json.dumps({"id": self.id, "row": self.row} | fields).encode() + b"\n"


Shape = TypeVar("Shape", bound=RowResult)


class Line(NamedTuple):
    number: int
    offset: int
    content: bytes


def digest(content: bytes) -> str:
    """Without the line's ending, which an editor may change."""
    return hashlib.sha256(content.strip()).hexdigest()


def run_name(run_dir: str) -> str:
    """What a run is known by wherever its folder is. The line may have been written on Windows."""
    return PureWindowsPath(run_dir).name


def read_lines(path: Path) -> Iterator[Line]:
    """A file that does not exist has none."""
    if not path.exists():
        return
    with path.open("rb") as file:
        if file.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
            file.seek(0)
        number, offset = 1, file.tell()
        while content := file.readline(MAX_LINE_MEGABYTES * MEGABYTE):
            yield Line(number, offset, content)
            number, offset = number + 1, offset + len(content)


def read_and_mend(path: Path, shape: type[Shape]) -> Iterator[tuple[Line, Shape]]:
    """Each line with its result. Only once all have been accepted is an end that a kill cut short mended."""
    if not path.exists():
        return
    with path.open("r+b") as file:
        size, is_ours, lacks_newline = file.seek(0, os.SEEK_END), False, False
        for line in read_lines(path):
            if line.offset + len(line.content) == size and _is_torn(line.content, is_ours):
                file.truncate(line.offset)
                return
            lacks_newline = not line.content.endswith(b"\n")
            if line.content.strip():
                yield line, parse(path, line.number, line.content, shape)
                is_ours = True
    if lacks_newline:
        append(path, b"\n")


def _is_torn(last_line: bytes, is_ours: bool) -> bool:
    """Whether a kill cut this line short. A file with no whole line of ours has to start as ours do."""
    if last_line.endswith(b"\n") or not (is_ours or LINE_START.startswith(last_line[: len(LINE_START)])):
        return False
    try:
        json.loads(last_line)
    except (ValueError, RecursionError):
        return True
    return False


def parse(path: Path, number: int, line: bytes, shape: type[Shape]) -> Shape:
    try:
        content = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise refusal(path, number, "it is not valid JSON") from error
    version = content.get("version") if isinstance(content, dict) else None
    if not isinstance(version, int):
        raise refusal(path, number, "it has no format version, so a batch did not write it")
    if version > VERSION:
        raise SetupError(f"{path}, line {number}: format version {version} is newer than this release. Upgrade.")
    try:
        return shape.model_validate(content)
    except ValidationError as error:
        raise refusal(path, number, f"it is not a row's result ({describe_invalid(error)})") from error


def refusal(path: Path, number: int, reason: str) -> SetupError:
    remedy = "Mend or delete that line, or use another --out."
    return SetupError(f"{path}, line {number}: {reason}. The file is unchanged. {remedy}")


def append(path: Path, content: bytes) -> int:
    """Its offset, once it is on disk. A new file is private to the user."""
    with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        offset = file.tell()
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return offset


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(cannot_write(path, error)) from error
