"""The `browser-agent` command."""

import gc
import io
import sys
from typing import Annotated, cast

import typer

from browser_agent.cli import batch, chat, demo, doctor, export, history, hosts, signals, tasks
from browser_agent.cli.terminal import AFTER_CTRL_C, BAD_SETUP, has_printed_json, print_json, say_error
from browser_agent.core.imports import claim_process
from browser_agent.errors import SetupError
from browser_agent.results import Result

app = typer.Typer(
    add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="markdown"
)
for command in (
    tasks.run,
    tasks.routine,
    tasks.verify,
    demo.demo,
    doctor.doctor,
    history.runs,
    history.report,
    export.export,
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
    claim_process()
    # Imports make many objects and free none; collecting less often shortens the start.
    gc.set_threshold(50_000)
    # The HTTP client loads trio if it can, for a tenth of the start, though nothing here runs on it.
    sys.modules.setdefault("trio", None)  # type: ignore[arg-type]
    # An answer can hold any character, whatever the locale of the pipe that it goes to.
    cast(io.TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", errors="replace")
    arguments = sys.argv[1:]
    is_engine_turn = arguments[:1] == ["engine"] and arguments[1:] != ["--help"]
    print_result = hosts.print_engine_result if is_engine_turn else _print_result
    wants_json = is_engine_turn or "--json" in arguments
    # A program that asked for JSON gets one object, also when no command got as far as printing it.
    try:
        signals.interrupt_on_signals()
        arguments = hosts.engine_arguments(arguments) if is_engine_turn else arguments
        status = app(arguments, prog_name="browser-agent", standalone_mode=not wants_json)
    except SystemExit as leaving:
        status = leaving.code
    except KeyboardInterrupt:
        status = AFTER_CTRL_C
    except Exception as error:
        if not (is_engine_turn or isinstance(error, SetupError) or hasattr(error, "format_message")):
            raise
        say_error(message := _describe(error))
        if wants_json:
            print_result(Result(status="failed", error=message))
        status = BAD_SETUP if isinstance(error, SetupError) else getattr(error, "exit_code", 1)
    if status == AFTER_CTRL_C and wants_json and not has_printed_json():
        print_result(Result(status="interrupted", error="Interrupted."))
    # Typer turns any KeyboardInterrupt into 130, that of a SIGTERM too.
    sys.exit(signals.interrupted_exit_status() if status == AFTER_CTRL_C else status)


def _print_result(result: Result) -> None:
    print_json(result.model_dump(mode="json"))


def _describe(error: Exception) -> str:
    if hasattr(error, "format_message"):
        return str(error.format_message())
    return str(error) if isinstance(error, SetupError) else f"{type(error).__name__}: {error}"
