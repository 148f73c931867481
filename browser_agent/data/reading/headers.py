"""Where a table starts among rows of cells, when nothing is known of its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from browser_agent.data.table import Cell

HEADER_WITHIN = 50
FIGURE = re.compile(r"[-+(]?[$€£]?\d[\d.,:/ -]*[%)]?")
COMMENT = re.compile(r"#.{1,60}: ")


class Line(NamedTuple):
    number: int
    """As a spreadsheet numbers its rows."""
    cells: list[Cell]


def is_figure(cell: Cell) -> bool:
    """A number, a date or a time."""
    return not isinstance(cell, str) or bool(FIGURE.fullmatch(cell.strip()[:100]))


def is_year(cell: Cell) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", str(cell)))


def is_blank(cell: Cell) -> bool:
    return isinstance(cell, str) and not cell.strip()


def header_place(lines: Sequence[Line]) -> int:
    """Among lines of which none is blank. Those above the header are a title, or notes on the export."""
    comments = next((at for at, line in enumerate(lines[:HEADER_WITHIN]) if not _is_comment(line)), 0)
    return comments + _below_titles(lines[comments : comments + HEADER_WITHIN * 2])


def _is_comment(line: Line) -> bool:
    """Not a header such as `# of boats`."""
    return bool(COMMENT.match(str(line.cells[0]))) and len(_values(line)) == 1


def _below_titles(top: Sequence[Line]) -> int:
    filled = [[place for place, cell in enumerate(line.cells) if not is_blank(cell)] or [0] for line in top]
    # Weighted by cells, so that a long title does not outvote a short table.
    ends = Counter(places[-1] for places in filled for _ in places)
    last = max(ends, key=lambda end: (ends[end], end))
    width = last + 1 - min(places[0] for places in filled if places[-1] == last)
    spanning = (at for at, places in enumerate(filled) if places[-1] >= last and len(places) * 2 >= width)
    widest = next(spanning, 0)
    if widest >= HEADER_WITHIN:
        return 0
    header = next((at for at in range(widest) if not _is_title(top, at, widest, width)), widest)
    return _below_labels(top, header)


def _values(line: Line) -> list[Cell]:
    return [cell for cell in line.cells if not is_blank(cell)]


def _is_title(top: Sequence[Line], at: int, widest: int, width: int) -> bool:
    """Of a line that is narrower than the table. It may also be a header that leaves some columns unnamed."""
    values = _values(top[at])
    if len(values) == 1 or _is_label(top[at]):
        return True
    if any(map(is_figure, _values(top[widest]))):
        return any(map(is_figure, values))
    is_set_apart = top[widest].number - top[at].number > widest - at
    return is_set_apart or len(values) * 2 <= width or any(map(is_figure, values))


def _is_label(line: Line) -> bool:
    """As in `Exported: | 4 March`."""
    values = [str(value).rstrip() for value in _values(line)]
    return len(values) == 2 and values[0].endswith(":") and not values[1].endswith(":")


def _below_labels(top: Sequence[Line], header: int) -> int:
    """Labels can be as wide as a narrow table. A blank row then sets them apart."""
    below = next((at for at in range(header, len(top)) if not _is_label(top[at])), header)
    return below if below > header and top[below].number > top[below - 1].number + 1 else header
