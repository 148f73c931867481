"""Finding a quote in a source's records, in whichever form the model was shown it."""

import ast
import csv
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, pairwise

from browser_agent.answers.own_words import OwnWords
from browser_agent.answers.reading.phrases import Span, plain
from browser_agent.answers.reading.records import Cell, Document, Record, name_of
from browser_agent.browser.journal import CellKind
from browser_agent.core.rules import Rules
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed

Piece = tuple[str, re.Pattern[str]]
"""A cell's header, if the quote gives it, and its words."""
Passage = list[tuple[Cell, Span]]
"""The cells that a quote covers, and which part of each."""

TICKS = {"[x]": "☑", "[ ]": "☐"}
GAP = r"[\s|\[\]]"
# What read_page and an observation put around a page's own words.
MARKUP = re.compile(
    r'^\s*(#+|-|>|```|(\[\d+\] )?(textbox|select|combobox))(?=\s|$)|(?<=\[)(image|options):|" = "|"', re.M
)
PUBLISHED = (CellKind.TEXT, CellKind.LABEL, CellKind.WRITTEN_ADDRESS)
IN_FIELDS = (CellKind.FIELD, CellKind.CHANGED, CellKind.SEARCH)
# The cells that a quote may pass over, from none that are seen to all but the page's own text.
WAYS_TO_READ = [{*PUBLISHED, *IN_FIELDS, CellKind.TICK, CellKind.CAPTION}, {*PUBLISHED, *IN_FIELDS}, {*PUBLISHED}]


class Quote:
    def __init__(self, text: str, rules: Rules) -> None:
        self._shown, self._rules = one_line(text, 120), rules
        forms = dict.fromkeys([text, MARKUP.sub(" ", text)])
        self._passages = [pattern for form in forms if (pattern := _pattern(form))]
        self._rows = [pieces for cells in _as_cells(text) if (pieces := _pieces(cells))]

    def is_in(self, text: str) -> bool:
        return any(passage.search(_plain(text)) for passage in self._passages)

    def find_in(self, versions: list[Document], own_words: OwnWords, source: str) -> Document:
        """The first version that says it."""
        objections, crosses = [], False
        for document in versions:
            for covered in self._matches(document):
                reasons = [reason for cell, span in covered if (reason := own_words.objection(cell, span))]
                objections += reasons
                runs_on = _runs_into_next_row([cell for cell, _ in covered])
                crosses |= runs_on
                if not reasons and not runs_on:
                    return document
        if objections:
            raise ActionFailed(f'"{self._shown}" is no evidence: {objections[0]}. Quote what a source says.')
        if crosses:
            raise ActionFailed(f'"{self._shown}" runs from one row of {source} into the next. Quote one row.')
        raise ActionFailed(
            f'"{self._shown}" is not on {source}. Copy one unbroken passage or one row exactly, or leave it out.'
        )

    def passages_in(self, versions: list[Document], own_words: OwnWords) -> Iterator[Passage]:
        """Every place at which the source itself says it."""
        for covered in (covered for document in versions for covered in self._matches(document)):
            is_own = any(own_words.objection(cell, span) for cell, span in covered)
            if not is_own and not _runs_into_next_row([cell for cell, _ in covered]):
                yield covered

    def _matches(self, document: Document) -> Iterator[list[tuple[Cell, Span]]]:
        counts = set()
        for kinds in WAYS_TO_READ:
            cells = [cell for cell in document.whole.cells if cell.kind in kinds]
            if len(cells) in counts:
                continue
            counts.add(len(cells))
            text = _Text(cells)
            for passage in self._passages:
                yield from (text.covered(found.span()) for found in passage.finditer(text.text))
            for pieces in self._rows if len(counts) == 1 else ():
                longest = max((words for _, words in pieces), key=lambda words: len(words.pattern))
                near = (text.covered(found.span())[0][0].record for found in longest.finditer(text.text))
                rows = dict.fromkeys(row for record in near for row in record.outwards() if row.group)
                yield from filter(None, (_in_order(pieces, row) for row in rows))
        if self._rules.quotes_merged_cells:
            rows = dict.fromkeys(cell.record for cell in document.whole.cells if cell.kind == CellKind.REPEATED)
            yield from filter(None, (_with_merged(pieces, row) for pieces in self._rows for row in rows))


