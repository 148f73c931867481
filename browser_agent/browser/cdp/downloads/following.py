"""Each download, from its request until it is in the run folder or is reported as lost."""

import json
import math
import os
import shutil
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from urllib.parse import urldefrag

from browser_agent.browser import events
from browser_agent.browser.cdp.devtools import CommandFailed, DevTools, Json
from browser_agent.browser.cdp.downloads.keeping import keep, name_in
from browser_agent.browser.cdp.hidden_page import pieces_of_file
from browser_agent.browser.cdp.tab import Tab
from browser_agent.browser.cdp.tabs import DOWNLOAD_BINDING, LONGEST_LOCAL_ADDRESS, Tabs
from browser_agent.browser.context import RunContext
from browser_agent.core.clock import in_background
from browser_agent.core.file_names import safe_name
from browser_agent.core.files import cannot_write
from browser_agent.errors import ActionFailed
from browser_agent.net.exchanges import Headers, Response
from browser_agent.net.large_bodies import BodyFile

# Chrome announces a download just after its response has come. Without that it has shown or blocked the response.
ANNOUNCED_WITHIN_SECONDS = 3
# One that is redirected to another origin is opened as a page.
REDIRECTED_WITHIN_SECONDS = 0.3
# A large blob takes a while to be put together.
BLOB_READY_WITHIN_SECONDS = 15
# Chrome looks at no more than this to choose a file's ending.
SNIFFED_BYTES = 1024


@dataclass(eq=False)
class Download:
    name: str
    url: str
    folder: Path | None
    """That of the run which asked for it."""
    started: float = field(default_factory=time.monotonic)
    last_news: float = field(default_factory=time.monotonic)
    is_answered: bool = False
    status: int = 0
    expires: float = math.inf
    guid: str | None = None
    """Chrome's id, once it has announced the download."""
    suggested: str = ""
    """Chrome's name for it, before that is made safe."""
    received: int = 0
    total: int = 0
    """0 if the site has not said."""
    is_being_kept: bool = False
    is_given_up: bool = False
    kept: Future[Path | None] = field(default_factory=Future)

    @property
    def progress(self) -> events.StillDownloading:
        return events.StillDownloading(self.name, self.received if self.is_answered else None, self.total)

    def write(self, target: Path, pieces: Iterable[bytes]) -> None:
        with target.open("wb") as file:
            for piece in pieces:
                if self.is_given_up:
                    raise ActionFailed("the wait for it has ended")
                file.write(piece)
                self.received, self.last_news = max(self.received, file.tell()), time.monotonic()


