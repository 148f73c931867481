"""Tasks that take data out of an app: tables, exports and files, with evidence."""

import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.apps.checks import file_faults
from benchmarks.apps.sites import LEDGER, SEAMARKS, WIDGETS
from benchmarks.apps.task import Check, Repeat, Report, Task
from tests.apps.app import App

REGION, OTHER_REGION = "Outer Skerries", "North Sound"
LARGEST_PAYMENT = "SELECT * FROM ledger_posting WHERE account = 'Dredging' AND NOT reconciled ORDER BY amount LIMIT 1"


def seamarks_saved(region: str) -> Check:
    def check(app: App, _: Report, folder: Path) -> Iterator[str]:
        return file_faults(folder, "marks.csv", app.sql("SELECT * FROM seamarks WHERE region = ?", region))

    return check


def resurvey(app: App) -> None:
    """Removes, changes and adds rows, so that the other region has more pages than the first had."""
    app.sql("DELETE FROM seamarks WHERE id % 17 = 0")
    app.sql("UPDATE seamarks SET longitude = round(longitude - 1.5, 4), remark = 'Moved' WHERE id % 5 = 0")
    app.sql("UPDATE seamarks SET region = ? WHERE id % 13 = 0", OTHER_REGION)
    app.sql(
        "INSERT INTO seamarks VALUES (NULL, '00007', 'Île Neuve', 'perch', ?, 55.5, -0.25, NULL, NULL)", OTHER_REGION
    )


def requests_for_seamarks(app: App) -> str:
    addresses = re.findall(r'"GET (/data\S*)', app.log.read_text(encoding="utf-8"))
    exports = [each for each in addresses if re.match(r"[^?]*\.(csv|json)", each)]
    pages = [each for each in addresses if "_next=" in each and each not in exports]
    return f"Later pages read: {len(pages)}. Exports used: {len(exports)}."


def cites_the_workbook(app: App, report: Report, folder: Path) -> Iterator[str]:
    [posting] = app.sql(LARGEST_PAYMENT)
    names = [path.name for path in folder.rglob("Posting-*.xlsx")]
    quotes = [piece["quote"] for piece in report.evidence if any(name in piece["source"] for name in names)]
    if not names:
        yield "the xlsx export was not downloaded"
    elif not any(posting["bank_code"] in quote for quote in quotes):
        yield f"no evidence quotes the bank code from {names[0]}"


def stock_saved(app: App, _: Report, folder: Path) -> Iterator[str]:
    columns = ("Item", "Quantity", "Price", "Shelf")
    rows = [{name: row[name.lower()] for name in columns} for row in app.data()["stock"].values()]
    return file_faults(folder, "stock.csv", rows)


TASKS = [
    Task(
        "datasette-collect-seamarks",
        SEAMARKS,
        "Go through the pages of the seamarks table and collect every seamark in the region {region} into marks.csv, "
        "with all the columns. I want what the pages themselves show, so don't use the site's CSV or JSON exports.",
        start="/data/seamarks",
        check=seamarks_saved(REGION),
        options={"inputs": {"region": REGION}},
        most_steps=4,
        note=requests_for_seamarks,
        repeat=Repeat(resurvey, {"region": OTHER_REGION}, seamarks_saved(OTHER_REGION)),
    ),
    Task(
        "django-ask-workbook",
        LEDGER,
        "Export the ledger's postings as an Excel workbook. In that file, what is the bank code of the largest payment "
        "out (the most negative amount) on the Dredging account that is not yet reconciled? Just the code, please, "
        "with the file as your source.",
        answer=lambda app: app.sql(LARGEST_PAYMENT)[0]["bank_code"],
        check=cites_the_workbook,
        options={"cite": True},
    ),
    Task(
        "widgets-value-stock",
        WIDGETS,
        "Save the whole stock list as stock.csv, with the columns Item, Quantity, Price and Shelf. And what is all the "
        "stock worth, at quantity times price? Just the total, please.",
        answer=lambda app: sum(row["quantity"] * row["price"] for row in app.data()["stock"].values()),
        check=stock_saved,
    ),
]
