"""How well a row fits one record, with what stands above that record."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import takewhile

from browser_agent.answers.own_words import OwnWords
from browser_agent.answers.reading.records import Cell, Group, Record, name_of
from browser_agent.answers.reading.values import Value
from browser_agent.answers.tracing.index import Index, shared_cells
from browser_agent.answers.tracing.placing import MOST_SCANNED, Cells, Place, Places, assign
from browser_agent.answers.tracing.rows import Claim
from browser_agent.browser.journal import CellKind

RUNS_ON = re.compile(r" [^\W\d]")


@dataclass(eq=False)
class Fit:
    record: Record
    places: dict[Claim, Places] = field(default_factory=dict)
    own: list[Claim] = field(default_factory=list)
    """Those that the record itself holds."""
    borrowed: list[Claim] = field(default_factory=list)
    """Those from elsewhere on its page, and not from a heading above it."""

    @property
    def is_joined(self) -> bool:
        return any(
            places[0].cell.record.document.source != self.record.document.source for places in self.places.values()
        )

    @property
    def merit(self) -> tuple[float, int, int]:
        """Of two that hold as many values, the one with the row's name is the row's."""
        letters = sum(len(claim.value.phrase.text) for claim in self.own if not claim.value.facts)
        doubtful = len(self.borrowed) + sum(places[0].cell.is_around for places in self.places.values())
        return len(self.places) - doubtful / 2, len(self.own), letters


def list_key(record: Record) -> tuple[str, str]:
    """The same for a list in each version of its page."""
    return record.document.source, record.group.kind if record.group else ""


class Fitter:
    def __init__(self, index: Index, own_words: OwnWords) -> None:
        self._index, self._own_words = index, own_words
        self._lists_of_things: set[tuple[str, str]] = set()
        self._scopes: dict[Record, Cells] = {}
        self._surroundings: dict[Group | None, Cells] = {}
        self._entries: dict[tuple[Value, str, str], bool] = {}
        self.objections: dict[Claim, str] = {}
        """Why a claim was refused where its words do stand."""

    def keep_apart(self, lists: set[tuple[str, str]]) -> None:
        """From now on, the items of these lists are different things."""
        self._lists_of_things |= lists
        self._scopes, self._surroundings = {}, {}

    def fit(self, claims: list[Claim], record: Record) -> Fit:
        fit = Fit(record)
        fit.own = self.add(fit, claims, record)
        named = self._index.named_columns(record.group)
        if fit.own and record.group and (rest := [c for c in claims if c not in fit.places and c.name not in named]):
            columns = dict.fromkeys(places[0].cell.column for places in fit.places.values())
            headers = [Cell(column, record) for column in columns if column and not record.group.turned_from]
            self._place(fit, rest, Cells([*record.headings, *headers, _address_of(record)]))
            fit.borrowed = self._place(fit, rest, self._around(record), lambda _, place: _applies(place.cell, record))
        return fit

    def add(self, fit: Fit, claims: list[Claim], record: Record, in_content: bool = False) -> list[Claim]:
        """Place what the fit still lacks in this record, and return the claims that it held."""
        named, cells = self._index.named_columns(record.group), self._scope(record)
        names = {claim.name for claim in claims} - {""}
        labelled = names & cells.labels

        def may_hold(claim: Claim, place: Place) -> bool:
            cell = place.cell
            if cell.column and self._is_another_entry(claim, place, record):
                return False
            if claim.name in named and cell.kind != CellKind.ADDRESS:
                return name_of(cell.column) == claim.name
            if claim.name in labelled and name_of(cell.label) in labelled - {claim.name}:
                return False
            is_title = cell.record is not record and cell is cell.record.title and cell.record.title_end is not None
            return not (in_content and cell.is_around) and not (is_title and place.start < (cell.record.title_end or 0))

        return self._place(fit, claims, cells, may_hold)

    def _is_another_entry(self, claim: Claim, place: Place, record: Record) -> bool:
        """Part of a cell will do, but not "passed" for "passed with remarks" where the column has both."""
        cell, start, end = place
        text = cell.phrase.text
        if claim.value.facts or not (RUNS_ON.match(text, end) or RUNS_ON.match(text[:start][::-1])):
            return False
        wanted = (claim.value, list_key(record)[1], cell.column)
        if wanted not in self._entries:
            rows = (self._index.records[number] for number in self._index.holders(claim))
            alike = (other for row in rows if list_key(row)[1] == wanted[1] for other in row.cells)
            self._entries[wanted] = any(c.column == cell.column and c.phrase.text == text[start:end] for c in alike)
        return self._entries[wanted]

    def _place(
        self, fit: Fit, claims: list[Claim], cells: Cells, may_hold: Callable[[Claim, Place], bool] = lambda *_: True
    ) -> list[Claim]:
        options = {}
        for claim in (claim for claim in claims if claim not in fit.places):
            found = (places for places in cells.places_of(claim.value) if may_hold(claim, places[0]))
            options[claim] = [places for places in found if self._is_the_sources(claim, places)]
        placed = assign(options, [place for places in fit.places.values() for place in places])
        fit.places |= placed
        return list(placed)

    def _is_the_sources(self, claim: Claim, places: Places) -> bool:
        for cell, start, end in places:
            if objection := self._own_words.objection(cell, (start, end)):
                self.objections[claim] = objection
                return False
        return True

    def _scope(self, record: Record) -> Cells:
        if record in self._scopes:
            return self._scopes[record]
        cells = shared_cells(record)
        if self._lists_of_things:
            cells = [cell for cell in cells if not self._is_kept_apart(cell, record)]
        scope = Cells(cells if record.group else [*cells, *record.headings, _address_of(record)])
        if len(record.cells) > MOST_SCANNED:
            self._scopes[record] = scope
        return scope

    def _is_kept_apart(self, cell: Cell, holder: Record) -> bool:
        inner = takewhile(lambda record: record is not holder, cell.record.outwards())
        return any(list_key(record) in self._lists_of_things for record in inner)

    def _around(self, record: Record) -> Cells:
        """What the records around it say, outside the lists that it is in."""
        if record.group not in self._surroundings:
            _, *holders = record.outwards()
            lists = {each.group for each in record.outwards()} - {None}
            cells = [
                cell
                for holder in holders
                for cell in self._scope(holder).cells
                if not cell.is_around and _outermost_list(cell, holder) not in lists
            ]
            self._surroundings[record.group] = Cells(cells)
        return self._surroundings[record.group]


def _outermost_list(cell: Cell, holder: Record) -> Group | None:
    return next((record.group for record in cell.record.outwards() if record.parent is holder), None)


def _applies(cell: Cell, record: Record) -> bool:
    """Another table's heading does not."""
    return not cell.level or all(above.level != cell.level for above in record.headings)


def _address_of(record: Record) -> Cell:
    return Cell(record.document.source, record.document.whole, kind=CellKind.ADDRESS)
