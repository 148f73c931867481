"""The rows of a batch's input file, each with an id of its own and either a job or the reason why it has none."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path, PureWindowsPath

from browser_agent.batch.reading.columns import TASK_COLUMNS, Columns, RoutineColumns
from browser_agent.batch.reading.csv_input import csv_records
from browser_agent.batch.reading.jsonl_input import jsonl_records
from browser_agent.batch.reading.tables import MAX_ROWS, Record
from browser_agent.core.files import Notify
from browser_agent.core.text import counted, fold, one_line
from browser_agent.data.reading.grids import TOTAL
from browser_agent.errors import SetupError
from browser_agent.safety.redaction import Secrets

MAX_ID_CHARACTERS = 200
WEB_ADDRESS_PATH = re.compile(r"^https?://[^/?#]*([^?#]*).*", re.IGNORECASE)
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
    inputs: tuple[tuple[str, str], ...] = ()
    """For a routine: each name with its text."""
    facts: tuple[str, ...] = ()
    """Those stated with the claim."""
    name: str = ""
    """What the list calls the guest. It is shown with the result, and never to the model."""
    has_own_id: bool = False
    """Whether the user gave the id. One that we made is a hash, which tells a reader nothing."""

    @property
    def title(self) -> str:
        """What a reader knows the row by. Empty for a row that holds nothing."""
        inputs = ", ".join(text for _, text in self.inputs if text)
        return self.name or (self.id if self.has_own_id else self.claim or self.task or inputs or self.url)

    @property
    def anchor(self) -> str:
        """Its place in the summary. Unlike its number, this stays when rows are added above it."""
        return f"row-{_digest(self.id)}"

    @property
    def image_names(self) -> list[str]:
        """Without the author's folders, or a URL's login and query."""
        paths = (WEB_ADDRESS_PATH.sub(r"\1", name).strip('"') for name in self.images)
        return [PureWindowsPath(path).name or "an image" for path in paths]

    @property
    def folder_name(self) -> str:
        """A name for the row's recording that is safe and distinct on any file system, whatever the id holds."""
        readable = "-".join(re.findall("[a-z0-9]+", fold(self.id)))[:40]
        return f"{readable or 'row'}-{_digest(self.id)}"

    def redacted(self, secrets: Secrets) -> "Row":
        """For the summary and the CSV, which show what the row asks."""
        task, claim, url, name = map(secrets.redact, (self.task, self.claim, self.url, self.name))
        facts, images = tuple(map(secrets.redact, self.facts)), tuple(map(secrets.redact, self.images))
        inputs = tuple((key, secrets.redact(text)) for key, text in self.inputs)
        return replace(self, task=task, claim=claim, url=url, name=name, facts=facts, images=images, inputs=inputs)

    def image_sources(self, folder: Path) -> list[str | Path]:
        return [name if re.match("https?://", name, re.IGNORECASE) else _located(name, folder) for name in self.images]


def read_rows(
    path: Path,
    sheet: str | None = None,
    notify: Notify = lambda _: None,
    inputs: Sequence[str] | None = None,
    encoding: str | None = None,
) -> list[Row]:
    """`inputs` are those of the routine that the rows are for. Without one, they are tasks and claims."""
    columns = TASK_COLUMNS if inputs is None else RoutineColumns(inputs)
    records = list(islice(_records(path, sheet, columns, notify, encoding), MAX_ROWS + 1))
    if len(records) > MAX_ROWS:
        raise SetupError(f"{path} has more than the limit of {MAX_ROWS:,} rows. Split it.")
    if not records:
        raise SetupError(f"{path} has no rows.")
    filled = {column for record in records for column, text in record.values if column and text}
    if unused := sorted(column for column in filled if not columns.field_of(column) and not columns.is_name(column)):
        notify(f"Columns that are not used: {one_line(', '.join(unused))}")
    ids = _Ids()
    if isinstance(columns, RoutineColumns):
        records[-1].problem = records[-1].problem or _total_problem(records[-1])
        rows = [ids.given_to(_routine_row(record, columns)) for record in records]
        _tell_of_empty_inputs(rows, notify)
        return rows
    rows = [ids.given_to(_task_row(record)) for record in records]
    _tell_of_unused_facts(rows, records, notify)
    return rows


def _records(path: Path, sheet: str | None, columns: Columns, notify: Notify, encoding: str | None) -> Iterator[Record]:
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        from browser_agent.batch.reading.xlsx_input import xlsx_records  # openpyxl is slow to import.

        return xlsx_records(path, sheet, columns, notify)
    if suffix in (".xls", ".xlsb", ".ods", ".numbers"):
        raise SetupError(f"{path}: {suffix} files cannot be read. Save it as .xlsx or as CSV.")
    if sheet is not None:
        raise SetupError(f"--sheet is for .xlsx workbooks, and {path} is not one.")
    if suffix in (".jsonl", ".ndjson", ".json"):
        return jsonl_records(path, columns, notify, encoding)
    return csv_records(path, columns, notify, encoding)


