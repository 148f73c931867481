"""Where in a source a checked quote stands: which cells, and which of their characters."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from browser_agent.answers.quotes import PUBLISHED, Quote
from browser_agent.answers.reading.phrases import Span, plain
from browser_agent.answers.reading.records import Cell, Document, Record
from browser_agent.answers.sources import Sources
from browser_agent.browser.copies.easel import Stretch
from browser_agent.browser.journal import CellKind
from browser_agent.browser.snapshots import version_of
from browser_agent.core.source_names import source_key

SURROUNDING_CELLS, SURROUNDING_CHARACTERS = 60, 400
LINES_AROUND = 2

Line = list[tuple[str, bool]]
"""Pieces of text, each with whether it is quoted."""


@dataclass
class Passage:
    document: Document
    spans: dict[Cell, list[Span]]
    """In each cell's own text."""

    @property
    def version(self) -> int:
        return version_of(self.document.source, (cell.text for cell in self.document.whole.cells))

    @cached_property
    def _places(self) -> list[int]:
        return [place for place, cell in enumerate(self.document.whole.cells) if cell in self.spans]

    def stretch(self) -> Stretch | None:
        """None if it takes in what a field holds, which a page's snapshot lacks."""
        if any(cell.kind not in (*PUBLISHED, CellKind.CAPTION) for cell in self.spans) or not self._places:
            return None
        cells, first, end = self.document.whole.cells, self._places[0], self._places[-1] + 1
        pieces = [piece for cell in cells[first:end] if cell.kind in PUBLISHED for piece in self._pieces(cell)]
        if not pieces:
            return None
        before = _published(cells[max(0, first - SURROUNDING_CELLS) : first]) + pieces.pop(0)[0]
        after = pieces.pop()[0] + _published(cells[end : end + SURROUNDING_CELLS])
        return Stretch(before[-SURROUNDING_CHARACTERS:], pieces, after[:SURROUNDING_CHARACTERS])

    def whole_cells(self) -> Line:
        cells = self.document.whole.cells[self._places[0] : self._places[-1] + 1]
        return [piece for cell in cells for piece in self._pieces(cell)]

    def lines(self) -> list[Line]:
        """It and the lines around it, with a table's row as one line under the names of its columns."""
        cells, first, last = self.document.whole.cells, self._places[0], self._places[-1]
        start = end = first
        while start and (first - start < SURROUNDING_CELLS or _are_in_one_row(cells[start - 1], cells[start])):
            start -= 1
        while end < len(cells) and (end - last < SURROUNDING_CELLS or _are_in_one_row(cells[end - 1], cells[end])):
            end += 1
        rows: list[list[Cell]] = []
        headers = {cell.column for cell in cells[start:end]}
        around = {cell for cell in cells[start:end] if cell.is_stated and (_row_of(cell) or cell.text not in headers)}
        for cell in (cell for cell in cells[start:end] if cell in around or cell in self.spans):
            if not (rows and _are_in_one_row(rows[-1][-1], cell)):
                rows.append([])
            rows[-1].append(cell)
        quoted = [number for number, row in enumerate(rows) if any(cell in self.spans for cell in row)]
        shown = rows[max(0, quoted[0] - LINES_AROUND) : quoted[-1] + 1 + LINES_AROUND]
        lines = [[piece for cell in row for piece in [(" | ", False), *self._pieces(cell)]][1:] for row in shown]
        columns = [cell.column for cell in rows[quoted[0]]]
        return [[(f"Columns: {' | '.join(columns)}", False)], *lines] if any(columns) else lines

    def _pieces(self, cell: Cell) -> Line:
        """The first and the last are never quoted, and may be empty."""
        edges = [0, *(edge for span in self.spans.get(cell, []) for edge in span), len(cell.text)]
        return [(cell.text[edges[at] : edges[at + 1]], at % 2 == 1) for at in range(len(edges) - 1)]


def passages_of(quote: str, source: str, sources: Sources) -> Iterator[Passage]:
    """One for each version of the source that says it, oldest first."""
    wanted, own_words = Quote(quote, sources.rules), sources.own_words()
    for document in sources.by_source.get(source_key(source), []):
        spans: dict[Cell, list[Span]] = {}
        for cell, span in next(wanted.passages_in([document], own_words), []):
            if cell.kind != CellKind.REPEATED:
                spans.setdefault(cell, []).append(_in_own_text(cell.text, span))
        if spans:
            yield Passage(document, spans)


def passages_of_cell(cell: Cell, length: int, sources: Sources) -> Iterator[Passage]:
    """The start of that very cell. One of `read_table`'s is first sought by its row on the page."""
    document = cell.record.document
    if document.is_table and (row := _row_of(cell)):
        for passage in passages_of(" | ".join(each.text for each in row.cells), document.source, sources):
            same = [each for each in passage.spans if plain(each.text) == plain(cell.text)]
            own = next((each for each in same if each.column == cell.column), same[0] if same else None)
            if own and not passage.document.is_table:
                yield Passage(passage.document, {own: [(0, min(length, len(own.text)))]})
    if cell in document.whole.cells:
        yield Passage(document, {cell: [(0, min(length, len(cell.text)))]})


def _in_own_text(text: str, span: Span) -> Span:
    """A quote is found in the plain text, whose length differs."""

    def reaching(length: int) -> int:
        if text.isascii() and len(plain(text)) == len(text):
            return min(max(0, length), len(text))
        return bisect_left(range(len(text)), length, key=lambda end: len(plain(text[:end])))

    return max(0, reaching(span[0] + 1) - 1), reaching(span[1])


def _published(cells: list[Cell]) -> str:
    return " ".join(cell.text for cell in cells if cell.kind in PUBLISHED)


def _row_of(cell: Cell) -> Record | None:
    return next((record for record in cell.record.outwards() if record.group and record.group.has_rows), None)


def _are_in_one_row(cell: Cell, other: Cell) -> bool:
    return _row_of(cell) is not None and _row_of(cell) is _row_of(other)
