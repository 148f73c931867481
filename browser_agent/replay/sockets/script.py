"""A recorded WebSocket as cues: things that the page did, each with what the site sent after it."""

from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from browser_agent.net.exchanges import Closed, Payload, Request, header
from browser_agent.net.messages import PINGS, PONGS, topic_of
from browser_agent.replay.har import Conversation, Exchange, Message

CALLS = ("document", "fetch", "xhr")


@dataclass(eq=False)
class Cue:
    time: float
    sent: Payload | None = None
    call: Request | None = None
    """A site often answers a form or a fetch over the socket. With neither field, the cue is the socket's opening."""
    events: list[tuple[float, Payload | Closed]] = field(default_factory=list)
    """Each with the time at which it came."""
    has_come: bool = False


@dataclass
class Script:
    cues: list[Cue]
    """In recorded order, starting with the opening."""
    pings: list[Cue]
    """These follow the page's timers, not its steps, so they are outside that order."""


def telling_calls(exchanges: list[Exchange]) -> list[Exchange]:
    """The requests that may have made a site send something, by time. Polls, files and trackers come as they please."""
    asked = Counter((one.request.method, one.request.url.partition("?")[0]) for one in exchanges)
    socket_sites = {_site(one.request.url) for one in exchanges if one.socket}

    def is_telling(request: Request) -> bool:
        page = header(request.headers, "referer") or request.url
        if _site(request.url) not in {_site(page), *socket_sites} or "EIO=" in request.url:
            return False
        if request.method in ("GET", "HEAD", "OPTIONS"):
            return request.kind in CALLS and asked[request.method, request.url.partition("?")[0]] == 1
        return request.kind in (*CALLS, "")  # Not every tool's HAR gives the kind.

    return sorted((one for one in exchanges if is_telling(one.request)), key=lambda one: one.time)


def script_of(exchange: Exchange, socket: Conversation, calls: list[Exchange]) -> Script:
    opened = exchange.time.timestamp()
    messages, pings = _without_heartbeats(socket.messages, exchange.request.url)
    later = [Cue(call.time.timestamp(), call=call.request) for call in reversed(calls) if call.time > exchange.time]
    cues = [Cue(opened)]

    def add_calls_until(time: float) -> None:
        while later and later[-1].time <= time:
            cues.append(later.pop())

    for message in messages:
        add_calls_until(message.time)
        if message.is_sent:
            cues.append(Cue(message.time, sent=message.data))
        else:
            cues[-1].events.append((message.time, message.data))
    if socket.closed:
        add_calls_until(socket.closed_at)
        cues[-1].events.append((socket.closed_at, socket.closed))
    return Script(cues, pings)


def _without_heartbeats(messages: list[Message], url: str) -> tuple[list[Message], list[Cue]]:
    """The messages without the page's pongs and answered pings, and those pings."""
    pings: list[Cue] = []
    taken: set[int] = set()
    unanswered: int | None = None
    for position, message in enumerate(messages):
        topic = topic_of(message.data, url)
        if message.is_sent and topic in PONGS:
            taken.add(position)
        elif message.is_sent and topic in PINGS:
            unanswered = position
        elif not message.is_sent and unanswered is not None and topic in (*PINGS, *PONGS):
            ping = messages[unanswered]
            pings.append(Cue(ping.time, sent=ping.data, events=[(message.time, message.data)]))
            taken |= {unanswered, position}
            unanswered = None
    return [message for position, message in enumerate(messages) if position not in taken], pings


def _site(url: str) -> str:
    return ".".join((urlsplit(url).hostname or "").split(".")[-2:])
