"""The Python that generated code is given: a few built-ins, and copies of harmless modules."""

import builtins
import importlib
import itertools
from collections.abc import Callable, Iterator
from types import ModuleType, SimpleNamespace
from typing import Any

from browser_agent.execution import guard
from browser_agent.execution.sharing.stand_ins import StandIn
from browser_agent.execution.sharing.values import namedtuple

BUILTIN_NAMES = (
    "abs all any bin bool callable chr complex dict divmod enumerate filter float format frozenset hasattr hex int "
    "issubclass iter len list map max min next oct ord pow range repr reversed round set slice sorted str "
    "sum tuple zip"
)
# UserString's format would get round the guard; the others change the machine's or the process's clock.
LEFT_OUT = {"UserString", "clock_settime", "clock_settime_ns", "tzset"}


def builtin_functions() -> dict[str, Any]:
    plain = {name: getattr(builtins, name) for name in BUILTIN_NAMES.split()}
    errors = {name: kind for name, kind in vars(builtins).items() if name.endswith(("Error", "Exception", "Iteration"))}
    # C code such as strptime imports through the caller's built-ins. The guard refuses the name itself.
    own = {"getattr": guard.get_attribute, "type": _type_of, "isinstance": _is_instance, "__import__": __import__}
    return plain | errors | own


def _type_of(value: object) -> Any:
    return type(value).__ask__("type", value) if isinstance(value, StandIn) else guard.type_of(value)


def _is_instance(value: object, kinds: Any) -> bool:
    if isinstance(value, kinds):
        return True
    return isinstance(value, StandIn) and bool(type(value).__ask__("isinstance", value, kinds))


def copy_of_module(name: str, tick: Callable[[], bool], sleep: Callable[[float], None]) -> SimpleNamespace | None:
    if name not in guard.MODULES.split():
        return None
    module = importlib.import_module(name)
    public = getattr(module, "__all__", None) or [item for item in dir(module) if not item.startswith("_")]
    contents = {item: getattr(module, item) for item in public if item not in LEFT_OUT}
    if name == "collections":
        contents["namedtuple"] = namedtuple
    if name == "time":
        contents["sleep"] = sleep
    if name == "itertools":
        contents |= {
            endless.__name__: _minding(tick, endless)
            for endless in (itertools.count, itertools.cycle, itertools.repeat)
        }
    return SimpleNamespace(**{item: value for item, value in contents.items() if not isinstance(value, ModuleType)})


def _minding(tick: Callable[[], bool], endless: Callable[..., Iterator[Any]]) -> Callable[..., Iterator[Any]]:
    def iterate(*args: Any, **kwargs: Any) -> Iterator[Any]:
        for item in endless(*args, **kwargs):
            tick()
            yield item

    return iterate
