"""`chat`: a conversation over one open browser."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import typer

import browser_agent
from browser_agent.cli import signals
from browser_agent.cli.options import COMMON, SESSION, STEP, AsJson, Cite, ImageList, Schema, Url, takes
from browser_agent.cli.terminal import AFTER_CTRL_C, BAD_SETUP, TerminalProgress, outcome_of, print_json, print_out, say
from browser_agent.settings import Settings

LEAVE = ("exit", "quit", "/exit", "/quit")
HISTORY_LINES = 1000


@takes(COMMON | STEP | SESSION)
def chat(
    options: dict[str, Any],
    url: Url = None,
    image: ImageList = None,
    schema: Schema = None,
    cite: Cite = False,
    as_json: AsJson = False,
) -> None:
    """Talk with the agent over one open browser. Ctrl-C stops a turn; Ctrl-D or `exit` leaves."""
    settings = Settings(**options)
    first_turn: dict[str, Any] = {"url": url, "images": image}
    with browser_agent.BrowserAgent(settings, progress=TerminalProgress()) as agent, _line_editing(settings.home):
        agent.check_model()
        for message in _messages():
            result, status = outcome_of(partial(agent.run, message, schema=schema, cite=cite, **first_turn))
            if as_json:
                print_json(result.model_dump(mode="json"))
            elif result.status == "done":
                print_out(result.answer_text)
            only_stops_turn = status == AFTER_CTRL_C and sys.stdin.isatty()
            if (result.status == "interrupted" and not only_stops_turn) or (status == BAD_SETUP and first_turn):
                raise typer.Exit(status)
            first_turn = {}
            signals.interrupt_on_signals()


def _messages() -> Iterator[str]:
    if sys.stdin.isatty():
        say("Type a task. Ctrl-C stops a turn; Ctrl-D or `exit` leaves.", "dim")
    while True:
        try:
            message = input("you> " if sys.stdin.isatty() and sys.stdout.isatty() else "").strip()
        except EOFError:
            return
        if message.lower() in LEAVE:
            return
        if message:
            yield message


@contextmanager
def _line_editing(home: Path) -> Iterator[None]:
    if not sys.stdin.isatty() or not find_spec("readline"):
        yield
        return
    readline, history = importlib.import_module("readline"), home / "chat-history"
    readline.set_history_length(HISTORY_LINES)
    with suppress(OSError):  # There is none yet.
        readline.read_history_file(history)
    try:
        yield
    finally:
        with suppress(OSError):  # A home that cannot be written to has already been reported by the turn.
            history.touch(mode=0o600)
            readline.write_history_file(history)
