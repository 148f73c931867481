"""`batch`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from browser_agent.cli.options import COMMON, AsJson, Cite, GalleryFolder, Schema, takes
from browser_agent.cli.signals import interrupted_exit_status
from browser_agent.cli.terminal import BAD_SETUP, print_json, print_out, say
from browser_agent.errors import SetupError
from browser_agent.results import Interrupted, Result
from browser_agent.text import one_line


@takes(COMMON)
def batch(
    options: dict[str, Any],
    rows: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV, JSON Lines or xlsx. Columns: task or claim; id, url, image.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE.jsonl", help="The results. Rows that it has are not run again.")],
    workers: Annotated[int | None, typer.Option(metavar="N", help="How many rows run at once. Default: 1.")] = None,
    retry_failed: Annotated[bool, typer.Option("--retry-failed", help="Run rows that are not done again.")] = False,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the results as CSV.")] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="Which sheet of a workbook to read.")] = None,
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help="The start page of rows with none.")] = None,
    gallery: GalleryFolder = None,
    schema: Schema = None,
    cite: Cite = False,
    as_json: AsJson = False,
) -> None:
    """Run many tasks or claims from a file. The same command continues a batch that was stopped."""
    try:
        # Every command imports this module, so the batch's own imports wait until here.
        from browser_agent.batch.plan import Plan, default_workers
        from browser_agent.batch.running import run_batch
        from browser_agent.batch.terminal import TerminalBar
        from browser_agent.settings import Settings

        workers = default_workers() if workers is None else workers
        plan = Plan(rows, out, Settings(**options), workers, retry_failed, csv, sheet, url, gallery, schema, cite)
        with TerminalBar() as progress:
            result = run_batch(plan, progress)
        status = result.exit_status
    except SetupError as error:
        result, status = Result(status="failed", error=str(error)), BAD_SETUP
    except Interrupted as interrupt:
        result, status = interrupt.result, interrupted_exit_status()
    except KeyboardInterrupt:
        result, status = Result(status="interrupted", error="Interrupted."), interrupted_exit_status()
    say(one_line(result.error or "", 2000), "red")
    if as_json:
        print_json(result.model_dump(mode="json"))
    elif result.answer and result.answer["summary"]:
        print_out(result.answer["summary"])
    raise typer.Exit(status)
