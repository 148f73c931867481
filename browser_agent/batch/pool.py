"""Handing rows to workers, each on a thread of its own, and saving what they finish."""

import threading
from collections import deque
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from browser_agent.agent.credentials import secrets_of
from browser_agent.batch.outcomes import Outcome
from browser_agent.batch.output import OutputFile, RowResult
from browser_agent.batch.plan import Plan
from browser_agent.batch.progress import BatchProgress, Tally
from browser_agent.batch.reports.ledger import Ledger
from browser_agent.batch.reports.row_reports import RowReports
from browser_agent.batch.rows import Row
from browser_agent.batch.worker import ATTEMPTS, Assignment, CannotWork, Worker
from browser_agent.core.clock import POLL_SECONDS, Cancellation, in_background
from browser_agent.core.files import is_disk_full
from browser_agent.core.imports import preload
from browser_agent.core.text import one_line
from browser_agent.errors import ChromeIsGone, SetupError, Status
from browser_agent.results import Result, Usage

STOP_SECONDS, CLOSE_SECONDS = 0.6, 1.2
BROWSER_RETRY_SECONDS = 2
# A run imports these when it first needs them, and a worker in the middle of an import cannot be stopped.
MODEL_MODULE, BROWSER_MODULE = "browser_agent.agent.code_agent", "helium"
MAY_HAVE_ACTED = "The routine may have submitted something, so check the site before you use --retry-failed."


