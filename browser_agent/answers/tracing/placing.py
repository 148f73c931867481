"""Giving each value a place of its own among some cells."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from browser_agent.answers.reading.moments import TIME
from browser_agent.answers.reading.records import Cell, name_of
from browser_agent.answers.reading.values import ADDRESSES, Value, address_key
from browser_agent.answers.tracing.rows import Claim

MOST_SCANNED = 30
MOST_TRIES = 200


class Place(NamedTuple):
    cell: Cell
    start: int
    end: int


Places = tuple[Place, ...]
"""One, unless the value runs on through several cells."""


class Cells:
    """Cells in reading order, to be searched many times."""

    def __init__(self, cells: list[Cell]) -> None:
        self.cells = cells
        self.labels = {name_of(cell.label) for cell in cells if cell.label}

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, cell in enumerate(self.cells):
            for key in {*cell.phrase.keys, address_key(cell.text) if cell.kind in ADDRESSES else ""}:
                found[key].append(number)
        return found

    def places_of(self, value: Value) -> list[Places]:
        cells, near = self.cells, self._near(value)
        found: list[Places] = [(Place(cells[at], *span),) for at in near for span in value.places_in(cells[at])]
        if found or value.is_number:
            return found
        if value.time:
            return list(self._date_beside_time(value, near))
        starts = self._by_key.get(value.phrase.words[0], []) if len(value.phrase.words) > 1 else []
        return [run for at in starts if (run := self._run_from(at, value.phrase.words))]

    def _near(self, value: Value) -> list[int] | range:
        if len(self.cells) <= MOST_SCANNED:
            return range(len(self.cells))
        return sorted({at for keys in value.lookups for at in min((self._by_key.get(k, []) for k in keys), key=len)})

    def _date_beside_time(self, value: Value, near: list[int] | range) -> Iterator[Places]:
        for day in (self.cells[at] for at in near):
            spans = [span for key in value.facts for span in day.phrase.facts.get(key, ())]
            if spans and not any(key.startswith(TIME) for key in day.phrase.facts):
                for cell in (self.cells[at] for at in self._by_key.get(value.time, ())):
                    yield Place(day, *spans[0]), Place(cell, *cell.phrase.facts[value.time][0])

    def _run_from(self, first: int, words: list[str]) -> Places | None:
        """A text that begins at the end of one cell, as an address on three lines does."""
        opening = self.cells[first].phrase
        for skipped in (at for at, word in enumerate(opening.words) if word == words[0]):
            run, done = [], 0
            for cell in map(self.cells.__getitem__, range(first, len(self.cells))):
                own = cell.phrase.words[skipped : skipped + len(words) - done] if cell.is_read else []
                if own != words[done : done + len(own)]:
                    break
                if own:
                    spans = cell.phrase.spans
                    run.append(Place(cell, spans[skipped][0], spans[skipped + len(own) - 1][1]))
                skipped, done = 0, done + len(own)
                if done == len(words):
                    return tuple(run)
        return None


def assign(options: dict[Claim, list[Places]], taken: list[Place]) -> dict[Claim, Places]:
    """As many claims as possible, with no word of a cell used twice."""
    claims = sorted((claim for claim in options if options[claim]), key=lambda claim: len(options[claim]))
    best: dict[Claim, Places] = {}
    # Where two want the same place, each in turn is let choose first.
    for _ in range(min(len(claims), MOST_TRIES)):
        chosen, used = {}, defaultdict(list)
        for place in taken:
            used[place.cell].append(place)
        for claim in claims:
            if places := next((places for places in options[claim] if _is_free(places, used)), None):
                chosen[claim] = places
                for place in places:
                    used[place.cell].append(place)
        if len(chosen) == len(claims):
            return chosen
        best = max(best, chosen, key=len)
        left_out = next(claim for claim in claims if claim not in chosen)
        claims = [left_out, *(claim for claim in claims if claim is not left_out)]
    return best


def _is_free(places: Places, used: dict[Cell, list[Place]]) -> bool:
    return not any(new.start < old.end and old.start < new.end for new in places for old in used.get(new.cell, ()))
