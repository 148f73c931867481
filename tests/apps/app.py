"""What the launchers share: a server process on a free loopback port, with a data folder that is thrown away."""

import socket
import sqlite3
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, Self

import requests

HOST = "127.0.0.1"
USER = "skipper"
PASSWORD = "tern-over-7-breakers"
SECRET = f"PASSWORD@{HOST}"
"""The value of `--secret`. The agent reads the password itself from the PASSWORD variable."""

START_SECONDS = 120

Row = dict[str, Any]
Data = dict[str, dict[int, Row]]
"""All that an app holds, by table and then by id."""


class App:
    """A context manager. Inside it the app is seeded and answers at `origin`."""

    login_path: str

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._stack = stack
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="real-app-")))
            self.database = self.folder / "data.sqlite3"
            self.log = self.folder / "server.log"
            self.port = free_port()
            self.origin = f"http://{HOST}:{self.port}"
            self.http = stack.enter_context(requests.Session())
            self.http.trust_env = False  # A proxy variable must not take requests off loopback.
            self._start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def login_url(self) -> str:
        return self.origin + self.login_path

    def data(self) -> Data:
        raise NotImplementedError

    def sql(self, statement: str, *values: object) -> list[Row]:
        """Runs one statement on the app's own database."""
        with closing(sqlite3.connect(self.database, timeout=30)) as connection, connection:
            connection.row_factory = sqlite3.Row
            return [dict(row) for row in connection.execute(statement, values)]

    def _start(self) -> None:
        raise NotImplementedError

    def _serve(self, command: list[str], **options: Any) -> None:
        """Starts the server, and waits for its login page."""
        with self.log.open("wb") as log:
            server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **options)
        self._stack.callback(server.wait)
        self._stack.callback(server.kill)  # Its data is thrown away, so there is nothing to shut down gently for.
        deadline = time.monotonic() + START_SECONDS
        while server.poll() is None and time.monotonic() < deadline:
            try:
                if self.http.get(self.login_url, timeout=START_SECONDS).ok:
                    return
            except requests.ConnectionError:
                pass
            time.sleep(0.05)
        raise RuntimeError(f"{type(self).__name__} did not start:\n{self.log.read_text()[-3000:]}")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]
