"""Pages as they looked when they were read, so that a quote can be pictured after the run has left them.

They are Chrome's MHTML, and hold all of a page's text, so they stay in memory and go when the run ends.
"""

import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from browser_agent.core.clock import POLL_SECONDS, Clock

MOST_CELLS = 20_000
MOST_CHARACTERS, MOST_CHARACTERS_IN_ALL = 25_000_000, 100_000_000
LONGEST_WAIT = 2
# Chrome may spend this long on them, and this share of the run's time besides.
FREE_SECONDS, SHARE_OF_RUN = 5, 0.1


def version_of(source: str, texts: Iterable[str]) -> int:
    """What a page is known by: its address and the texts of its cells."""
    return hash((source, *texts))


@dataclass(eq=False)
class Snapshot:
    mhtml: str = ""
    """Empty if it failed or was let go."""
    arrived: Future[None] = field(default_factory=Future)


class Snapshots:
    def __init__(self) -> None:
        self._by_version: dict[int, Snapshot] = {}
        self.pdfs: dict[str, bytes] = {}
        """Those that were read in Chrome's viewer, by their source."""
        self._awaited: Snapshot | None = None
        self._began, self._seconds_spent = time.monotonic(), 0.0
        self._lock = threading.Lock()

    def of(self, version: int) -> Snapshot | None:
        snapshot = self._by_version.get(version)
        return snapshot if snapshot and snapshot.mhtml else None

    def take(self, versions: list[int], cells: int, capture: Callable[[], Future[dict[str, Any]]]) -> None:
        """`versions` are the page's and its frames'. This does not wait, so Chrome works while the model thinks."""
        now = time.monotonic()
        has_time = self._seconds_spent < FREE_SECONDS + SHARE_OF_RUN * (now - self._began)
        is_busy = self._awaited and not self._awaited.arrived.done()
        if versions[0] in self._by_version or cells > MOST_CELLS or is_busy or not has_time:
            return
        self._awaited = snapshot = Snapshot()
        with self._lock:
            self._by_version = dict.fromkeys(versions, snapshot) | self._by_version
        capture().add_done_callback(partial(self._keep, snapshot, now))

    def keep_pdf(self, sources: Iterable[str], data: bytes) -> None:
        if sum(map(len, {*self.pdfs.values(), data})) <= MOST_CHARACTERS_IN_ALL:
            self.pdfs |= dict.fromkeys(sources, data)

    def wait(self, clock: Clock) -> None:
        """Before the page is changed or left."""
        if not (snapshot := self._awaited):
            return
        give_up, self._awaited = clock.elapsed + LONGEST_WAIT, None
        with clock.outside_step():
            while not wait([snapshot.arrived], POLL_SECONDS).done and clock.elapsed < give_up:
                clock.check()

    def _keep(self, snapshot: Snapshot, asked: float, reply: Future[dict[str, Any]]) -> None:
        self._seconds_spent += time.monotonic() - asked
        if not reply.exception() and len(reply.result()["data"]) <= MOST_CHARACTERS:
            snapshot.mhtml = reply.result()["data"]
        with self._lock:
            kept = sorted(set(self._by_version.values()), key=lambda each: len(each.mhtml))
        while sum(len(each.mhtml) for each in kept) > MOST_CHARACTERS_IN_ALL:
            kept.pop().mhtml = ""
        snapshot.arrived.set_result(None)
