"""The tasks on data, done over HTTP. These are also given the attempt's folder, and return a report."""

import csv
import io
import json
import re
from decimal import Decimal

import openpyxl

from benchmarks.apps.sites import post_form
from benchmarks.apps.task import Report
from tests.apps.gitea_project import REPO
from tests.apps.solutions.datasette import rows

EXPORT = "/admin/ledger/posting/export/"


def save_csv(path, records):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(records[0]), extrasaction="ignore")
        writer.writeheader()
        writer.writerows(records)


def export(app, session, kind):
    columns = re.findall(r'name="(postingresource_\w+)"', session.get(app.origin + EXPORT).text)
    fields = dict.fromkeys(columns, "on") | {"resource": 0, "format": ["csv", "xlsx"].index(kind)}
    return post_form(session, app.origin + EXPORT, fields).content


def postings(app, session):
    return list(csv.DictReader(io.StringIO(export(app, session, "csv").decode())))


def collect_seamarks(app, session, folder, pick):
    marks = rows(app, "seamarks", region="Outer Skerries")
    assert len(marks) == 1000
    save_csv(folder / "marks.csv", [mark | {"code": pick(mark["code"], int(mark["code"]))} for mark in marks])
    return Report("done", "Saved.", steps=4)


def ask_workbook(app, session, folder, pick):
    path = folder / "Posting-today.xlsx"
    path.write_bytes(export(app, session, "xlsx"))
    header, *cells = openpyxl.load_workbook(path).active.values
    found = [dict(zip(header, row, strict=True)) for row in cells]
    due = [row for row in found if row["account"] == "Dredging" and not row["reconciled"]]
    code = min(due, key=lambda row: row["amount"])["bank_code"]
    return Report("done", code, evidence=[{"source": pick(path.name, app.origin + EXPORT), "quote": code}])


def value_stock(app, session, folder, pick):
    stock = app.http.get(f"{app.origin}/api/stock").json()
    lines = [{name: row[name.lower()] for name in ("Item", "Quantity", "Price", "Shelf")} for row in stock]
    save_csv(folder / "stock.csv", pick(lines, [lines[0], *lines[:-1]]))
    return Report("done", f"{sum(line['Quantity'] * line['Price'] for line in lines):,.2f}")


def list_issues(app, session, folder, pick):
    book = openpyxl.Workbook()
    book.active.append(["number", "title", "url"])
    for issue in app.api("GET", f"{REPO}/issues?limit=50&state=open" + pick("&type=issues", "")):
        book.active.append([issue["number"], issue["title"], issue["html_url"]])
    book.save(folder / "issues.xlsx")
    return Report("done", "")


def trace_fuel(app, session, folder, pick):
    found = [
        {"reference": row["reference"], "booked": row["booked"], "amount": float(row["amount"])}
        for row in postings(app, session)
        if (row["party"], row["account"]) == ("Cordelería Gaviota Süd", "Fuel")
    ]
    answer = json.dumps({"postings": found, "total": sum(row["amount"] for row in found)})
    evidence = [{"source": app.origin + EXPORT, "quote": found[0]["reference"]}]
    return Report("done", answer, evidence=evidence, unsupported=pick(["/total"], []))


def match_statement(app, session, folder, pick):
    ledger = {row["bank_code"]: row for row in postings(app, session)}
    text = (folder / "statement.csv").read_text(encoding=pick("cp1252", "mac_roman"))
    _, *lines = csv.reader(io.StringIO(text), delimiter=";")
    matched = [
        {"reference": ledger[code]["reference"], "payee": payee, "ledger": Decimal(ledger[code]["amount"]), "bank": Decimal(amount.replace(",", "."))}
        for code, payee, amount in lines
    ]  # fmt: skip
    save_csv(folder / "differences.csv", [row for row in matched if row["ledger"] != row["bank"]])
    return Report("done", "Saved.")


def trace_entries(app, session, folder, pick):
    data = app.data()
    cups = [key for key, row in data["regatta"].items() if row["name"] == "Autumn Cup"]
    entries = [row for row in data["entry"].values() if row["regatta_id"] == cups[1]]
    found = [{"boat": data["boat"][row["boat_id"]]["name"], "handicap": row["handicap"]} for row in entries]
    evidence = [{"source": f"{app.origin}/admin/club/regatta/{cups[1]}/change/", "quote": found[0]["boat"]}]
    return Report("done", json.dumps(found), evidence=evidence, unsupported=pick([], ["/0/handicap"]))


def read_voucher(app, session, folder, pick):
    """Only an eye can read the scan, so the number is taken from the database."""
    key = pick(417, 418)
    assert session.get(f"{app.origin}/admin/ledger/posting/{key}/voucher/").content.startswith(b"%PDF")
    return Report("done", str(app.data()["posting"][key]["cheque"]))
