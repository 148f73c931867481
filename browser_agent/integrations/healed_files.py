"""The routines that a test has healed, so that a repair is kept only if its test passes."""

from pathlib import Path

from browser_agent.core.replacing import replace_file


class HealedFiles:
    def __init__(self) -> None:
        self._changes: dict[Path, tuple[bytes, bytes]] = {}
        """Each file before its first repair, and after its last."""

    def note(self, path: Path, before: bytes | None) -> None:
        after = content_of(path)
        if before is not None and after is not None and after != before:
            original = self._changes[path][0] if path in self._changes else before
            self._changes[path] = (original, after)

    def undo(self) -> list[Path]:
        """Returns the files that were put back. One that has changed again since is left alone."""
        ours = [path for path, (_, repaired) in self._changes.items() if content_of(path) == repaired]
        for path in ours:
            replace_file(path, [self._changes[path][0]])
        self._changes.clear()
        return ours


def content_of(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None
