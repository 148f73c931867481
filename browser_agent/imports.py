"""Slow libraries are imported late, often on several threads at once."""

import threading
from importlib import import_module

_one_at_a_time = threading.RLock()


def preload(*modules: str) -> None:
    """Two threads that enter one package by different modules can deadlock, so late imports take turns."""
    with _one_at_a_time:
        for module in modules:
            import_module(module)
