"""Everything that comes from outside a run passes here, to be recorded, played back, or both."""

import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from browser_agent.core.files import MEGABYTE, cannot_write
from browser_agent.core.rules import CURRENT_RULES, RULES, Rules
from browser_agent.core.text import counted, one_line
from browser_agent.errors import SetupError
from browser_agent.net.exchanges import (
    NOT_RECORDED,
    Closed,
    Payload,
    Pins,
    Request,
    Response,
    Search,
    SocketEvent,
    SocketPeer,
)
from browser_agent.net.large_bodies import MAX_BODY_MEGABYTES, TOO_LARGE, FileResponse, LateResponse, becomes_download
from browser_agent.replay import recording
from browser_agent.replay.har import Exchange
from browser_agent.replay.large_files import MAX_DOWNLOAD_MEGABYTES, PackedFile, pack, redacted_pieces
from browser_agent.replay.matching import Matcher
from browser_agent.replay.mode import Mode
from browser_agent.replay.omissions import Omissions
from browser_agent.replay.recorded_run import RecordedRun
from browser_agent.replay.recording import Recording
from browser_agent.replay.scrubbing import redact_payload, redact_request, scrub
from browser_agent.replay.sockets.recorded import MAX_SOCKET_MEGABYTES, PlayedSockets, SocketNotes
from browser_agent.safety.redaction import Secrets

# Pages show local times, so a recording made on a laptop and replayed in CI needs one zone for both.
TIMEZONE = "UTC"
MOST_MISSES_LISTED = 200
# In place of a method, for a message to a WebSocket.
SENDING = "SEND"
UNFINISHED = "it had not ended when the run did"
NO_ROOM = f"downloads beyond the limit of {MAX_DOWNLOAD_MEGABYTES:,} MB"


def _fits(response: Response) -> bool:
    return len(response.body) <= MAX_BODY_MEGABYTES * MEGABYTE


def _playable(request: Request, response: Response) -> Response:
    """Only a download can be given to Chrome as a file. A script may ask for the same address."""
    if not isinstance(response, FileResponse):
        return response if _fits(response) else NOT_RECORDED
    if becomes_download(request, response):
        return response
    if response.file.size > MAX_BODY_MEGABYTES * MEGABYTE:
        return NOT_RECORDED
    return Response(response.status, response.headers, b"".join(response.file.pieces()))


def _lacks_body(request: Request, why: str) -> str:
    return f"{request.method} {one_line(request.url)} has no body in the recording ({why})."


def _shown(message: bytes) -> str:
    return repr(one_line(message[:1000].decode("utf-8", "replace"), 120))


