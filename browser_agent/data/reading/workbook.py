"""A workbook's sheets, row by row.

openpyxl's own read-only sheets do not tell of merged or hidden cells, and need a second pass to find a formula that
has no saved value. So this uses the parser behind them.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple
from xml.etree.ElementTree import iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils import range_boundaries
from openpyxl.worksheet._reader import FORMULA_TAG, INLINE_STRING, WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from browser_agent.core.files import MEGABYTE
from browser_agent.core.text import one_line
from browser_agent.data.limits import check_size
from browser_agent.errors import SetupError

MERGED_RANGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
SHARED_STRING, TEXT, GUIDE = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("si", "t", "rPh"))
TRUE = ("1", "true")


class SheetCell(NamedTuple):
    value: Any
    code: str
    """Its number format."""


@dataclass(slots=True)
class SheetRow:
    number: int
    cells: dict[int, SheetCell] = field(default_factory=dict)
    """Those that have a value, by their place from 0. A formula has the value that was saved with it."""
    unsaved: list[int] = field(default_factory=list)
    """The places of formulas that have none."""
    is_hidden: bool = False


class Span(NamedTuple):
    """A merged cell, from the row in which it starts."""

    places: range
    last_row: int


class _Strings:
    """The texts that cells refer to, parsed only as far as they are needed, so that a refusal comes quickly."""

    def __init__(self, unread: Iterator[str]) -> None:
        self._unread, self._read = unread, list[str]()

    def __getitem__(self, number: int) -> str:
        if number >= len(self._read):
            self._read += islice(self._unread, number + 1 - len(self._read))
        return self._read[number]


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        inline = element.find(INLINE_STRING)
        if inline is not None:
            element.remove(inline)
        cell: Any = super().parse_cell(element)
        if inline is not None and cell["data_type"] == "inlineStr":
            cell["value"] = _text_of(inline)
        # A formula whose result is empty text has the type `str`.
        if cell["value"] is None and cell["data_type"] == "n" and element.find(FORMULA_TAG) is not None:
            cell["data_type"] = "f"
        return cell


class Sheet:
    def __init__(self, reader: Any, name: str, title: str, part: str, is_visible: bool) -> None:
        self._reader, self._name, self._part = reader, name, part
        self.title, self.is_visible = title, is_visible
        self.hidden_places: list[range] = []
        """Known once a row has been read."""

    def rows(self) -> Iterator[SheetRow]:
        """Those that are not blank."""
        book = self._reader.wb
        codes = [_number_format(book, style.numFmtId) for style in book._cell_styles]
        with self._reader.archive.open(self._part) as source:
            strings = self._reader.shared_strings
            parser: Any = _Parser(source, strings, True, book.epoch, book._date_formats, book._timedelta_formats)
            for count, (number, cells) in enumerate(parser.parse(), 1):
                if count == 1:
                    hidden = (each for each in parser.column_dimensions.values() if each.get("hidden") in TRUE)
                    self.hidden_places = [range(int(each["min"]) - 1, int(each["max"])) for each in hidden]
                check_size(self._name, rows=count)
                row = SheetRow(number, is_hidden=parser.row_dimensions.pop(str(number), {}).get("hidden") in TRUE)
                for cell in cells:
                    if cell["data_type"] == "f":
                        row.unsaved.append(cell["column"] - 1)
                    elif cell["value"] is not None:
                        style = cell["style_id"] or 0
                        code = codes[style] if style < len(codes) else "General"
                        row.cells[cell["column"] - 1] = SheetCell(cell["value"], code)
                if row.cells or row.unsaved:
                    yield row

    @property
    def merged(self) -> dict[int, list[Span]]:
        """By their first row."""
        return self._survey[0]

    @property
    def filled_cells(self) -> int:
        return self._survey[1]

    @cached_property
    def _survey(self) -> tuple[dict[int, list[Span]], int]:
        """A search of the XML, which is far quicker than parsing it. Merged cells are listed only after the rows."""
        spans: dict[int, list[Span]] = {}
        cells, rest = 0, b""
        with self._reader.archive.open(self._part) as source:
            while chunk := source.read(MEGABYTE):
                whole, _, rest = (rest[-200:] + chunk).rpartition(b">")
                cells += (whole + b">").count(b"</c>") + (whole + b">").count(b":c>")
                for reference in MERGED_RANGE.findall(whole):
                    left, first, right, last = (edge or 0 for edge in range_boundaries(reference.decode()))
                    spans.setdefault(first, []).append(Span(range(left - 1, right), last))
        return spans, cells


@contextmanager
def sheets_of(data: bytes, name: str, max_unpacked_megabytes: int) -> Iterator[list[Sheet]]:
    """They are to be read within the block, where any sign of damage becomes a SetupError."""
    try:
        # openpyxl warns of every style and extension that it does not know.
        with warnings.catch_warnings(action="ignore"):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            if unpacked > max_unpacked_megabytes * MEGABYTE:
                raise SetupError(f"{name} unpacks to more than the limit of {max_unpacked_megabytes} MB. Split it.")
            yield _sheets(data, name)
    except SetupError:
        raise
    except Exception as error:  # A damaged workbook can raise nearly anything, from the zip, the XML or openpyxl.
        raise SetupError(
            f"{name} cannot be read as a workbook ({one_line(error, 100)}). Save it as .xlsx, without a password."
        ) from error


def sheet_named(sheets: list[Sheet], title: str, name: str) -> Sheet:
    if named := [sheet for sheet in sheets if sheet.title.strip().casefold() == title.strip().casefold()]:
        return next((sheet for sheet in named if sheet.title == title), named[0])
    raise SetupError(f"{name} has no sheet named {title}. It has: {titles_of(sheets)}.")


def titles_of(sheets: list[Sheet]) -> str:
    return ", ".join(sheet.title for sheet in sheets)


def _sheets(data: bytes, name: str) -> list[Sheet]:
    reader: Any = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
    reader.read_manifest()
    reader.shared_strings = _Strings(_shared_strings(reader))
    reader.read_workbook()
    apply_stylesheet(reader.archive, reader.wb)
    return [
        Sheet(reader, name, sheet.name, relation.target, sheet.state == "visible")
        for sheet, relation in reader.parser.find_sheets()
        if "chartsheet" not in relation.Type
    ]


def _shared_strings(reader: Any) -> Iterator[str]:
    if part := reader.package.find(SHARED_STRINGS):
        with reader.archive.open(part.PartName[1:]) as source:
            for _, element in iterparse(source):
                if element.tag == SHARED_STRING:
                    yield _text_of(element)
                    element.clear()


def _text_of(string: Any) -> str:
    """Plain or in styled runs, without any guide to its pronunciation. openpyxl's way takes half of all the time."""
    return "".join(
        (part.text if part.tag == TEXT else part.findtext(TEXT)) or "" for part in string if part.tag != GUIDE
    )


def _number_format(book: Any, number: int) -> str:
    if number < BUILTIN_FORMATS_MAX_SIZE:
        return BUILTIN_FORMATS.get(number, "General")
    own = book._number_formats[number - BUILTIN_FORMATS_MAX_SIZE :]
    return str(own[0]) if own else "General"
