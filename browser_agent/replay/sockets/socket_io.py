"""socket.io starts by polling over HTTP and moves to a WebSocket meanwhile, so the two are replayed together."""

from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

from browser_agent.net.exchanges import Request
from browser_agent.replay.har import Exchange


def _query(request: Request) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(request.url).query)) if "EIO=" in request.url else {}


def is_poll(request: Request) -> bool:
    query = _query(request)
    return request.method == "GET" and query.get("transport") == "polling" and "sid" in query


def polls_before(socket: Request, exchanges: list[Exchange]) -> list[Request]:
    """A client stops polling once its socket works. What the remaining polls brought would then be lost."""
    if not (session := _query(socket).get("sid")):
        return []
    return [one.request for one in exchanges if is_poll(one.request) and _query(one.request)["sid"] == session]


def with_no_news(poll: Exchange) -> Exchange:
    """For a poll past the recorded ones. The last answer again would repeat its events."""
    noop = b"1:6" if _query(poll.request).get("EIO") == "3" else b"6"
    return replace(poll, response=replace(poll.response, body=noop))
