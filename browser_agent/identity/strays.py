"""Cells in or beside a quote that belong to the next person, in listings whose entries are not rows."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

from browser_agent.answers.reading.records import Cell, Record
from browser_agent.browser.journal import CellKind
from browser_agent.identity.names import Name
from browser_agent.identity.words import proper_names, words_in

AFTER_A_LISTED_NAME = re.compile(r" ?[,:(|\u2013\u2014] ?| - ")
LINES_OF_A_LISTING = 3


@dataclass(frozen=True)
class Strays:
    cells: tuple[Cell, ...] = ()
    are_certain: bool = False


def strays_among(quoted: list[Cell], item: Record | None, name: Name) -> Strays:
    """`item` is the row or card in which the quote begins."""
    own = next(
        (cell for cell in [*quoted, *(item.cells if item else [])] if cell.is_read and name.is_in(cell.text)), None
    )
    if not own:
        return Strays()
    if item and own in item.cells:
        if strays := _in_next_item(quoted, item) or _in_other_tracks(own, item):
            return strays
        if item.group and item.group.has_rows:
            return Strays()
        # What looks like a card may be a section with several people.
        cells = [cell for cell in item.cells if cell.is_read]
        terms = cells if own.kind == CellKind.LABEL else quoted if own in quoted else [own]
        return _of_other_terms(terms, own) or _on_other_lines(cells, own) or Strays()
    return _of_other_terms(quoted, own) or _on_other_lines(quoted, own) or _in_other_sections(quoted, own) or Strays()


def _in_next_item(quoted: list[Cell], item: Record) -> Strays | None:
    cells = [
        cell for cell in quoted if any(each.group is item.group and each is not item for each in cell.record.outwards())
    ]
    return Strays(tuple(cells), are_certain=True) if cells else None


def _in_other_tracks(own: Cell, row: Record) -> Strays | None:
    """A programme has a column for each hall, and in each cell a talk and its speaker."""
    cells = [cell for cell in row.cells if cell.is_read and cell.column]
    sizes, header = Counter(cell.column for cell in cells), {word.key for word in words_in(own.column)}
    others = [cell for cell in cells if cell.column != own.column and sizes[cell.column] >= sizes[own.column] > 1]
    headed_alike = [cell for cell in others if header.intersection(word.key for word in words_in(cell.column))]
    if headed_alike:
        return Strays(tuple(headed_alike), are_certain=True)
    is_first = others and own is next(cell for cell in cells if cell.column == own.column)
    return Strays(tuple(others)) if others and not is_first else None


def _of_other_terms(quoted: list[Cell], own: Cell) -> Strays | None:
    """In a list of terms and their descriptions, what comes after a description is the next entry's."""
    at = quoted.index(own)
    if own.kind == CellKind.LABEL:
        before = quoted[:at] if at and any(cell.label for cell in quoted[:at]) else []
        described = list(takewhile(lambda cell: cell.kind != CellKind.LABEL, quoted[at + 1 :]))
        cells = before + quoted[at + 1 + len(described) :] * bool(described)
    else:
        cells = [quoted[-1]] if own.label and quoted[-1].kind == CellKind.LABEL else []
    return Strays(tuple(cells), are_certain=True) if cells else None


def _on_other_lines(quoted: list[Cell], own: Cell) -> Strays | None:
    """Lines that each begin with a name and go on in the same way."""
    if len(quoted) == 1 or not (link := _link_after_name(own)):
        return None
    cells = [cell for cell in quoted if cell is not own and _link_after_name(cell) == link]
    lines = [cell for cell in own.record.document.whole.cells if cell.is_read]
    at = lines.index(own)
    sides = (reversed(lines[:at]), iter(lines[at:]))
    alike = sum(len(list(takewhile(lambda cell: _link_after_name(cell) == link, side))) for side in sides)
    return Strays(tuple(cells), are_certain=alike >= LINES_OF_A_LISTING) if cells else None


def _link_after_name(cell: Cell) -> str | None:
    start, end = next(proper_names(cell.text), (None, 0))
    link = AFTER_A_LISTED_NAME.match(cell.text, end) if start == 0 else None
    return link[0] if link else None


def _in_other_sections(quoted: list[Cell], own: Cell) -> Strays | None:
    if own.level < 2:
        return None
    at = quoted.index(own)
    section = list(takewhile(lambda cell: not 0 < cell.level <= own.level, quoted[at + 1 :]))
    cells = [cell for cell in quoted[:at] if not 0 < cell.level < own.level] + quoted[at + 1 + len(section) :]
    return Strays(tuple(cells)) if cells else None
