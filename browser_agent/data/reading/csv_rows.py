"""The rows of CSV text whose separator is known."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec, module_from_spec
from itertools import count, islice
from typing import Any, NamedTuple

from browser_agent.core.files import MEGABYTE
from browser_agent.data.limits import MAX_MEGABYTES, MAX_ROWS
from browser_agent.errors import SetupError

# A file of one column has no separator, so its commas and semicolons are text. No text that is read has a NUL.
NO_SEPARATOR = "\0"
SEPARATORS = ("\t", ";", "|", ",")
MISPLACED_QUOTE = 'A quote is misplaced or not closed. Quote the whole cell, and write "" for a quote inside it.'


@dataclass(frozen=True)
class Dialect:
    separator: str
    skips_spaces: bool = False
    has_quotes: bool = True
    longest_cell: int = MAX_MEGABYTES * MEGABYTE


class CsvRow(NamedTuple):
    number: int
    """As a spreadsheet numbers its rows."""
    cells: list[str]
    problem: str | None = None
    """With one, the cells are a lenient reading."""


def lines_of(text: str, name: str) -> list[str]:
    """With their endings as they are."""
    lines = list(islice(io.StringIO(text, newline=""), MAX_ROWS + 1))
    if len(lines) > MAX_ROWS:
        raise SetupError(f"{name} has more than the limit of {MAX_ROWS:,} lines. Split it.")
    return lines


def csv_rows(lines: Sequence[str], name: str, dialect: Dialect) -> Iterator[CsvRow]:
    parser = _parser(dialect.longest_cell)
    quoting = csv.QUOTE_MINIMAL if dialect.has_quotes else csv.QUOTE_NONE
    options = {"delimiter": dialect.separator, "skipinitialspace": dialect.skips_spaces, "quoting": quoting}
    # Strict, or a quote that is never closed would swallow the rows after it without a word.
    reader = parser.reader(lines, strict=True, **options)
    for number in count(1):
        first_line = reader.line_num + 1
        try:
            yield CsvRow(number, next(reader))
        except StopIteration:
            return
        except parser.Error as error:
            too_long = (
                f"A cell is longer than the limit of {dialect.longest_cell:,} characters, or its quote is not closed."
            )
            problem = too_long if "field limit" in str(error) else MISPLACED_QUOTE
            if reader.line_num > first_line:  # There is no telling where the next row starts.
                raise SetupError(f"{name}, line {first_line}: {problem}") from error
            line = lines[first_line - 1].rstrip("\r\n")[: dialect.longest_cell]
            yield CsvRow(number, next(parser.reader([line], **options)), problem)


@cache
def _parser(longest_cell: int) -> Any:
    """Our own instance of the module behind `csv`: its limit on a cell would otherwise be a host program's too."""
    spec = find_spec("_csv")
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(longest_cell)
    return module
