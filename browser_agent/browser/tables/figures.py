"""Financial statements give "$", ")" and "%" cells of their own, to line figures up. A person reads one value."""

import re

from browser_agent.browser.tables.columns import Column
from browser_agent.browser.tables.drawn import Cell

OPENS = re.compile(r"\(?([A-Z]{0,2}\$|[€£¥₹])\(?|\(")
CLOSES = re.compile(r"\)%?|%\)?")


def with_figures_whole(columns: list[Column]) -> list[Column]:
    """A column with a header of its own is never joined to another."""
    result: list[Column] = []
    for column in columns:
        if result and _are_halves(result[-1], column):
            left = result.pop()
            column = Column(left.name or column.name, list(map(_joined, left.cells, column.cells)))
        result.append(column)
    return result


def _are_halves(left: Column, right: Column) -> bool:
    if left.name and right.name and left.name != right.name:
        return False
    pairs = [
        (first.text, second.text) for first, second in zip(left.cells, right.cells, strict=True) if first is not second
    ]
    worded = [(first, second) for first, second in pairs if first and second]
    if not worded:
        return False
    if all(OPENS.fullmatch(first) for first, _ in worded) and all(
        OPENS.fullmatch(first) for first, _ in pairs if first
    ):
        return any(map(str.isdigit, worded[0][1])) or left.name == right.name
    return all(CLOSES.fullmatch(second) for _, second in pairs if second)


def _joined(first: Cell, second: Cell) -> Cell:
    return first if first is second else Cell(first.text + second.text, first.link or second.link)
