"""What stands for an object that lives in the other process. Each use of it is carried out over there."""

from collections.abc import Callable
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
BUILT_IN_BASES = (str, int, float, bytes, tuple, list, dict)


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
        if _is_own(self, name):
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
    own |= {"__repr__"} if base is object else set()
    own |= present & {"__hash__"} if "__eq__" in own else set()
    return kind.__name__, base, tuple(own)


def make_class(name: str, base: type, methods: tuple[str, ...], ask: Ask) -> type:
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
        members["__str__"] = lambda self: self.__message__
    return type(name, (StandIn, base), members | {"__ask__": staticmethod(ask)})


def content_of(value: Any) -> Any:
    """What a stand-in's base class holds of the real object."""
    if isinstance(value, BaseException):
        return str(value), value.args
    if isinstance(value, dict):
        return tuple(dict.items(value))
    for base, plain in ((str, str.__str__), (int, int.__int__), (float, float.__float__), (bytes, bytes.__bytes__)):
        if issubclass(type(value), base):
            return plain(value)
    return tuple(value) if isinstance(value, tuple | list) else None


def make_stand_in(kind: Any, content: Callable[[], Any], register: Callable[[Any], None]) -> None:
    """One that can hold itself is registered before its content is read."""
    base = kind.__bases__[1]
    if base in BUILT_IN_BASES and base not in (list, dict):
        register(base.__new__(kind, content()))
        return
    register(stand_in := base.__new__(kind))
    if issubclass(base, BaseException):
        stand_in.__message__, stand_in.args = content()
    elif base is not object:
        base.__init__(stand_in, content())
