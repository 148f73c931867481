"""Rows under a header, whether they come from a page or a file."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

Cell = Any
"""Text. A workbook also has numbers and booleans, and JSON any value."""


@dataclass
class Table:
    columns: list[str]
    """Each is different, and none is empty."""
    rows: list[list[Cell]]
    """Each is as long as `columns`."""
    remarks: list[str] = field(default_factory=list)
    """Sentences for the model, on what was left out, guessed or chosen."""
    shortfall: str = ""
    """A sentence, if rows may be missing."""
    paging: str = ""
    """A sentence, if it is one of several pages."""
    has_header: bool = True
    """False for cards, whose columns are named by guesswork."""

    def as_dicts(self) -> list[dict[str, Cell]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def unique_names(headers: Iterable[str]) -> list[str]:
    """An empty header is named by its place, as `column 3`. A repeated one is numbered, as `Price 2`."""
    wanted = [header or f"column {place}" for place, header in enumerate(headers, 1)]
    taken, uses = set(wanted), Counter[str]()
    names = []
    for header in wanted:
        uses[header] += 1
        name = header
        if uses[header] > 1:
            while (name := f"{header} {uses[header]}") in taken:
                uses[header] += 1
            taken.add(name)
        names.append(name)
    return names
