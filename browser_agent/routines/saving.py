"""Writing a routine's file: a newly learnt one, or one that healing has changed."""

import ast
import difflib
import hashlib
import re
import stat
from pathlib import Path

from filelock import FileLock

from browser_agent.core.files import cannot_write, make_room_for, read_bytes, read_text, write_atomically
from browser_agent.errors import SetupError
from browser_agent.routines.file import Routine

SHARED_FILE_MODE = 0o644


def check_can_learn_into(path: Path) -> None:
    """Before a model is paid for."""
    if path.suffix.lower() != ".py" or path.is_dir():
        raise SetupError(f"--learn takes the name of a Python file, such as book.py, and not {path}.")
    make_room_for(path)


def write_routine(path: Path, text: str) -> None:
    path = path.resolve()
    try:
        mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else SHARED_FILE_MODE
        write_atomically({path: text})
        path.chmod(mode)
    except OSError as error:
        raise SetupError(f"The routine was not saved. {cannot_write(path, error)}") from error


def with_changes(routine: Routine, inserted: dict[int, str], removed: set[int]) -> str:
    """`inserted` goes before the statement at each position. Comments and all other text stay as they are."""
    lines = [line.encode() for line in routine.source.split("\n")]
    for position in sorted({*inserted, *removed}, reverse=True):
        node, new = routine.statements[position], inserted.get(position, "").encode()
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        head = lines[first][: node.col_offset]
        if position in removed:
            tail = lines[last][node.end_col_offset :]
            rest = head + (new + tail if new else tail.lstrip(b"; "))
            lines[first : last + 1] = [rest] if rest.strip() else []
        elif new:
            lines[first] = head + new + b"\n" + lines[first][node.col_offset :]
    source = b"\n".join(lines).decode()
    ast.parse(source)
    return source


def diff_of(routine: Routine, source: str) -> str:
    before, after = routine.source.split("\n"), source.split("\n")
    return "\n".join(difflib.unified_diff(before, after, routine.name, routine.name, lineterm="", n=2))


def update(routine: Routine, source: str, locks: Path) -> bool:
    """False, with nothing written, if the file has changed since it was loaded."""
    assert routine.path
    locks.mkdir(exist_ok=True)
    with FileLock(locks / hashlib.sha256(bytes(routine.path.resolve())).hexdigest()[:16]):
        saved = read_text(routine.path, encoding=routine.encoding)
        if re.sub("\r\n?", "\n", saved) != routine.source:
            return False
        text = source.replace("\n", "\r\n") if "\r\n" in saved else source
        # It becomes UTF-8. The editor that saved it in another way may need the mark to see that.
        is_plain = read_bytes(routine.path, max_megabytes=1) == saved.encode()
        write_routine(routine.path, text if is_plain else f"\ufeff{text}")
    return True
