"""However a run ends, its folder is whole and nothing of Chrome is left."""

import json
import os
import resource
import signal
import tempfile
from pathlib import Path

import psutil
import pytest

from browser_agent.runs.folder import StoredRun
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
        (signal.SIGTERM, "go_to('/hang')", 143, "interrupted"),
        (signal.SIGTERM, "import re\nre.match('(a+)+b', 'a' * 80)", 143, "interrupted"),
        (signal.SIGKILL, HANG, -9, "killed"),
        (None, "import time\ntime.sleep(1000)", 1, "timeout"),
    ],
)
def test_nothing_is_left_behind(model, site, home, temporary, ending, waiting_on, exit_status, status):
    site.routes["/hang"] = HANG
    model.script("print('first')", waiting_on)
    process = start_cli("run", "Go", "--url", site.page("<p>Hi"), "--json", *([] if ending else ["--timeout", "15"]))
    wait_for(lambda: len(model.requests) == 2)
    if waiting_on is not HANG:
        next(line for line in process.stderr if line.startswith("Step 2"))
    family = psutil.Process(process.pid).children(recursive=True)
    assert len(family) > 3
    assert list(temporary.iterdir())
    if ending:
        process.send_signal(ending)
    stdout, stderr = process.communicate(timeout=30)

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
