"""The talk between the two processes. They take turns, and either may ask something back before it answers."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from browser_agent.execution.sharing.messages import pack
from browser_agent.execution.sharing.stand_ins import SPECIAL_METHODS, special_method
from browser_agent.execution.sharing.table import Table

Operations = dict[str, Callable[..., Any]]

OUT_OF_MEMORY = 3
"""The exit status of a process whose code has left it no room."""
TURN_POLL_SECONDS = 0.01


def call_special(owner: object, name: str, args: tuple[Any, ...], kwargs: tuple[tuple[str, Any], ...]) -> Any:
    method = special_method(type(owner), name) if name in SPECIAL_METHODS else None
    if method is None:
        raise TypeError(f"A {type(owner).__name__} has no {name}.")
    bound = method.__get__(owner, type(owner)) if hasattr(method, "__get__") else method
    return bound(*args, **dict(kwargs))


class Channel:
    def __init__(self, sign: int, operations: Operations) -> None:
        self.shared = Table(sign, self.ask)
        self._operations: Operations = {**operations, "special": call_special, "construct": self.shared.construct}
        self._turns = [threading.RLock()]
        """One for each request that is being answered. A user's tool may call back from threads of its own."""

    def ask(self, operation: str, *arguments: Any) -> Any:
        with self._turn():
            self._write(pack(self.shared, ("ask", operation, arguments)))
            while (message := self._read())[0] == "ask":
                self._answer(*message[1:])
        kind, value = message
        if kind == "error":
            raise value
        return value

    def _answer(self, operation: str, arguments: tuple[Any, ...]) -> None:
        self._turns.append(inner := threading.RLock())
        try:
            reply = "value", self._perform(operation, arguments)
        except BaseException as error:
            reply = "error", error
        with inner:
            self._turns.pop()
        try:
            line = pack(self.shared, reply, received=arguments)
        except Exception as error:
            line = pack(self.shared, ("error", error))
        self._write(line)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        while True:
            turn = self._turns[-1]
            if turn.acquire(timeout=TURN_POLL_SECONDS):
                try:
                    if turn is self._turns[-1]:
                        yield
                        return
                finally:
                    turn.release()

    def _perform(self, operation: str, arguments: tuple[Any, ...]) -> Any:
        return self._operations[operation](*arguments)

    def _write(self, line: bytes) -> None:
        raise NotImplementedError

    def _read(self) -> Any:
        raise NotImplementedError
