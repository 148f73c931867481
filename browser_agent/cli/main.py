"""The `browser-agent` command."""

import gc
import io
import sys
from typing import Annotated, cast

import typer

from browser_agent.cli import batch, chat, demo, doctor, history, hosts, signals, tasks
from browser_agent.cli.terminal import BAD_SETUP, say, say_error
from browser_agent.errors import SetupError
from browser_agent.results import Result

app = typer.Typer(
    add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="markdown"
)
for command in (
    tasks.run,
    tasks.verify,
    demo.demo,
    doctor.doctor,
    history.runs,
    history.report,
    chat.chat,
    batch.batch,
):
    app.command()(command)
app.command()(hosts.engine)
app.command()(hosts.mcp)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("browser-agent"))
        raise typer.Exit


@app.callback()
def _about(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A vision agent that browses real Chrome and returns answers that a program can act on."""


def main() -> None:
    # Imports make many objects and free none; collecting less often shortens the start.
    gc.set_threshold(50_000)
    # The HTTP client loads trio if it can, for a tenth of the start, though nothing here runs on it.
    sys.modules.setdefault("trio", None)  # type: ignore[arg-type]
    signals.interrupt_on_signals()
    # An answer can hold any character, whatever the locale of the pipe that it goes to.
    cast(io.TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", errors="replace")
    arguments = sys.argv[1:]
    is_engine_turn = arguments[:1] == ["engine"] and arguments[1:] != ["--help"]
    try:
        if is_engine_turn:
            sys.exit(_engine_turn(arguments))
        app(arguments, prog_name="browser-agent")
    except SetupError as error:
        say_error(error)
        sys.exit(BAD_SETUP)
    except KeyboardInterrupt:
        sys.exit(signals.interrupted_exit_status())
    except SystemExit as leaving:
        # Typer turns any KeyboardInterrupt into 130, that of a SIGTERM too.
        sys.exit(signals.interrupted_exit_status() if leaving.code == 130 else leaving.code)


def _engine_turn(arguments: list[str]) -> int:
    """A host reads one JSON object, whatever was wrong with its arguments."""
    try:
        return int(app(hosts.engine_arguments(arguments), prog_name="browser-agent", standalone_mode=False))
    except Exception as error:
        message = error.format_message() if hasattr(error, "format_message") else f"{type(error).__name__}: {error}"
        say(message, "red")
        hosts.print_engine_result(Result(status="failed", error=message))
        return int(getattr(error, "exit_code", 1))
