"""Telling a table's header, section headings and totals from its data."""

import re
from collections.abc import Callable
from itertools import groupby, pairwise, takewhile

from browser_agent.browser.tables.columns import Column, as_table
from browser_agent.browser.tables.drawn import Cell, Row
from browser_agent.browser.tables.figures import with_figures_whole
from browser_agent.browser.tables.layout import EMPTY
from browser_agent.core.text import counted, one_line
from browser_agent.data.table import Table

ARROWS = "▲△▴▵▼▽▾▿↑↓↕⇅⇵⬆⬇⬍⏶⏷🔼🔽\ufe0e\ufe0f "
TOTAL = re.compile(r"(grand |overall )?(totals?|sum|summe|gesamt|totale?|totaal)( \(.*\))?:?", re.IGNORECASE)
NUMBER = re.compile(r"[^\w]{0,3}\d[\d\s,.:/-]*[^\w]{0,2}")
WORDS = re.compile(r"\D*[^\W\d]{4}\D*")
RANK = re.compile(r"#?\d{1,3}\.?")
NOTHING_FOUND = re.compile(r"(no|0) (\w+ ){0,2}(results?|records?|data|rows|items|entries|matches)\b|nothing ", re.I)
MOST_HEADER_ROWS = 6
ROWS_COMPARED = 20
ASIDES_QUOTED = 3
LEAST_ENTRIES = 2


def table_of(rows: list[Row], links: bool, redact: Callable[[str], str]) -> Table:
    """`rows` are laid out, and so all of one length."""
    remarks: list[str] = []
    rows = [row for row in rows if any(cell.text or cell.box or cell.link for cell in row.cells)]
    head, body = _header_and_rest([row for row in rows if row.part != "foot"], remarks)
    width = len(rows[0].cells) if rows else 0
    names = _names(head, width)
    repeats = {tuple(map(_plain, row.texts)) for row in head}
    first_words = {texts[-1] for texts in repeats}

    def repeats_header(row: Row) -> bool:
        return _plain(row.cells[-1].text) in first_words and tuple(map(_plain, row.texts)) in repeats

    body = [row for row in body if not repeats_header(row)]
    foot = [row for row in rows if row.part == "foot" and not repeats_header(row)]
    if len(body) > 2 and _is_total(body[-1]) and not _is_total(body[-2]):
        foot.insert(0, body.pop())
    data, extra, asides = _without_banners(body if head else _with_second_lines_as_notes(body))
    columns = [Column(name, [row.cells[place] for row in data]) for place, name in enumerate(names)]
    kept = [
        column for place, column in enumerate(columns) if _is_data(column, [row.cells[place] for row in head], links)
    ]
    if asides := [*asides, *(_in_words(row, names) for row in foot)]:
        quoted = "; ".join(f'"{one_line(redact(aside), 200)}"' for aside in asides[:ASIDES_QUOTED])
        more = f"; and {counted(len(asides) - ASIDES_QUOTED, 'more row')}" if len(asides) > ASIDES_QUOTED else ""
        remarks.append(f"Not counted as rows: {quoted}{more}." if data else f"The table has no rows. It says {quoted}.")
    return as_table(with_figures_whole(kept) + extra, links, remarks)


def _plain(header: str) -> str:
    return " ".join(header.split()).strip(ARROWS)


def _is_banner(row: Row) -> bool:
    """One cell across the whole table, or nearly."""
    if len(row.cells) < 2 or not (row.cells[1].across > 1 or row.cells[1] is EMPTY):
        return False
    filled = [cell for cell in row.cells if cell.text]
    if not filled or any(cell is not filled[0] for cell in filled):
        return False
    is_alone = all(cell is filled[0] or cell is EMPTY for cell in row.cells)
    return len(filled) >= max(3, len(row.cells) - 1) or (is_alone and (row.stands_out or len(filled) > 1))


def _is_all_headers(row: Row) -> bool:
    return all(cell.is_header or not cell.text for cell in row.cells) and any(
        cell.is_header for cell in row.cells[1:] or row.cells
    )


def _header_and_rest(rows: list[Row], remarks: list[str]) -> tuple[list[Row], list[Row]]:
    head, body = [row for row in rows if row.part == "head"], [row for row in rows if row.part != "head"]
    if head and (body or len(head) == 1 or all(map(_is_all_headers, head))):
        return head, body
    # With a title above it, a header is the second row.
    start = len(list(takewhile(_is_banner, rows[:2])))
    marked = list(takewhile(lambda row: _is_all_headers(row) and not _is_banner(row), rows[start:]))
    if marked:
        count = len(marked) if len(marked) <= MOST_HEADER_ROWS and start + len(marked) < len(rows) else 1
    elif head or _is_dressed_as_header(rows[start:]):
        count = max(cell.down for cell in rows[start].cells) if len(rows) > start else 0
        while 0 < count < len(rows) - start - 1 and _divides(rows[start + count - 1], rows[start + count]):
            count += 1
        count = count if count <= MOST_HEADER_ROWS else 1
    elif _has_words_over_numbers(rows[start:]) or _has_empty_corner(rows[start:]):
        count = 1
        remarks.append("The first row is taken as the header, though the page does not mark it so.")
    else:
        return [], rows
    return rows[start : start + count], rows[start + count :]


