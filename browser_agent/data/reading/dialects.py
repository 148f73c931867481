"""Which separator CSV text has, when its columns are unknown. `csv.Sniffer` fails on titles and on one column."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from browser_agent.data.reading.csv_rows import NO_SEPARATOR, SEPARATORS, CsvRow, Dialect, csv_rows
from browser_agent.data.reading.headers import HEADER_WITHIN, is_figure
from browser_agent.errors import SetupError

SAMPLE_ROWS = 200
SAMPLE_CHARACTERS = 2_000_000
# Excel's own way to name the separator.
DECLARATION = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*\s*', re.IGNORECASE)
QUOTED = re.compile(r'"[^"]*"')
FLAW_WEIGHT = 3


def declared_separator(lines: Sequence[str]) -> str | None:
    return found[1] if lines and (found := DECLARATION.fullmatch(lines[0][:1000])) else None


def dialect_of(lines: Sequence[str], declared: str | None = None) -> Dialect:
    sample = _sample(lines)
    tops = {separator: _top(sample, Dialect(separator, skips_spaces=True)) for separator in SEPARATORS}
    if not declared and _is_unquoted_tsv(lines, sample):
        return Dialect("\t", has_quotes=False)
    # In a tie the first wins: commas are the likeliest to be part of a text or a number.
    fitting = [separator for separator, top in tops.items() if _divides(top, _top(sample, Dialect(separator)))]
    separator = declared or max(fitting, key=lambda each: _fit(tops[each]), default=NO_SEPARATOR)
    return Dialect(separator, skips_spaces=_is_spaced(sample, separator))


def _sample(lines: Sequence[str]) -> list[str]:
    sample, room = [], SAMPLE_CHARACTERS
    for line in lines:
        if room <= 0:
            break
        sample.append(line[:room])
        room -= len(line)
    return sample


def _top(sample: list[str], dialect: Dialect) -> list[CsvRow]:
    rows: list[CsvRow] = []
    try:
        rows.extend(islice((row for row in csv_rows(sample, "", dialect) if row.cells), SAMPLE_ROWS))
    except SetupError as error:  # Under the wrong separator, quotes seem to be misplaced.
        rows.append(CsvRow(rows[-1].number + 1 if rows else 1, [""], str(error)))
    return rows


def _is_unquoted_tsv(lines: Sequence[str], sample: list[str]) -> bool:
    """Databases write tabs and no quotes, so that a quote is a character like any other."""
    tabs = sample[0].count("\t") if sample else 0
    if not tabs or any(line.count("\t") != tabs for line in lines if line.strip()):
        return False
    try:
        return any(row.problem for row in csv_rows(lines, "", Dialect("\t")))
    except SetupError:
        return True


def _divides(top: list[CsvRow], unstripped: list[CsvRow]) -> bool:
    """Whether the separator makes columns, and is not just found in the text of a single one."""
    split = [place for place, row in enumerate(top) if len(row.cells) > 1]
    if not split or split[0] >= HEADER_WITHIN:
        return False
    first = top[split[0]]
    follows_gap = split[0] > 0 and top[split[0] - 1].number < first.number - 1
    is_prose = any(row.number == first.number and _has_spaces(row) for row in unstripped)
    if split[0] == 0:
        return len(split) > 1 or len(top) == 1 or not (is_prose or top[1].number > first.number + 1)
    if follows_gap:
        return len(split) * 2 > len(top) - split[0]
    # What is above has to be a title, and this a header. In doubt it is one column, by which nothing is lost.
    below = [top[place].cells for place in split[1:]]
    if not below or len(split) * 4 < (len(top) - split[0]) * 3 or first.cells in below:
        return False
    is_header = not is_prose and not all(map(is_figure, first.cells))
    is_even = len(first.cells) > 2 and all(len(cells) == len(first.cells) for cells in below)
    has_title = split[0] > 1 or " " in top[0].cells[0].strip()
    columns = zip(first.cells, *below, strict=False)
    heads_figures = any(not is_figure(name) and all(map(is_figure, cells)) for name, *cells in columns)
    return (is_header or is_even) and (has_title or heads_figures)


def _fit(top: list[CsvRow]) -> tuple[bool, int]:
    """Whether the rows are without a flaw, and then a score."""
    split = [place for place, row in enumerate(top) if len(row.cells) > 1]
    even = max(Counter(len(top[place].cells) for place in split).values())
    holes = split[-1] - split[0] + 1 - len(split)
    broken = sum(bool(row.problem) for row in top)
    if even == len(top) and not broken:
        return True, -sum('"' in cell for row in top for cell in row.cells)  # The wrong one leaves quotes behind.
    return False, len(split) + even - FLAW_WEIGHT * (holes + broken)


def _has_spaces(row: CsvRow) -> bool:
    later = [cell for cell in row.cells[1:] if cell]
    return bool(later) and all(cell.startswith(" ") for cell in later)


def _is_spaced(sample: list[str], separator: str) -> bool:
    """Whether a space follows each separator, as when a person typed the file."""
    unquoted = QUOTED.sub("", "".join(sample[:SAMPLE_ROWS]))
    header = next((line for line in unquoted.splitlines() if separator in line), "")
    followers = re.findall(rf"{re.escape(separator)}([^\r\n{re.escape(separator)}])", unquoted)
    return f"{separator} " in header and set(followers) == {" "}
