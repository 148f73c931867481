"""Runs with random faults, checked for hangs and leftovers: `python -m benchmarks.soak [RUNS] [SEED]`."""

import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from browser_agent.storage.folder import StoredRun
from browser_agent.storage.report import write_report
from tests.support.processes import start_cli, still_running
from tests.support.servers import HANG, Http, ModelRequest, ScriptedModel, Site, api_error, completion

WORKERS = 3
HANG_SECONDS, EXIT_SECONDS = 90, 3
SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGKILL)
VICTIMS = ("--type=renderer", "--remote-debugging-port", "chromedriver")
REPLIES = [
    api_error(429, "slow down", Retry_After="1"),
    api_error(500, "broken"),
    api_error(401, "bad key"),
    Http(reset=True),
    HANG,
    completion(""),
    completion("```python\nclick('Ne", "length"),
    "go_to('/hang')",
    "go_to('/reset')",
    "click('Spin')",
    "click('Ask')",
    "click('Tab')",
    "while True: print('x' * 9999)",
    "import time; time.sleep(1000)",
]
PAGE = """<button onclick='while (true);'>Spin</button> <button onclick='confirm(1)'>Ask</button>
<a href=/ target=_blank>Tab</a>"""


def processes_using(folder: str) -> list[psutil.Process]:
    """Found by their temporary folder, since orphans are no longer our descendants."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if folder in " ".join([*process.cmdline(), process.cwd()]):
                found.append(process)
    return still_running(found)


def one_run(seed: int, url: str) -> tuple[str, list[str], float]:
    """The run's status, what went wrong, and the seconds from a signal to the exit."""
    chance = random.Random(seed)
    faults = chance.choices([*REPLIES, *VICTIMS], k=2)
    ending = chance.choice([*SIGNALS, "timeout", *[None] * 6])
    with ScriptedModel() as model, tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as temporary:

        def respond(_: ModelRequest) -> str | Http:
            fault = faults.pop() if faults else "final_answer('done')"
            if fault not in VICTIMS:
                return fault
            for process in psutil.Process(runner.pid).children(recursive=True):
                with suppress(psutil.Error):
                    if fault in " ".join(process.cmdline()):
                        process.kill()
            return "press(TAB)"

        model.respond = respond
        environment = {"OPENAI_BASE_URL": model.base_url, "BROWSER_AGENT_HOME": home, "TMPDIR": temporary}
        options = ["--step-timeout", 3, *(["--timeout", chance.uniform(1, 6)] if ending == "timeout" else [])]
        environment |= {"BROWSER_AGENT_MODEL_TIMEOUT": "2"}
        runner = start_cli("run", "Go", "--url", url, *options, env=os.environ | environment, stdin=subprocess.DEVNULL)
        signalled = None
        if ending in SIGNALS:
            time.sleep(chance.uniform(1.5, 8))
            runner.send_signal(ending)
            signalled = time.monotonic()
        try:
            said = runner.communicate(timeout=HANG_SECONDS)[1]
            problems = ["traceback"] * ("Traceback" in said)
        except subprocess.TimeoutExpired:
            runner.kill()
            problems, said = ["hang"], ""
        seconds_to_end = time.monotonic() - signalled if signalled else 0
        deadline = time.monotonic() + 3
        while (left := processes_using(temporary) or list(Path(temporary).iterdir())) and time.monotonic() < deadline:
            time.sleep(0.1)
        problems += ["leftover"] * bool(left)
        status = "ended before its first step"
        for folder in Path(home).glob("runs/*"):
            try:
                status = StoredRun(folder).status
                write_report(folder)
            except Exception:
                problems.append("unreadable")
    if problems or seconds_to_end > EXIT_SECONDS:
        print(f"Seed {seed}: {problems} {left}, {seconds_to_end:.1f} s to exit\n{said[-3000:]}", flush=True)
    return status, problems, seconds_to_end


def main(runs: int = 100, first_seed: int = 0) -> None:
    with Site() as site, ThreadPoolExecutor(WORKERS) as pool:
        site.routes |= {"/hang": HANG, "/reset": Http(reset=True)}
        outcomes = list(pool.map(one_run, range(first_seed, first_seed + runs), [site.page(PAGE)] * runs))
    problems = Counter(problem for _, found, _ in outcomes for problem in found)
    print(f"{runs} runs: {dict(Counter(status for status, _, _ in outcomes))}")
    print(", ".join(f"{kind}: {problems[kind]}" for kind in ("hang", "leftover", "unreadable", "traceback")))
    print(f"Slowest exit after a signal: {max(seconds for _, _, seconds in outcomes):.1f} s")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
