"""The rows of a batch's input file, each with an id of its own and either a job or the reason why it has none."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from browser_agent.batch.csv_input import csv_records
from browser_agent.batch.jsonl_input import jsonl_records
from browser_agent.batch.tables import MAX_ROWS, Record, field_of
from browser_agent.core.text import fold, one_line
from browser_agent.errors import SetupError
from browser_agent.safety.redaction import Secrets

MAX_ID_CHARACTERS = 200
SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NULL|NUM|SPILL|CALC|ERROR)!)")


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    id: str
    fingerprint: str
    """Of what the row asks, so that an edit under the same id is noticed."""
    task: str = ""
    claim: str = ""
    url: str = ""
    images: tuple[str, ...] = ()
    problem: str | None = None

    @property
    def folder_name(self) -> str:
        """A name for the row's recording that is safe and distinct on any file system, whatever the id holds."""
        readable = "-".join(re.findall("[a-z0-9]+", fold(self.id)))[:40]
        return f"{readable or 'row'}-{_digest(self.id)}"

    def redacted(self, secrets: Secrets) -> "Row":
        """For the summary and the CSV, which show the task or claim."""
        return replace(self, task=secrets.redact(self.task), claim=secrets.redact(self.claim))

    def image_sources(self, folder: Path) -> list[str | Path]:
        return [name if re.match("https?://", name, re.IGNORECASE) else _located(name, folder) for name in self.images]


def read_rows(path: Path, sheet: str | None = None, notify: Callable[[str], None] = lambda _: None) -> list[Row]:
    records = list(islice(_records(path, sheet), MAX_ROWS + 1))
    if len(records) > MAX_ROWS:
        raise SetupError(f"{path} has more than the limit of {MAX_ROWS:,} rows. Split it.")
    if not records:
        raise SetupError(f"{path} has no rows.")
    filled = {column for record in records for column, text in record.values if column and text}
    if unused := sorted(column for column in filled if not field_of(column)):
        notify(f"Columns that are not used: {one_line(', '.join(unused))}")
    ids = _Ids()
    return [_row(record, ids) for record in records]


def _records(path: Path, sheet: str | None) -> Iterator[Record]:
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        from browser_agent.batch.xlsx_input import xlsx_records  # openpyxl is slow to import.

        return xlsx_records(path, sheet)
    if suffix in (".xls", ".xlsb", ".ods", ".numbers"):
        raise SetupError(f"{path}: {suffix} files cannot be read. Save it as .xlsx or as UTF-8 CSV.")
    if sheet is not None:
        raise SetupError(f"--sheet is for .xlsx workbooks, and {path} is not one.")
    return jsonl_records(path) if suffix in (".jsonl", ".ndjson", ".json") else csv_records(path)


class _Ids:
    """Hands out each id once."""

    def __init__(self) -> None:
        self.row_of: dict[str, int] = {}
        self._occurrences: Counter[str] = Counter()

    def take(self, wanted: str, number: int) -> str:
        free = wanted
        while free in self.row_of:
            self._occurrences[wanted] += 1
            free = f"{wanted}#{self._occurrences[wanted] + 1}"
        self.row_of[free] = number
        return free


def _row(record: Record, ids: _Ids) -> Row:
    cells = [(field, text) for column, text in record.values if text and (field := field_of(column))]
    given, task, claim, url = (dict(cells).get(field, "") for field in ("id", "task", "claim", "url"))
    lines = [line.strip() for field, text in cells if field == "image" for line in text.split("\n")]
    images = tuple(filter(None, lines))
    fingerprint = _digest([task, claim, url, images] if task or claim else record.values)
    problem = record.problem or _problem(cells, task, claim)
    if len(given) > MAX_ID_CHARACTERS:
        given, problem = "", f"Its id is longer than the limit of {MAX_ID_CHARACTERS} characters."
    if given in ids.row_of:
        problem = f"Row {ids.row_of[given]} already has the id {given!r}. Give each row its own."
    unique = ids.take(given or fingerprint, record.number)
    return Row(record.number, unique, fingerprint, task, claim, url, images, problem)


def _problem(cells: list[tuple[str, str]], task: str, claim: str) -> str | None:
    if task and claim:
        return "It has both a task and a claim. Keep one."
    if not task and not claim:
        return "It has neither a task nor a claim."
    errors = (
        f"Its {field} is the spreadsheet error {text}" for field, text in cells if SPREADSHEET_ERROR.fullmatch(text)
    )
    return next(errors, None)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def _located(name: str, folder: Path) -> Path:
    # Windows writes backslashes, and its "Copy as path" adds quotes.
    name = name.strip('"').replace("\\", "/")
    return Path(name).expanduser() if name.startswith("~/") else folder / name
