"""Ctrl-C and SIGTERM, both as KeyboardInterrupt on the main thread."""

import signal
from types import FrameType

_received = signal.SIGINT


def interrupt_on_signals() -> None:
    def interrupt(number: int, _frame: FrameType | None) -> None:
        global _received
        _received = signal.Signals(number)
        # A second signal must not cut short the saving and closing that the first one starts.
        for kind in (signal.SIGINT, signal.SIGTERM):
            signal.signal(kind, lambda *_: None)
        raise KeyboardInterrupt

    for kind in (signal.SIGINT, signal.SIGTERM):
        signal.signal(kind, interrupt)


def interrupted_exit_status() -> int:
    return 128 + _received
