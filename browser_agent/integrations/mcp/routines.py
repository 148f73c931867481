"""The routines that an MCP client may name: those of one folder, which the server's owner chose."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from browser_agent.core.text import one_line
from browser_agent.errors import SetupError
from browser_agent.routines.file import Routine

# No `import` finds a file with a dot in its name, so a client cannot plant a module that runs outside the guard.
LEARNT_SUFFIX = ".routine.py"
# pytest would collect `test_x.routine.py`.
NEW_NAME = re.compile(r"(?!test_)[a-z0-9][a-z0-9_-]{0,59}")


class Listed(BaseModel):
    name: str
    task: str | None = None
    url: str | None = None
    inputs: list[str] = []
    problem: str | None = None
    """Why it cannot be run."""


class Listing(BaseModel):
    routines: list[Listed]


class RoutineFolder:
    def __init__(
        self, path: Path | None, may_learn: bool = False, may_heal: bool = False, encoding: str | None = None
    ) -> None:
        self._path = path and path.expanduser().absolute()
        self._may_learn, self._may_heal, self._encoding = may_learn, may_heal, encoding
        self._being_learnt: dict[str, object] = {}
        if self._path and not self._path.is_dir():
            raise SetupError(f"--routines {path} is not a folder.")
        if may_learn and not path:
            raise SetupError("--learn needs --routines DIR, the folder in which routines are saved.")

    def listing(self) -> Listing:
        return Listing(routines=[_listed(name, path, self._encoding) for name, path in self._files().items()])

    def load(self, name: str) -> Routine:
        """A name is only ever looked up, never made into a path."""
        files = self._files()
        if path := (files | {path.name: path for path in files.values()}).get(name):
            return Routine.load(path, self._encoding)
        known = one_line(", ".join(files), 1000) or "none"
        raise SetupError(f"There is no routine named {one_line(name, 100)!r}. The server has: {known}.")

    def heals(self, asked: bool | None, url: str | None) -> bool:
        if asked and not self._may_heal:
            raise SetupError("This server does not heal routines. Its owner can start it with --heal.")
        # Or one client could fit a routine that all of them share to a site of its own.
        if asked and url:
            raise SetupError("A routine heals only on its own start page. Leave out url or heal.")
        return self._may_heal and asked is not False and not url

    @contextmanager
    def new_file(self, name: str) -> Iterator[Path]:
        """Where a run may save what it learns. Never a file that exists, or that another call is about to write."""
        if not self._may_learn:
            raise SetupError("This server does not learn routines. Its owner can start it with --routines DIR --learn.")
        if not NEW_NAME.fullmatch(name):
            raise SetupError(
                "learn takes a name of up to 60 lower-case letters, digits, - and _ that does not start with test_, "
                "such as book-table."
            )
        claim = object()
        if self._being_learnt.setdefault(name, claim) is not claim:
            raise SetupError(f"Another call is learning {name}. Choose another name.")
        try:
            path = self._folder / f"{name}{LEARNT_SUFFIX}"
            if name in map(str.lower, self._files()) or path.exists() or path.is_symlink():
                raise SetupError(f"There is a routine named {name} already, and no call replaces one.")
            yield path
        finally:
            del self._being_learnt[name]

    @property
    def _folder(self) -> Path:
        if not self._path:
            raise SetupError("This server has no routines. Its owner can start it with --routines DIR.")
        return self._path

    def _files(self) -> dict[str, Path]:
        try:
            paths = [path for path in self._folder.iterdir() if path.suffix == ".py" and path.is_file()]
        except OSError as error:
            raise SetupError(f"Cannot read {self._folder}: {error.strerror}.") from error
        files: dict[str, Path] = {}
        for path in sorted(path for path in paths if not path.name.startswith((".", "_"))):
            short = path.name.removesuffix(LEARNT_SUFFIX).removesuffix(".py")
            files[path.stem if short in files else short] = path
        return files


def _listed(name: str, path: Path, encoding: str | None) -> Listed:
    try:
        routine = Routine.load(path, encoding)
    except SetupError as error:
        return Listed(name=name, problem=str(error))
    return Listed(name=name, task=routine.task, url=routine.url, inputs=list(routine.inputs))
