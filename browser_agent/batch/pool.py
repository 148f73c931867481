"""Handing rows to workers, each on a thread of its own, and saving what they finish."""

import threading
from collections import deque
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from browser_agent.batch.output import OutputFile, RowResult
from browser_agent.batch.plan import Plan
from browser_agent.batch.progress import BatchProgress, Tally
from browser_agent.batch.rows import Row
from browser_agent.batch.worker import ATTEMPTS, Assignment, CannotWork, Worker
from browser_agent.core.clock import POLL_SECONDS, Cancellation, in_background
from browser_agent.core.imports import preload
from browser_agent.core.text import one_line
from browser_agent.errors import SetupError, Status
from browser_agent.results import Result, Usage
from browser_agent.storage.report import write_report

STOP_SECONDS, CLOSE_SECONDS = 0.6, 1.2
BROWSER_RETRY_SECONDS = 2
# A run imports these when it first needs them, and a worker in the middle of an import cannot be stopped.
LAZY_MODULES = ("browser_agent.agent.code_agent", "helium")


class Pool:
    def __init__(self, plan: Plan, rows: list[Row], output: OutputFile, tally: Tally, progress: BatchProgress) -> None:
        self._output, self._tally, self._progress = output, tally, progress
        self._waiting = deque(map(Assignment, rows))
        self._cancellation = Cancellation()
        self._workers = [Worker(plan, tally.spending, progress, self._cancellation) for _ in rows[: plan.workers]]
        self._at_work = set(self._workers)
        self._ending = threading.Event()
        self._lock = threading.Lock()
        self.usage, self.steps = Usage(), 0
        self.stopped: tuple[Status, str] | None = None
        """Why rows were left unfinished."""

    def run(self) -> None:
        """Work until the rows, the budget or the browsers run out. However it ends, the browsers are closed."""
        if self._workers:
            preload(*LAZY_MODULES)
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
            result = Result(status="failed", error=f"Row {row.number}: {error}")
        except CannotWork as error:
            raise SetupError(str(error)) from error
        except Exception as error:  # A fault of ours that one row sets off must not block the rest at every resume.
            worker.close()
            result = Result(status="failed", error=f"Row {row.number}: {type(error).__name__}: {one_line(error)}")
        with self._lock:
            self.usage, self.steps = self.usage + result.usage, self.steps + result.steps
        if result.status != "done" and worker.lost_browser and not assignment.is_last_attempt:
            assignment.lost_attempts.append(result)
            attempt = len(assignment.lost_attempts) + 1
            self._progress.notice(
                f"Row {row.number} lost its browser; starting again (attempt {attempt} of {ATTEMPTS})."
            )
            self._waiting.appendleft(assignment)
        elif result.status not in ("interrupted", "budget"):
            self._finish(_row_result(assignment, result))

    def _finish(self, result: RowResult) -> None:
        self._output.save(result)
        with self._lock:
            self._tally.count(result)
            self._progress.row_ended(result, self._tally)
        if result.run_dir:
            with suppress(SetupError):  # The summary tries again, and leaves out the link if it must.
                write_report(Path(result.run_dir))


def _row_result(assignment: Assignment, last: Result) -> RowResult:
    row, attempts = assignment.row, [*assignment.lost_attempts, last]
    costs = [attempt.cost_usd for attempt in attempts if attempt.cost_usd is not None]
    spent: dict[str, Any] = {
        "usage": sum((attempt.usage for attempt in attempts), Usage()),
        "cost_usd": round(sum(costs), 8) if costs else None,
    }
    return RowResult(
        id=row.id, row=row.number, fingerprint=row.fingerprint, attempts=len(attempts), **dict(last) | spent
    )
