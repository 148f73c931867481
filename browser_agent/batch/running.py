"""A batch from start to end: read the rows, skip the finished ones, run the rest, and sum up."""

from browser_agent.agent.credentials import secrets_of
from browser_agent.batch.csv_output import write_csv
from browser_agent.batch.outcomes import RUN_AGAIN, Outcomes, was_edited_since
from browser_agent.batch.output import OutputFile
from browser_agent.batch.plan import Plan
from browser_agent.batch.pool import Pool
from browser_agent.batch.progress import BatchProgress, Tally
from browser_agent.batch.reports.ledger import Ledger
from browser_agent.batch.reports.places import Places, claim_places
from browser_agent.batch.reports.row_reports import RowReports
from browser_agent.batch.rows import Row, read_rows
from browser_agent.batch.summary import write_summary
from browser_agent.core.text import one_line
from browser_agent.errors import SetupError
from browser_agent.model.spending import Spending
from browser_agent.results import Interrupted, Result


def run_batch(plan: Plan, progress: BatchProgress) -> Result:
    """The result's `answer` holds the counts and the files' paths. Its usage is that of this call."""
    rows = read_rows(plan.file, plan.sheet, progress.notice, plan.inputs, plan.settings.encoding)
    spending = Spending(plan.settings.max_tokens, plan.settings.max_cost)
    secrets = secrets_of(plan.settings)
    with OutputFile(plan.out, progress.notice) as output:
        _check_same_job(plan, output)
        pending = _pending(rows, output, plan.retry_failed)
        if runnable := [row for row in pending if not row.problem]:
            plan.check_can_run(runnable, spending)
        is_new = output.create()
        places = claim_places(plan.out)
        ledger = Ledger(places.reports, progress.notice)
        if is_new:
            ledger.clear()
        ledger.balance(output)  # Before any line is replaced or removed.
        reports = RowReports(places, plan.file.name, plan.settings.home)
        _reconcile(rows, output, plan.retry_failed, progress)
        tally = _tally(rows, len(pending), output, spending)
        progress.started(tally)
        pool = Pool(plan, pending, output, reports, ledger, tally, progress)
        try:
            pool.run()
            output.merge()
            outcomes = Outcomes([row.redacted(secrets) for row in rows], output, reports)
            reports.complete(outcomes.rows, output, progress.notice)
            tally.spent_in_all = ledger.balance(output)
            write_summary(places.summary, plan.file.name, outcomes, tally.spent_in_all, plan.routine_name)
            if plan.csv:
                write_csv(plan.csv, outcomes, plan.inputs, plan.cite)
        except KeyboardInterrupt as interrupt:
            pool.stopped = ("interrupted", "Interrupted.")
            raise Interrupted(_outcome(plan, places, tally, pool)) from interrupt
    return _outcome(plan, places, tally, pool)


def _check_same_job(plan: Plan, output: OutputFile) -> None:
    """Rows that one routine has done must not pass for done by another."""
    for other in {entry.routine for entry in output.entries.values()} - {plan.routine_name}:
        theirs, ours = (f"the routine {name}" if name else "tasks or claims" for name in (other, plan.routine_name))
        raise SetupError(f"{plan.out} holds the results of {theirs}, not of {ours}. Use another --out.")


def _pending(rows: list[Row], output: OutputFile, retry_failed: bool) -> list[Row]:
    finished = {row_id for row_id, entry in output.entries.items() if entry.status == "done" or not retry_failed}
    # Bad rows first: they cost nothing, and the user hears of them at once.
    return sorted((row for row in rows if row.id not in finished), key=lambda row: not row.problem)


def _tally(rows: list[Row], pending: int, output: OutputFile, spending: Spending) -> Tally:
    answered = [row for row in rows if row.id in output.entries and output.entries[row.id].status == "done"]
    outdated = sum(was_edited_since(row, output.entries[row.id]) for row in answered)
    return Tally(len(rows), len(answered) - outdated, len(rows) - pending - len(answered), spending, outdated)


def _reconcile(rows: list[Row], output: OutputFile, retry_failed: bool, progress: BatchProgress) -> None:
    """Tell the user where the input no longer fits the results that are already there."""
    ids = {row.id for row in rows}
    if retry_failed:
        # A mended row without an id of its own has a new one, so nothing would replace its failure.
        output.remove([key for key, entry in output.entries.items() if key not in ids and entry.status != "done"])
    if strays := len(output.entries.keys() - ids):
        progress.notice(f"Lines of {output.path} that belong to no row of the input, kept but not counted: {strays}.")
    if edited := [str(row.number) for row in rows if was_edited_since(row, output.entries.get(row.id))]:
        progress.notice(
            f"Rows that were edited after they were done keep their old results: {one_line(', '.join(edited), 100)}. "
            f"To run one again, {RUN_AGAIN}."
        )


def _outcome(plan: Plan, places: Places, tally: Tally, pool: Pool) -> Result:
    result = Result(status="done", steps=pool.steps, usage=pool.usage, cost_usd=round(tally.spending.cost, 8) or None)
    if pool.stopped and (tally.left or pool.stopped[0] == "interrupted"):
        result.status, result.error = pool.stopped[0], f"{pool.stopped[1]} The same command continues the batch."
    elif failed := tally.failed + tally.left:
        result.status = "failed"
        result.error = f"{failed:,} of {tally.rows:,} rows failed. --retry-failed runs them again."
        if plan.routine:
            result.error += " It starts each from its first line, so check what they have submitted already."
    written = result.status != "interrupted"
    result.answer = {
        "rows": tally.rows,
        "done": tally.done + tally.outdated,  # Programs rely on done, failed and left adding up to rows.
        "failed": tally.failed,
        "outdated": tally.outdated,
        "left": tally.left,
        "out": str(plan.out.absolute()),
        "summary": str(places.summary.absolute()) if written else None,
        "reports": str(places.reports.absolute()),
        "csv": str(plan.csv.absolute()) if written and plan.csv else None,
    }
    return result