class _Ids:
    """Hands out each id once."""

    def __init__(self) -> None:
        self._row_of: dict[str, int] = {}
        self._occurrences: Counter[str] = Counter()

    def given_to(self, row: Row) -> Row:
        """The row comes with the id that its cell holds, if any."""
        given, problem = row.id, row.problem
        if len(given) > MAX_ID_CHARACTERS:
            given, problem = "", f"Its id is longer than the limit of {MAX_ID_CHARACTERS} characters."
        if given in self._row_of:
            problem = f"Row {self._row_of[given]} already has the id {given!r}. Give each row its own."
        return replace(
            row, id=self._take(given or row.fingerprint, row.number), problem=problem, has_own_id=bool(given)
        )

    def _take(self, wanted: str, number: int) -> str:
        free = wanted
        while free in self._row_of:
            self._occurrences[wanted] += 1
            free = f"{wanted}#{self._occurrences[wanted] + 1}"
        self._row_of[free] = number
        return free


def _filled_cells(record: Record, columns: Columns) -> list[tuple[str, str]]:
    return [(field, text) for column, text in record.values if text and (field := columns.field_of(column))]


def _task_row(record: Record) -> Row:
    cells = _filled_cells(record, TASK_COLUMNS)
    given, task, claim, url = (dict(cells).get(field, "") for field in ("id", "task", "claim", "url"))
    if task:
        cells = [(field, text) for field, text in cells if field != "fact"]
    images, facts = _listed(cells, "image"), tuple(dict.fromkeys(_listed(cells, "fact")))
    asked: list[object] = [task, claim, url, images]
    if claim and facts:  # Any other row has the fingerprint that its stored result has.
        asked.append(sorted(facts))
    fingerprint = _digest(asked if task or claim else record.values)
    problem = record.problem or _job_problem(task, claim, facts) or _spreadsheet_error(cells)
    name = next((text for column, text in record.values if text and TASK_COLUMNS.is_name(column)), "")
    return Row(record.number, given, fingerprint, task, claim, url, images, problem, facts=facts, name=name)


def _listed(cells: list[tuple[str, str]], wanted: str) -> tuple[str, ...]:
    """One for each line of each of the field's cells."""
    lines = (line.strip() for field, text in cells if field == wanted for line in text.split("\n"))
    return tuple(filter(None, lines))


def _routine_row(record: Record, columns: RoutineColumns) -> Row:
    cells = _filled_cells(record, columns)
    texts = dict(cells)
    inputs, url = tuple((name, texts.get(name, "")) for name in columns.inputs), texts.get(columns.url, "")
    problem = record.problem or _spreadsheet_error(cells)
    # Such a row is a note below the table, and must not submit an empty form.
    if not problem and not (any(text for _, text in inputs) if inputs else cells):
        problem = f"It has no value for {' or '.join(columns.inputs or ['id', 'url'])}."
    # Not of the routine's code: healing changes that, and the rows that are done stay done.
    fingerprint = _digest(record.values if problem else [url, sorted(inputs)])
    return Row(record.number, texts.get(columns.id, ""), fingerprint, url=url, problem=problem, inputs=inputs)


def _total_problem(last: Record) -> str | None:
    texts = [text for _, text in last.values]
    if "" in texts and TOTAL.fullmatch(next(filter(None, texts), "")):
        return "It looks like the table's total. Delete it, or move it up if it is meant to run."
    return None


def _tell_of_empty_inputs(rows: list[Row], notify: Notify) -> None:
    empty = Counter(name for row in rows if not row.problem for name, text in row.inputs if not text)
    if empty:
        counts = ", ".join(f"{name} in {counted(count, 'row')}" for name, count in empty.items())
        notify(f"Empty cells are passed as empty text: {counts}.")


def _tell_of_unused_facts(rows: list[Row], records: list[Record], notify: Notify) -> None:
    tasks = (record for row, record in zip(rows, records, strict=True) if row.task)
    if unused := [str(record.number) for record in tasks if _listed(_filled_cells(record, TASK_COLUMNS), "fact")]:
        notify(f"Only a claim's facts are checked, not those of these tasks' rows: {one_line(', '.join(unused), 100)}.")


def _job_problem(task: str, claim: str, facts: tuple[str, ...]) -> str | None:
    if task and claim:
        return "It has both a task and a claim. Keep one."
    if facts and not claim:
        return "It has facts but no claim. Put all of a guest's facts in the row that has the claim."
    return None if task or claim else "It has neither a task nor a claim."


def _spreadsheet_error(cells: list[tuple[str, str]]) -> str | None:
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
