"""Peak memory and time of one large download: `python -m benchmarks.downloads [MEGABYTES…]`.

It is a CSV file of random digits. An API key is set, as in real use, so recording has to search it for that.
"""

import hashlib
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.downloads import Held
from tests.support.processes import COMMAND
from tests.support.servers import ScriptedModel, Site

MEGABYTE = 2**20
TASK = "Download the export."
REPLIES = ("click('Export')", "final_answer('done')")


def measure(arguments: list[str], home: Path) -> str:
    """The command's own peak, that of all its processes together, and its time, as cells of a row."""
    with ScriptedModel(*REPLIES) as model:
        variables = {"OPENAI_BASE_URL": model.base_url, "OPENAI_API_KEY": "sk-benchmark-0123456789"}
        environment = os.environ | variables | {"BROWSER_AGENT_HOME": str(home)}
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        began, own, everything = time.monotonic(), 0, 0
        process = psutil.Popen([*COMMAND, *arguments], env=environment, **silent)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                sizes = [each.memory_info().rss for each in [process, *process.children(recursive=True)]]
                own, everything = max(own, sizes[0]), max(everything, sum(sizes))
            time.sleep(0.05)
    return f"{own / MEGABYTE:,.0f} MB | {everything / MEGABYTE:,.0f} MB | {time.monotonic() - began:.0f} s"


def digests_in(home: Path) -> list[str]:
    found = []
    for path in home.glob("**/downloads/*"):
        with path.open("rb") as file:
            found.append(hashlib.file_digest(file, "sha256").hexdigest())
    return found


def main(sizes: list[int]) -> None:
    print(
        "| File | How | The command's peak | With Chrome | Time | Same bytes |\n|---|---|---|---|---|---|", flush=True
    )
    for size in sizes:
        piece, whole = random.Random(size).randbytes(MEGABYTE).hex(",", 4).encode()[:MEGABYTE], hashlib.sha256()
        for _ in range(size):
            whole.update(piece)
        with Site() as site, tempfile.TemporaryDirectory() as folder:
            site.routes["/export"] = export = Held(*[piece] * size)
            export.release()
            run, tape = ["run", TASK, "--url", site.page("<a href=/export>Export</a>")], f"{folder}/tape"
            ways = {"live": run, "`--record`": [*run, "--record", tape], "`--replay`": [*run, "--replay", tape]}
            for number, (way, arguments) in enumerate(ways.items()):
                figures = measure(arguments, home := Path(folder, str(number)))
                is_same = digests_in(home) == [whole.hexdigest()]
                print(f"| {size} MB | {way} | {figures} | {'yes' if is_same else 'NO'} |", flush=True)
            print(f"| {size} MB | `export` | {measure(['export', tape, f'{folder}/a.har'], Path(folder))} | |")


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [100, 400])
