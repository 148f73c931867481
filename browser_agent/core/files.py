"""Reading the files that users hand us, and writing ours so that a crash loses nothing."""

import errno
import json
import logging
import os
import tempfile
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from browser_agent.core.encodings import decode_text
from browser_agent.core.text import describe_invalid
from browser_agent.errors import SetupError

MEGABYTE = 1024 * 1024

Notify = Callable[[str], None]
Stored = TypeVar("Stored", bound=BaseModel)


def read_bytes(path: Path, max_megabytes: int, name: str | None = None) -> bytes:
    """`name` is what errors call the file, if not by its path."""
    name = name or str(path)
    try:
        if path.exists() and not path.is_file():
            raise SetupError(f"{name} is not a file.")
        if path.stat().st_size > max_megabytes * MEGABYTE:
            raise SetupError(f"{name} is larger than the limit of {max_megabytes} MB.")
        return path.read_bytes()
    except OSError as error:
        raise SetupError(f"Cannot read {name}: {error.strerror}.") from error


def read_text(path: Path, max_megabytes: int = 1, encoding: str | None = None, notify: Notify | None = None) -> str:
    """A user's file. `notify` hears of an encoding other than UTF-8; by default that is logged, once."""
    text, remark = decode_text(read_bytes(path, max_megabytes), str(path), encoding)
    if remark:
        (notify or _log_once)(remark)
    return text


@cache
def _log_once(remark: str) -> None:
    logging.getLogger("browser_agent").warning(remark)


def read_utf8(path: Path, max_megabytes: int = 1) -> str:
    """A file of ours, where any other bytes mean damage."""
    try:
        return read_bytes(path, max_megabytes).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SetupError(f"{path}, line {line}: not UTF-8 text. Save the file with the UTF-8 encoding.") from error


def read_json(path: Path, max_megabytes: int = 1, encoding: str | None = None) -> Any:
    return parse_json(read_text(path, max_megabytes, encoding), path)


def parse_json(text: str, path: Path) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise SetupError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from error
    except RecursionError:
        raise SetupError(f"{path} is nested too deeply to be read.") from None


def read_versioned(path: Path, shape: type[Stored], max_megabytes: int = 50) -> Stored:
    """Read one of our stored formats. `shape` has a `version` field whose default is the current version."""
    content = parse_json(read_utf8(path, max_megabytes), path)
    version = content.get("version") if isinstance(content, dict) else None
    if not isinstance(version, int):
        raise SetupError(f"{path} has no format version, so browser-agent did not write it.")
    if version > shape.model_fields["version"].default:
        raise SetupError(f"{path} has format version {version}, which is newer than this release. Upgrade to open it.")
    try:
        return shape.model_validate(content)
    except ValidationError as error:
        raise SetupError(f"{path} is damaged: {describe_invalid(error)}") from error


def write_atomically(contents: Mapping[Path, str | bytes]) -> None:
    """Replace these files, private to the user. None is replaced until all are safely on disk."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
            drafts[path] = Path(name)
            with os.fdopen(descriptor, "wb") as file:
                file.write(content.encode("utf-8", "replace") if isinstance(content, str) else content)
                file.flush()
                os.fsync(descriptor)
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def make_room_for(path: Path) -> None:
    """Make its folder, or raise SetupError now if the file could not be written later."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(cannot_write(path.parent, error)) from error
    if not os.access(path.resolve().parent, os.W_OK):
        raise SetupError(f"Cannot write to {path.parent}: Permission denied.")


def is_disk_full(error: BaseException) -> bool:
    causes = (each for each in (error, error.__cause__) if isinstance(each, OSError))
    return any(cause.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS) for cause in causes)


def cannot_write(place: Path, error: OSError) -> str:
    return f"Cannot write to {place}: {error.strerror or error}."