class _Text:
    """Cells as one text."""

    def __init__(self, cells: list[Cell]) -> None:
        self._cells, texts = cells, [_plain(cell.text) for cell in cells]
        self._starts = [0, *accumulate(len(text) + 1 for text in texts)]
        self.text = "\n".join(texts)

    def covered(self, span: Span) -> list[tuple[Cell, Span]]:
        first, last = (bisect_right(self._starts, place) - 1 for place in (span[0], span[1] - 1))
        return [
            (self._cells[at], (span[0] - self._starts[at], span[1] - self._starts[at])) for at in range(first, last + 1)
        ]


def _in_order(pieces: list[Piece], row: Record) -> list[tuple[Cell, Span]]:
    text, covered, position = _Text([cell for cell in row.cells if cell.kind != CellKind.ADDRESS]), [], 0
    for header, words in pieces:
        is_column = row.group and header in row.group.columns
        for found in words.finditer(text.text, position):
            if not is_column or name_of(text.covered(found.span())[0][0].column) == header:
                covered += text.covered(found.span())
                position = found.end()
                break
        else:
            return []
    return covered


def _with_merged(pieces: list[Piece], row: Record) -> list[tuple[Cell, Span]]:
    """A row holds the cells that reach down into it first, wherever their columns are."""
    merged = _Text([cell for cell in row.cells if cell.kind == CellKind.REPEATED])
    found = {piece: match for piece in pieces if (match := piece[1].search(merged.text))}
    own = _in_order([piece for piece in pieces if piece not in found], row) if found else []
    return own and own + [each for match in found.values() for each in merged.covered(match.span())]


def _runs_into_next_row(cells: list[Cell]) -> bool:
    rows = {record for cell in cells for record in cell.record.outwards() if record.group and record.group.is_alike}
    lists = [row.group for row in rows if row.group and (row.group.has_rows or len(row.group.records) > 2)]
    return len(set(lists)) < len(lists)


def _as_cells(text: str) -> Iterator[list[tuple[str, str]]]:
    """Each way to read it as one row: a printed dict or list, a line of Markdown, or one of CSV."""
    bare = text.strip().rstrip(",")
    for written in (bare, f"{{{bare}}}"):
        with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            row = ast.literal_eval(written)
            if isinstance(row, dict | list):
                pairs = row.items() if isinstance(row, dict) else [("", cell) for cell in row]
                yield [(name_of(str(key)), str(cell)) for key, cell in pairs if cell is not None]
    for delimiter in "|,;\t" if "\n" not in bare else "":
        with suppress(csv.Error):
            if len(cells := next(csv.reader([bare], delimiter=delimiter, skipinitialspace=True), [])) > 1:
                yield [("", cell.strip()) for cell in cells]


def _pieces(cells: list[tuple[str, str]]) -> list[Piece]:
    """Links' addresses, which read_table can add, are not among a row's words."""
    worded = [(header, cell) for header, cell in cells if not cell.startswith(("http://", "https://"))]
    return [(header, pattern) for header, cell in worded if (pattern := _pattern(cell))]


def _plain(text: str) -> str:
    """As long as the cell's own phrase, so that places in the two agree."""
    text = plain(text)
    for tick, sign in TICKS.items() if "[" in text else ():
        text = text.replace(tick, f" {sign} ")
    return text


def _pattern(quote: str) -> re.Pattern[str] | None:
    """The quote with any spacing, but not as part of a word or number: "male" is not in "female", nor 1 in 1,299."""
    if not (spaced := re.sub(f"{GAP}+", " ", _plain(quote)).strip()):
        return None
    letters = list(re.finditer(r"\S", spaced))
    pattern = re.escape(spaced[0])
    for before, after in pairwise(letters):
        # 1 | 2 is not 12.
        is_number = before[0].isdigit() and after[0].isdigit()
        gap = f"{GAP}*" if not is_number else f"{GAP}+" if after.start() > before.end() else ""
        pattern += gap + re.escape(after[0])
    first, last = spaced[0], spaced[-1]
    start = "(?<![a-z0-9])" if first.isascii() and first.isalnum() else ""
    end = "(?![a-z0-9])" if last.isascii() and last.isalnum() else ""
    if first.isdigit():
        start += r"(?<!\d[.,])(?<!^-)(?<!\s-)"
    return re.compile(start + pattern + end + (r"(?![.,]\d)" if last.isdigit() else ""))
