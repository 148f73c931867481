"""Replacing a file that the user named in one step, without holding its new content in memory.

Unlike `files.write_atomically` it follows links and keeps permissions, and it relies on the batch's lock.
"""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from browser_agent.core.files import cannot_write
from browser_agent.errors import SetupError


def replace_file(path: Path, chunks: Iterable[bytes]) -> None:
    """A new file is private to the user; one that exists keeps its permissions."""
    target = path.resolve()
    # Always the same name, so that kills leave one draft at most.
    draft = target.with_name(f".{target.name}.draft")
    try:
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
