"""Rows as a page has drawn them, and how to ask for them."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.cdp.tab import Frame, PageChanged

Step = tuple[str, list[str], int]
"""An element on the way from a card to one of its fields: its tag, its classes and its place among its siblings."""


class Cell(NamedTuple):
    text: str
    link: str = ""
    column: int | None = None
    """Set where the page numbers its columns, or draws only some."""
    across: int = 1
    down: int = 1
    is_header: bool = False
    box: str = ""
    """For a cell that holds only a checkbox: "selects" if its markup says that it selects the row, else "ticks"."""
    path: list[Step] | None = None
    """This and the rest are for the fields of cards."""
    label: str = ""
    as_labelled: tuple[str, str] | None = None
    """Its two halves, if it reads as "Label: value"."""


@dataclass(slots=True)
class Row:
    cells: list[Cell]
    part: str = "body"
    """Or "head" or "foot"."""
    group: int = 0
    """No cell reaches down into another group."""
    stands_out: bool = False
    number: int | None = None
    top: float | None = None
    height: float = 0
    left: float = 0
    is_waiting: bool = False
    """Its markup suggests that it stands in for a row that is on its way."""

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]


class Reader:
    """js/table_reader.js in one document."""

    def __init__(self, frame: Frame) -> None:
        self.frame, self._document = frame, frame.document

    def __call__(self, function: str, *arguments: Any) -> Any:
        """What comes back is not redacted."""
        if self.frame.document != self._document:
            raise PageChanged("The page changed while its table was being read. Look at it again.")
        if (answer := self.frame.call_in("table_calls", "call", function, *arguments)) is None:
            self.frame.call_in("table_reader", "install")
            answer = self.frame.call_in("table_calls", "call", function, *arguments)
        return json.loads(answer or "null")

    def rows(self, function: str, *arguments: Any) -> list[Row]:
        # Words that repeat share a cell, which spares the garbage collector most of its work on a long table.
        plain = cache(Cell)
        return [_row(plain, **row) for row in self(function, *arguments)]


def _row(plain: Callable[..., Cell], cells: list[str | Json], line: str = "", links: str = "", **rest: Any) -> Row:
    if links:
        return Row(list(map(plain, line.split("\t"), links.split("\t"))), **rest)
    if line:
        return Row(list(map(plain, line.split("\t"))), **rest)
    return Row([Cell(cell) if isinstance(cell, str) else Cell(**cell) for cell in cells], **rest)


def in_seen_order(rows: list[Row], joins: bool) -> list[Row]:
    """From the top down. With `joins`, the pieces of a row that has pinned columns, or was read in parts, are one."""
    if any(row.top is None for row in rows if row.part == "body"):
        return rows
    lines: list[list[Row]] = []
    for row in sorted(rows, key=lambda row: (row.part != "head", row.part == "foot", row.top or 0)):
        first = lines[-1][0] if lines else None
        if first and first.part == row.part and row.top is not None and abs((first.top or 0) - row.top) < 1:
            lines[-1].append(row)
        else:
            lines.append([row])
    if not joins:
        return [row for line in lines for row in sorted(line, key=lambda row: row.left)]
    return [row for line in lines for row in _joined(line)]


def _joined(line: list[Row]) -> list[Row]:
    if len(line) == 1:
        return line
    cells = [cell for row in sorted(line, key=lambda row: row.left) for cell in row.cells]
    if all(cell.column is not None for cell in cells):
        by_column = {cell.column or 0: cell for cell in sorted(cells, key=lambda cell: bool(cell.text))}
        cells = [by_column[column] for column in sorted(by_column)]
    elif len({row.left for row in line}) < len(line):
        return line
    return [replace(line[0], cells=cells, is_waiting=any(row.is_waiting for row in line))]
