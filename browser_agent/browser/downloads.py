"""Downloads, moved into the run folder as they finish."""

import itertools
import re
import shutil
import time
from pathlib import Path

from browser_agent.browser.context import RunContext
from browser_agent.browser.devtools import DevTools, Json
from browser_agent.files import cannot_write

LONGEST_STEM = 60


class Downloads:
    def __init__(self, devtools: DevTools, context: RunContext, staging: Path | None) -> None:
        """`staging` is None on a Grid, whose disk we cannot read."""
        self._devtools, self._context, self._staging = devtools, context, staging
        self.under_way: dict[str, tuple[str, float]] = {}
        devtools.on("Browser.downloadWillBegin", self._began)
        devtools.on("Browser.downloadProgress", self._progressed)

    def enable(self, browser_context: str | None) -> None:
        self._devtools.send(
            "Browser.setDownloadBehavior",
            behavior="allowAndName" if self._staging else "deny",
            browserContextId=browser_context,
            downloadPath=self._staging and str(self._staging),
            eventsEnabled=True,
        )

    def _began(self, event: Json, _: str | None) -> None:
        self.under_way[event["guid"]] = (self._context.secrets.redact(event["suggestedFilename"]), time.monotonic())

    def _progressed(self, event: Json, _: str | None) -> None:
        if event["state"] == "inProgress" or event["guid"] not in self.under_way:
            return
        name, folder = self.under_way[event["guid"]][0], self._context.downloads
        outcome = f"The download of {name} failed."
        if not self._staging:
            outcome = f"{name} was not downloaded: downloads are off on a Grid."
        elif event["state"] == "completed" and folder:
            try:
                folder.mkdir(mode=0o700, exist_ok=True)
                saved = Path(shutil.move(self._staging / event["guid"], _free_path(folder, name)))
                outcome = f"Downloaded {name} ({saved.stat().st_size:,} bytes) to {folder.name}/{saved.name}."
            except OSError as error:
                outcome += f" {cannot_write(folder, error)}"
        self._context.journal.event(outcome)
        del self.under_way[event["guid"]]


def _free_path(folder: Path, suggested: str) -> Path:
    name = Path(re.sub(r"[^\w .()+-]", "_", suggested).strip(". ") or "download")
    endings = itertools.chain([""], (f" ({number})" for number in itertools.count(2)))
    paths = (folder / f"{name.stem[:LONGEST_STEM]}{ending}{name.suffix[:10]}" for ending in endings)
    return next(path for path in paths if not path.exists())