class Pool:
    def __init__(
        self,
        plan: Plan,
        rows: list[Row],
        output: OutputFile,
        reports: RowReports,
        ledger: Ledger,
        tally: Tally,
        progress: BatchProgress,
    ) -> None:
        self._reports, self._secrets = reports, secrets_of(plan.settings)
        self._plan, self._output, self._tally, self._progress = plan, output, tally, progress
        self._waiting = deque(map(Assignment, rows))
        self._cancellation = Cancellation()
        self._workers = [
            Worker(plan, tally.spending, ledger, progress, self._cancellation, self._begin)
            for _ in rows[: plan.workers]
        ]
        self._at_work = set(self._workers)
        self._ending = threading.Event()
        self._lock = threading.Lock()
        self.usage, self.steps = Usage(), 0
        self.stopped: tuple[Status, str] | None = None
        """Why rows were left unfinished."""

    def run(self) -> None:
        """Work until the rows, the budget or the browsers run out. However it ends, the browsers are closed."""
        if self._workers:
            needs_model_library = self._plan.may_ask_model or not self._plan.routine
            preload(*([MODEL_MODULE] if needs_model_library else []), BROWSER_MODULE)
        threads = []
        try:
            for worker in self._workers:
                threads.append(in_background(partial(self._work, worker)))
            while not self._ending.wait(POLL_SECONDS) and not self._is_over():
                pass
        finally:
            self._end(threads)
        for thread in threads:
            if thread.done():
                thread.result()

    def _end(self, threads: list[Future[None]]) -> None:
        self._ending.set()
        self._cancellation.cancel()
        wait(threads, STOP_SECONDS)
        # A worker may be in something that cannot be stopped, such as an import. Its Chrome need not wait for it.
        pairs = zip(self._workers, threads, strict=False)
        wait([thread if worker.is_closing else in_background(worker.close) for worker, thread in pairs], CLOSE_SECONDS)

    def _is_over(self) -> bool:
        with self._lock:
            at_work = list(self._at_work)
        if self._tally.left and (reason := self._tally.spending.exhausted):
            self.stopped = ("budget", reason)
        if not at_work:
            return True
        if not all(worker.is_waiting_for_browser for worker in at_work):
            return False
        if self.stopped or not self._tally.left:
            return True
        if all(reasons := [worker.cannot_get_browser for worker in at_work]):
            self.stopped = ("failed", str(reasons[0]))
        return self.stopped is not None

    def _work(self, worker: Worker) -> None:
        try:
            while not self._ending.is_set() and not self._tally.spending.exhausted and self._waiting:
                if worker.needs_browser:
                    self._get_browser(worker)
                elif assignment := self._take():
                    self._do(worker, assignment)
        except BaseException:
            self._ending.set()
            raise
        finally:
            worker.is_closing = True
            worker.close()
            with self._lock:
                self._at_work.remove(worker)

    def _take(self) -> Assignment | None:
        with suppress(IndexError):
            return self._waiting.popleft()
        return None

    def _get_browser(self, worker: Worker) -> None:
        failed_before = worker.cannot_get_browser
        worker.get_browser()
        if worker.cannot_get_browser and not self._ending.wait(BROWSER_RETRY_SECONDS) and not failed_before:
            self._progress.notice(f"A worker has no browser, and keeps trying. {worker.cannot_get_browser}")

    def _do(self, worker: Worker, assignment: Assignment) -> None:
        row = assignment.row
        try:
            if row.problem:
                raise SetupError(row.problem)
            worker.prepare(row)
            if worker.needs_browser:
                self._waiting.appendleft(assignment)
                return
            result = worker.attempt(assignment)
        except SetupError as error:
            if is_disk_full(error) or isinstance(error, ChromeIsGone):
                self._stop(str(error))
                return
            result = Result(status="failed", error=f"Row {row.number}: {error}")
        except CannotWork as error:
            raise SetupError(str(error)) from error
        except Exception as error:  # A fault of ours that one row sets off must not block the rest at every resume.
            worker.close()
            cause = f"Row {row.number}: {type(error).__name__}: {one_line(error)}"
            result = Result(status="failed", error=cause, run_dir=assignment.run_dir)
        with self._lock:
            self.usage, self.steps = self.usage + result.usage, self.steps + result.steps
        if result._met_obstacle:
            self._stop(str(result.error))
        # An answer that has been paid for is kept, even if its run could not be stored.
        was_cut_short = result.status in ("interrupted", "budget") or (result._met_obstacle and result.answer is None)
        lost_browser = worker.lost_browser and result.status != "done" and not result.gave_up
        if lost_browser and not assignment.may_have_acted and not assignment.is_last_attempt:
            assignment.lost_attempts.append(result)
            attempt = len(assignment.lost_attempts) + 1
            self._progress.notice(
                f"Row {row.number} lost its browser; starting again (attempt {attempt} of {ATTEMPTS})."
            )
            self._waiting.appendleft(assignment)
        elif lost_browser and self._plan.routine:
            cause = f"The browser was lost. {MAY_HAVE_ACTED}" if assignment.may_have_acted else "The browser was lost."
            self._finish(assignment, result.model_copy(update={"status": "failed", "error": cause}))
        elif not was_cut_short:
            self._finish(assignment, result)
        elif assignment.may_have_acted:
            cause = f"{result.error} {MAY_HAVE_ACTED}"
            self._finish(assignment, result.model_copy(update={"error": cause}))

    def _stop(self, reason: str) -> None:
        """No other row would fare better, so all are left for the next command."""
        self.stopped = self.stopped or ("failed", reason)
        self._ending.set()

    def _begin(self, assignment: Assignment) -> None:
        error = f"The batch stopped during this row. {MAY_HAVE_ACTED}"
        result = Result(status="interrupted", error=error, run_dir=assignment.run_dir)
        self._output.begin(self._row_result(assignment, result).model_copy(update={"may_have_acted": True}))

    def _finish(self, assignment: Assignment, last: Result) -> None:
        row, result = assignment.row.redacted(self._secrets), self._row_result(assignment, last)
        self._output.save(result)
        with self._lock:
            self._tally.count(result)
            self._progress.row_ended(Outcome(row, result), self._tally)
        if result.run_dir:
            with suppress(SetupError):  # It is tried again before the summary, which says why if it fails.
                self._reports.write(row, Path(result.run_dir), row.fingerprint)

    def _row_result(self, assignment: Assignment, last: Result) -> RowResult:
        row, attempts = assignment.row, [*assignment.lost_attempts, last]
        costs = [attempt.cost_usd for attempt in attempts if attempt.cost_usd is not None]
        spent: dict[str, Any] = {
            "usage": sum((attempt.usage for attempt in attempts), Usage()),
            "cost_usd": round(sum(costs), 8) if costs else None,
        }
        return RowResult(
            id=row.id,
            row=row.number,
            fingerprint=row.fingerprint,
            attempts=len(attempts),
            routine=self._plan.routine_name,
            may_have_acted=assignment.may_have_acted,
            **dict(last) | spent,
        )
