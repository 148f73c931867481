"""Deadlines without signals, so that they hold on any thread. Every wait in a run goes through a Clock."""

import contextvars
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TypeVar

from browser_agent.errors import RunEnded, StepTimedOut

POLL_SECONDS = 0.05
USUAL_STEP_SECONDS = 60
LONGEST_RENEWED_STEP = 30 * 60

Value = TypeVar("Value")


def in_background(work: Callable[[], Value]) -> Future[Value]:
    """Start `work` on a daemon thread: unlike an executor's, it cannot hold up the end of the process."""
    future: Future[Value] = Future()

    def settle() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(settle,), daemon=True).start()
    return future


class Cancellation:
    """Ends the runs that are given it as `interrupted`, whether or not they have begun. Any thread may cancel."""

    def __init__(self, *within: "Cancellation | None") -> None:
        """Cancelling any of `within` cancels this one too."""
        self._within, self._is_cancelled = within, False

    def cancel(self) -> None:
        self._is_cancelled = True

    @property
    def is_cancelled(self) -> bool:
        return self._is_cancelled or any(outer.is_cancelled for outer in self._within if outer)

    def check(self) -> None:
        if self.is_cancelled:
            raise RunEnded("interrupted", "Stopped by the caller.")


class Clock:
    def __init__(self) -> None:
        self.restart(None)

    def restart(self, timeout: float | None, cancellation: Cancellation | None = None) -> None:
        self._timeout, self._cancellation = timeout, cancellation or Cancellation()
        self._origin = time.monotonic()
        self.step_ends = math.inf
        self._renewal: tuple[float, float] | None = None
        """How long the step gets each time, and when it ends all the same."""

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._origin

    @property
    def step_seconds_left(self) -> float:
        return self.step_ends - self.elapsed

    @property
    def is_in_step(self) -> bool:
        return self.step_ends < math.inf

    def stretched(self, seconds: float) -> float:
        """A limit on one wait, which grows in proportion where the step has been given more time than usual."""
        return seconds * max(1, self.step_seconds_left / USUAL_STEP_SECONDS) if self.is_in_step else seconds

    def check(self) -> None:
        self._cancellation.check()
        now = self.elapsed
        if self._timeout is not None and now >= self._timeout:
            raise RunEnded("timeout", f"No answer within the time limit of {self._timeout:g} s.")
        if now >= self.step_ends:
            raise StepTimedOut

    @contextmanager
    def limit(self, seconds: float, renewable: bool = False) -> Iterator[None]:
        """Inside, waits raise StepTimedOut after `seconds`. This replaces any outer limit."""
        outer = self.step_ends, self._renewal
        self.step_ends = self.elapsed + seconds
        self._renewal = (seconds, self.elapsed + LONGEST_RENEWED_STEP) if renewable else None
        try:
            yield
        finally:
            self.step_ends, self._renewal = outer

    def renew(self) -> None:
        """The step is getting somewhere, so a renewable limit starts again."""
        if self._renewal:
            seconds, latest = self._renewal
            self.step_ends = max(self.step_ends, min(self.elapsed + seconds, latest))

    @contextmanager
    def outside_step(self) -> Iterator[None]:
        """Time spent inside counts against the run's limit, but not the step's."""
        left, self.step_ends = self.step_seconds_left, math.inf
        try:
            yield
        finally:
            self.step_ends = self.elapsed + left

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Time spent inside does not count against the run's limit."""
        timeout, self._timeout, began = self._timeout, None, time.monotonic()
        try:
            yield
        finally:
            self._origin += time.monotonic() - began
            self._timeout = timeout

    def sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self.check()
        while (left := end - time.monotonic()) > 0:
            time.sleep(min(left, POLL_SECONDS))
            self.check()

    def wait(self, future: Future[Value], meanwhile: Callable[[], None] = lambda: None) -> Value:
        """The future's result. `meanwhile` is called between polls, and may raise to give up."""
        while not wait([future], POLL_SECONDS).done:
            self.check()
            meanwhile()
        return future.result()

    def call(self, work: Callable[[], Value]) -> Value:
        """Run a blocking call that knows nothing of our deadlines, and abandon it when one passes."""
        self.check()
        return self.wait(in_background(work))
