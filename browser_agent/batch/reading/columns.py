"""Which columns a batch reads, and which field each holds, whatever its case and spacing."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from browser_agent.core.text import name_key

LIST_COLUMNS = {"image": re.compile(r"(image|photo)s?#?\d*"), "fact": re.compile(r"facts?#?\d*")}
"""The fields that a row may have several of."""
NAME_COLUMNS = ("name", "guest", "guestname", "fullname")


@lru_cache(maxsize=1024)
def column_key(column: str) -> str:
    return name_key(column[:100]).rstrip(":*")


class Columns:
    """Those of a file of tasks and claims."""

    fields: Sequence[str] = ("id", "task", "claim", "url")
    """What a row has once at most."""
    inputs: Sequence[str] = ()
    """What the file must have a column for."""
    wanted = "a column named task or claim"
    holding = "tasks or claims"
    as_displayed = False
    """Whether a cell's text is typed into a site, so that it has to be what the user sees in the file."""

    def field_of(self, column: str) -> str | None:
        key = column_key(column)
        if key in self.fields:
            return key
        return next((field for field, pattern in LIST_COLUMNS.items() if pattern.fullmatch(key)), None)

    def is_name(self, column: str) -> bool:
        """A name is only shown. It is not a field, so nothing in its column can fail a row."""
        return column_key(column) in NAME_COLUMNS

    def header_score(self, texts: Iterable[str]) -> int:
        """Zero unless this could be the header. A title may say "Claim" too, but it names fewer fields."""
        fields = set(map(self.field_of, texts)) - {None}
        return len(fields) if fields & {"task", "claim"} else 0

    def repeated(self, names: Iterable[str]) -> str | None:
        counts = Counter(map(self.field_of, names))
        return next((field for field in self.fields if counts[field] > 1), None)

    def missing(self, names: Iterable[str]) -> list[str]:
        present = set(map(self.field_of, names))
        return [name for name in self.inputs if name not in present]


class RoutineColumns(Columns):
    """A routine's inputs, beside `id` and `url`. An input of one of those names shares that column."""

    holding = "the routine's columns"
    as_displayed = True

    def __init__(self, inputs: Sequence[str]) -> None:
        self.inputs = inputs
        self._by_key = {"id": "id", "url": "url"} | {column_key(name): name for name in inputs}
        self.id, self.url = self._by_key["id"], self._by_key["url"]
        self.fields = list(dict.fromkeys([self.id, self.url, *inputs]))
        self.wanted = f"a column for each input ({', '.join(inputs)})" if inputs else "a column named id or url"

    def field_of(self, column: str) -> str | None:
        # The exact spelling tells apart inputs that differ only in case or underscores.
        return column if column in self.inputs else self._by_key.get(column_key(column)) if column else None

    def is_name(self, column: str) -> bool:
        return False

    def header_score(self, texts: Iterable[str]) -> int:
        return len(set(map(self.field_of, texts)) - {None})


TASK_COLUMNS = Columns()
