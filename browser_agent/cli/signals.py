"""Ctrl-C, SIGTERM and the closing of the terminal, all as KeyboardInterrupt on the main thread."""

import _thread
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from types import FrameType

_received: int = signal.SIGINT
_held: list[int] = []


class _Signalled(KeyboardInterrupt):
    """A plain KeyboardInterrupt that has passed through `exec` makes Python end by SIGINT, even once it is caught."""


def _on_signals(handler: Callable[[int, FrameType | None], None]) -> None:
    for kind in (signal.SIGINT, signal.SIGTERM):
        signal.signal(kind, handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As under nohup.
        signal.signal(signal.SIGHUP, handler)


def hold_signals() -> None:
    """Keep them for `interrupt_on_signals`, until there is something that can report them."""
    _on_signals(lambda number, _: _held.append(number))


def interrupt_on_signals() -> None:
    _on_signals(_interrupt)
    sys.unraisablehook = _send_again_if_lost
    if _held:
        _interrupt(_held.pop(), None)


def _interrupt(number: int, frame: FrameType | None) -> None:
    global _received
    _received = number
    if frame and any(caller.f_code.co_name == "__set_name__" for caller, _ in traceback.walk_stack(frame)):
        _send_again()  # Python 3.11 would turn it into a RuntimeError there.
        return
    # A second signal must not cut short the saving and closing that the first one starts.
    _on_signals(lambda *_: None)
    raise _Signalled


def _send_again_if_lost(lost: "sys.UnraisableHookArgs") -> None:
    """An exception cannot leave a finaliser or a weak reference's callback, and every import runs some."""
    if lost.exc_type is _Signalled:
        _on_signals(_interrupt)
        _send_again()
    else:
        sys.__unraisablehook__(lost)


def _send_again() -> None:
    threading.Timer(0.02, _thread.interrupt_main, [_received]).start()


def interrupted_exit_status() -> int:
    return 128 + _received
