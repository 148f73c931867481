import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from browser_agent import SetupError
from tests.support.processes import run_cli, start_cli, still_running, wait_for
from tests.support.servers import HANG


@pytest.mark.parametrize(("kill", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_the_same_command_continues_after_a_signal(batch, model, site, kill, status):
    batch.write("a", {"id": "b", "task": "b", "url": site.page("<p>Hi")}, "c")
    answer = model.respond
    model.respond = lambda request: HANG if batch.task_of(request) == "b" else answer(request)
    with start_cli(*batch.command, "--workers", 2) as process:
        try:
            wait_for(lambda: batch.count == 2 and len(model.requests) == 3)
            children = psutil.Process(process.pid).children(recursive=True)
            with pytest.raises(SetupError, match="Another batch is writing"):
                batch.run()
        finally:
            process.send_signal(kill)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == status
    assert children
    wait_for(lambda: not still_running(children))
    assert sorted(batch.lines) == ["a", "c"]
    model.respond = answer
    batch.write(*"abc")
    assert batch.run(no_browser=True).status == "done"
    assert (batch.column("answer"), len(model.requests)) == ({name: name for name in "abc"}, 4)


def test_what_the_command_prints_and_how_it_exits(batch):
    batch.write("a", {"id": "b"})
    failed = run_cli(*batch.command, "--no-browser", "--json")
    assert (failed.returncode, failed.json["answer"]["done"], failed.json["answer"]["failed"]) == (1, 1, 1)
    assert "Row 1 (a) done: a [1/2 done · 1 failed · 110 tokens · $0.0003]" in failed.stderr
    batch.write("a")
    done = run_cli(*batch.command, "--no-browser")
    assert (done.returncode, done.stdout) == (0, f"{Path('out.summary.html').absolute()}\n")
    refused = run_cli("batch", "gone.csv", "--out", batch.out, "--json")
    assert (refused.returncode, refused.json["error"]) == (2, "Cannot read gone.csv: No such file or directory.")


def test_other_commands_do_not_pay_for_importing_the_batch():
    check = "import sys, browser_agent.cli.main; print([name for name in sys.modules if '.batch.' in name])"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "[]\n"
