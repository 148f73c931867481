"""The only files that code can open: those that the user gave, and what runs have downloaded or saved."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class RunFile:
    path: Path
    origin: Literal["given", "downloaded", "saved"]
    url: str = ""
    """Where a download came from."""


@dataclass
class RunFiles:
    known: list[RunFile] = field(default_factory=list)
    """Oldest first. They outlast a run, as the page and the variables do."""

    def add(self, file: RunFile) -> None:
        """Any thread may call this."""
        self.known.append(file)

    def made_since(self, count: int) -> list[str]:
        """The paths of those after the first `count`."""
        return list(dict.fromkeys(str(file.path) for file in self.known[count:]))

    def forget_made(self) -> None:
        self.known = [file for file in self.known if file.origin == "given"]
