"""The only files that code can open: those that the user gave, and what runs have downloaded or saved."""

import re
import unicodedata
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

from browser_agent.core.text import one_line

NUMBERED = re.compile(r" \(\d+\)(?=(\.\w+)*$)")


@dataclass(frozen=True)
class RunFile:
    path: Path
    origin: Literal["given", "downloaded", "saved"]
    url: str = ""
    """Where a download came from."""

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def sources(self) -> list[str]:
        """What evidence may call it. What a run has saved is its own word, and no source."""
        return [] if self.origin == "saved" else [self.name, *filter(None, [self.url])]


@dataclass
class RunFiles:
    known: list[RunFile] = field(default_factory=list)
    """Oldest first. They outlast a run, as the page and the variables do."""
    _run_began_at: int = 0

    def add(self, file: RunFile) -> None:
        """Any thread may call this."""
        self.known.append(file)

    def begin_run(self) -> None:
        self._run_began_at = len(self.known)

    @property
    def of_this_run(self) -> list[RunFile]:
        return self.known[self._run_began_at :]

    def made_since(self, count: int) -> list[str]:
        """The paths of those after the first `count`."""
        return list(dict.fromkeys(str(file.path) for file in self.known[count:]))

    def forget_made(self) -> None:
        self.known = [file for file in self.known if file.origin == "given"]
        self.begin_run()

    def named(self, name: str, from_earlier_runs: bool = True) -> RunFile | None:
        """The newest that fits. The name only picks from the list: it is never opened, nor even looked for."""
        given = [file for file in self.known if file.origin == "given"]
        wanted = _plain(name.removeprefix("./"))
        if "*" in wanted:  # Never an earlier run's, which could pass for one that has not come yet.
            downloads = [file for file in self.of_this_run if file.origin == "downloaded"]
            return next((file for file in (*given, *downloads)[::-1] if fits(file.name, wanted)), None)
        files = (self.known if from_earlier_runs else [*given, *self.of_this_run])[::-1]
        exact = (file for file in files if name in (file.name, str(file.path)))
        alike = (file for file in files if f"/{_plain(file.path.as_posix())}".endswith(f"/{wanted}"))
        return next(exact, None) or next(alike, None)

    def newer_namesake(self, file: RunFile) -> RunFile | None:
        """A later download that the site gave the same name, and that was therefore numbered."""
        later = self.known[self.known.index(file) + 1 :]
        same = (each for each in later[::-1] if each.name != file.name == NUMBERED.sub("", each.name))
        return next((each for each in same if each.origin == "downloaded"), None)

    def listed(self) -> str:
        return one_line(", ".join(dict.fromkeys(file.name for file in self.known[::-1])), 400)


def fits(name: str, pattern: str) -> bool:
    """Only `*` is special. The number that a second download of one name is given does not count."""
    escaped = re.sub(r"[\[?]", r"[\g<0>]", _plain(pattern))
    return any(fnmatchcase(_plain(each), escaped) for each in (name, NUMBERED.sub("", name)))


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
