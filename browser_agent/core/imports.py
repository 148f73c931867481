"""Slow libraries are imported late, often on several threads at once."""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

_one_at_a_time = threading.RLock()
_is_our_process = threading.Event()

claim_process = _is_our_process.set
"""For the command alone to call: no other program's code runs in this process."""
is_our_process = _is_our_process.is_set


def preload(*modules: str) -> None:
    """Two threads that enter one package by different modules can deadlock, so late imports take turns."""
    with _one_at_a_time:
        for module in modules:
            with _uncollected() if is_our_process() and module not in sys.modules else nullcontext():
                import_module(module)


@contextmanager
def _uncollected() -> Iterator[None]:
    """An import makes many objects and frees none, so the garbage collector need never look at them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def defer_init(top: str, *subpackages: str) -> None:
    """Import `top`, but run each subpackage's `__init__` only when a name that it defines is first asked for.

    Another thread can then find a subpackage half made, so in a host program this does nothing.
    """
    with _one_at_a_time:
        root = find_spec(top) if is_our_process() and top not in sys.modules else None
        if root is None:
            return
        folder = Path(str(root.origin)).parent
        specs = (
            PathFinder.find_spec(f"{top}.{name}", [str(folder.joinpath(*name.split(".")).parent)])
            for name in subpackages
        )
        deferred = {spec.name: _not_yet_run(spec) for spec in specs if spec}
        sys.modules.update(deferred)
        preload(top)
        for name, module in deferred.items():
            parent, _, child = name.rpartition(".")
            setattr(import_module(parent), child, module)


def _not_yet_run(spec: ModuleSpec) -> ModuleType:
    module = module_from_spec(spec)

    def load(wanted: str) -> Any:
        assert spec.loader
        del module.__dict__["__getattr__"]
        spec.loader.exec_module(module)
        return getattr(module, wanted)

    module.__dict__["__getattr__"] = load
    return module
