"""Messages between the two processes, as JSON, and the objects that they leave shared.

A value that cannot change is copied. A list, dict or set exists on both sides, and a change to it goes along with a
later message. Any other object stays where it is, and the other side gets a stand-in.
"""

import itertools
import json
import operator
import sys
from dataclasses import dataclass, field
from typing import Any

from browser_agent.execution import stand_ins
from browser_agent.execution.values import (
    CONTAINERS,
    COPIED,
    NAMED,
    NAMES,
    is_copied,
    is_json_scalar,
    items_of,
    refill,
)

# While no more values than this are shared, each message carries every change. See `Shared.pack`.
CHEAP_TO_COMPARE = 10_000
SHARED, BY_NAME = "#", "="


@dataclass(slots=True)
class Entry:
    value: Any
    items: list[Any] | None = None
    """For a container: what it held when both sides last agreed."""
    is_lent: bool = False
    """Whether the other side has a stand-in for it, and so decides when it can go."""

    @property
    def references(self) -> int:
        return sys.getrefcount(self.value)

    @property
    def size(self) -> int:
        return 1 + len(self.items or ())

    def agrees_with(self, items: list[Any]) -> bool:
        return self.items is not None and len(items) == len(self.items) and all(map(operator.is_, items, self.items))


# Lists and dicts take no weak references, so their count is the only way to tell that nothing else holds them.
UNUSED = Entry([]).references


class Shared:
    def __init__(self, sign: int, ask: stand_ins.Ask) -> None:
        """One side numbers its objects upwards and the other downwards, as `sign` says."""
        self.ask, self.new_numbers = ask, itertools.count(sign, sign)
        self.entries: dict[int, Entry] = {}
        self.numbers: dict[int, int] = {}
        """By `id`."""
        self.classes_sent: dict[type, int] = {}
        self.classes_received: dict[int, type] = {}
        self._size = self._size_when_compared = self._unpacking = 0
        self._comparison_is_due = False

    def holds(self, value: object) -> bool:
        return id(value) in self.numbers

    def compare_all_next_time(self) -> None:
        self._comparison_is_due = True

    def pack(self, value: object, received: object = None) -> bytes:
        """Changes within `value` and `received` always go along; others when due, or if finding them costs little."""
        is_worth_it = self._size <= CHEAP_TO_COMPARE or self._size > 2 * self._size_when_compared
        compares_all = (self._comparison_is_due or is_worth_it) and not self._unpacking
        message = self._written(value, received, compares_all)
        released = self._release_unused() if compares_all else []
        return f"[{message},{released}]\n".encode()

    def unpack(self, line: bytes) -> Any:
        message, released = json.loads(line)
        self._unpacking += 1  # Hashing a stand-in sends a message, while containers are still half filled.
        try:
            value = _Reader(self, message).read()
        finally:
            self._unpacking -= 1
        for number in released:
            self._drop(number)
        return value

    def keep(self, number: int, entry: Entry) -> None:
        if earlier := self.entries.get(number):
            self._size -= earlier.size
        self.entries[number], self.numbers[id(entry.value)] = entry, number
        self._size += entry.size

    def _written(self, value: object, received: object, compares_all: bool) -> str:
        writer = _Writer(self)
        root = writer.encode(value)
        writer.encode(received)
        if compares_all:
            for entry in self.entries.values():
                if entry.items is not None and not entry.agrees_with(items_of(entry.value)):
                    writer.encode(entry.value)
        writer.write_containers()
        text = json.dumps([root, *(list(part.items()) for part in (writer.containers, writer.objects, writer.classes))])
        # Only now, so that a value which cannot be sent leaves both sides as they were.
        for number, entry in writer.entries.items():
            self.keep(number, entry)
        self.classes_sent |= writer.class_numbers
        return text

    def _release_unused(self) -> list[int]:
        released = []
        for number in list(self.entries):
            if not self.entries[number].is_lent and self.entries[number].references <= UNUSED:
                self._drop(number)
                released.append(number)
        self._size_when_compared, self._comparison_is_due = self._size, False
        return released

    def _drop(self, number: int) -> None:
        entry = self.entries.pop(number)
        self._size -= entry.size
        del self.numbers[id(entry.value)]