def _divides(upper: Row, lower: Row) -> bool:
    """Whether `lower` is a further level of header, as years are under "Year ended"."""
    pairs = zip(pairwise(upper.cells), pairwise(lower.cells), strict=True)
    parts_a_span = any(a is b and a.text and c is not d for (a, b), (c, d) in pairs)
    return _is_dressed(lower) and parts_a_span and not (lower.cells[0].text and not upper.cells[0].text)


def _is_dressed(row: Row) -> bool:
    """The leader of a ranking is in bold too."""
    return row.stands_out and not RANK.fullmatch(row.cells[0].text)


def _is_dressed_as_header(rows: list[Row]) -> bool:
    if len(rows) < 2 or sum(map(bool, rows[0].texts)) * 2 < len(rows[0].cells):
        return False
    return _is_dressed(rows[0]) and (_divides(*rows[:2]) or not all(row.stands_out for row in rows[1:3]))


def _has_words_over_numbers(rows: list[Row]) -> bool:
    if len(rows) < 3 or any(NUMBER.fullmatch(cell.text) or cell.is_header for cell in rows[0].cells):
        return False
    below = zip(*(row.texts for row in rows[1:ROWS_COMPARED]), strict=True)
    return all(rows[0].texts[1:]) and any(all(map(NUMBER.fullmatch, column)) for column in below)


def _has_empty_corner(rows: list[Row]) -> bool:
    if len(rows) < 3 or rows[0].cells[0].text or rows[0].cells[0].box:
        return False
    return all(rows[0].texts[1:]) and all(row.cells[0].text for row in rows[1:])


def _names(head: list[Row], width: int) -> list[str]:
    """Stacked headers are joined from the top down. A title across all of them is no part of a name."""
    levels = [row for row in head if not all(cell is row.cells[0] for cell in row.cells)] or head
    stacks = ([_plain(row.cells[place].text) for row in levels] for place in range(width))
    return [" / ".join(name for name, _ in groupby(filter(None, stack))) for stack in stacks]


def _is_total(row: Row) -> bool:
    """Beside other words, "Total" may be a name."""
    label, *rest = dict.fromkeys(filter(None, row.texts)) or [""]
    return bool(TOTAL.fullmatch(label)) and not any(WORDS.fullmatch(text) for text in rest)


def _with_second_lines_as_notes(body: list[Row]) -> list[Row]:
    """Older sites give each entry two rows, with one indented cell in the second."""
    entries = list(zip(body[::2], body[1::2], strict=False))
    if len(entries) < LEAST_ENTRIES or not all(
        first.cells[0].text and _is_indented(second) for first, second in entries
    ):
        return body
    return [
        Row([next(cell for cell in row.cells if cell.text)._replace(across=len(row.cells))] * len(row.cells))
        if _is_indented(row)
        else row
        for row in body
    ]


def _is_indented(row: Row) -> bool:
    return not row.cells[0].text and row.cells[0].across > 1 and sum(map(bool, row.texts)) == 1


def _without_banners(body: list[Row]) -> tuple[list[Row], list[Column], list[str]]:
    """The rows of data; columns for the headings over them and the notes under them; and what belongs to no row."""
    data: list[Row] = []
    sections: list[Cell] = []
    notes: dict[int, Cell] = {}
    asides: list[str] = []
    section, is_used = EMPTY, True
    are_headings = bool(body) and _is_banner(body[0])
    for index, row in enumerate(body):
        if not _is_banner(row):
            data.append(row)
            sections.append(section)
            is_used = True
            continue
        banner = next(cell for cell in row.cells if cell.text)
        if are_headings or banner.is_header or row.stands_out:
            if not is_used:
                asides.append(section.text)
            section, is_used = banner, False
        elif index + 1 < len(body) or notes:
            earlier = notes.get(len(data) - 1)
            notes[len(data) - 1] = earlier._replace(text=f"{earlier.text}\n{banner.text}") if earlier else banner
        else:
            asides.append(banner.text)
    if not is_used:
        asides.append(section.text)
    if len(data) == 1 and len(filled := list(filter(None, data[0].texts))) == 1 and NOTHING_FOUND.match(filled[0]):
        return [], [], [*asides, *filled]
    extra = [Column("section", sections), Column("note", [notes.get(index, EMPTY) for index in range(len(data))])]
    return data, [column for column in extra if any(cell.text for cell in column.cells)], asides


def _is_data(column: Column, headers: list[Cell], links: bool) -> bool:
    """Not a column of nothing, nor one of the checkboxes that select rows."""
    boxes = [cell for cell in column.cells if cell.box]
    if boxes and all(cell.box or not cell.text for cell in column.cells):
        if column.name:
            return not re.fullmatch(r"select( all)?( rows)?", column.name, re.IGNORECASE)
        selects = any(cell.box for cell in headers) or boxes[0].box == "selects"
        return not selects and any(cell.text == "checked" for cell in boxes)
    is_gap = len(headers) > 1 and headers[-2].across > 1 and not headers[-1].text
    return bool(column.name and not is_gap) or any(cell.text or (links and cell.link) for cell in column.cells)


def _in_words(row: Row, names: list[str]) -> str:
    cells = [
        (name, cell)
        for place, (name, cell) in enumerate(zip(names, row.cells, strict=True))
        if cell.text and (not place or cell is not row.cells[place - 1])
    ]
    return ", ".join(
        f"{name}: {cell.text}" if name and order else cell.text for order, (name, cell) in enumerate(cells)
    )
