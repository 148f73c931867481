"""The process that runs generated code, as the agent sees it: started bare, held to the clock, and ended."""

import math
import os
import queue
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from browser_agent.core.clock import POLL_SECONDS, Clock, in_background
from browser_agent.core.files import MEGABYTE
from browser_agent.core.process_group import ProcessGroup
from browser_agent.errors import RunEnded, SetupError, StepTimedOut
from browser_agent.execution import guard
from browser_agent.execution.channel import OUT_OF_MEMORY, Channel, Operations
from browser_agent.execution.sharing.messages import unpack
from browser_agent.execution.sharing.stand_ins import ProcessEnded

# How long code that has been told to stop may take to do so.
GRACE_SECONDS = 1
HOUSEKEEPING_SECONDS = 60
# What Python itself may need in order to start, and the time zone.
PASSED_ON = ("PYTHONHOME", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT", "TZ")
START = (
    "import sys; sys.path.append(sys.argv[1]); from browser_agent.execution.child import main; main(int(sys.argv[2]))"
)
OUT_OF_TIME = "was stopped at the step's time limit"


def out_of_memory(megabytes: int) -> str:
    return f"was stopped at the memory limit of {megabytes:,} MB"


class CodeProcess(Channel):
    def __init__(
        self, clock: Clock, megabytes: int, printed: Callable[[str], None], catch_up: Callable[[], None]
    ) -> None:
        """`catch_up` is called whenever the code has waited, for a call or in a sleep."""
        # The guard is applied again on this side, where the objects are.
        operations: Operations = {
            "get": _get,
            "set": guard.set_attribute,
            "type": guard.type_of,
            "isinstance": isinstance,
        }
        super().__init__(1, {**operations, "print": printed, "woke": lambda: None})
        self._clock, self._megabytes = clock, megabytes
        self._catch_up, self._started_by = catch_up, os.getpid()
        self._why_ended: str | None = None
        self._stopping_for: BaseException | None = None
        self._kill_at = math.inf
        self._is_housekeeping = False
        self._depth = 0
        self._finalizer: weakref.finalize[..., object] | None = None
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._group = ProcessGroup()
        try:
            self._process = subprocess.Popen(
                [
                    sys.executable,
                    "-SsP",
                    "-c",
                    START,
                    str(Path(__file__).parents[2]),
                    f"{megabytes * MEGABYTE}",
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={name: os.environ[name] for name in PASSED_ON if name in os.environ},
                **self._group.popen_options,
            )
        except OSError as error:
            self._group.end()
            raise SetupError(f"Cannot start {sys.executable} to run the model's code: {error.strerror}.") from error
        in_background(self._listen)

    @property
    def why_ended(self) -> str | None:
        """The end of a sentence about the code that was running."""
        return (
            self._why_ended if os.getpid() == self._started_by else "belongs to the process that this one forked from"
        )

    def ask(self, operation: str, *arguments: Any) -> Any:
        if self.why_ended:
            raise ProcessEnded(self.why_ended)
        self._depth += 1
        try:
            return super().ask(operation, *arguments)
        except KeyboardInterrupt:
            self.end("was interrupted")  # It may have come in the middle of a message.
            raise
        finally:
            self._depth -= 1
            reason = self._stopping_for
            if not self._depth:
                self._stopping_for, self._kill_at = None, math.inf
            if reason and not isinstance(reason, StepTimedOut):
                raise reason

    def housekeep(self, operation: str, *arguments: Any) -> Any:
        """Ask for something that runs none of the code, whatever the run's clock says."""
        was_housekeeping, self._is_housekeeping = self._is_housekeeping, True
        outer, self._kill_at = self._kill_at, time.monotonic() + HOUSEKEEPING_SECONDS
        try:
            return self.ask(operation, *arguments)
        finally:
            self._is_housekeeping, self._kill_at = was_housekeeping, outer

    def end_with(self, owner: object) -> None:
        """An agent that is dropped without being closed must not leave its process behind."""
        self._finalizer = weakref.finalize(owner, self.end)
        self._finalizer.atexit = False  # The watchdog sees to that, and a forked host must not.

    def end(self, why: str = "ended with its process, when the agent was closed or reset") -> ProcessEnded:
        """Any thread may call this."""
        why = self._why_ended = self.why_ended or why
        if os.getpid() != self._started_by:
            return ProcessEnded(why)
        if self._finalizer:
            self._finalizer.detach()
        self._process.kill()
        self._process.wait()
        self._group.end()
        return ProcessEnded(why)

    def _listen(self) -> None:
        assert self._process.stdin and self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(b"")
        with suppress(OSError):
            self._process.stdin.close()

    def _perform(self, operation: str, arguments: tuple[Any, ...]) -> Any:
        try:
            if operation != "print" and not self._is_housekeeping:
                self._clock.check()
                if self._stopping_for:
                    raise StepTimedOut
            value = super()._perform(operation, arguments)
            if operation in ("special", "woke") and not self._is_housekeeping:
                self._catch_up()
            return value
        except (StepTimedOut, RunEnded, KeyboardInterrupt) as reason:
            self._stop_for(reason)
            raise StepTimedOut from None

    def _write(self, line: bytes) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # It has died, which the next read finds out.
            self._process.stdin.write(line)
            self._process.stdin.flush()

    def _read(self) -> Any:
        line = self._next_line()
        if not line.endswith(b"\n"):
            status = self._process.wait()
            raise self.end(out_of_memory(self._megabytes) if status == OUT_OF_MEMORY else f"crashed (status {status})")
        try:
            return unpack(self.shared, line)
        except Exception as error:
            raise self.end(f"passed a value that cannot be read ({type(error).__name__})") from error

    def _next_line(self) -> bytes:
        while not self.why_ended:
            try:
                with suppress(queue.Empty):
                    return self._lines.get(timeout=POLL_SECONDS)
                if not self._is_housekeeping:
                    self._clock.check()
            except (StepTimedOut, RunEnded, KeyboardInterrupt) as reason:
                self._stop_for(reason)
            if time.monotonic() > self._kill_at:
                self.end(OUT_OF_TIME)
            elif self._stopping_for and sys.platform != "win32":
                self._process.send_signal(signal.SIGUSR1)  # Even a regular expression looks out for signals.
        raise ProcessEnded(self.why_ended)

    def _stop_for(self, reason: BaseException) -> None:
        if time.monotonic() > self._kill_at:
            self.end(OUT_OF_TIME)
        self._kill_at = min(self._kill_at, time.monotonic() + GRACE_SECONDS)
        if self._stopping_for is None or isinstance(self._stopping_for, StepTimedOut):
            self._stopping_for = reason


def _get(owner: object, name: str) -> Any:
    if name.startswith("_") and name != "__name__":
        raise AttributeError(name)  # Library code probes for such names, and expects this answer.
    return guard.get_attribute(owner, name)
