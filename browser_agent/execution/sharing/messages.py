"""Values as JSON, for the other process, and back."""

import json
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from typing import Any

from browser_agent.execution.sharing import stand_ins, values
from browser_agent.execution.sharing.edits import apply_edit, are_same, edit_between
from browser_agent.execution.sharing.table import Entry, Table
from browser_agent.execution.sharing.values import CONTAINERS, COPIED, JSON_SCALARS, NAMED, NAMES, items_of, refill

SHARED, BY_NAME, NAMED_TUPLE, IMPORTED, PLAIN = "#", "=", "()", "import", "json"


@dataclass(frozen=True)
class Unshared:
    """JSON data that the sender has no further use for. It crosses several times faster, since nothing tracks it."""

    data: Any


def pack(shared: Table, value: object, received: object = None) -> bytes:
    """Changes within `value` and `received` always go along, and those of whatever else the table wants compared."""
    writer, compared = _Writer(shared), shared.due_for_comparing()
    root = writer.encode(value)
    writer.encode(received)
    writer.encode(shared.changed_among(compared))
    writer.write_containers()
    parts = (writer.containers, writer.edits, writer.objects, writer.classes)
    text = json.dumps([root, *(list(part.items()) for part in parts)])
    # Only now, so that a value which cannot be sent leaves both sides as they were.
    for number in writer.entries:
        shared.keep(number, writer.entries[number])
    shared.classes_sent |= writer.class_numbers
    shared.watch(writer.containers)
    del writer  # It holds what may now be released.
    return f"[{text},{shared.release_unused(compared)}]\n".encode()


def unpack(shared: Table, line: bytes) -> Any:
    message, released = json.loads(line)
    with shared.half_filled():
        value = _Reader(shared, message).read()
    for number in released:
        shared.drop(number)
    return value


@dataclass
class _Writer:
    """Containers refer to each other by number, so neither depth nor a cycle matters."""

    shared: Table
    containers: dict[int, Any] = field(default_factory=dict)
    edits: dict[int, Any] = field(default_factory=dict)
    objects: dict[int, Any] = field(default_factory=dict)
    classes: dict[int, Any] = field(default_factory=dict)
    entries: dict[int, Entry] = field(default_factory=dict)
    class_numbers: dict[type, int] = field(default_factory=dict)
    _met: dict[int, int] = field(default_factory=dict)
    _unwritten: list[tuple[int, Any]] = field(default_factory=list)

    def encode(self, value: Any) -> Any:
        kind = type(value)
        if kind in JSON_SCALARS or (kind is int and abs(value) < values.LARGEST_JSON_INTEGER):
            return value
        if kind is Unshared:
            return [PLAIN, value.data]
        if kind in COPIED:
            return [kind.__name__, *map(self.encode, COPIED[kind].parts(value))]
        if id(value) in NAMES:
            return [BY_NAME, NAMES[id(value)]]
        if kind in values.NAMED_TUPLES:
            return [NAMED_TUPLE, *map(self.encode, (kind.__name__, value._fields, *value))]
        if _is_error_class(value) and value.__module__ in values.ERROR_MODULES and not self.shared.holds(value):
            return [IMPORTED, value.__module__, value.__name__]
        return [SHARED, self._met.get(id(value)) or self._meet(value)]

    def write_containers(self) -> None:
        for number, container in self._unwritten:  # It grows meanwhile.
            items, known = items_of(container), self.shared.entries.get(number)
            encoded = list(map(self.encode, items))  # Also for one that is unchanged, to reach those inside it.
            if known is None:
                empty = list(map(self.encode, CONTAINERS[type(container)].parts(container)))
                self.containers[number] = [type(container).__name__, empty, encoded]
            elif are_same(known.items or [], items):
                continue
            elif any(edit := edit_between(container, known.items or [], items)):  # A set may only have a new order.
                self.edits[number] = [list(map(self.encode, part)) for part in edit]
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
        if _is_error_class(value):
            return [None, self.encode((value.__name__, tuple(filter(_is_error_class, value.__bases__))))]
        if not (number := self.shared.classes_sent.get(kind) or self.class_numbers.get(kind)):
            number = self.class_numbers[kind] = next(self.shared.new_numbers)
            self.classes[number] = self.encode(stand_ins.describe_class(kind))
        return [number, self.encode(stand_ins.content_of(value))]


def _is_error_class(value: Any) -> bool:
    return issubclass(type(value), type) and issubclass(value, BaseException)


class _Reader:
    def __init__(self, shared: Table, message: list[Any]) -> None:
        self._shared, self._root = shared, message[0]
        self._containers, self._edits, self._objects, self._classes = map(dict, message[1:])

    def read(self) -> Any:
        shared = self._shared
        for number in self._objects:
            self._shared_value(number)
        for number, (_, _, encoded) in self._containers.items():
            container = self._shared_value(number)
            refill(container, self._decode_all(encoded))
            shared.keep(number, Entry(container, items_of(container)))
        for number, (going, coming) in self._edits.items():
            entry, edit = shared.entries[number], (self._decode_all(going), self._decode_all(coming))
            shared.keep(number, Entry(entry.value, apply_edit(entry.value, entry.items or [], edit)))
        shared.watch(self._containers)
        shared.newest_stand_ins.extend(self._objects)
        return self._decode_all([self._root])[0]

    def _decode_all(self, encoded: list[Any]) -> list[Any]:
        return [self._decode(*each) if type(each) is list else each for each in encoded]

    def _decode(self, tag: str, *parts: Any) -> Any:
        if tag == SHARED:
            return self._shared_value(parts[0])
        if tag == PLAIN:
            return parts[0]
        if tag == BY_NAME:
            return NAMED[parts[0]]
        if tag == IMPORTED:
            kind = getattr(import_module(parts[0]), parts[1]) if parts[0] in values.ERROR_MODULES else None
            return kind if _is_error_class(kind) else Exception
        decoded = self._decode_all(list(parts))
        if tag == NAMED_TUPLE:
            return values.namedtuple_like(*decoded[:2])(*decoded[2:])
        return COPIED[NAMED[tag]].build(*decoded)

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
            register(CONTAINERS[NAMED[name]].build(*self._decode_all(parts)))
            return
        class_number, content = self._objects[number]
        if class_number is None:
            name, bases = self._decode(*content)
            register(stand_ins.make_error_class(name, bases, self._shared.ask))
        else:
            stand_ins.make_stand_in(self._class(class_number), lambda: self._decode_all([content])[0], register)

    def _class(self, number: int) -> type:
        known, ask = self._shared.classes_received, self._shared.ask
        if number not in known:
            name, base, methods = self._decode(*self._classes[number])
            known[number] = stand_ins.make_class(name, base, methods, ask, partial(ask, "construct", number))
        return known[number]
