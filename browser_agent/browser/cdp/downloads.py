"""Downloads, moved into the run folder as they finish."""

import itertools
import re
import shutil
import threading
import time
from pathlib import Path

from browser_agent.browser import events
from browser_agent.browser.cdp.devtools import DevTools, Json
from browser_agent.browser.cdp.remote_files import copy_from_chrome
from browser_agent.browser.context import RunContext
from browser_agent.core.clock import in_background
from browser_agent.core.files import cannot_write
from browser_agent.errors import ActionFailed

LONGEST_STEM = 60


class Downloads:
    def __init__(self, devtools: DevTools, context: RunContext, staging: str, is_remote: bool) -> None:
        """`staging` is a folder on Chrome's machine that is removed with Chrome."""
        self._devtools, self._context, self._staging, self._is_remote = devtools, context, staging, is_remote
        self.under_way: dict[str, tuple[str, float]] = {}
        self._one_at_a_time = threading.Lock()
        devtools.on("Browser.downloadWillBegin", self._began)
        devtools.on("Browser.downloadProgress", self._progressed)

    def enable(self, browser_context: str | None) -> None:
        self._devtools.send(
            "Browser.setDownloadBehavior",
            behavior="allowAndName",
            browserContextId=browser_context,
            downloadPath=self._staging,
            eventsEnabled=True,
        )

    def _began(self, event: Json, _: str | None) -> None:
        self.under_way[event["guid"]] = (self._context.secrets.redact(event["suggestedFilename"]), time.monotonic())

    def _progressed(self, event: Json, _: str | None) -> None:
        if event["state"] != "inProgress" and event["guid"] in self.under_way:
            folder = self._context.downloads if event["state"] == "completed" else None
            in_background(lambda: self._finish(event["guid"], folder))

    def _finish(self, guid: str, folder: Path | None) -> None:
        with self._one_at_a_time:  # Two files of one name must not be given the same free path.
            if guid not in self.under_way:
                return
            name = self.under_way[guid][0]
            try:
                self._context.journal.add(self._outcome(guid, folder, name))
            finally:
                del self.under_way[guid]

    def _outcome(self, guid: str, folder: Path | None, name: str) -> events.Event:
        if folder is None:
            return events.DownloadFailed(name)
        try:
            saved = self._keep(guid, folder, name)
            return events.Downloaded(name, saved.stat().st_size, f"{folder.name}/{saved.name}")
        except OSError as error:
            return events.DownloadFailed(name, cannot_write(folder, error))
        except ActionFailed as error:
            return events.DownloadFailed(name, f"It could not be copied from the Grid: {error}.")

    def _keep(self, guid: str, folder: Path, name: str) -> Path:
        for private in (folder.parent, folder):
            private.mkdir(mode=0o700, parents=True, exist_ok=True)
        source, unfinished = f"{self._staging}/{guid}", folder / f".{guid}"
        try:
            copy_from_chrome(self._devtools, source, unfinished) if self._is_remote else shutil.move(source, unfinished)
            unfinished.chmod(0o600)
            return unfinished.rename(_free_path(folder, name))
        finally:
            unfinished.unlink(missing_ok=True)


def _free_path(folder: Path, suggested: str) -> Path:
    name = Path(re.sub(r"[^\w .()+-]", "_", suggested).strip(". ") or "download")
    endings = itertools.chain([""], (f" ({number})" for number in itertools.count(2)))
    paths = (folder / f"{name.stem[:LONGEST_STEM]}{ending}{name.suffix[:10]}" for ending in endings)
    return next(path for path in paths if not path.exists())
