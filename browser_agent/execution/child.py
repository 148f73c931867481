"""The process that runs generated code. It imports only the standard library and this package's lowest modules."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from browser_agent.errors import StepTimedOut
from browser_agent.execution.channel import OUT_OF_MEMORY, Channel
from browser_agent.execution.interpreter import Interpreter
from browser_agent.execution.sharing.messages import unpack


class Host(Channel):
    """The agent's process, as seen from here."""

    def __init__(self, memory_limit: int) -> None:
        self._is_in_code = self._must_stop = False
        interpreter = Interpreter(self, self._as_code, self._tick, memory_limit)
        self._own_work = interpreter.operations
        super().__init__(-1, self._own_work | {"get": getattr, "set": setattr})

    def serve(self) -> None:
        while True:
            _, operation, arguments = self._read()
            self._must_stop = False
            self._answer(operation, arguments)

    def stop_code(self, *_: object) -> None:
        """A signal's handler. It raises only into generated code, never in the middle of a message."""
        self._must_stop = True
        if self._is_in_code:
            self._is_in_code = False
            raise StepTimedOut

    def ask(self, operation: str, *arguments: Any) -> Any:
        was_in_code, self._is_in_code = self._is_in_code, False
        try:
            return super().ask(operation, *arguments)
        except StepTimedOut:
            self._must_stop = True
            raise
        finally:
            self._is_in_code = was_in_code

    def _as_code(self, work: Callable[..., Any], *arguments: Any) -> Any:
        try:
            self._is_in_code = True
            return work(*arguments)
        finally:
            self._is_in_code = False

    def _tick(self) -> bool:
        """Called in every loop and function, so that `finally: continue` cannot swallow a stop."""
        if self._must_stop:
            raise StepTimedOut
        return True

    def _perform(self, operation: str, arguments: tuple[Any, ...]) -> Any:
        if operation in self._own_work:
            return super()._perform(operation, arguments)
        return self._as_code(super()._perform, operation, arguments)

    def _write(self, line: bytes) -> None:
        sys.stdout.buffer.write(line)
        sys.stdout.buffer.flush()

    def _read(self) -> Any:
        # After half a message there is no way back in step, and generated code must not get to catch the error.
        try:
            return unpack(self.shared, sys.stdin.buffer.readline())
        except MemoryError:
            os._exit(OUT_OF_MEMORY)
        except Exception:
            os._exit(1)


def main(memory_limit: int) -> None:
    host = Host(memory_limit)
    if sys.platform != "win32":
        import resource

        signal.signal(signal.SIGUSR1, host.stop_code)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # A lower limit is already in force, or the system has none, as macOS.
            resource.setrlimit(resource.RLIMIT_AS, (memory_limit, memory_limit))
    try:
        host.serve()
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
