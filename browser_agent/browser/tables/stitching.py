"""Joining the overlapping views of a scrolled table into its rows, each once."""

from bisect import bisect_left
from itertools import pairwise

from browser_agent.browser.tables.drawn import Row


class Stitched:
    """Elements are reused, and rows may be identical, so a row is known only by its number or its place."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.has_gap = False
        self._latest: list[Row] = []
        self._trusts_numbers = True

    def add(self, view: list[Row]) -> None:
        """What was read later replaces what was read earlier."""
        if not view:
            return
        self._trusts_numbers = self._trusts_numbers and self._is_numbered(view)
        start = self._start_by_number(view) if self._trusts_numbers else self._start_by_place(view)
        self.rows[start : start + len(view)] = view
        self._latest = view

    def is_extended_by(self, view: list[Row]) -> bool:
        """Whether it begins among the rows so far, and ends below them."""
        if not view:
            return False
        last = self.rows[-1]
        middle = (last.top or 0) + last.height / 2
        return (view[0].top or 0) < middle < (view[-1].top or 0)

    def _is_numbered(self, view: list[Row]) -> bool:
        """Some pages number only what they draw, from 1 each time."""
        numbers = [row.number for row in view if row.number is not None]
        if len(numbers) < len(view) or any(earlier >= later for earlier, later in pairwise(numbers)):
            return False
        before = next((row for row in self._latest if row.number == numbers[0]), None)
        return (
            before is None
            or _distance(before, view[0]) < before.height / 2
            or (before.texts == view[0].texts and before is not self._latest[0])
        )

    def _start_by_number(self, view: list[Row]) -> int:
        first = view[0].number or 0
        self.has_gap |= bool(self.rows) and first > (self.rows[-1].number or 0) + 1
        return bisect_left(self.rows, first, key=lambda row: row.number or 0)

    def _start_by_place(self, view: list[Row]) -> int:
        """Places shift as a page measures rows of uneven height, so the nearest start at which the words agree wins."""
        recent = range(max(0, len(self.rows) - len(self._latest) - len(view)), len(self.rows))
        for start in sorted(recent, key=lambda index: _distance(self.rows[index], view[0])):
            overlap = zip(self.rows[start : start + len(view)], view, strict=False)
            if all(earlier.texts == later.texts for earlier, later in overlap):
                return start
        top = view[0].top or 0
        if self.rows:
            last = self.rows[-1]
            self.has_gap |= top > (last.top or 0) + 1.9 * last.height
        return next((i for i in recent if (self.rows[i].top or 0) + self.rows[i].height / 2 > top), len(self.rows))


def _distance(a: Row, b: Row) -> float:
    return abs((a.top or 0) - (b.top or 0)) + (abs(a.left - b.left) if a.cells[0].path is not None else 0)
