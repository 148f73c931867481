"""Whether a WebSocket owes the page something. Unlike a request, a message does not say if a reply will come."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Hashable
from dataclasses import dataclass, field

from browser_agent.browser.cdp.tab import Tab
from browser_agent.net.exchanges import Payload
from browser_agent.net.messages import NEEDS_NO_REPLY, PINGS, PONGS, topic_of

REPLY_SECONDS = 3.0
GREETING_SECONDS = 1.0
# After one reply, when several messages went out: a site may answer each, or only the last.
FURTHER_REPLY_SECONDS = 0.3
# What comes twice in this time, unasked, is a feed and answers nothing.
FEED_SECONDS = 5.0
# A page that sends one topic so often and so long while it is left alone will not stop.
HABIT_TIMES, HABIT_SECONDS = 4, 1.5
LATE_REPLY_SECONDS = 10.0
# A step with no action still waits for the reply to what the page has only just sent.
JUST_NOW_SECONDS = 1.0
MOST_REMEMBERED = 200


@dataclass
class Manners:
    """What has been learnt of one address, so that no wait is wasted twice."""

    greets: bool = True
    unanswered: set[str] = field(default_factory=set)
    habits: set[str] = field(default_factory=set)
    """Topics that the page sends by itself."""
    silences: int = 0
    """Waits in a row that came to nothing. Each halves the next."""


@dataclass
class Watched:
    tab: Tab
    url: str
    manners: Manners
    created: float = field(default_factory=time.monotonic)
    is_open: bool = False
    silent_since: float | None = None
    """From its opening until the first message either way."""
    sent: deque[tuple[float, str]] = field(default_factory=lambda: deque(maxlen=MOST_REMEMBERED))
    asked: list[tuple[float, str]] = field(default_factory=list)
    """What was sent since the last reply."""
    owed: int = 0
    owed_until: float = 0
    unasked: dict[str, deque[float]] = field(default_factory=dict)

    def is_feed(self, topic: str, now: float) -> bool:
        times = self.unasked.get(topic, deque())
        return len(times) > 1 and now - times[0] < FEED_SECONDS

    def note_unasked(self, topic: str, now: float) -> None:
        self.unasked[topic] = times = self.unasked.pop(topic, deque(maxlen=2))
        times.append(now)
        if len(self.unasked) > MOST_REMEMBERED:
            del self.unasked[next(iter(self.unasked))]

    def times_sent(self, start: float, end: float) -> dict[str, list[float]]:
        times = defaultdict(list)
        for moment, topic in self.sent:
            if start < moment < end:
                times[topic].append(moment)
        return times


class SocketWaits:
    """Live and replayed sockets report here alike, on any thread."""

    def __init__(self) -> None:
        self._sockets: dict[Hashable, Watched] = {}
        self._manners: dict[str, Manners] = defaultdict(Manners)
        self._since = self._wait_began = self._wait_ended = 0.0
        self._lock = threading.Lock()

    def forget_all(self) -> None:
        with self._lock:
            self._sockets.clear()
            self._manners.clear()

    def connecting(self, key: Hashable, tab: Tab, url: str) -> None:
        with self._lock:
            self._sockets[key] = Watched(tab, url, self._manners[url.partition("?")[0]])

    def opened(self, key: Hashable) -> None:
        with self._lock:
            if socket := self._sockets.get(key):
                socket.is_open = True
                socket.tab.last_traffic = socket.silent_since = time.monotonic()

    def closed(self, key: Hashable) -> None:
        with self._lock:
            self._sockets.pop(key, None)

    def broke(self, key: Hashable) -> None:
        """A dead connection's silence says nothing of the one that takes its place."""
        with self._lock:
            if socket := self._sockets.get(key):
                socket.manners.unanswered.clear()
                socket.manners.silences = 0

    def sent(self, key: Hashable, data: Payload) -> None:
        with self._lock:
            if (socket := self._sockets.get(key)) and (topic := topic_of(data, socket.url)) not in NEEDS_NO_REPLY:
                now, socket.silent_since = time.monotonic(), None
                socket.sent.append((now, topic))
                if topic not in socket.manners.habits:
                    recent = [pair for pair in socket.asked[-MOST_REMEMBERED:] if now - pair[0] < LATE_REPLY_SECONDS]
                    socket.asked = [*recent, (now, topic)]

    def received(self, key: Hashable, data: Payload) -> None:
        with self._lock:
            if not (socket := self._sockets.get(key)):
                return
            now, topic, manners = time.monotonic(), topic_of(data, socket.url), socket.manners
            asked = [name for moment, name in socket.asked if now - moment < LATE_REPLY_SECONDS]
            if topic in (*PINGS, *PONGS) and set(asked).difference(PINGS):
                socket.asked = [pair for pair in socket.asked if pair[1] not in PINGS]
            elif socket.silent_since is not None:
                manners.greets, socket.silent_since, socket.tab.last_traffic = True, None, now
            elif socket.is_feed(topic, now) or not (asked or now < socket.owed_until):
                socket.note_unasked(topic, now)
            else:
                if asked:
                    manners.unanswered.discard(asked[-1])
                awaited = [name for name in asked if name not in manners.unanswered]
                socket.owed = len(awaited) + (socket.owed if now < socket.owed_until else 0) - 1
                socket.owed_until = now + FURTHER_REPLY_SECONDS if socket.owed > 0 else 0
                socket.asked, manners.silences, socket.tab.last_traffic = [], 0, now

    def begin_wait(self, action_began: float) -> None:
        with self._lock:
            now = self._wait_began = time.monotonic()
            has_acted = action_began > self._wait_ended
            self._since = action_began if has_acted else max(self._wait_ended, now - JUST_NOW_SECONDS)
            for socket in self._sockets.values():
                while_idle = socket.times_sent(self._wait_ended, self._since)
                socket.manners.habits |= {topic for topic, times in while_idle.items() if len(times) > 1}

    def end_wait(self) -> None:
        self._wait_ended = time.monotonic()

    def awaited(self, tab: Tab) -> str | None:
        """The address of a socket that is connecting, or has yet to answer, since the last action."""
        with self._lock:
            now = time.monotonic()
            return next((one.url for one in self._sockets.values() if one.tab is tab and self._owes(one, now)), None)

    def is_fed_within(self, tab: Tab, seconds: float) -> bool:
        """Whether a feed has brought the tab two messages in this time."""
        with self._lock:
            start = time.monotonic() - seconds
            feeds = (times for one in self._sockets.values() if one.tab is tab for times in one.unasked.values())
            return any(len(times) > 1 and times[0] > start for times in feeds)

    def _owes(self, socket: Watched, now: float) -> bool:
        manners = socket.manners
        if not socket.is_open:
            return socket.created >= self._since
        if socket.silent_since is not None and socket.silent_since >= self._since and manners.greets:
            manners.greets = now - socket.silent_since < GREETING_SECONDS
            return manners.greets
        for topic, times in socket.times_sent(self._wait_began, now).items():
            if len(times) >= HABIT_TIMES and times[-1] - times[0] >= HABIT_SECONDS:
                manners.habits.add(topic)
        futile = manners.habits | manners.unanswered
        asked = [(moment, topic) for moment, topic in socket.asked if moment >= self._since and topic not in futile]
        if not asked:
            return now < socket.owed_until
        if now - max(asked[0][0], self._wait_began) < REPLY_SECONDS / 2**manners.silences:
            return True
        manners.unanswered |= {topic for _, topic in asked}
        manners.silences += 1
        return False
