"""Slow libraries are imported late, often on several threads at once."""

import sys
import threading
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any

_one_at_a_time = threading.RLock()


def preload(*modules: str) -> None:
    """Two threads that enter one package by different modules can deadlock, so late imports take turns."""
    with _one_at_a_time:
        for module in modules:
            import_module(module)


def defer_init(package: str) -> None:
    """Import a subpackage, but run its `__init__` only when one of the names that it defines is first asked for."""
    parent, _, name = package.rpartition(".")
    top, *between = parent.split(".")
    with _one_at_a_time:
        root = None if top in sys.modules else find_spec(top)
        spec = root and PathFinder.find_spec(package, [str(Path(str(root.origin)).parent.joinpath(*between))])
        if not spec or not spec.loader:
            return
        module, loader = module_from_spec(spec), spec.loader

        def load(wanted: str) -> Any:
            del module.__dict__["__getattr__"]
            loader.exec_module(module)
            return getattr(module, wanted)

        module.__dict__["__getattr__"] = load
        sys.modules[package] = module
        setattr(import_module(parent), name, module)
