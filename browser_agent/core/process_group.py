"""A process group, and any temporary folder of its own, that do not outlive this process, however it ends."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

# The pipe closes when this process dies, even by SIGKILL, which no handler of ours could see.
WATCHDOG = """
read _
trap '' TERM
kill -TERM 0
sleep 0.5
[ -z "$1" ] || rm -rf -- "$1" || { sleep 0.5; rm -rf -- "$1"; }
kill -KILL 0
"""
# A Unix socket's path holds about 100 bytes, and Chrome puts one two levels below its temporary folder.
LONGEST_FOLDER = 55


class ProcessGroup:
    def __init__(self, folder: Path | None = None) -> None:
        """`folder` is where the processes work. It is removed with them."""
        self._folder = folder
        self._watchdog = _start_watchdog(folder) if sys.platform != "win32" else None

    @property
    def popen_options(self) -> dict[str, Any]:
        return {"cwd": self._folder} | ({"process_group": self._watchdog.pid} if self._watchdog else {})

    def end(self) -> None:
        watchdog, self._watchdog = self._watchdog, None
        relief = None
        if watchdog and self._folder:
            # The watchdog dies with its group, so another stands by until the folder is gone.
            with suppress(OSError):
                relief = _start_watchdog(self._folder)
        _kill_group(watchdog)
        if self._folder:
            _remove(self._folder)
        _kill_group(relief)


class GroupWithFolder(ProcessGroup):
    def __init__(self, parent: Path | None = None) -> None:
        if parent:
            parent.mkdir(parents=True, exist_ok=True)
        self.folder = Path(tempfile.mkdtemp(prefix="browser-agent-", dir=parent))
        super().__init__(self.folder)

    @property
    def environment(self) -> dict[str, str]:
        folder = str(self.folder) if len(os.fsencode(self.folder)) <= LONGEST_FOLDER else "."
        return {**os.environ, "TMPDIR": folder}


def _start_watchdog(folder: Path | None) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        ["/bin/sh", "-c", WATCHDOG, "browser-agent-watchdog", str(folder or "")],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={"PATH": os.defpath},
        process_group=0,
    )


def _kill_group(watchdog: subprocess.Popen[bytes] | None) -> None:
    if watchdog:
        with suppress(ProcessLookupError):
            os.killpg(watchdog.pid, signal.SIGKILL)
        watchdog.communicate()


def _remove(folder: Path) -> None:
    # A dying process can still create a file while the folder is being emptied.
    for _ in range(20):
        shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            break
        time.sleep(0.02)
