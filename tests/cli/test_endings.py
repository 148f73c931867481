"""However a run ends, its folder is whole and nothing of Chrome is left."""

import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from browser_agent.storage.folder import StoredRun
from tests.support.processes import run_cli, start_cli, still_running, wait_for
from tests.support.servers import HANG


@pytest.fixture
def temporary(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("TMPDIR", folder)
        yield Path(folder)


@pytest.mark.parametrize(
    ("ending", "waiting_on", "exit_status", "status"),
    [
        (signal.SIGINT, HANG, 130, "interrupted"),
        (signal.SIGHUP, "go_to('/hang')", 129, "interrupted"),
        (signal.SIGTERM, "import re\nre.match('(a+)+b', 'a' * 80)", 143, "interrupted"),
        (signal.SIGKILL, HANG, -9, "killed"),
        (None, "import time\ntime.sleep(1000)", 1, "timeout"),
    ],
)
def test_nothing_is_left_behind(model, site, home, temporary, ending, waiting_on, exit_status, status):
    site.routes["/hang"] = HANG
    model.script("print('first')", waiting_on)
    arguments = ["--url", site.page("<p>Hi"), "--json", *([] if ending else ["--timeout", "35"])]
    process = start_cli("run", "Go", *arguments, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
    wait_for(lambda: len(model.requests) == 2)
    if waiting_on is not HANG:
        next(line for line in process.stderr if line.startswith("Step 2"))
    family = psutil.Process(process.pid).children(recursive=True)
    assert len(family) > 3
    assert list(temporary.iterdir())
    if ending:
        process.send_signal(ending)
    stdout, stderr = process.communicate(timeout=60)

    assert (process.returncode, "Traceback" in stderr) == (exit_status, False)
    assert status == "killed" or json.loads(stdout)["status"] == status
    wait_for(lambda: not still_running(family) and not list(temporary.iterdir()), 10)
    run = StoredRun(next((home / "runs").iterdir()))
    assert (run.status, run.steps()[1].output) == (status, "first")
    assert "first" in Path(run_cli("report").stdout.strip()).read_text()


def test_a_full_disk_is_one_line_and_earlier_steps_stay(model, home):
    model.script("print('first')", *["print('x' * 9000)"] * 5)
    done = run_cli(
        "run",
        "Go",
        "--no-browser",
        "--json",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000,) * 2),
    )
    assert (done.returncode, done.json["status"]) == (1, "failed")
    assert done.json["error"].startswith("Cannot write to")
    assert StoredRun(Path(done.json["run_dir"])).steps()[0].output == "first"


def test_a_home_that_cannot_be_written_is_one_line(model):
    Path("file").touch()
    done = run_cli("run", "Go", "--no-browser", env=os.environ | {"BROWSER_AGENT_HOME": "file/home"})
    assert (done.returncode, len(done.stderr.splitlines()), model.requests) == (2, 1, [])
    assert "BROWSER_AGENT_HOME" in done.stderr


SIGNAL = "os.kill(os.getpid(), signal.SIGTERM); time.sleep(0.2)"
AWKWARD_PLACES = {
    "a finaliser, which cannot raise": f"class Lock:\n    def __del__(self): {SIGNAL}\nLock()",
    "a class's creation, which wraps errors": f"class Field:\n    def __set_name__(self, *_): {SIGNAL}\nclass Model:\n    x = Field()",
}


@pytest.mark.parametrize("place", AWKWARD_PLACES.values(), ids=AWKWARD_PLACES)
def test_a_signal_inside_a_slow_import_ends_the_run_like_any_other(model, home, place):
    """Importing a large library passes through each of these places many times."""
    model.respond = lambda _: HANG
    Path("library.py").write_text(f"import os, signal, time\n{place}")
    Path("command.py").write_text(
        "from browser_agent import __main__\nfrom browser_agent.agent import run\n"
        "run.preload = lambda *_: __import__('library')\n__main__.start()"
    )
    command = [sys.executable, "command.py", "run", "Go", "--no-browser", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=30, check=False)
    assert (done.returncode, "Traceback" in done.stderr) == (143, False)
    assert json.loads(done.stdout)["status"] == StoredRun(next((home / "runs").iterdir())).status == "interrupted"


def test_a_signal_that_was_caught_inside_exec_does_not_change_the_exit_status():
    start = "import os, signal, time\nfrom browser_agent.cli import signals\nsignals.interrupt_on_signals()"
    Path("caught.py").write_text(f"{start}\ntry:\n    exec({SIGNAL!r})\nexcept KeyboardInterrupt:\n    print('caught')")
    assert subprocess.check_output([sys.executable, "caught.py"], text=True, timeout=30) == "caught\n"
