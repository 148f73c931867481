"""What stands for an object that lives in the other process. Each use of it is carried out over there."""

import builtins
from collections.abc import Callable
from datetime import tzinfo
from typing import Any, ClassVar

from browser_agent.errors import ActionFailed

Ask = Callable[..., Any]

_OPERATORS = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor"
_OTHERS = (
    "call repr str format bytes fspath hash bool eq ne lt le gt ge len iter next reversed contains getitem setitem "
    "delitem enter exit neg pos abs invert int float complex index round trunc floor ceil instancecheck subclasscheck"
)
SPECIAL_METHODS = frozenset(
    [f"__{side}{name}__" for name in _OPERATORS.split() for side in ("", "r", "i")]
    + [f"__{name}__" for name in _OTHERS.split()]
)
# Code written in C, such as json.dumps and str.join, takes only true subclasses of these.
UNCHANGING_BASES = (str, int, float, bytes, tuple)
BUILT_IN_BASES = (*UNCHANGING_BASES, list, dict, tzinfo)


class ProcessEnded(ActionFailed):
    """The process that runs generated code is gone. The message says why."""


class StandIn:
    __slots__ = ()
    __ask__: ClassVar[Ask]

    def __getattribute__(self, name: str) -> Any:
        if _is_own(self, name):
            return super().__getattribute__(name)
        try:
            return type(self).__ask__("get", self, name)
        except ProcessEnded:
            if not hasattr(type(self), name):
                raise
            return super().__getattribute__(name)

    def __setattr__(self, name: str, value: object) -> None:
        if _is_own(self, name) or isinstance(self, BaseException):  # Python itself sets an error's attributes.
            super().__setattr__(name, value)
        else:
            type(self).__ask__("set", self, name, value)


def _is_own(stand_in: StandIn, name: str) -> bool:
    if issubclass(type(stand_in), BaseException) and hasattr(BaseException, name):
        return True
    return name.startswith("__") and name != "__name__"


def special_method(kind: type, name: str) -> Any:
    """As Python looks it up: `getattr` would also find those of the class's own class."""
    return next((vars(ancestor)[name] for ancestor in kind.__mro__ if name in vars(ancestor)), None)


def describe_class(kind: type) -> tuple[str, type, tuple[str, ...]]:
    """A stand-in's name and base class, and the special methods that only the real object can carry out."""
    if issubclass(kind, BaseException):
        return kind.__name__, kind, ()
    base = next((base for base in BUILT_IN_BASES if issubclass(kind, base)), object)
    present = {name for name in SPECIAL_METHODS if special_method(kind, name)}
    if base in (list, dict):
        return kind.__name__, base, tuple(present)
    own = {name for name in present if special_method(kind, name) is not special_method(base, name)}
    own |= {"__repr__"} if base in (object, tzinfo) else set()
    own |= present & {"__hash__"} if "__eq__" in own else set()
    return kind.__name__, base, tuple(own)


def make_class(name: str, base: type, methods: tuple[str, ...], ask: Ask, construct: Callable[..., Any]) -> type:
    """`construct` makes a real object. Library code such as `statistics` calls the class of what it is given."""

    def forwarded(method: str) -> Callable[..., Any]:
        def call(self: StandIn, /, *args: Any, **kwargs: Any) -> Any:
            try:
                return ask("special", self, method, args, tuple(kwargs.items()))
            except ProcessEnded:
                if not (inherited := special_method(base, method)):
                    raise
                return inherited(self, *args, **kwargs)

        return call

    members: dict[str, Any] = {method: forwarded(method) for method in methods if method in SPECIAL_METHODS}
    if issubclass(base, BaseException):
        members |= {"__str__": lambda self: self.__texts__[0], "__repr__": lambda self: self.__texts__[1]}
    if "__call__" in members:  # As for any function, a copy is the thing itself.
        members["__copy__"] = members["__deepcopy__"] = lambda self, _memo=None: self
    if base is list:  # Or `[] + stand_in` would read what it held when it was made.
        members.setdefault("__radd__", lambda self, other: other + list(self))
    return type(name, (StandIn, base), members | {"__ask__": staticmethod(ask)} | _constructed_by(construct))


def make_error_class(name: str, bases: tuple[type, ...], ask: Ask) -> type:
    """`except` takes only a real class."""

    def construct(args: tuple[Any, ...], kwargs: tuple[tuple[str, Any], ...]) -> Any:
        return ask("special", kind, "__call__", args, kwargs)

    kind = type(name, bases, _constructed_by(construct))
    return kind


def _constructed_by(construct: Callable[..., Any]) -> dict[str, Any]:
    return {
        "__new__": lambda _, /, *args, **kwargs: construct(args, tuple(kwargs.items())),
        "__init__": lambda _, /, *args, **kwargs: None,
    }


def content_of(value: Any) -> Any:
    """What a stand-in's base class holds of the real object."""
    if isinstance(value, BaseException):
        return (str(value), repr(value)), value.args
    if isinstance(value, dict):
        return tuple(dict.items(value))
    for base, plain in ((str, str.__str__), (int, int.__int__), (float, float.__float__), (bytes, bytes.__bytes__)):
        if issubclass(type(value), base):
            return plain(value)
    return tuple(value) if isinstance(value, tuple | list) else None


def make_stand_in(kind: Any, content: Callable[[], Any], register: Callable[[Any], None]) -> None:
    """One that can hold itself is registered before its content is read."""
    base: Any = next(base for base in kind.__mro__ if vars(builtins).get(base.__name__) is base)
    if base in UNCHANGING_BASES:
        register(base.__new__(kind, content()))
        return
    register(stand_in := base.__new__(kind))
    if issubclass(base, BaseException):
        stand_in.__texts__, stand_in.args = content()
    elif base is list:
        list.__init__(stand_in, content())
    elif base is dict:
        dict.__init__(stand_in, content() or {None: None})  # json.dumps asks no further of one that was empty.
