"""Replacing a file that the user named in one step, without holding its new content in memory.

Unlike `files.write_atomically` it follows links and keeps permissions.
"""

import os
import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from browser_agent.core.files import cannot_write
from browser_agent.errors import SetupError


def replace_file(path: Path, chunks: Iterable[bytes], is_locked: bool = True) -> None:
    """A new file is private to the user; one that exists keeps its permissions."""
    target = Path(os.path.realpath(path))
    # Under a lock the name is always the same, so that kills leave one draft at most.
    draft = target.parent / f".{target.name if is_locked else secrets.token_hex(8)}.draft"
    try:
        if target.exists() and not target.is_file():
            raise SetupError(f"Cannot write to {path}: it is not a file. Give a file's name.")
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600, exist_ok=False)
        with draft.open("wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise SetupError(cannot_write(path, error)) from error
    finally:
        with suppress(OSError):
            draft.unlink()
