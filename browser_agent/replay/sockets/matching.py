"""Which recorded message a page is sending again, and the replies with its new ids in place of the recorded ones."""

import json
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from browser_agent.net.exchanges import Payload
from browser_agent.net.messages import PHOENIX
from browser_agent.replay.har import Exchange
from browser_agent.replay.haystack import Haystack
from browser_agent.replay.noise import MEANINGFUL_NAME, RANDOM_FRACTION, REQUEST_ID_NAME, Noise
from browser_agent.replay.scrubbing import PLACEHOLDER
from browser_agent.replay.sockets.script import Cue

TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[\d.:Z+-]*"
# What is long enough to be a reading of the clock or a made-up id.
VALUE = re.compile(rf"({TIME}|\d+\.\d{{8,}}(?:e-\d+)?|[\w-]{{10,}})")
NAME_BEFORE = re.compile(r"""(\w+)\\?["']?\s*[:=]\s*\\?["']?$""")
RANDOM_ID = re.compile(r"(?=.*\d|(?:.*[A-Z]){3})(?=.*[a-zA-Z])[\w-]{16,}")


class MadeUp:
    """Tells the values that a page made up from those that name something."""

    def __init__(self, exchanges: list[Exchange], noise: Noise) -> None:
        self._noise = noise
        bodies = [(False, bytes(one.response.body)) for one in exchanges]
        messages = sorted((m for one in exchanges if one.socket for m in one.socket.messages), key=lambda m: m.time)
        texts = bodies + [(m.is_sent, m.data.encode("utf-8", "replace")) for m in messages if isinstance(m.data, str)]
        self._is_sent, self._texts = [is_sent for is_sent, _ in texts], Haystack(text for _, text in texts)

    def are(self, name: str, *values: str) -> bool:
        # On a socket, `id` is what ties a reply to its request.
        if name != "id" and MEANINGFUL_NAME.fullmatch(name) and not REQUEST_ID_NAME.fullmatch(name):
            return False
        return all(map(self._noise.is_now, values)) or all(map(self._is_random, values))

    def _is_random(self, value: str) -> bool:
        """A reply repeats it, so what counts is who said it first."""
        if not (RANDOM_ID.fullmatch(value) or RANDOM_FRACTION.fullmatch(value)):
            return False
        first = self._texts.first_with(value.encode())
        return first is None or self._is_sent[first]


class Renaming:
    """The recorded ids of one socket, with those that the page uses for them now."""

    def __init__(self) -> None:
        self._ours: dict[str, str] = {}
        self._theirs: dict[str, str] = {}
        self._serials: dict[str, str] = {}

    def learn(self, ours: Payload, theirs: Payload) -> None:
        if isinstance(ours, str) and isinstance(theirs, str):
            (ours, our_serials), (theirs, their_serials) = _split_serials(ours), _split_serials(theirs)
            self._serials.update(zip(their_serials, our_serials, strict=False))
            if _outline(ours) == _outline(theirs):
                for _, now, then in _differences(ours, theirs):
                    self._ours[then], self._theirs[now] = now, then

    def as_recorded(self, data: Payload) -> Payload:
        return _renamed(_split_serials(data)[0], self._theirs) if isinstance(data, str) else data

    def as_now(self, data: Payload) -> Payload:
        return _with_serials(_renamed(data, self._ours), self._serials) if isinstance(data, str) else data


class SentMessages:
    def __init__(self, cues: list[Cue], made_up: MadeUp) -> None:
        self._made_up = made_up
        self._equal: dict[Payload, list[Cue]] = defaultdict(list)
        self._alike: dict[Payload, list[Cue]] = defaultdict(list)
        self._said = {cue: Renaming().as_recorded(cue.sent) for cue in cues if cue.sent is not None}
        for cue, data in self._said.items():
            self._equal[data].append(cue)
            self._alike[_outline(data)].append(cue)

    def find(self, data: Payload, after: float) -> Cue | None:
        """The next such message that has yet to come, or else one that was passed over."""
        return next(_to_come(self._equal.get(data, []), after), None) or self._find_alike(data, after)

    def _find_alike(self, data: Payload, after: float) -> Cue | None:
        if isinstance(data, bytes):  # DevTools reports a Blob as empty.
            return next(_to_come(self._equal.get(b"", []), after), None)
        if PLACEHOLDER in data:  # The page has copied a cookie, whose value the recording holds only in a body.
            pattern = re.compile(".*".join(map(re.escape, data.split(PLACEHOLDER))), re.DOTALL)
            texts = [cue for cue, said in self._said.items() if isinstance(said, str) and pattern.fullmatch(said)]
            if found := next(_to_come(texts, after), None):
                return found
        for cue in _to_come(self._alike.get(_outline(data), []), after):
            if all(self._made_up.are(*difference) for difference in _differences(data, str(self._said[cue]))):
                return cue
        return None


def _to_come(cues: list[Cue], after: float) -> Iterator[Cue]:
    start = bisect_left(cues, after, key=lambda cue: cue.time)
    for positions in (range(start, len(cues)), range(start)):
        yield from (cues[position] for position in positions if not cues[position].has_come)


def _outline(data: Payload) -> Payload:
    return VALUE.sub("\0", data) if isinstance(data, str) else data


def _differences(ours: str, theirs: str) -> Iterator[tuple[str, str, str]]:
    """Of two texts with one outline: the name before each value that differs, and the two values."""
    our_parts, their_parts = VALUE.split(ours), VALUE.split(theirs)
    for position in range(1, min(len(our_parts), len(their_parts)), 2):
        if our_parts[position] != their_parts[position]:
            name = NAME_BEFORE.search("".join(our_parts[max(0, position - 2) : position])[-100:])
            yield name[1] if name else "", our_parts[position], their_parts[position]


def _renamed(text: str, names: dict[str, str]) -> str:
    return VALUE.sub(lambda value: names.get(value[0], value[0]), text) if names else text


def _split_serials(text: str) -> tuple[str, list[str]]:
    """JSON-RPC and Phoenix number their messages, heartbeats too, of which a faster replay sends fewer."""
    if found := PHOENIX.match(text):
        return text[found.end(2) :], [serial for serial in (found[1], found[2]) if serial != "null"]
    if call := _json_rpc(text):
        serial = json.dumps(call.pop("id"))
        return json.dumps(call), [serial]
    return text, []


def _with_serials(text: str, serials: dict[str, str]) -> str:
    if found := PHOENIX.match(text):
        return f"[{serials.get(found[1], found[1])},{serials.get(found[2], found[2])}{text[found.end(2) :]}"
    reply = _json_rpc(text) if serials else None
    if reply and "method" not in reply and serials.get(serial := json.dumps(reply["id"]), serial) != serial:
        return json.dumps(reply | {"id": json.loads(serials[serial])})
    return text


def _json_rpc(text: str) -> dict[str, object] | None:
    with suppress(ValueError, RecursionError):
        content = json.loads(text) if '"jsonrpc"' in text else None
        return content if isinstance(content, dict) and {"jsonrpc", "id"} <= set(content) else None
    return None
