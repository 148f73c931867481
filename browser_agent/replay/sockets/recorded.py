"""The WebSockets on a tape: those being noted, and those being played."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property

from browser_agent.core.files import MEGABYTE
from browser_agent.net.exchanges import Closed, Headers, Opened, Payload, Request, Response, SocketEvent
from browser_agent.replay.har import Conversation, Exchange, Message
from browser_agent.replay.noise import Noise
from browser_agent.replay.sockets.matching import MadeUp
from browser_agent.replay.sockets.player import SWITCHING_PROTOCOLS, SocketPlayer
from browser_agent.replay.sockets.script import script_of, telling_calls
from browser_agent.replay.sockets.socket_io import polls_before

MAX_SOCKET_MEGABYTES = 64
# New on every connection, and of no use to a replay.
HANDSHAKE_NONCES = ("sec-websocket-key", "sec-websocket-accept")


class SocketNotes:
    """One socket's traffic, on its way to the recording."""

    def __init__(self, request: Request, now: Callable[[], float], overflowed: Callable[[], None]) -> None:
        self._request, self._now, self._overflowed = request, now, overflowed
        self._opened = datetime.fromtimestamp(now(), UTC)
        self._response = Response(0, error="Failed")
        self._socket = Conversation()
        self._size = 0

    @property
    def exchange(self) -> Exchange:
        socket = replace(self._socket, messages=list(self._socket.messages))
        return Exchange(self._request, self._response, self._opened, socket)

    def answered(self, request_headers: Headers, response: Response) -> None:
        self._request = replace(self._request, headers=_lasting(request_headers))
        self._response = replace(response, headers=_lasting(response.headers))

    def sent(self, data: Payload) -> None:
        self._add(data, is_sent=True)

    def received(self, event: SocketEvent) -> None:
        if isinstance(event, Opened):
            agreed = [("Sec-WebSocket-Protocol", event.protocol), ("Sec-WebSocket-Extensions", event.extensions)]
            self._response = Response(SWITCHING_PROTOCOLS, [pair for pair in agreed if pair[1]])
        elif isinstance(event, Closed):
            self._socket = replace(self._socket, closed=event, closed_at=round(self._now(), 4))
        else:
            self._add(event, is_sent=False)

    def _add(self, data: Payload, is_sent: bool) -> None:
        self._size += len(data)
        if self._size > MAX_SOCKET_MEGABYTES * MEGABYTE:
            self._overflowed()
        else:
            self._socket.messages.append(Message(is_sent, data, round(self._now(), 4)))


class PlayedSockets:
    def __init__(self, exchanges: list[Exchange], noise: Noise) -> None:
        self._exchanges, self._noise = exchanges, noise
        self._players: list[tuple[str, SocketPlayer]] = []
        self._served: set[int] = set()

    def start(self, exchange: Exchange, socket: Conversation, deliver: Callable[[SocketEvent], None]) -> SocketPlayer:
        player = SocketPlayer(exchange, script_of(exchange, socket, self._calls), self._made_up, deliver)
        self._players = [*(pair for pair in self._players if not pair[1].is_over), (exchange.request.url, player)]
        player.start(self._served, polls_before(exchange.request, self._exchanges))
        return player

    def served(self, recorded: Request) -> None:
        self._served.add(id(recorded))
        for _, player in self._players:
            player.called(recorded)

    def catch_up(self, until: float) -> bool:
        return sum(player.catch_up(until) for _, player in self._players) > 0

    def break_off(self) -> list[str]:
        """Close those that are open, and give their addresses."""
        still_open = [(url, player) for url, player in self._players if not player.is_over]
        for _, player in still_open:
            player.break_off()
        return [url for url, _ in still_open]

    @cached_property
    def _calls(self) -> list[Exchange]:
        return telling_calls(self._exchanges)

    @cached_property
    def _made_up(self) -> MadeUp:
        return MadeUp(self._exchanges, self._noise)


def _lasting(headers: Headers) -> Headers:
    return [(name, value) for name, value in headers if name.lower() not in HANDSHAKE_NONCES]
