"""Putting cells in their columns. A merged cell is repeated in each place that it covers."""

from bisect import bisect_left
from collections.abc import Collection
from dataclasses import replace

from browser_agent.browser.tables.drawn import Cell, Row
from browser_agent.browser.tables.limits import check_size

EMPTY = Cell("")


def laid_out(rows: list[Row], collapsed: Collection[int] = ()) -> list[Row]:
    """Rows of one length. A column in which no cell begins is only the tail of too wide a span, and is left out."""
    if not collapsed and _is_even(rows):
        check_size(sum(row.part == "body" for row in rows), len(rows[0].cells))
        return rows
    placed = _placed(rows)
    starts = sorted({start for row in placed for start in row} - set(collapsed))
    check_size(sum(row.part == "body" for row in rows), len(starts))
    places = {start: place for place, start in enumerate(starts)}
    result = []
    for row, cells in zip(rows, placed, strict=True):
        if not row.cells:
            continue
        line = [EMPTY] * len(starts)
        for start, cell in cells.items():
            if cell.across > 1:
                first, end = bisect_left(starts, start), bisect_left(starts, start + cell.across)
                line[first:end] = [cell] * (end - first)
            elif start in places:
                line[places[start]] = cell
        result.append(replace(row, cells=line))
    return result


def _is_even(rows: list[Row]) -> bool:
    cells = (cell for row in rows for cell in row.cells)
    return len({len(row.cells) for row in rows}) == 1 and all(
        c.across == c.down == 1 and c.column is None for c in cells
    )


def _placed(rows: list[Row]) -> list[dict[int, Cell]]:
    """Each row's cells by their first column. https://html.spec.whatwg.org/multipage/tables.html#forming-a-table"""
    placed: list[dict[int, Cell]] = []
    reaching: dict[int, tuple[Cell, int]] = {}
    """From the rows above, each with the last row that it covers."""
    for index, row in enumerate(rows):
        if reaching:
            is_in_group = (row.part, row.group) == (rows[index - 1].part, rows[index - 1].group)
            reaching = {start: span for start, span in reaching.items() if is_in_group and span[1] >= index}
            check_size(1, len(reaching) * index)
        cells = {start: cell for start, (cell, _) in reaching.items()}
        ahead = sorted(cells, reverse=True)
        column = 0
        for cell in row.cells:
            while ahead and ahead[-1] <= column:
                start = ahead.pop()
                column = max(column, start + cells[start].across)
            if cell.column is not None:
                column = cell.column
            cells[column] = cell
            if cell.down > 1:
                reaching[column] = cell, index + cell.down - 1
            column += cell.across
        placed.append(cells)
    return placed
