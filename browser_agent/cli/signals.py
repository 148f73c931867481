"""Ctrl-C and SIGTERM, both as KeyboardInterrupt on the main thread."""

import signal
from collections.abc import Callable
from types import FrameType

_received: int = signal.SIGINT
_held: list[int] = []


def _on_signals(handler: Callable[[int, FrameType | None], None]) -> None:
    for kind in (signal.SIGINT, signal.SIGTERM):
        signal.signal(kind, handler)


def hold_signals() -> None:
    """Keep them for `interrupt_on_signals`, until there is something that can report them."""
    _on_signals(lambda number, _: _held.append(number))


def interrupt_on_signals() -> None:
    _on_signals(_interrupt)
    if _held:
        _interrupt(_held.pop(), None)


def _interrupt(number: int, _frame: FrameType | None) -> None:
    global _received
    _received = number
    # A second signal must not cut short the saving and closing that the first one starts.
    _on_signals(lambda *_: None)
    raise KeyboardInterrupt


def interrupted_exit_status() -> int:
    return 128 + _received
