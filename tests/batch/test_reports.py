"""What is kept beside the results: where it goes, when it is written, and what it counts."""

import csv
import shutil
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from browser_agent import Result, SetupError
from browser_agent.batch.output import OutputFile, RowResult
from browser_agent.batch.plan import Plan
from browser_agent.batch.reports import row_reports
from browser_agent.batch.reports.ledger import Ledger
from browser_agent.batch.reports.places import claim_places
from browser_agent.batch.rows import Row, read_rows
from browser_agent.batch.running import run_batch
from browser_agent.batch.terminal import TerminalBar
from browser_agent.model.spending import Spending
from browser_agent.results import Usage
from browser_agent.safety.redaction import Secrets
from browser_agent.settings import Settings
from browser_agent.storage.folder import RunFolder, RunInfo
from tests.support.servers import FIXTURES

USAGE = Usage(input_tokens=100, output_tokens=10)


def reports_of(name):
    Path(name).touch()
    return claim_places(Path(name)).reports.name


def finish(batch, home, answer="ok"):
    """Leaves every row as an earlier release does, or a kill just after its line: with a run, but no report."""
    folders, lines = [], []
    for row in read_rows(batch.file):
        info = RunInfo(task=row.task or row.claim, model="test-model", started=datetime.now(UTC))
        folders.append(folder := RunFolder(home, info, [], Secrets()))
        result = Result(status="done", answer=answer, usage=USAGE, run_dir=str(folder.path))
        folder.finish(result, 1)
        lines.append(RowResult(id=row.id, row=row.number, fingerprint=row.fingerprint, **dict(result)).line())
    batch.out.write_bytes(b"".join(lines))
    return [folder.path for folder in folders]


def test_batches_and_the_users_files_keep_their_places():
    assert [reports_of(name) for name in ("a.jsonl", "a.json", "a.jsonl")] == [
        "a.reports",
        "a.json.reports",
        "a.reports",
    ]
    Path("a.jsonl").unlink()
    assert reports_of("a.json") == "a.json.reports"
    shutil.copytree("a.json.reports", "copy.reports")
    assert reports_of("copy.jsonl") == "copy.reports"

    Path("c.reports").mkdir()
    Path("released.jsonl").touch()
    mine = dict.fromkeys(["b.summary.html", "c.reports/batch.json", "d.reports", "copy.summary.html"], "Mine")
    mine["released.summary.html"] = '<b>browser-agent</b> <span class="muted">released.jsonl</span>'
    for name, text in mine.items():
        Path(name).write_text(text)
    assert [reports_of(f"{stem}.jsonl") for stem in "bcd"] == [f"{stem}.jsonl.reports" for stem in "bcd"]
    assert (reports_of("released.2"), reports_of("released.jsonl")) == ("released.2.reports", "released.reports")
    with pytest.raises(SetupError, match="is not this batch's summary"):
        reports_of("copy.jsonl")
    assert ({name: Path(name).read_text() for name in mine}, list(Path().glob(".*"))) == (mine, [])


def test_missing_reports_are_written_once_from_the_runs_that_are_left(batch, home, monkeypatch):
    batch.write(*"abc")
    _, pruned, damaged = finish(batch, home.with_name("old home"))
    shutil.rmtree(pruned)
    (damaged / "run.json").write_text("{")
    home.with_name("old home").rename(home)
    assert batch.run().status == "done"
    gone, unwritten = batch.notices
    assert gone == "Rows that have no report, because their runs are no longer on this machine: 2."
    assert unwritten.startswith("Rows whose reports could not be written: 3.") and "not valid JSON" in unwritten
    assert (batch.summary.count(">Report<"), batch.summary.count("No report.")) == (1, 2)

    monkeypatch.setattr(row_reports, "write_report", lambda *_, **__: pytest.fail("It was written again."))
    batch.write("b", "a")
    batch.run()
    (report,) = Path("out.reports").glob("*/report.html")
    assert "Row 2: a<" in report.read_text() and "Row 1" not in report.read_text()


def test_findings_and_notes_are_shown_and_an_outdated_row_is_not_done(batch, home, capsys):
    guest = {"claim": "Night Heron", "fact": "speaks <first>"}
    batch.write({"id": "a", **guest}, {"id": "b", **guest})
    facts = [{"fact": "speaks <first>", "finding": "confirmed"}]
    finish(batch, home, {"verdict": "match", "reason": "Listed.", "facts": facts, "notes": ["A listing.", "No more."]})
    batch.write({"id": "a", **guest}, {"id": "b", **guest, "name": "Tern", "fact": "speaks last"})
    with TerminalBar() as terminal:
        result = run_batch(Plan(batch.file, batch.out, Settings(), csv=Path("out.csv")), terminal)
    assert (result.status, result.answer["done"], result.answer["outdated"]) == ("done", 2, 1)
    assert "<dt>Done</dt><dd>1<" in batch.summary
    (old_report,) = (path.read_text() for path in Path("out.reports").glob("b-*/report.html"))
    assert "Row 2: b · outdated" in old_report and "Tern" not in old_report
    closing = capsys.readouterr().err.splitlines()[-2:]
    assert closing == ["1/2 done · 0 failed · 1 outdated · 0 tokens", "With earlier commands: 220 tokens"]
    assert [batch.summary.count(text) for text in ("Confirmed:</b> speaks &lt;first", "A listing.")] == [1, 1]
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [(row["facts"], row["notes"]) for row in csv.DictReader(file)] == [
            ("confirmed: speaks <first>", "A listing.\nNo more."),
            ("not checked: speaks last", ""),
        ]


def test_the_ledger_counts_each_run_once_wherever_a_kill_tore_it():
    notices = []
    ledger = Ledger(Path(), notices.append)
    with OutputFile(Path("out.jsonl")) as output:
        output.save(RowResult(id="a", row=1, status="failed", run_dir="C:\\runs\\old", usage=USAGE, attempts=2))
        ledger.balance(output)
        ledger.record("a", "/runs/killed", USAGE, 0.25)
        for usage in (USAGE, USAGE + USAGE):
            ledger.record("a", "/runs/last", usage, 0.5)
        output.save(RowResult(id="a", row=1, status="done", run_dir="/runs/last", usage=USAGE + USAGE, cost_usd=0.5))
        whole = ledger.path.read_bytes()
        for ending in (b"", whole[:30], b"my notes\n"):
            ledger.path.write_bytes(whole + ending)
            totals = ledger.balance(output)
            assert (totals.usage.total, totals.cost, totals.attempts) == (440, 0.75, {"a": 4})
        assert (len(notices), len(ledger.path.read_bytes().splitlines())) == (1, 3)
        ledger.path.write_bytes(whole.replace(b'"version":1', b'"version":2'))
        with pytest.raises(SetupError, match="newer than this release"):
            ledger.balance(output)


def test_a_gallery_spares_the_browser_only_where_no_row_has_facts(batch):
    plan = Plan(batch.file, batch.out, Settings(chrome="/gone"), gallery=FIXTURES / "demo/gallery")
    row = Row(1, "a", "", claim="Thistlewick")
    plan.check_can_run([row], Spending())
    with pytest.raises(SetupError, match="names /gone"):
        plan.check_can_run([row, replace(row, facts=("speaks",))], Spending())
