"""The Python that generated code is given: a few built-ins, and copies of harmless modules."""

import builtins
import importlib
import itertools
from collections.abc import Callable, Iterator
from types import ModuleType, SimpleNamespace
from typing import Any

from browser_agent.core.clock import Clock
from browser_agent.execution import guard

BUILTIN_NAMES = (
    "abs all any bin bool callable chr complex dict divmod enumerate filter float format frozenset hasattr hex int "
    "isinstance issubclass iter len list map max min next oct ord pow range repr reversed round set slice sorted str "
    "sum tuple zip"
)
MODULES = "collections datetime itertools json math queue random re stat statistics time unicodedata"
# UserString's format would get round the guard; the others change the machine's or the process's clock.
LEFT_OUT = {"UserString", "clock_settime", "clock_settime_ns", "tzset"}


def builtin_functions() -> dict[str, Any]:
    plain = {name: getattr(builtins, name) for name in BUILTIN_NAMES.split()}
    errors = {name: kind for name, kind in vars(builtins).items() if name.endswith(("Error", "Exception", "Iteration"))}
    # C code such as strptime imports through the caller's built-ins. The guard refuses the name itself.
    return plain | errors | {"getattr": guard.get_attribute, "type": guard.type_of, "__import__": __import__}


def copy_of_module(name: str, clock: Clock) -> SimpleNamespace | None:
    if name not in MODULES.split():
        return None
    module = importlib.import_module(name)
    public = getattr(module, "__all__", None) or [item for item in dir(module) if not item.startswith("_")]
    contents = {item: getattr(module, item) for item in public if item not in LEFT_OUT}
    if name == "time":
        contents["sleep"] = clock.sleep
    if name == "itertools":
        contents |= {
            endless.__name__: _minding(clock, endless)
            for endless in (itertools.count, itertools.cycle, itertools.repeat)
        }
    return SimpleNamespace(**{item: value for item, value in contents.items() if not isinstance(value, ModuleType)})


def _minding(clock: Clock, endless: Callable[..., Iterator[Any]]) -> Callable[..., Iterator[Any]]:
    def iterate(*args: Any, **kwargs: Any) -> Iterator[Any]:
        for item in endless(*args, **kwargs):
            clock.check()
            yield item

    return iterate
