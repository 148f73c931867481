"""The command in a real terminal, on a virtual display."""

import fcntl
import os
import pty
import select
import subprocess
import termios
from contextlib import contextmanager, suppress

from tests.support.processes import COMMAND, wait_for


class Terminal:
    def __init__(self, *arguments, stdout=None):
        self._keyboard, screen = pty.openpty()
        self.process = subprocess.Popen(
            [*COMMAND, *arguments],
            stdin=screen,
            stdout=stdout or screen,
            stderr=screen,
            start_new_session=True,
            # Only a controlling terminal turns Ctrl-C into a signal.
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(screen)
        self._unread = b""

    def read_until(self, text):
        def arrived():
            with suppress(OSError):
                while select.select([self._keyboard], [], [], 0)[0]:
                    self._unread += os.read(self._keyboard, 65536)
            return text.encode() in self._unread

        wait_for(arrived)
        read, _, self._unread = self._unread.partition(text.encode())
        return read.decode()

    def type(self, keys):
        os.write(self._keyboard, keys.encode())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._keyboard)


@contextmanager
def virtual_display():
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1100x24", "-nolisten", "tcp"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )
    try:
        yield f":{server.stdout.readline().strip()}"
    finally:
        server.terminate()
        server.communicate()
