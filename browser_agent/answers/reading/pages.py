"""A page's records, from what js/cells.js found on it."""

from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate, pairwise

from browser_agent.answers.reading.files import ADDRESS_STARTS, json_records
from browser_agent.answers.reading.lists import name_records, turned
from browser_agent.answers.reading.records import Cell, Document, Group, Record, name_of
from browser_agent.browser.journal import CellKind, PageRead
from browser_agent.data.table import Table

ACROSS_THE_TABLE = 7
"""The level of a row that is one wide cell: a heading for the rows below, or more about the row above."""
FEWEST_COLUMNS = 3


def page_records(page: PageRead, tables: list[Table], document: Document) -> list[Record]:
    """`tables` are what `read_table` has made of it."""
    if page.is_json and (records := json_records("\n".join(cell[0] for cell in page.cells), document)):
        return records
    whole = Record(document)
    whole.cells = [
        Cell(text, whole, column, CellKind(kind), level=level, is_around=bool(is_around))
        for text, kind, column, level, is_around in page.cells
    ]
    for (start, address), (end, _) in pairwise([*page.frames, (len(whole.cells), "")]):
        for cell in whole.cells[start:end]:
            cell.frame = address
    whole.headings = (Cell(page.title, whole, kind=CellKind.UNSEEN),)
    _label(whole.cells)
    records = [whole, *_items(page, whole)]
    for table in tables:
        _name_columns(records[1:], table)
    for group in dict.fromkeys(record.group for record in records if record.group):
        group.columns = frozenset(name_of(cell.column) for record in group.records for cell in record.cells) - {""}
        if group.columns:
            group.kind = " ".join(sorted(group.columns))
        group.is_table = group.has_rows and (len(group.columns) >= FEWEST_COLUMNS or _are_rows_of_values(group))
        name_records(group)
        records += turned(group) if group.is_table else []
    return records


def _name_columns(records: list[Record], table: Table) -> None:
    """The model knows a row's columns by the names that it was given, which for stacked headers are not the page's."""
    if {name_of(column) for column in table.columns} <= {name_of(c.column) for each in records[:9] for c in each.cells}:
        return
    rows = (
        [(name, "".join(str(cell).split())) for name, cell in zip(table.columns, row, strict=True)]
        for row in table.rows
    )
    worded = ([(name, text) for name, text in row if not text.startswith(ADDRESS_STARTS)] for row in rows)
    by_text = {"".join(text for _, text in row): row for row in worded}
    for record in records:
        cells = [(cell, "".join(cell.text.split())) for cell in record.cells if cell.is_read]
        if row := by_text.get("".join(text for _, text in cells)):
            ends, place = list(accumulate(len(text) for _, text in row)), 0
            for cell, text in cells:
                cell.column, place = row[bisect_right(ends, place)][0], place + len(text)


def _label(cells: list[Cell]) -> None:
    label = ""
    for cell in (cell for cell in cells if cell.is_read):
        is_label = cell.kind == CellKind.LABEL or cell.text.endswith(":")
        cell.label, label = "" if is_label else label, cell.text if is_label else ""
    for tick, after in pairwise(cells):
        if tick.kind == CellKind.TICK and after.kind == CellKind.LABEL and not after.text.endswith(":"):
            tick.label = after.text


def _are_rows_of_values(group: Group) -> bool:
    rows = [[cell for cell in record.cells if cell.is_read] for record in group.records]
    wide = [row for row in rows if len(row) >= FEWEST_COLUMNS and (row[1].column or not row[1].label)]
    return len(wide) >= max(1, len(rows) - 1)  # The corner of the header may be empty.


def _items(page: PageRead, whole: Record) -> list[Record]:
    """One pass over the cells, which enters and leaves each item in turn."""
    starting = defaultdict(list)
    for item in reversed(page.items):  # The page gives an item after those within it.
        starting[item[0]].append(item)
    groups: dict[int, Group] = {}
    preceded_by: dict[Record, tuple[Cell, ...]] = {}
    record, headings, nearest = whole, whole.headings, tuple[Cell, ...]()
    around: list[tuple[int, tuple[Cell, ...], tuple[Cell, ...]]] = []
    for place, cell in enumerate(whole.cells):
        while around and around[-1][0] <= place:
            (_, headings, nearest), record = around.pop(), record.parent or whole
        for start, end, number, kind, is_table in starting.get(place, ()):
            group = groups.setdefault(number, Group(kind, has_rows=bool(is_table)))
            record = Record(whole.document, record, group, whole.cells[start:end], headings=headings)
            preceded_by[record] = nearest
            record.headings += tuple(cell for cell in whole.cells[end : end + 1] if cell.level == ACROSS_THE_TABLE)
            around.append((end, headings, nearest))
            group.records.append(record)
        cell.record = record
        if cell.level and cell.is_read:
            is_continued = place and whole.cells[place - 1].level == cell.level and whole.cells[place - 1] in headings
            headings = (*(above for above in headings if is_continued or above.level < cell.level), cell)
        if cell.kind == CellKind.TEXT and not cell.is_around:
            nearest = (cell,)
    for group in groups.values():
        # Words between a list's items, such as a day's date, are headings though nothing marks them so.
        if len({preceded_by[record] for record in group.records}) > 1:
            for record in group.records:
                record.headings += preceded_by[record]
    return list(preceded_by)


def page_lines(page: PageRead) -> list[str]:
    """Its words for a person to read, with a table's row on one line."""
    joined = {place for start, end, _, _, is_table in page.items if is_table for place in range(start + 1, end)}
    lines: list[list[str]] = []
    for place, (text, kind, *_) in enumerate(page.cells):
        if place not in joined:
            lines.append([])
        if kind < CellKind.ADDRESS:
            lines[-1].append(text)
    return [" | ".join(line) for line in lines if line]