@dataclass
class _Writer:
    """Containers refer to each other by number, so neither depth nor a cycle matters."""

    shared: Shared
    containers: dict[int, Any] = field(default_factory=dict)
    objects: dict[int, Any] = field(default_factory=dict)
    classes: dict[int, Any] = field(default_factory=dict)
    entries: dict[int, Entry] = field(default_factory=dict)
    class_numbers: dict[type, int] = field(default_factory=dict)
    _met: dict[int, int] = field(default_factory=dict)
    _unwritten: list[tuple[int, Any]] = field(default_factory=list)

    def encode(self, value: Any) -> Any:
        if is_json_scalar(value):
            return value
        if id(value) in NAMES:
            return [BY_NAME, NAMES[id(value)]]
        if is_copied(value):
            return [type(value).__name__, *map(self.encode, COPIED[type(value)].parts(value))]
        return [SHARED, self._met.get(id(value)) or self._meet(value)]

    def write_containers(self) -> None:
        for number, container in self._unwritten:  # It grows meanwhile.
            items, known = items_of(container), self.shared.entries.get(number)
            encoded = list(map(self.encode, items))
            if not (known and known.agrees_with(items)):
                empty = list(map(self.encode, CONTAINERS[type(container)].parts(container)))
                self.containers[number] = [type(container).__name__, empty, encoded]
                self.entries[number] = Entry(container, items)

    def _meet(self, value: Any) -> int:
        known = self.shared.numbers.get(id(value))
        number = self._met[id(value)] = known or next(self.shared.new_numbers)
        if type(value) in CONTAINERS:
            self._unwritten.append((number, value))
        elif not known:
            self.entries[number] = Entry(value, is_lent=True)
            self.objects[number] = self._describe(value)
        return number

    def _describe(self, value: Any) -> list[Any]:
        kind = type(value)
        if issubclass(kind, type) and issubclass(value, BaseException):  # `except` takes only a real class.
            bases = tuple(base for base in value.__bases__ if issubclass(base, BaseException))
            return [None, self.encode((value.__name__, bases))]
        if not (number := self.shared.classes_sent.get(kind) or self.class_numbers.get(kind)):
            number = self.class_numbers[kind] = next(self.shared.new_numbers)
            self.classes[number] = self.encode(stand_ins.describe_class(kind))
        return [number, self.encode(stand_ins.content_of(value))]


class _Reader:
    def __init__(self, shared: Shared, message: list[Any]) -> None:
        self._shared, self._root = shared, message[0]
        self._containers, self._objects, self._classes = map(dict, message[1:])

    def read(self) -> Any:
        for number in self._objects:
            self._shared_value(number)
        for number, (_, _, encoded) in self._containers.items():
            container = self._shared_value(number)
            refill(container, list(map(self._decode, encoded)))
            self._shared.keep(number, Entry(container, items_of(container)))
        return self._decode(self._root)

    def _decode(self, encoded: Any) -> Any:
        if not isinstance(encoded, list):
            return encoded
        tag, *parts = encoded
        if tag == SHARED:
            return self._shared_value(parts[0])
        return NAMED[parts[0]] if tag == BY_NAME else COPIED[NAMED[tag]].build(*map(self._decode, parts))

    def _shared_value(self, number: int) -> Any:
        if number not in self._shared.entries:
            self._make(number)
        return self._shared.entries[number].value

    def _make(self, number: int) -> None:
        def register(value: Any) -> None:
            if number not in self._shared.entries:
                self._shared.keep(number, Entry(value))

        if number in self._containers:
            name, parts, _ = self._containers[number]
            register(CONTAINERS[NAMED[name]].build(*map(self._decode, parts)))
            return
        class_number, content = self._objects[number]
        if class_number is None:
            name, bases = self._decode(content)
            register(type(name, bases, {}))
        else:
            stand_ins.make_stand_in(self._class(class_number), lambda: self._decode(content), register)

    def _class(self, number: int) -> type:
        known = self._shared.classes_received
        if number not in known:
            name, base, methods = self._decode(self._classes[number])
            known[number] = stand_ins.make_class(name, base, methods, self._shared.ask)
        return known[number]
