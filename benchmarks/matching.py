"""Recording and replaying many requests with a UUID each, without Chrome: `python -m benchmarks.matching [N ...]`."""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from uuid import uuid4

from browser_agent.net.exchanges import NOT_RECORDED, Request, Response
from browser_agent.replay.mode import Mode
from browser_agent.replay.recorded_run import RecordedRun
from browser_agent.replay.tape import RunTape
from browser_agent.settings import Settings

SIZES = (300, 3000)
API = "https://app.example/api"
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


def measure(request: Callable[[int], Request], size: int, folder: Path) -> str:
    began = time.process_time()
    tape = RunTape(Mode.of(Settings(record=folder)), [])
    tape.begin(RecordedRun(task="Load", model="none", status="done"))
    for number in range(size):
        tape.keep(request(number), response(number))
    tape.save(folder)
    recorded = time.process_time()
    tape = RunTape(Mode.of(Settings(replay=folder)), [])
    answers = [tape.play(request(number)) for number in range(size)]
    replayed = time.process_time()
    served = [(n, answer) for n, answer in enumerate(answers) if answer and answer is not NOT_RECORDED]
    assert all(json.loads(answer.body)["number"] == n for n, answer in served)
    return f"{size:,} | {len(served):,} | {recorded - began:.2f} | {replayed - recorded:.2f}"


def main() -> None:
    print("| Case | Requests | Answered | CPU s to record | CPU s to replay |\n|---|---|---|---|---|")
    for name, request in CASES.items():
        for size in map(int, sys.argv[1:] or SIZES):
            with tempfile.TemporaryDirectory() as folder:
                print(f"| {name} | {measure(request, size, Path(folder))} |", flush=True)


if __name__ == "__main__":
    main()
