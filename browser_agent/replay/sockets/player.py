"""The site's end of a replayed WebSocket."""

import heapq
import itertools
import threading
import time
from collections.abc import Callable

from browser_agent.net.exchanges import Closed, Opened, Payload, Request, SocketEvent, header
from browser_agent.net.messages import PINGS, PONGS, topic_of
from browser_agent.replay.har import Exchange
from browser_agent.replay.sockets.matching import MadeUp, Renaming, SentMessages
from browser_agent.replay.sockets.script import Cue, Script

SWITCHING_PROTOCOLS = 101


class SocketPlayer:
    """Sends each recorded message as long after its cue as it came, or at once when a later cue overtakes it."""

    def __init__(
        self, exchange: Exchange, script: Script, made_up: MadeUp, deliver: Callable[[SocketEvent], None]
    ) -> None:
        self._exchange, self._script, self._deliver = exchange, script, deliver
        self._sent, self._pings = SentMessages(script.cues, made_up), SentMessages(script.pings, made_up)
        self._calls = {id(cue.call): cue for cue in script.cues if cue.call}
        self._positions = {cue: position for position, cue in enumerate(script.cues)}
        self._renaming = Renaming()
        self._served: set[int] = set()
        self._opens_after: set[int] = set()
        self._passed = 0
        """How many cues lie before the latest that has come."""
        self._due: list[tuple[float, float, int, Payload | Closed]] = []
        """A heap: when to send it, when it came, and a number that keeps equal times in order."""
        self._numbers = itertools.count()
        self._changed = threading.Condition()
        self.is_over = False

    def start(self, served: set[int], after: list[Request]) -> None:
        """Open once the requests `after` are among the `served`, which has the `id` of each that is made again."""
        if self._exchange.response.status != SWITCHING_PROTOCOLS:
            self.break_off()
            return
        with self._changed:
            self._served, self._opens_after = served, set(map(id, after)) - served
            if not self._opens_after:
                self._open()

    def hear(self, data: Payload) -> bool:
        """Whether the recording knows this message."""
        topic = topic_of(data, self._exchange.request.url)
        with self._changed:
            known, position = self._renaming.as_recorded(data), self._script.cues[self._passed].time
            # A page may ping more often than it did, and give up if it gets no pong.
            pings = self._script.pings if topic in PINGS else []
            ping = (self._pings.find(known, position) or pings[-1]) if pings else None
            cue = ping or self._sent.find(known, position)
            if cue and cue.sent is not None:
                self._renaming.learn(data, cue.sent)
                if ping:
                    self._schedule(cue, time.monotonic())
                else:
                    self._reach(cue)
        return cue is not None or topic in (*PINGS, *PONGS)

    def called(self, request: Request) -> None:
        with self._changed:
            if id(request) in self._opens_after:
                self._opens_after.remove(id(request))
                if not (self._opens_after or self.is_over):
                    self._open()
            elif not self._opens_after and (cue := self._calls.get(id(request))) and not cue.has_come:
                self._reach(cue)

    def break_off(self) -> None:
        with self._changed:
            if not self.is_over:
                self.stop()
                self._deliver(Closed())

    def stop(self) -> None:
        with self._changed:
            self.is_over = True
            self._changed.notify()

    def catch_up(self, until: float) -> bool:
        """Send now what had come by this recorded time. Returns whether there was any."""
        with self._changed:
            if not self._opens_after:
                self._hurry(until)
            return self._send_due()

    def _open(self) -> None:
        headers = self._exchange.response.headers
        self._deliver(Opened(header(headers, "sec-websocket-protocol"), header(headers, "sec-websocket-extensions")))
        for cue in self._script.cues:
            if cue is self._script.cues[0] or id(cue.call) in self._served:
                self._reach(cue)
        threading.Thread(target=self._send_when_due, name="socket", daemon=True).start()

    def _reach(self, cue: Cue) -> None:
        self._hurry(cue.time, cue)
        self._passed = max(self._passed, self._positions[cue])
        self._schedule(cue, time.monotonic())

    def _hurry(self, until: float, reached: Cue | None = None) -> None:
        cues = self._script.cues
        for position in range(self._passed, len(cues)):
            if (cue := cues[position]) is reached or cue.time > until:
                break
            # A request that stays away was only near in time. A reply waits until its message is sent.
            if cue.call and not cue.has_come:
                self._schedule(cue, time.monotonic())
        self._due = [(0 if came < until else due, came, number, event) for due, came, number, event in self._due]
        heapq.heapify(self._due)

    def _schedule(self, cue: Cue, now: float) -> None:
        cue.has_come = True
        for came, event in cue.events:
            heapq.heappush(self._due, (now + max(0, came - cue.time), came, next(self._numbers), event))
        self._changed.notify()

    def _send_due(self) -> bool:
        has_sent = False
        while self._due and self._due[0][0] <= time.monotonic() and not self.is_over:
            has_sent, event = True, heapq.heappop(self._due)[-1]
            if isinstance(event, Closed):
                self.stop()
                self._deliver(event)
            else:
                self._deliver(self._renaming.as_now(event))
        return has_sent

    def _send_when_due(self) -> None:
        with self._changed:
            while not self.is_over:
                if not self._send_due():
                    self._changed.wait(self._due[0][0] - time.monotonic() if self._due else None)
