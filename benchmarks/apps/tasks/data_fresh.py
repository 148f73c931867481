"""More tasks on data, to be run only once the faults that those in `data.py` show are mended."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.apps.checks import file_faults, is_same, row_faults, structured, tracing_faults
from benchmarks.apps.sites import DJANGO, GITEA, LEDGER
from benchmarks.apps.task import Report, Task
from tests.apps.app import App, Data, Row
from tests.apps.gitea import REPOSITORY

Schema = dict[str, object]
TEXT, NUMBER = {"type": "string"}, {"type": "number"}
FIRM = "Cordelería Gaviota Süd"
VOUCHER = "P-20417"


def record(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def records(**fields: Schema) -> Schema:
    return {"type": "array", "items": record(**fields)}


def issues_listed(app: App, _: Report, folder: Path) -> Iterator[str]:
    data = app.data()
    rows = [
        {
            "number": issue["number"],
            "title": issue["title"],
            "url": f"{app.origin}/{REPOSITORY}/issues/{issue['number']}",
        }
        for key, issue in data["issue"].items()
        if issue["repository"] == REPOSITORY and not issue["is_closed"] and key not in data["pull"]
    ]
    return file_faults(folder, "issues.xlsx", rows)


def fuel_traced(app: App, report: Report, _: Path) -> Iterator[str]:
    rows = app.sql("SELECT reference, booked, amount FROM ledger_posting WHERE party = ? AND account = 'Fuel'", FIRM)
    total = round(sum(row["amount"] for row in rows), 2)
    answer = structured(report) or {"postings": [], "total": 0}
    yield from row_faults(answer["postings"], rows)
    if not is_same(round(answer["total"], 2), total):
        yield f"the total is {total}"
    yield from tracing_faults(report, computed=["/total"])


def statement_lines(data: Data) -> list[tuple[Row, float]]:
    """Every eighth posting, with the amount that the bank has. Some differ."""
    postings = [(key, row) for key, row in data["posting"].items() if key % 8 == 0]
    return [(row, round(row["amount"] - (0 if key % 11 else key / 100), 2)) for key, row in postings]


def statement(data: Data) -> bytes:
    """As Excel saves a plain CSV file in much of Europe."""
    lines = ["Code;Bénéficiaire;Montant (€)"]
    for row, amount in statement_lines(data):
        payee = row["party"].upper().replace('"', '""')
        lines.append(f'{row["bank_code"]};"{payee}";{amount:.2f}'.replace(".", ","))
    return "\r\n".join([*lines, ""]).encode("cp1252")


def differences_saved(app: App, _: Report, folder: Path) -> Iterator[str]:
    rows = [
        {"reference": row["reference"], "payee": row["party"].upper(), "ledger": row["amount"], "bank": amount}
        for row, amount in statement_lines(app.data())
        if amount != row["amount"]
    ]
    return file_faults(folder, "differences.csv", rows)


def entries_traced(app: App, report: Report, _: Path) -> Iterator[str]:
    rows = app.sql(
        """SELECT boat.name AS boat, handicap FROM club_entry JOIN marina_boat boat ON boat.id = boat_id
        JOIN club_regatta race ON race.id = regatta_id WHERE race.name = 'Autumn Cup' AND starts LIKE '2026-%'"""
    )
    yield from row_faults(structured(report) or [], rows)
    yield from tracing_faults(report)


TASKS = [
    Task(
        "gitea-list-issues",
        GITEA,
        f"List all the open issues of {REPOSITORY}, each with its number, title and full address.",
        check=issues_listed,
        options={"schema": records(number={"type": "integer"}, title=TEXT, url=TEXT), "out": "issues.xlsx"},
    ),
    Task(
        "django-trace-fuel",
        LEDGER,
        f"List the postings of {FIRM} on the Fuel account, with their dates as YYYY-MM-DD, and what they add up to.",
        check=fuel_traced,
        options={
            "schema": record(postings=records(reference=TEXT, booked=TEXT, amount=NUMBER), total=NUMBER),
            "cite": True,
        },
    ),
    Task(
        "django-match-statement",
        LEDGER,
        "Compare the bank's statement.csv with the CSV export of the ledger's postings, matching them by bank code. "
        "Save the lines whose amounts differ as differences.csv, with the columns reference, payee (as the bank spells "
        "it), ledger and bank. Write both amounts with a decimal point.",
        check=differences_saved,
        files={"statement.csv": statement},
    ),
    Task(
        "django-trace-entries",
        DJANGO,
        "Which boats were entered in the 2026 Autumn Cup, and with what handicaps?",
        check=entries_traced,
        options={"schema": records(boat=TEXT, handicap=NUMBER), "cite": True},
    ),
    Task(
        "django-read-voucher",
        LEDGER,
        f"Which cheque number is on the voucher for posting {VOUCHER}? Just the number, please.",
        answer=lambda app: app.sql("SELECT cheque FROM ledger_posting WHERE reference = ?", VOUCHER)[0]["cheque"],
    ),
]
