"""`runs` and `report`."""

from pathlib import Path
from typing import Annotated

import typer

from browser_agent.cli.options import AsJson
from browser_agent.cli.terminal import print_json, print_out, say
from browser_agent.core.text import one_line
from browser_agent.errors import SetupError
from browser_agent.settings import Settings
from browser_agent.storage.catalog import latest_run, list_runs, prune_runs


def runs(
    prune: Annotated[bool, typer.Option("--prune", help="Delete runs, as --keep and --older-than say.")] = False,
    keep: Annotated[int | None, typer.Option(metavar="N", min=0, help="With --prune: spare the latest N.")] = None,
    older_than: Annotated[
        float | None, typer.Option(metavar="DAYS", min=0, help="With --prune: spare newer runs.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List past runs, newest first, or prune them."""
    home = Settings().home
    if prune == (keep is None and older_than is None):
        raise SetupError("To delete runs, pass --prune together with --keep N or --older-than DAYS.")
    if prune:
        say(f"Deleted {len(prune_runs(home, keep=keep, older_than_days=older_than))} run(s).")
    found = list_runs(home)
    if as_json:
        print_json([summary.model_dump(mode="json") for summary in found])
        return
    for summary in found:
        started = f"{summary.started.astimezone():%Y-%m-%d %H:%M}" if summary.started else " " * 16
        about = one_line(summary.problem or summary.task, 50)
        print_out(f"{started}  {summary.status:<11} {summary.steps or 0:>3} steps  {about:<51}  {summary.run_dir}")
    if not found:
        say(f"There are no runs in {home}.")


def report(run_dir: Annotated[Path | None, typer.Argument(help="A run's folder. Default: the latest.")] = None) -> None:
    """Write a run's report as one HTML file, and print its path."""
    from browser_agent.storage.report import write_report

    print_out(str(write_report((run_dir or latest_run(Settings().home)).absolute())))
