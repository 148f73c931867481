"""The tour, recorded once and replayed 20 times with the site and model stopped: `python -m benchmarks.replay`."""

import os
import subprocess
import tempfile
import time
from statistics import median

from benchmarks.tour import MANUAL, TASK, tour
from tests.support.processes import COMMAND
from tests.support.servers import ScriptedModel, Site

LIVE_RUNS, REPLAYS = 3, 20


def timed(*options: str, **environment: str) -> tuple[float, bool]:
    began = time.monotonic()
    done = subprocess.run(
        [*COMMAND, "run", TASK, *options], env=os.environ | environment, capture_output=True, check=False
    )
    return time.monotonic() - began, done.returncode == 0


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        with Site(MANUAL) as site, ScriptedModel() as model:
            model.respond = lambda request: tour(site.origin)[request.step - 1]
            live = {"BROWSER_AGENT_HOME": home, "OPENAI_BASE_URL": model.base_url}
            live_seconds = median(timed(**live)[0] for _ in range(LIVE_RUNS))
            timed("--record", f"{home}/tour", **live)
        replays = [timed("--replay", f"{home}/tour", BROWSER_AGENT_HOME=home) for _ in range(REPLAYS)]
    seconds = median(seconds for seconds, _ in replays)
    print(f"{sum(passed for _, passed in replays)} of {REPLAYS} replays passed.")
    print(f"Whole command: live {live_seconds:.1f} s, replayed {seconds:.1f} s ({seconds / live_seconds:.2f}×).")


if __name__ == "__main__":
    main()
