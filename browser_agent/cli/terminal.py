"""Progress on standard error, and the answer on standard output."""

import json
import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, NoReturn

import typer

from browser_agent.agent.progress import Progress
from browser_agent.cli.signals import interrupted_exit_status
from browser_agent.core.text import counted, one_line, printable, shorten
from browser_agent.errors import SetupError
from browser_agent.results import VERDICT_EXIT_STATUS, Interrupted, Result, Step, Usage

if TYPE_CHECKING:
    from rich.console import Console

BAD_SETUP, AFTER_CTRL_C = 2, 130

_json_printed = threading.Event()
has_printed_json = _json_printed.is_set


@cache
def _console() -> "Console":
    from rich.console import Console

    class ProgressConsole(Console):
        def on_broken_pipe(self) -> None:
            # Nobody reads the progress any more, but the answer is still wanted. Rich would exit.
            self.quiet = True
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())

    return ProgressConsole(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(text: str, style: str = "", indent: int = 0) -> None:
    if text:
        _console().print("\n".join(" " * indent + line for line in printable(text).splitlines()), style=style or None)


def print_out(text: str) -> None:
    print(printable(text) if sys.stdout.isatty() else text, flush=True)


def print_json(value: object) -> None:
    _json_printed.set()
    print(json.dumps(value), flush=True)


def spent(usage: Usage, cost: float | None) -> list[str]:
    facts = [f"{usage.total:,} tokens"] if usage.total else []
    return facts if cost is None else [*facts, f"${cost:.4f}"]


class TerminalProgress(Progress):
    def replied(self, step: Step) -> None:
        origin = " (saved reply)" if step.saved_reply else f" (routine, line {step.line})" if step.line else ""
        say(f"Step {step.number}{origin}", "bold")
        say(shorten(step.thought, 1000), indent=2)
        say(shorten(step.code, 3000), "cyan", indent=4)

    def step_ended(self, step: Step) -> None:
        for note in step.notes:
            say(one_line(note), indent=2)
        say(one_line(step.output), "dim", indent=2)
        say(step.error or "", "red", indent=2)
        facts = [*filter(None, [step.url]), f"{step.seconds:.1f} s", *spent(step.usage, step.cost_usd)]
        say(("Opened " if step.number == 0 else "  ") + " · ".join(facts), "dim")

    def notice(self, text: str) -> None:
        say(text, "yellow")


def say_error(error: object) -> None:
    say(one_line(error or "", 2000), "red")


def _summarise(result: Result) -> None:
    facts = [result.status, counted(result.steps, "step"), *spent(result.usage, result.cost_usd)]
    if result.saved_replies:
        facts.append(f"{result.saved_replies} from saved replies")
    say(" · ".join([*facts, *filter(None, [result.run_dir])]), "green" if result.status == "done" else "bold")
    for piece in result.evidence or []:
        say(f"Evidence, step {piece['step']}: {piece['source']} {piece['quote']}", "dim")
    say(result.unsupported_text, "yellow")
    for path in result.files:
        say(f"File: {path}")


def outcome_of(work: Callable[[], Result], summarise: Callable[[Result], None] = _summarise) -> tuple[Result, int]:
    """The result and exit status, however the work ends. What went wrong has then been said."""
    try:
        result = work()
    except SetupError as error:
        say_error(error)
        return Result(status="failed", error=str(error)), BAD_SETUP
    except Interrupted as interrupt:
        result = interrupt.result
    except KeyboardInterrupt:
        result = Result(status="interrupted", error="Interrupted.")
    summarise(result)
    say_error(result.error)
    return result, interrupted_exit_status() if result.status == "interrupted" else result.exit_status


def report_and_exit(work: Callable[[], Result], as_json: bool, is_verdict: bool = False) -> NoReturn:
    result, status = outcome_of(work)
    if as_json:
        print_json(result.model_dump(mode="json"))
    elif result.status == "done" or result.answer is not None:
        print_out(result.answer_text)
    raise typer.Exit(VERDICT_EXIT_STATUS[result.answer["verdict"]] if is_verdict and status == 0 else status)
