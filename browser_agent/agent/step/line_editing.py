"""Lending the terminal and the process's one `readline` to a prompt, and handing both back as they were."""

import importlib
import os
import select
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import NoReturn

STDOUT, STDERR = 1, 2


class Dropped(Exception):
    """Ctrl-C. The command's KeyboardInterrupt will not do: SIGTERM raises it too, and it is raised only once."""


@contextmanager
def line_editing(history: list[str]) -> Iterator[None]:
    """Meanwhile `input` draws on standard error, recalls `history` and raises `Dropped` at Ctrl-C."""
    with _drawing_on_stderr(), _recalling(history), _dropping_at_ctrl_c():
        yield


def is_more_waiting() -> bool:
    """Whether further input has arrived already, as it has in the middle of a paste."""
    return sys.platform != "win32" and bool(select.select([sys.stdin], [], [], 0)[0])


@contextmanager
def _drawing_on_stderr() -> Iterator[None]:
    # `input` edits lines only on standard output, which may be a pipe that waits for the answer.
    sys.stdout.flush()
    output = os.dup(STDOUT)
    os.dup2(STDERR, STDOUT)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(output, STDOUT)
        os.close(output)


@contextmanager
def _recalling(history: list[str]) -> Iterator[None]:
    if not find_spec("readline"):
        yield
        return
    readline = importlib.import_module("readline")

    def load(entries: list[str]) -> None:
        readline.clear_history()
        for entry in entries:
            readline.add_history(entry)

    # `chat` saves its own history to a file, so the two must not mix.
    outer = [readline.get_history_item(index + 1) for index in range(readline.get_current_history_length())]
    load(history)
    try:
        yield
    finally:
        load(outer)


@contextmanager
def _dropping_at_ctrl_c() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def drop(*_: object) -> NoReturn:
        raise Dropped

    outer = signal.signal(signal.SIGINT, drop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, outer)
