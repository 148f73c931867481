"""Everything that comes from outside a run passes here, to be recorded, played back, or both."""

import random
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from browser_agent.core.files import MEGABYTE
from browser_agent.core.text import one_line
from browser_agent.net.exchanges import NOT_RECORDED, Pins, Request, Response, Search
from browser_agent.replay import recording
from browser_agent.replay.har import Exchange
from browser_agent.replay.matching import Matcher
from browser_agent.replay.mode import Mode
from browser_agent.replay.recorded_run import RecordedRun
from browser_agent.replay.recording import Recording
from browser_agent.replay.scrubbing import redact_request, scrub
from browser_agent.safety.redaction import Secrets

# Pages show local times, so a recording made on a laptop and replayed in CI needs one zone for both.
TIMEZONE = "UTC"
MOST_MISSES_LISTED = 200
# Chrome drops a DevTools connection that sends it a message of 100 MB, and a body goes in one, as base64.
MAX_BODY_MEGABYTES = 64
TOO_LARGE = f" (larger than the limit of {MAX_BODY_MEGABYTES} MB)"


def _fits(response: Response) -> bool:
    return len(response.body) <= MAX_BODY_MEGABYTES * MEGABYTE


class RunTape:
    def __init__(self, mode: Mode, secret_names: list[str]) -> None:
        self._target, self._heals = mode.record_to, mode.on_divergence == "go live"
        self.played: Recording | None
        self.played, exchanges = recording.load(mode.pages_from) if mode.pages_from else (None, [])
        if self._target:
            recording.prepare_folder(self._target)
        fresh = Recording(started=datetime.now(UTC), seed=random.getrandbits(31), timezone=TIMEZONE)
        self.made = (self.played or fresh).model_copy(update={"runs": [], "searches": []})
        self.made.secrets = secret_names or self.made.secrets
        self._clock_offset = self.made.started.timestamp() - time.time() if self.played else 0
        self.matcher = Matcher(exchanges, self._now)
        self.secrets = Secrets()
        self.playing = self.played is not None
        self.not_recorded: dict[str, Request] = {}
        self.missing_pages: list[str] = []
        self._kept: list[Exchange] = []
        self._lock = threading.Lock()

    def begin(self, run: RecordedRun) -> None:
        self.made.runs.append(run)
        self.not_recorded, self.missing_pages = {}, []

    def pins(self) -> Pins:
        return Pins(round(self._clock_offset * 1000), self.made.seed, self.made.timezone)

    def play(self, request: Request) -> Response | None:
        if not self.playing:
            return None
        redacted = redact_request(request, self.secrets)
        with self._lock:
            exchange = self.matcher.match(redacted)
        if exchange:
            self.keep(request, exchange.response)
            return exchange.response if _fits(exchange.response) else NOT_RECORDED
        if request.is_page:
            self.missing_pages.append(self.explain_miss(redacted))
            if self._heals:
                self.playing = False
                return None
        self._list_as_missing(redacted)
        # A new recording has to fail here too, even if the same request is answered later on.
        self.keep(request, NOT_RECORDED)
        return NOT_RECORDED

    def _list_as_missing(self, request: Request, why: str = "") -> None:
        if len(self.not_recorded) < MOST_MISSES_LISTED:
            self.not_recorded[f"{request.method} {one_line(request.url)}{why}"] = request

    def explain_miss(self, request: Request) -> str:
        return f"{request.method} {one_line(request.url)} is not in the recording. {self.matcher.nearest(request)}"

    def keep(self, request: Request, response: Response) -> None:
        if not _fits(response):
            self._list_as_missing(redact_request(request, self.secrets), TOO_LARGE)
        elif self._target:
            self._kept.append(Exchange(request, response, datetime.fromtimestamp(self._now(), UTC)))

    def search(self, kind: str, query: str, live: Callable[[], Search]) -> Search:
        if not (self.playing and self.played):
            found = live()
        else:
            same = [s for s in self.played.searches if (s.kind, s.query) == (kind, query)]
            repeats = sum((s.kind, s.query) == (kind, query) for s in self.made.searches)
            others = ", ".join(repr(s.query) for s in self.played.searches if s.kind == kind) or "none"
            miss = Search(kind=kind, query=query, error=f"it is not in the recording (recorded: {others})")
            found = same[min(repeats, len(same) - 1)] if same else miss
        self.made.searches.append(found)
        return found

    def warnings(self) -> list[str]:
        """What this run's recording leaves out."""
        return []

    def save(self, run_dir: Path) -> str | None:
        """Write the recording. Returns a notice if it had to go somewhere else."""
        if not self._target:
            return None
        why_not = self.made.runs[-1].why_not_to_keep
        spares_previous = why_not and (self._target / recording.INDEX).exists()
        folder = run_dir / "recording" if spares_previous else self._target
        recording.save(folder, *scrub(self.made, list(self._kept), self.secrets))
        if spares_previous:
            return f"{why_not}, so {self._target} is unchanged. This attempt is in {folder}."
        return None

    def _now(self) -> float:
        return time.time() + self._clock_offset
