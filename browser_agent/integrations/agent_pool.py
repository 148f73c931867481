"""One BrowserAgent for each conversation of a long-lived host, with idle browsers closed."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from browser_agent.api import BrowserAgent
from browser_agent.core.clock import Cancellation

MOST_IDLE_BROWSERS = 4
MOST_IDLE_AGENTS = 200


@dataclass
class _Seat:
    agent: BrowserAgent
    turn: threading.Lock = field(default_factory=threading.Lock)
    callers: int = 0
    idle_timer: threading.Timer | None = None

    def close_if_idle(self, waits: bool = False) -> None:
        if not self.turn.acquire(blocking=waits):
            return
        try:
            self.cancel_timer()
            self.agent.close()
        finally:
            self.turn.release()

    def cancel_timer(self) -> None:
        timer, self.idle_timer = self.idle_timer, None
        if timer:
            timer.cancel()


class AgentPool:
    def __init__(self, idle_seconds: float) -> None:
        self._idle_seconds = idle_seconds
        self._seats: dict[str, _Seat] = {}
        """The least recently used comes first."""
        self._lock = threading.Lock()
        self._until_closed = Cancellation()

    @contextmanager
    def using(self, key: str, make_agent: Callable[[], BrowserAgent]) -> Iterator[tuple[BrowserAgent, Cancellation]]:
        """The conversation's agent, once no other caller has it, and what `close` cancels."""
        with self._lock:
            cancellation = self._until_closed
            seat = self._seats[key] = self._seats.get(key) or _Seat(make_agent())
            seat.callers += 1
        try:
            with seat.turn:
                seat.cancel_timer()
                yield seat.agent, cancellation
        finally:
            for surplus in self._leave(key, seat):
                surplus.close_if_idle()

    def close(self) -> None:
        """Stop the turns that are going on, and close every browser."""
        with self._lock:
            seats = list(self._seats.values())
            self._until_closed.cancel()
            self._until_closed = Cancellation()
        for seat in seats:
            seat.close_if_idle(waits=True)

    def _leave(self, key: str, seat: _Seat) -> list[_Seat]:
        """Start the seat's idle time. Returns the seats whose browsers are now too many."""
        with self._lock:
            seat.callers -= 1
            self._seats[key] = self._seats.pop(key)
            if not seat.callers:
                seat.idle_timer = timer = threading.Timer(self._idle_seconds, seat.close_if_idle)
                timer.daemon = True
                timer.start()
            idle = {name: other for name, other in self._seats.items() if not other.callers}
            for name in list(idle)[:-MOST_IDLE_AGENTS]:
                del self._seats[name]
            return [other for other in list(idle.values())[:-MOST_IDLE_BROWSERS] if other.idle_timer]
