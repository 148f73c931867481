"""A process group and a temporary folder that do not outlive this process, however it ends."""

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
rm -rf -- "$1" || { sleep 0.5; rm -rf -- "$1"; }
kill -KILL 0
"""
# A Unix socket's path holds about 100 bytes, and Chrome puts one two levels below its temporary folder.
LONGEST_FOLDER = 55


class ProcessGroup:
    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="browser-agent-"))
        self._watchdog: subprocess.Popen[bytes] | None = None
        if sys.platform != "win32":
            self._watchdog = subprocess.Popen(
                ["/bin/sh", "-c", WATCHDOG, "browser-agent-watchdog", str(self.folder)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={"PATH": os.defpath},
                process_group=0,
            )

    @property
    def popen_options(self) -> dict[str, Any]:
        return {"cwd": self.folder} | ({"process_group": self._watchdog.pid} if self._watchdog else {})

    @property
    def environment(self) -> dict[str, str]:
        folder = str(self.folder) if len(os.fsencode(self.folder)) <= LONGEST_FOLDER else "."
        return {**os.environ, "TMPDIR": folder}

    def end(self) -> None:
        if self._watchdog and self._watchdog.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self._watchdog.pid, signal.SIGKILL)
            self._watchdog.communicate()
        # A dying process can still create a file while the folder is being emptied.
        for _ in range(20):
            shutil.rmtree(self.folder, ignore_errors=True)
            if not self.folder.exists():
                break
            time.sleep(0.02)
