"""Telling a list of things from a list of one thing's facts."""

import re
from collections import Counter

from browser_agent.answers.reading.phrases import plain
from browser_agent.answers.reading.records import Cell, Group, Record, name_of
from browser_agent.browser.journal import CellKind

LONGEST_LINE = 200
MOST_ROWS_TURNED = 40
LETTER = re.compile(r"[^\W\d_]")
PART = re.compile(r"(?P<number>\d[\d.,]*)|(?P<words>[^\W\d_]+(?:[ '-][^\W\d_]+)*)|[|;:,(·•]| - ")
FIRST_WORDS = re.compile(r"[^\W\d_]+(?:[ '-][^\W\d_]+)*")


def name_records(group: Group) -> None:
    """Give each record its title. One-line items are alike only if most are made of the same parts."""
    shown = {record: [cell for cell in record.cells if _may_name(cell)] for record in group.records}
    if 2 * sum(len(cells) > 1 for cells in shown.values()) > len(shown):
        for record, cells in shown.items():
            worded = [cell for cell in cells if cell.level != 1 and LETTER.search(cell.text)]
            record.title = next((cell for cell in worded if cell.level), next(iter(worded), None))
            if len(cells) == 2 and record.title is cells[0]:
                cells[1].label = cells[0].text
        return
    shapes = {record: _shape(cells[0].text) for record, cells in shown.items() if cells}
    shape, count = next(iter(Counter(shapes.values()).most_common(1)), ("", 0))
    group.is_alike = group.has_rows or (len(shape) > 1 and count > 1 and 3 * count >= len(shown) and shape != "w,w")
    for record in shapes if group.is_alike else ():
        if shapes[record] == shape and (name := FIRST_WORDS.search(shown[record][0].phrase.text)):
            record.title, record.title_end = shown[record][0], name.end()


def _may_name(cell: Cell) -> bool:
    return cell.kind in (CellKind.TEXT, CellKind.LABEL, CellKind.FIELD, CellKind.CHANGED)


def _shape(line: str) -> str:
    if len(line) > LONGEST_LINE:
        return ""
    return "".join((part.lastgroup or part[0].strip())[0] for part in PART.finditer(plain(line)))


def turned(group: Group) -> list[Record]:
    """The columns of a short table whose rows are named facts."""
    if len(group.records) > MOST_ROWS_TURNED:
        return []
    shown = ([cell for cell in record.cells if cell.is_read] for record in group.records)
    rows = [row for row in shown if any(cell.column for cell in row)]
    names = [row[0].text for row in rows]
    if len(rows) < 2 or len(set(names)) < len(rows) or not all(map(LETTER.search, names)):
        return []
    first, columns = group.records[0], dict[str, Record]()
    across = Group(group.kind, frozenset(map(name_of, names)), is_table=True, turned_from=group)
    for name, *cells in rows:
        for cell in (cell for cell in cells if cell.column != name.column):
            if not (record := columns.get(cell.column)):
                record = columns[cell.column] = Record(first.document, first.parent, across, headings=first.headings)
                record.cells.append(Cell(cell.column, record))
            record.cells.append(Cell(cell.text, record, name.text, cell.kind))
    across.records = list(columns.values())
    return across.records
