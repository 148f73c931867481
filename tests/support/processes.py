"""Running the command, and finding what it leaves behind."""

import json
import subprocess
import sys
import time
from contextlib import suppress

import psutil

COMMAND = [sys.executable, "-m", "browser_agent"]


class Finished(subprocess.CompletedProcess):
    @property
    def json(self):
        return json.loads(self.stdout)


def run_cli(*arguments, stdin="", timeout=120, **options):
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=timeout, check=False, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return Finished(command, done.returncode, done.stdout, done.stderr)


def start_cli(*arguments, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*COMMAND, *map(str, arguments)], text=True, **pipes | options)


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.05)
    return outcome


def still_running(processes, argument=""):
    alive = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            is_alive = process.is_running() and process.status() != psutil.STATUS_ZOMBIE
            if is_alive and argument in " ".join(process.cmdline()):
                alive.append(process)
    return alive


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):  # It has died with its parent.
            process.kill()
