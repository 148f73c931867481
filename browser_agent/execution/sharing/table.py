"""The objects that both processes know by number."""

import itertools
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from browser_agent.execution.sharing import stand_ins
from browser_agent.execution.sharing.edits import are_same
from browser_agent.execution.sharing.values import items_of

# Every message looks for changes in the outermost containers of earlier ones, as far as these numbers allow.
WATCHED_FROM_A_MESSAGE, MOST_WATCHED, LARGEST_WATCHED = 20, 100, 2000
# A file or a cursor that code has just used and dropped must close before the code goes on.
STAND_INS_RELEASED_AT_ONCE = 20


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


# Lists and dicts take no weak references, so their count is the only way to tell that nothing else holds them.
UNUSED = Entry([]).references


class Table:
    def __init__(self, sign: int, ask: stand_ins.Ask) -> None:
        """One side numbers its objects upwards and the other downwards, as `sign` says."""
        self.ask, self.new_numbers = ask, itertools.count(sign, sign)
        self.entries: dict[int, Entry] = {}
        self.numbers: dict[int, int] = {}
        """By `id`."""
        self.classes_sent: dict[type, int] = {}
        self.classes_received: dict[int, type] = {}
        self._watched: set[int] = set()
        self.newest_stand_ins: deque[int] = deque(maxlen=STAND_INS_RELEASED_AT_ONCE)
        self._size = self._size_when_compared = self._unpacking = 0
        self._comparison_is_due = False

    def holds(self, value: object) -> bool:
        return id(value) in self.numbers

    def compare_all_next_time(self) -> None:
        self._comparison_is_due = True

    def construct(self, class_number: int, args: tuple[Any, ...], kwargs: tuple[tuple[str, Any], ...]) -> Any:
        (kind,) = (kind for kind, number in self.classes_sent.items() if number == class_number)
        if issubclass(kind, type):
            raise TypeError("A class cannot be made here.")
        return kind(*args, **dict(kwargs))

    def due_for_comparing(self) -> list[int]:
        """What the next message looks at: everything when that is asked for or the table has doubled, else little."""
        if self._unpacking:
            return []
        self._comparison_is_due |= self._size > 2 * max(self._size_when_compared, LARGEST_WATCHED)
        if self._comparison_is_due:
            return list(self.entries)
        small = [number for number in self._watched if self.entries[number].size <= LARGEST_WATCHED]
        return [*small, *self.newest_stand_ins]

    def changed_among(self, numbers: list[int]) -> tuple[Any, ...]:
        entries = map(self.entries.__getitem__, numbers)
        return tuple(e.value for e in entries if e.items is not None and not are_same(e.items, items_of(e.value)))

    def release_unused(self, compared: list[int]) -> list[int]:
        released = []
        for number in compared:
            if not self.entries[number].is_lent and self.entries[number].references <= UNUSED:
                self.drop(number)
                released.append(number)
        if self._comparison_is_due and not self._unpacking:
            self._size_when_compared, self._comparison_is_due = self._size, False
        return released

    @contextmanager
    def half_filled(self) -> Iterator[None]:
        """Hashing a stand-in sends a message, and so can happen while another is being read."""
        self._unpacking += 1
        try:
            yield
        finally:
            self._unpacking -= 1

    def keep(self, number: int, entry: Entry) -> None:
        if earlier := self.entries.get(number):
            self._size -= earlier.size
        self.entries[number], self.numbers[id(entry.value)] = entry, number
        self._size += entry.size

    def watch(self, containers: Iterable[int]) -> None:
        self._watched.update(
            itertools.islice(containers, min(WATCHED_FROM_A_MESSAGE, MOST_WATCHED - len(self._watched)))
        )

    def drop(self, number: int) -> None:
        entry = self.entries.pop(number)
        self._size -= entry.size
        self._watched.discard(number)
        if number in self.newest_stand_ins:
            self.newest_stand_ins.remove(number)
        del self.numbers[id(entry.value)]
