"""`batch`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from browser_agent.cli.options import COMMON, TRUST, AsJson, Cite, GalleryFolder, Schema, takes
from browser_agent.cli.terminal import outcome_of, print_json, print_out
from browser_agent.results import Result
from browser_agent.settings import Settings


@takes(COMMON | TRUST)
def batch(
    options: dict[str, Any],
    rows: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="CSV, JSON Lines or xlsx. Columns: task, claim or a routine's inputs; id, name, url, image, fact.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE.jsonl", help="The results. Rows that it has are not run again.")],
    routine: Annotated[
        Path | None, typer.Option(metavar="FILE.py", help="Run this routine for each row. The columns are its inputs.")
    ] = None,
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
    """Run a task, claim or routine for each row of a file. The same command continues a batch that was stopped."""

    def work() -> Result:
        # Every command imports this module, so the batch's own imports wait until here.
        from browser_agent.batch.plan import Plan, default_workers
        from browser_agent.batch.running import run_batch
        from browser_agent.batch.terminal import TerminalBar

        settings = Settings(**options)
        count = default_workers(settings.encoding) if workers is None else workers
        plan = Plan(rows, out, settings, count, retry_failed, csv, sheet, url, gallery, schema, cite, routine)
        with TerminalBar() as progress:
            return run_batch(plan, progress)

    result, status = outcome_of(work, summarise=lambda _: None)  # The progress bar has shown the counts.
    if as_json:
        print_json(result.model_dump(mode="json"))
    elif result.answer and result.answer["summary"]:
        print_out(result.answer["summary"])
    raise typer.Exit(status)
