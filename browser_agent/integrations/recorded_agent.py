"""What the pytest fixture hands to a test: `run` and `verify`, tied to that test's recording, and `routine`."""

import shlex
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import pytest

from browser_agent import api
from browser_agent.core.files import cannot_write, read_versioned
from browser_agent.errors import SetupError
from browser_agent.integrations.healed_files import HealedFiles, content_of
from browser_agent.integrations.run_notes import notes_on
from browser_agent.replay.recording import INDEX, Recording
from browser_agent.results import Result
from browser_agent.routines.file import Routine
from browser_agent.settings import environment
from browser_agent.storage.report import write_report

# Giving up aside, any other ending has a cause that no recording holds: the clock, the bill, or a failing server.
REPLAYABLE = ("done", "max_steps")


class RecordedAgent:
    def __init__(self, folder: Path, draft: Path | None, mode: str, test_id: str) -> None:
        """A new recording is made in `draft`, and takes the place of `folder` only in `keep_recording`."""
        self.folder = folder
        self.results: list[Result] = []
        self._draft, self._mode, self._test_id = draft, mode, test_id
        self._calls = 0
        self._healed = HealedFiles()
        self.notices: list[str] = []
        """What the user should hear of even if the test passes."""

    def run(self, task: str, **options: Any) -> Result:
        """As `browser_agent.run`."""
        __tracebackhide__ = True
        return self._call(partial(api.run, task), options)

    def verify(self, claim: str, images: api.Images = None, **options: Any) -> Result:
        """As `browser_agent.verify`."""
        __tracebackhide__ = True
        return self._call(partial(api.verify, claim, images), options)

    def routine(self, path: str | Path | Routine, **options: Any) -> Result:
        """As `browser_agent.routine`. It is always live, and has no part in the test's recording."""
        __tracebackhide__ = True
        if options.get("heal") is None:
            options["heal"] = self._mode == "heal" or getattr(options.get("settings"), "heal", False)
        file = path.path if isinstance(path, Routine) else Path(path).expanduser().absolute()
        before = content_of(file) if file and options["heal"] else None
        result = self._noted(api.routine(path, **options))
        if file and result.divergence:
            self._healed.note(file, before)
        if result.status == "diverged":
            remedy = "" if options["heal"] else f"\nIf the change is intended: {self._command('heal')}"
            _fail(f"{result.error}{remedy}")
        return result

    def keep_recording(self) -> None:
        if not (self._draft and self._calls):
            return
        if (self.folder / INDEX).exists() and _reached_no_page(self._draft):
            self.notices.append(
                f"No page could be opened, so {self.folder} is unchanged. This attempt is in {self._draft}\n"
                "If the test is of a site that is down, delete that recording and record it again."
            )
            return
        try:
            _replace_folder(self.folder, self._draft)
        except OSError as error:
            _fail(f"{cannot_write(self.folder, error)} The new recording is in {self._draft}.")

    def undo_repairs(self) -> None:
        self.notices += [f"The test did not pass, so the repair of {path} is undone." for path in self._healed.undo()]

    def notes_on_failure(self, will_be_kept: bool) -> list[str]:
        notes = [_report_line(Path(result.run_dir)) for result in self.results if result.run_dir]
        if self._draft and self._calls and not will_be_kept:
            notes.append(f"The test failed, so {self.folder} is unchanged. This attempt is in {self._draft}")
        return notes

    def _call(self, work: Callable[..., Result], options: dict[str, Any]) -> Result:
        __tracebackhide__ = True
        ours = {} if _names_a_recording(options) else self._recording_options(bool(options.get("live_site")))
        result = self._noted(work(**options | ours))
        self._calls += bool(ours)
        if result.status == "diverged":
            # Healing starts on the recorded pages, so it would never meet a change of the live site.
            command = self._command("record" if ours.get("live_site") else "heal")
            _fail(f"{result.error}\nIf the change is intended: {command}" if ours else str(result.error))
        if "record" in ours and result.status not in REPLAYABLE and not result.gave_up:
            _fail(f"The run ended as {result.status}, which cannot be replayed: {result.error}")
        return result

    def _noted(self, result: Result) -> Result:
        self.results.append(result)
        self.notices += notes_on(result)
        return result

    def _recording_options(self, asks_for_live_site: bool) -> dict[str, Any]:
        __tracebackhide__ = True
        for name in {"BROWSER_AGENT_RECORD", "BROWSER_AGENT_REPLAY", "BROWSER_AGENT_SESSION"} & set(environment()):
            _fail(f"{name} is set, and would apply to every test. Unset it: each test has a recording of its own.")
        part = f"call-{self._calls + 1}" if self._calls else ""
        saved = self.folder / part
        replays = self._mode != "record" and (saved / INDEX).is_file()
        if not replays and not self._draft:
            _fail(f"There is no recording in {saved}. Make it with: {self._command('record')}")
        options: dict[str, Any] = {"heal": replays and self._mode == "heal", "live_model": self._mode == "live-model"}
        options["live_site"] = self._mode == "live-site" or (asks_for_live_site and self._mode == "replay")
        if replays:
            options["replay"] = saved
        if self._draft:
            options["record"] = self._draft / part
        return options

    def _command(self, mode: str) -> str:
        return f"pytest --browser-agent-{mode} {shlex.quote(self._test_id)}"


def _names_a_recording(options: dict[str, Any]) -> bool:
    return any(options.get(name) or getattr(options.get("settings"), name, None) for name in ("record", "replay"))


def _reached_no_page(draft: Path) -> bool:
    """Whether that is so of any of the test's calls."""
    indexes = [*draft.glob(INDEX), *draft.glob(f"call-*/{INDEX}")]
    return any(run.reached_no_page for index in indexes for run in read_versioned(index, Recording).runs)


def _fail(message: str) -> NoReturn:
    __tracebackhide__ = True
    pytest.fail(message)


def _report_line(run_dir: Path) -> str:
    try:
        return f"Report: {write_report(run_dir)}"
    except SetupError as error:
        return f"No report: {error}"


def _replace_folder(folder: Path, source: Path) -> None:
    """The old folder is given up only when the new one is whole and on the same disk."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=folder.parent, prefix=".draft-"))
    new, old = scratch / "new", scratch / "old"
    try:
        shutil.copytree(source, new)
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
        shutil.rmtree(scratch, ignore_errors=True)