class Downloads:
    def __init__(
        self,
        devtools: DevTools,
        tabs: Tabs,
        context: RunContext,
        staging: str | None,
        is_local: bool,
        on_loss: Callable[[events.Event], None],
    ) -> None:
        """`staging` is a folder on Chrome's machine that is removed with Chrome. The user's own Chrome has none."""
        self._devtools, self._tabs, self._context, self._staging = devtools, tabs, context, staging
        self._is_local, self.on_loss = is_local, on_loss
        self._all: dict[str, Download] = {}
        """By the id of the request, and later by Chrome's own."""
        self._unannounced: dict[str, float] = {}
        """When downloads began of which the page has yet to tell, since Chrome's events can overtake its own."""
        self._stand_ins: dict[bytes, BodyFile] = {}
        devtools.on("Browser.downloadWillBegin", self._began)
        devtools.on("Browser.downloadProgress", self._progressed)
        tabs.on("Runtime.bindingCalled", self._asked_by_script)
        tabs.on("Runtime.executionContextDestroyed", self._documents_gone)
        tabs.on("Runtime.executionContextsCleared", self._documents_gone)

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

    @property
    def under_way(self) -> list[Download]:
        now = time.monotonic()
        return [each for each in list(self._all.values()) if now < each.expires and not each.is_given_up]

    @property
    def is_connected(self) -> bool:
        return self._devtools.connected

    def asked(self, request_id: str, url: str, redirected_from: str | None = None) -> None:
        """Chrome itself says nothing of a download until the site has answered."""
        earlier = self._all.pop(redirected_from or "", None)
        download = self._all[request_id] = earlier or self._new(url, [])
        download.url, download.expires = url, math.inf

    def redirected(self, request_id: str) -> None:
        if download := self._all.get(request_id):
            download.expires = time.monotonic() + REDIRECTED_WITHIN_SECONDS

    def answered(self, request_id: str, url: str, response: Response) -> Future[Path | None]:
        """A response is about to become a download. Its file is None if that fails."""
        download = self._all.setdefault(request_id, self._new(url, response.headers))
        download.status = response.status
        download.is_answered, download.last_news = True, time.monotonic()
        download.expires = download.last_news + ANNOUNCED_WITHIN_SECONDS
        return download.kept

    def receive(self, url: str, headers: Headers, pieces: Iterator[bytes], most_bytes: int) -> bytes | Path | None:
        """A body that Chrome has left to us: itself if it is small enough, or else kept as a download. This waits."""
        download = self._all[key := uuid.uuid4().hex] = self._new(url, headers)
        download.is_answered, start = True, bytearray()

        try:
            for piece in pieces:
                start += piece
                download.received, download.last_news = len(start), time.monotonic()
                if download.is_given_up:
                    return None
                if len(start) > most_bytes:
                    write = partial(download.write, pieces=chain([bytes(start)], pieces))
                    return self._report(download, self._kept(download, write))
            return bytes(start)
        except ActionFailed:
            return None
        finally:
            del self._all[key]

    def stand_in_for(self, file: BodyFile) -> bytes:
        """A few bytes for Chrome to download, which are exchanged for the recorded file when they have come."""
        stand_in = next(file.pieces())[:SNIFFED_BYTES] + uuid.uuid4().hex.encode()
        self._stand_ins[stand_in] = file
        return stand_in

    def give_up(self, download: Download) -> None:
        """So that it does not turn up in a later run."""
        download.is_given_up = True
        if download.guid:
            self._devtools.send(
                "Browser.cancelDownload", guid=download.guid, browserContextId=self._tabs.browser_context
            )

    def _new(self, url: str, headers: Headers) -> Download:
        return Download(self._shown(name_in(url, headers)), url, self._context.downloads)

    def _shown(self, name: str) -> str:
        return safe_name(self._context.secrets.redact(name))

    def _asked_by_script(self, _tab: Tab, event: Json, session: str) -> None:
        if event["name"] != DOWNLOAD_BINDING:
            return
        asked, key = json.loads(event["payload"]), uuid.uuid4().hex
        if "state" in asked:
            self._being_written(f"{session} {event['executionContextId']} {asked['id']}", asked)
            return
        if self._unannounced.pop(asked["url"], -math.inf) > time.monotonic() - BLOB_READY_WITHIN_SECONDS:
            return
        name = self._shown(asked["name"] or "download")
        download = self._all[key] = Download(name, asked["url"], self._context.downloads, is_answered=True)

        def report_if_dropped() -> None:
            if key in self._all:
                self._report(download, "Chrome did not start it. It takes no more than ten from a page at once.")
                self._all.pop(key, None)

        timer = threading.Timer(BLOB_READY_WITHIN_SECONDS, report_if_dropped)
        timer.daemon = True
        timer.start()

    def _being_written(self, key: str, told: Json) -> None:
        """Through a Save dialog. Chrome hears of the file only once the page has closed it."""
        download = self._all.setdefault(key, Download(self._shown(told["name"]), "", self._context.downloads))
        download.is_answered, download.received, download.last_news = True, told["size"], time.monotonic()
        if told["state"] == "aborted":
            self._report(download, f"The page gave it up after {download.received:,} bytes.")
        if told["state"] != "writing":
            del self._all[key]

    def _documents_gone(self, _tab: Tab, event: Json, session: str) -> None:
        place = f"{session} {event['executionContextId']} " if "executionContextId" in event else f"{session} "
        for key in [key for key in list(self._all) if key.startswith(place)]:
            download = self._all.pop(key)
            self._report(download, f"The page was left after {download.received:,} bytes.")

    def _began(self, event: Json, _: str | None) -> None:
        url = urldefrag(event["url"]).url if event["url"].startswith("http") else event["url"][:LONGEST_LOCAL_ADDRESS]
        now = time.monotonic()
        waiting = {key: each for key, each in list(self._all.items()) if each.url == url and not each.guid}
        if not (waiting or self._staging or any(event["frameId"] in tab.frames for tab in self._tabs.open)):
            return
        if not waiting:
            self._unannounced[url] = now
        first = min(waiting, key=lambda key: (not waiting[key].is_answered, waiting[key].expires < now), default="")
        download = self._all[event["guid"]] = waiting.get(first) or Download("", url, self._context.downloads)
        download.suggested = self._context.secrets.redact(event["suggestedFilename"])
        download.name, download.guid = safe_name(download.suggested), event["guid"]
        download.is_answered, download.last_news, download.expires = True, now, math.inf
        self._all.pop(first, None)
        if download.is_given_up:
            self.give_up(download)

    def _progressed(self, event: Json, _: str | None) -> None:
        download = self._all.get(event["guid"])
        if not download or download.is_being_kept:
            return
        download.total = event["totalBytes"]
        # The count goes back to 0 when Chrome tries again, and when it gives up.
        if event["receivedBytes"] > download.received:
            download.received, download.last_news = event["receivedBytes"], time.monotonic()
        if event["state"] != "inProgress":
            download.is_being_kept = True
            in_background(lambda: self._finish(download, event))

    def _finish(self, download: Download, event: Json) -> None:
        path = None
        try:
            path = self._report(download, self._outcome(download, event))
        finally:
            download.kept.set_result(path)
            del self._all[event["guid"]]

    def _report(self, download: Download, outcome: Path | str) -> Path | None:
        if isinstance(outcome, Path):
            place, can_open = f"{outcome.parent.name}/{outcome.name}", self._context.rules.handles_data
            self._context.journal.add(events.Downloaded(outcome.name, outcome.stat().st_size, place, can_open))
            return outcome
        if not download.is_given_up:
            self._context.journal.add(failure := events.DownloadFailed(download.name, outcome))
            self.on_loss(failure)
        return None

    def _outcome(self, download: Download, event: Json) -> Path | str:
        """The file, or why there is none."""
        source = f"{self._staging}/{event['guid']}" if self._staging else event.get("filePath", "")
        if download.status >= 400:
            return f"The site answered HTTP {download.status}."
        if event["state"] != "completed" or download.is_given_up:
            total = f" of {download.total:,}" if download.total else ""
            return f"It broke off after {download.received:,}{total} bytes." if download.received else "Nothing came."
        if not source:
            return "It is in Chrome's own download folder; this Chrome does not say where."
        return self._kept(download, partial(self._fetch, download, source))

    def _kept(self, download: Download, write: Callable[[Path], None]) -> Path | str:
        if not download.folder:
            return "It began before the browser was in use."
        try:
            return keep(self._context, download.folder, download.suggested or download.name, download.url, write)
        except OSError as error:
            return cannot_write(download.folder, error)
        except ActionFailed as error:
            return f"It could not be copied from Chrome: {error}."

    def _fetch(self, download: Download, source: str, target: Path) -> None:
        # Even a Chrome on this machine may have a disk of its own, in a snap or a container.
        if self._is_local and os.access(source, os.R_OK | os.W_OK):
            shutil.move(source, target)
        else:
            download.write(target, pieces_of_file(self._devtools, source))
        may_stand_in = self._stand_ins and target.stat().st_size < 2 * SNIFFED_BYTES
        if may_stand_in and (recorded := self._stand_ins.pop(target.read_bytes(), None)):
            download.write(target, recorded.pieces())
