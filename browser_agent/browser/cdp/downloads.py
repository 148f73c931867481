"""Downloads, moved into the run folder as they finish."""

import itertools
import os
import re
import shutil
import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path

from browser_agent.browser import events
from browser_agent.browser.cdp.devtools import CommandFailed, DevTools, Json
from browser_agent.browser.cdp.hidden_page import copy_from_chrome
from browser_agent.browser.cdp.tabs import Tabs
from browser_agent.browser.context import RunContext
from browser_agent.browser.run_files import RunFile
from browser_agent.core.clock import in_background
from browser_agent.core.files import cannot_write
from browser_agent.errors import ActionFailed

LONGEST_STEM = 60


class Downloads:
    def __init__(
        self, devtools: DevTools, tabs: Tabs, context: RunContext, staging: str | None, is_local: bool
    ) -> None:
        """`staging` is a folder on Chrome's machine that is removed with Chrome. The user's own Chrome has none."""
        self._devtools, self._tabs, self._context, self._staging = devtools, tabs, context, staging
        self._is_local = is_local
        self.under_way: dict[str, tuple[str, float]] = {}
        self._one_at_a_time = threading.Lock()
        devtools.on("Browser.downloadWillBegin", self._began)
        devtools.on("Browser.downloadProgress", self._progressed)

    def enable(self, browser_context: str | None) -> None:
        if self._staging is None:
            self._only_listen()
            return
        self._devtools.send(
            "Browser.setDownloadBehavior",
            behavior="allowAndName",
            browserContextId=browser_context,
            downloadPath=self._staging,
            eventsEnabled=True,
        )

    def _only_listen(self) -> None:
        """Events come only with a behaviour, which holds for a whole browser context. So it is set for a spare one."""
        send, spare = self._devtools.send, None
        with suppress(CommandFailed):  # Some hosts allow no second context.
            spare = send("Target.createBrowserContext", disposeOnDetach=True).result()["browserContextId"]
        send("Browser.setDownloadBehavior", behavior="default", browserContextId=spare, eventsEnabled=True)

    def _began(self, event: Json, _: str | None) -> None:
        if self._staging is None and not any(event["frameId"] in tab.frames for tab in self._tabs.open):
            return
        self.under_way[event["guid"]] = (self._context.secrets.redact(event["suggestedFilename"]), time.monotonic())

    def _progressed(self, event: Json, _: str | None) -> None:
        if event["state"] != "inProgress" and event["guid"] in self.under_way:
            folder = self._context.downloads if event["state"] == "completed" else None
            source = f"{self._staging}/{event['guid']}" if self._staging else event.get("filePath", "")
            in_background(lambda: self._finish(event["guid"], source, folder))

    def _finish(self, guid: str, source: str, folder: Path | None) -> None:
        with self._one_at_a_time:  # Two files of one name must not be given the same free path.
            if guid not in self.under_way:
                return
            name = self.under_way[guid][0]
            try:
                self._context.journal.add(self._outcome(source, folder, name))
            finally:
                del self.under_way[guid]

    def _outcome(self, source: str, folder: Path | None, name: str) -> events.Event:
        if folder is None:
            return events.DownloadFailed(name)
        if not source:
            return events.DownloadFailed(name, "It is in Chrome's own download folder; this Chrome does not say where.")
        try:
            saved = self._keep(source, folder, name)
            self._context.files.add(RunFile(saved, "downloaded"))
            return events.Downloaded(name, saved.stat().st_size, f"{folder.name}/{saved.name}")
        except OSError as error:
            return events.DownloadFailed(name, cannot_write(folder, error))
        except ActionFailed as error:
            return events.DownloadFailed(name, f"It could not be copied from Chrome's machine: {error}.")

    def _keep(self, source: str, folder: Path, name: str) -> Path:
        for private in (folder.parent, folder):
            private.mkdir(mode=0o700, parents=True, exist_ok=True)
        unfinished = folder / f".{uuid.uuid4()}"
        try:
            # Even a Chrome on this machine may have a disk of its own, in a snap or a container.
            if self._is_local and os.access(source, os.R_OK | os.W_OK):
                shutil.move(source, unfinished)
            else:
                copy_from_chrome(self._devtools, source, unfinished)
            unfinished.chmod(0o600)
            return unfinished.rename(_free_path(folder, name))
        finally:
            unfinished.unlink(missing_ok=True)


def _free_path(folder: Path, suggested: str) -> Path:
    name = Path(re.sub(r"[^\w .()+-]", "_", suggested).strip(". ") or "download")
    endings = itertools.chain([""], (f" ({number})" for number in itertools.count(2)))
    paths = (folder / f"{name.stem[:LONGEST_STEM]}{ending}{name.suffix[:10]}" for ending in endings)
    return next(path for path in paths if not path.exists())