class RunTape:
    def __init__(self, mode: Mode, secret_names: list[str], encoding: str | None = None) -> None:
        self._target, self._heals = mode.record_to, mode.on_divergence == "go live"
        self._replays_steps = mode.code_from == "recording"
        self.played: Recording | None
        self.played, exchanges = recording.load(mode.pages_from, encoding) if mode.pages_from else (None, [])
        if self._target:
            recording.prepare_folder(self._target)
        fresh = Recording(started=datetime.now(UTC), seed=random.getrandbits(31), timezone=TIMEZONE)
        anew = {"version": recording.VERSION, "runs": [], "searches": [], "step_times": {}}
        self.made = (self.played or fresh).model_copy(update=anew)
        self.made.secrets = secret_names or self.made.secrets
        self._clock_offset = self.made.started.timestamp() - time.time() if self.played else 0
        self._is_version_1 = self.played is not None and self.played.version == 1
        self.matcher = Matcher(exchanges, self._now, knows_socket_io=not self._is_version_1)
        self.secrets = Secrets()
        self._playing = self.played is not None
        self.not_recorded: dict[str, Request] = {}
        self.missing_pages: list[str] = []
        self._unlisted_misses = 0
        self._omissions = Omissions()
        self._played_sockets = PlayedSockets(exchanges, self.matcher.noise)
        self._kept: list[Exchange | SocketNotes] = []
        self._unfinished: dict[int, str] = {}
        """Positions in `_kept`, with their addresses."""
        self._download_bytes = 0
        self._has_kept_sockets = False
        self._step = ""
        self._lock = threading.Lock()

    @property
    def playing(self) -> bool:
        return self._playing

    @playing.setter
    def playing(self, playing: bool) -> None:
        self._playing = playing
        # The live site knows nothing of a replayed socket. Once that is closed, the page can connect for real.
        for url in [] if playing else self._played_sockets.break_off():
            self._omit("Replayed WebSockets were closed when the live site took over", url)

    @property
    def plays_sockets(self) -> bool:
        return self.playing and not self._is_version_1

    @property
    def predates_sockets(self) -> bool:
        return self.playing and self._is_version_1

    @property
    def earliest_rules(self) -> Rules:
        runs = self.played.runs if self.played and self.playing else []
        return RULES[min((step.rules for run in runs for step in run.steps), default=CURRENT_RULES.number)]

    def begin(self, run: RecordedRun) -> None:
        self.made.runs.append(run)
        self.not_recorded, self.missing_pages, self._unlisted_misses = {}, [], 0

    def pins(self) -> Pins:
        return Pins(round(self._clock_offset * 1000), self.made.seed, self.made.timezone)

    def play(self, request: Request) -> Response | None:
        if not self.playing:
            return None
        redacted = redact_request(request, self.secrets)
        with self._lock:
            exchange = self.matcher.match(redacted)
            if exchange:
                self._played_sockets.served(exchange.request)
        why = exchange.response.left_out if exchange else None
        if exchange and not why:
            self.keep(request, exchange.response)
            if (response := _playable(request, exchange.response)) is NOT_RECORDED:
                self._list_as_missing(redacted, TOO_LARGE)
            return response
        if request.is_page:
            self.missing_pages.append(_lacks_body(redacted, why) if why else self.explain_miss(redacted))
            if self._heals:
                self.playing = False
                return None
        self._list_as_missing(redacted, why)
        # A new recording has to fail here too, even if the same request is answered later on.
        self.keep(request, exchange.response if exchange else NOT_RECORDED)
        return NOT_RECORDED

    def _list_as_missing(self, request: Request, why: str | None = None) -> None:
        line = f"{request.method} {one_line(request.url)}" + (f" ({why})" if why else "")
        if len(self.not_recorded) < MOST_MISSES_LISTED:
            self.not_recorded[line] = request
        elif line not in self.not_recorded:
            self._unlisted_misses += 1

    def explain_miss(self, request: Request) -> str:
        if request.method == SENDING:
            return f"The message {_shown(request.body)} to {one_line(request.url)} is not in the recording."
        if why := self.matcher.left_out(request):
            return _lacks_body(request, why)
        return f"{request.method} {one_line(request.url)} is not in the recording. {self.matcher.nearest(request)}"

    def keep(self, request: Request, response: Response) -> None:
        started = datetime.fromtimestamp((request.started or time.time()) + self._clock_offset, UTC)
        if not isinstance(response, LateResponse):
            response = self._within_limits(request, response)
            if self._target:
                self._kept.append(Exchange(request, response, started))
        elif self._target:
            self._keep_late(request, response, started)

    def _keep_late(self, request: Request, late: LateResponse, started: datetime) -> None:
        self._kept.append(
            holder := Exchange(request, Response(late.status, late.headers, left_out=UNFINISHED), started)
        )
        position = next(at for at in reversed(range(len(self._kept))) if self._kept[at] is holder)
        self._unfinished[position] = request.url

        def fill_in(whole: Future[Response]) -> None:
            # The user has been told of it if a run has ended meanwhile, and a replay must not get further than that.
            if self._unfinished.pop(position, None):
                self._kept[position] = Exchange(request, self._within_limits(request, whole.result()), started)

        late.whole.add_done_callback(fill_in)

    def _within_limits(self, request: Request, response: Response) -> Response:
        if not _fits(response) or (response.left_out == TOO_LARGE and not self.playing):
            self._list_as_missing(redact_request(request, self.secrets), TOO_LARGE)
            response = replace(response, body=b"", left_out=TOO_LARGE)
        if not self._target:
            return response
        if isinstance(response, FileResponse):
            if self._download_bytes + response.file.size > MAX_DOWNLOAD_MEGABYTES * MEGABYTE:
                response = Response(response.status, response.headers, left_out=NO_ROOM)
            else:
                self._download_bytes += response.file.size
        elif response.body and becomes_download(request, response):
            self._redact_download(request.url, bytes(response.body))  # Only to say so: that is done on saving.
        if response.left_out:
            self._omit(f"The recording leaves out these bodies ({response.left_out})", request.url)
        return response

    def play_socket(self, request: Request, deliver: Callable[[SocketEvent], None]) -> SocketPeer | None:
        if not self.plays_sockets:
            return None
        redacted, notes = redact_request(request, self.secrets), self.keep_socket(request)

        def pass_on(event: SocketEvent) -> None:
            if notes:
                notes.received(event)
            deliver(event)

        with self._lock:
            exchange = self.matcher.match(redacted)
            why = exchange.response.left_out if exchange else None
            if why or not exchange or not exchange.socket:
                self._list_as_missing(redacted, f"a WebSocket, {why}" if why else "a WebSocket")
                pass_on(Closed())
                return SocketPeer()
            player = self._played_sockets.start(exchange, exchange.socket, pass_on)

        def hear(data: Payload) -> None:
            if notes:
                notes.sent(data)
            if not player.hear(data := redact_payload(data, self.secrets)):
                body = data.encode("utf-8", "replace") if isinstance(data, str) else data
                self._list_as_missing(Request(SENDING, redacted.url, body=body), _shown(body))

        return SocketPeer(hear, player.stop)

    def keep_socket(self, request: Request) -> SocketNotes | None:
        if self.predates_sockets:
            self._omit("A version 1 recording holds no WebSockets. Record it again for", request.url)
        if not self._target:
            return None
        too_much = f"The recording leaves out a WebSocket's messages after the first {MAX_SOCKET_MEGABYTES} MB"
        notes = SocketNotes(request, self._now, lambda: self._omit(too_much, request.url))
        self._kept.append(notes)
        self._has_kept_sockets = True
        return notes

    def catch_up(self) -> bool:
        runs = self.made.runs
        step = f"{len(runs)}.{runs[-1].steps[-1].number + 1}" if runs and runs[-1].steps else ""
        if step in ("", self._step):
            return False
        self._step = step
        until = self.played.step_times.get(step) if self.played and self._replays_steps and self.playing else None
        has_sent = until is not None and self._played_sockets.catch_up(until)
        if self._has_kept_sockets:
            self.made.step_times[step] = round(self._now(), 4)
        return has_sent

    def leave_out(self, what: str, url: str) -> None:
        if self._target or self.playing:
            self._omit(f"{what} are neither recorded nor replayed", url)

    def _omit(self, sentence: str, url: str) -> None:
        self._omissions.add(sentence, self.secrets.redact(url))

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
        """What the recording leaves out, of all that has passed since this was last asked."""
        while self._unfinished:
            self._omit(f"The recording leaves out these bodies ({UNFINISHED})", self._unfinished.popitem()[1])
        more = f"{counted(self._unlisted_misses, 'more request')} not in the recording went unlisted."
        return [*self._omissions.take(), more] if self._unlisted_misses else self._omissions.take()

    def save(self, run_dir: Path) -> str | None:
        """Write the recording. Returns a notice if it had to go somewhere else."""
        if not self._target:
            return None
        why_not = self.made.runs[-1].why_not_to_keep
        spares_previous = why_not and (self._target / recording.INDEX).exists()
        folder = run_dir / "recording" if spares_previous else self._target
        self._pack_downloads(self._target)
        exchanges = [kept if isinstance(kept, Exchange) else kept.exchange for kept in list(self._kept)]
        recording.save(folder, *scrub(self.made, exchanges, self.secrets))
        if spares_previous:
            return f"{why_not}, so {self._target} is unchanged. This attempt is in {folder}."
        return None

    def _pack_downloads(self, folder: Path) -> None:
        """Once, though each of an agent's runs saves the whole recording."""
        for position, kept in enumerate(list(self._kept)):
            if not (isinstance(kept, Exchange) and isinstance(kept.response, FileResponse)):
                continue
            file = kept.response.file
            if not (isinstance(file, PackedFile) and file.is_scrubbed):
                try:
                    packed = pack(
                        redacted_pieces(file.pieces(), partial(self._redact_download, kept.request.url)), folder
                    )
                except OSError as error:
                    raise SetupError(f"The recording was not saved. {cannot_write(folder, error)}") from error
                packed.is_scrubbed = True
                self._kept[position] = replace(kept, response=replace(kept.response, file=packed))

    def _redact_download(self, url: str, data: bytes) -> bytes:
        if (clean := self.secrets.redact_bytes(data)) != data:
            self._omit("A secret was taken out of these downloads, so a replay gives other bytes", url)
        return clean

    def _now(self) -> float:
        return time.time() + self._clock_offset
