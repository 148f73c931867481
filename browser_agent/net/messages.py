"""What a WebSocket message is about, as far as its first characters tell. No protocol says so in a common way."""

import re

from browser_agent.net.exchanges import Payload

LOOKED_AT = 300
PHOENIX = re.compile(r'\[("\d+"|null),("\d+"|null),"([^":]*)[^"]*","([^"]*)"')
NAMED = re.compile(r'"(?:type|event|method|action|op|cmd|command|kind)"\s*:\s*"?([\w.:/-]+)')
EVENT_LIST = re.compile(r'\d*(?:/[^,]*,\d*)?\[\s*"([^"]*)"')
KEY = re.compile(r'"(\w+)"\s*:')
SIGNALR_KEEP_ALIVE = '{"type":6}\x1e'
ENGINE_IO = {"2": "ping", "3": "pong", "5": "upgraded"}
PINGS = ("ping", "heartbeat", "keepalive", "keep-alive", "phoenix heartbeat")
PONGS = ("pong", "heartbeat_ack", "phoenix phx_reply")
NEEDS_NO_REPLY = (*PONGS, "upgraded")


def topic_of(data: Payload, url: str) -> str:
    """The same for messages that differ only in their values."""
    if isinstance(data, bytes):
        return "binary"
    start = data[:LOOKED_AT]
    if start in ENGINE_IO and "EIO=" in url:
        return ENGINE_IO[start]
    if start == SIGNALR_KEEP_ALIVE:
        return "pong"  # Like a pong, it needs no answer.
    if found := PHOENIX.match(start):
        return f"{found[3]} {found[4]}"
    if found := EVENT_LIST.match(start) or NAMED.search(start):
        return found[1].lower()
    first_word = re.split(r"[\s:,=|\[{]", start.strip(), maxsplit=1)[0]
    return re.sub(r"\d+", "#", " ".join(KEY.findall(start)[:3]) or first_word).lower()
