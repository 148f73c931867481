"""Recording and replaying many requests with a UUID each, without Chrome: `python -m benchmarks.matching [N ...]`."""

import json
import queue
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from uuid import uuid4

from browser_agent.net.exchanges import NOT_RECORDED, Opened, Request, Response
from browser_agent.replay.mode import Mode
from browser_agent.replay.recorded_run import RecordedRun
from browser_agent.replay.tape import RunTape
from browser_agent.settings import Settings

SIZES = (300, 3000)
API = "https://app.example/api"
SOCKET = Request("GET", "wss://app.example/socket")
JSON = [("Content-Type", "application/json")]

# Each makes a request's number into the request, with a new UUID every time.
CASES: dict[str, Callable[[int], Request]] = {
    "A request id beside the item's": lambda n: Request("GET", f"{API}?item={n}&request_id={uuid4()}"),
    "The same in a JSON body": lambda n: Request("POST", API, JSON, json.dumps({"n": n, "op": str(uuid4())}).encode()),
    "A cache buster alone": lambda _: Request("GET", f"{API}?t={uuid4()}"),
    "A token alone, so that all miss": lambda _: Request("GET", f"{API}?token={uuid4()}"),
}


def response(number: int) -> Response:
    """About 1 KB, with an id of its own and a new cookie."""
    body = json.dumps({"number": number, "id": str(uuid4()), "text": "Night Heron " * 80}).encode()
    return Response(200, [*JSON, ("Set-Cookie", f"session={uuid4().hex}")], body)


def ask(request: Callable[[int], Request], tape: RunTape, size: int) -> int:
    """Each of these two is called to record and again to replay, and returns how many were answered."""
    answered = 0
    for number in range(size):
        if (answer := tape.play(asked := request(number))) is None:
            tape.keep(asked, response(number))
        elif answer is not NOT_RECORDED:
            assert json.loads(answer.body)["number"] == number
            answered += 1
    return answered


def talk(tape: RunTape, size: int) -> int:
    heard: queue.Queue[object] = queue.Queue()
    pairs = [(f'{{"id":"{(made := uuid4())}","get":"next"}}', f'{{"id":"{made}","number":{n}}}') for n in range(size)]
    if not (peer := tape.play_socket(SOCKET, heard.put)):
        notes = tape.keep_socket(SOCKET)
        notes.received(Opened())
        for question, reply in pairs:
            notes.sent(question)
            notes.received(reply)
        return 0
    assert heard.get(timeout=5) == Opened()
    for question, reply in pairs:
        peer.hear(question)
        assert heard.get(timeout=5) == reply
    peer.stop()
    return size


def measure(traffic: Callable[[RunTape, int], int], size: int, folder: Path) -> str:
    began = time.process_time()
    tape = RunTape(Mode.of(Settings(record=folder)), [])
    tape.begin(RecordedRun(task="Load", model="none", status="done"))
    traffic(tape, size)
    tape.save(folder)
    recorded = time.process_time()
    answered = traffic(RunTape(Mode.of(Settings(replay=folder)), []), size)
    return f"{size:,} | {answered:,} | {recorded - began:.2f} | {time.process_time() - recorded:.2f}"


def main() -> None:
    print("| Case | Requests | Answered | CPU s to record | CPU s to replay |\n|---|---|---|---|---|")
    cases = {name: partial(ask, request) for name, request in CASES.items()} | {"Messages on one WebSocket": talk}
    for name, traffic in cases.items():
        for size in map(int, sys.argv[1:] or SIZES):
            with tempfile.TemporaryDirectory() as folder:
                print(f"| {name} | {measure(traffic, size, Path(folder))} |", flush=True)


if __name__ == "__main__":
    main()
