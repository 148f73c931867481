"""Where a test's recording lives."""

import hashlib
import re
from pathlib import Path

# Short, because Windows allows 260 characters for a whole path.
LONGEST_NAME = 60
RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def recording_folder(test_file: Path, names: list[str]) -> Path:
    """`names` are those of the test's classes, then its own with any parameters."""
    return test_file.parent / "recordings" / _portable(test_file.stem) / _portable("::".join(names))


def _portable(name: str) -> str:
    """The name itself if every file system keeps it apart from all others; otherwise a likeness and a digest."""
    if re.fullmatch(r"[a-z0-9_]+", name) and len(name) <= LONGEST_NAME and not RESERVED_ON_WINDOWS.fullmatch(name):
        return name
    digest = hashlib.sha256(name.encode("utf-8", "surrogatepass")).hexdigest()[:8]
    likeness = re.sub(r"[^A-Za-z0-9_]+", "-", name)[: LONGEST_NAME - len(digest) - 1].strip("-")
    return f"{likeness or 'test'}-{digest}"
