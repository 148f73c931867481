"""Completing a row from another record about the same thing, such as a list row's own page."""

import math
from collections import defaultdict
from collections.abc import Iterator

from browser_agent.answers.reading.records import Cell, Document, Record, name_of
from browser_agent.answers.reading.values import ADDRESSES
from browser_agent.answers.tracing.fitting import Fit, Fitter
from browser_agent.answers.tracing.index import Index
from browser_agent.answers.tracing.rows import Claim
from browser_agent.browser.journal import CellKind
from browser_agent.core.source_names import source_key


class Joiner:
    def __init__(self, documents: list[Document], index: Index, fitter: Fitter) -> None:
        self._index, self._fitter = index, fitter
        self._at_address = defaultdict(list)
        for document in documents:
            self._at_address[source_key(document.source)].append(document)
        self._named: dict[tuple[object, str], list[Record]] = {}
        kinds = {record.group.kind for record in index.records if record.group}
        self.is_of_use = len(kinds) > 1 or any(document.whole.headings or not kinds for document in documents)
        """False if all that was read is one table."""

    def complete(self, fit: Fit, claims: list[Claim]) -> None:
        if not self.is_of_use or not fit.own or (fit.record.group and fit.record.group.turned_from):
            return
        wanted = [claim for claim in claims if claim not in fit.places and self._may_be_elsewhere(claim, fit.record)]
        for other in self._partners(fit) if wanted else ():
            self._fitter.add(fit, wanted, other, in_content=True)
            if all(claim in fit.places for claim in wanted):
                return

    def _may_be_elsewhere(self, claim: Claim, record: Record) -> bool:
        """Not if the row has a column of that name, and says something else in it."""
        if claim.name not in self._index.named_columns(record.group):
            return bool(self._index.holders(claim))
        said = [cell for cell in record.cells if name_of(cell.column) == claim.name and cell.is_read]
        return all(cell.phrase.text.endswith("...") for cell in said)

    def _partners(self, fit: Fit) -> Iterator[Record]:
        record = fit.record
        for link in (cell for cell in record.cells if cell.kind in ADDRESSES) if record.group else ():
            if source_key(link.text) != source_key(record.document.source):
                for document in self._at_address.get(source_key(link.text), ()):
                    yield document.whole
                    yield from filter(_is_the_only_one, document.records)
        for claim in fit.own:
            cell = fit.places[claim][0].cell
            if record.group or (_names_the_page(cell) and record in self._named_by(claim, cell)):
                yield from (other for other in self._named_by(claim, cell) if _is_another_kind(other, record))

    def _named_by(self, claim: Claim, shared: Cell) -> list[Record]:
        """The pages that it heads, and of each kind of table the row, if only one has it as a cell."""
        column = name_of(shared.column) if claim.value.facts else ""
        if claim.value.facts and not column:
            return []  # Numbers and dates are alike by chance, so they join only under the same header.
        if (claim.value, column) not in self._named:
            pages, rows = dict[Record, float](), defaultdict(list)
            for record in map(self._index.records.__getitem__, sorted(self._index.holders(claim))):
                if not record.group:
                    for heading in (cell for cell in record.cells if not column and _names_the_page(cell)):
                        if claim.value.places_in(heading):
                            pages[record] = min(pages.get(record, math.inf), len(heading.phrase.words))
                elif not record.group.turned_from and any(_is_key(cell, claim, column) for cell in record.cells):
                    rows[record.group.kind].append(record)
            sole = [first for first, *others in rows.values() if all(_same_words(first, other) for other in others)]
            # "Arctic Tern II" is not the page of Arctic Tern, if that has one.
            fewest = min(pages.values(), default=0)
            self._named[claim.value, column] = [page for page, words in pages.items() if words == fewest] + sole
        return self._named[claim.value, column]


def _is_the_only_one(record: Record) -> bool:
    """A table of one thing: a single row, or a column of values beside their names."""
    group = record.group
    return bool(
        group and group.is_table and (len(group.records) == 1 or (group.turned_from and record is group.records[0]))
    )


def _names_the_page(cell: Cell) -> bool:
    return cell.level in (1, 2) and not cell.is_around


def _is_key(cell: Cell, claim: Claim, column: str) -> bool:
    is_whole = cell.kind != CellKind.ADDRESS and (0, len(cell.phrase.text)) in claim.value.places_in(cell)
    return is_whole and column in ("", name_of(cell.column))


def _same_words(one: Record, other: Record) -> bool:
    return [cell.text for cell in one.cells if cell.is_read] == [cell.text for cell in other.cells if cell.is_read]


def _is_another_kind(other: Record, record: Record) -> bool:
    """Two rows of one table are never joined, also where one is from its page and one from its export."""
    if not (other.group and record.group):
        return other.document.source != record.document.source
    fewer = min(len(other.group.columns), len(record.group.columns))
    if not fewer and other.document.source == record.document.source:
        return False
    return other.group.kind != record.group.kind and 2 * len(other.group.columns & record.group.columns) <= fewer
