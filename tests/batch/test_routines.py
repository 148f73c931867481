import csv
import json
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from browser_agent import SetupError
from browser_agent.batch.output import OutputFile, RowResult
from tests.support.processes import kill, run_cli, start_cli, wait_for
from tests.support.servers import HANG

FORM = "<form method=post action=/book><label>Name <input name=guest></label><button>{}</button></form>"
BOOK = """if guest == "Nobody":
    give_up("Nobody is not a guest.")
write(guest, into="Name")
click("Book")
final_answer(S("h1").value)
"""


def booked(site):
    return [dict(parse_qsl(request.body.decode()))["guest"] for request in site.received if request.path == "/book"]


@pytest.fixture
def book(site):
    site.page(FORM.format("Book"))
    site.routes["/book"] = lambda request: f"<h1>Table {len(booked(site))}</h1>"
    Path("book.py").write_text(BOOK)
    return Path("book.py")


def guests(*names):
    return [{"id": name.lower(), "guest": name} for name in names]


def test_each_row_runs_the_routine_with_no_key_and_no_model_library(book, site):
    Path("rows.csv").write_text("ID; Guest ;Notes\na;=Heron <b>;late\nb;007;\nc;Nobody;\n")
    Path("schema.json").write_text('{"type": "string"}')
    command = ["batch", "rows.csv", "--routine", "book.py", "--out", "out.jsonl", "--url", site.url()]
    command += ["--workers", "2", "--csv", "out.csv", "--schema", "schema.json"]
    main = (
        "import sys; sys.modules.update(smolagents=None, openai=None); from browser_agent.cli.main import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", main, *command], capture_output=True, text=True, check=False)

    assert (done.returncode, sorted(booked(site))) == (1, ["007", "=Heron <b>"]), done.stderr
    assert "Columns that are not used: Notes" in done.stderr and "(c) gave up: Nobody is not" in done.stderr
    table = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["guest"], row["status"], row["answer"][:5]) for row in table] == [
        ("'=Heron <b>", "done", "Table"),
        ("007", "done", "Table"),
        ("Nobody", "failed", ""),
    ]
    page = Path("out.summary.html").read_text()
    assert "=Heron &lt;b&gt;" in page and "Gave up" in page and "Tokens" not in page

    Path("rows.csv").write_text("id,guest\na,Heron\nb,007\nc,Nobody\n")
    Path("book.py").write_text(f"# Edited.\n{BOOK}")
    assert run_cli(*command).returncode == 1 and len(booked(site)) == 2
    table = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert [row["status"] for row in table] == ["outdated", "done", "failed"]


def test_later_rows_gain_from_a_repair(batch, book, model, site):
    site.page(FORM.format("Reserve"))
    book.write_text(f"Config.implicit_wait_secs = 0\n{BOOK}")
    batch.write(*guests("Al", "Bo"))
    model.respond = 'click("Reserve")\nfinal_answer(None)'
    assert batch.run(routine=book, url=site.url(), heal=True).status == "done"
    assert (booked(site), batch.column("answer")) == (["Al", "Bo"], {"al": "Table 1", "bo": "Table 2"})
    assert ["divergence" in line for line in batch.lines.values()] == [True, False]
    assert ">Healed</span>" in Path("out.summary.html").read_text()


def test_a_lost_browser_restarts_only_a_row_that_has_not_acted(batch, book, site, new_processes):
    def crash_once(path):
        usual = site.routes[path]

        def crash(_):
            site.routes[path] = usual
            kill(new_processes("--remote-debugging-port"))

        site.routes[path] = crash

    crash_once("/")
    crash_once("/book")
    batch.write(*guests("Al", "Bo"))
    batch.run(routine=book, url=site.url())
    assert (booked(site), batch.column("attempts")) == (["Al", "Bo"], {"al": 2, "bo": 1})
    assert batch.column("status") == {"al": "failed", "bo": "done"}
    assert "may have submitted something" in batch.lines["al"]["error"]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_row_that_was_acting_when_the_batch_stopped_is_not_started_again(batch, book, site, ending):
    batch.write(*guests("Al"))
    site.routes["/book"] = HANG
    with start_cli(*batch.command, "--routine", "book.py", "--url", site.url()) as process:
        try:
            wait_for(lambda: booked(site))
        finally:
            process.send_signal(ending)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert batch.run(routine=book, url=site.url()).answer["failed"] == 1
    line = batch.lines["al"]
    assert (booked(site), line["status"], line["may_have_acted"]) == (["Al"], "interrupted", True)
    assert "may have submitted something" in line["error"] and Path(line["run_dir"], "report.html").is_file()
    assert not list(Path().glob(".*.underway"))


def test_only_a_row_that_never_ended_gets_the_result_of_being_cut_short():
    def result(name, status):
        return RowResult(id=name, row=1, status=status, routine="book.py")

    out, side = Path("out.jsonl"), Path(".out.jsonl.underway")
    with OutputFile(out) as output:
        output.save(result("retried", "diverged"))
        for name in ("retried", "ended", "new"):
            output.begin(result(name, "interrupted"))
        before_the_kill = side.read_bytes()
        output.save(result("ended", "done"))
    side.write_bytes(before_the_kill)
    with OutputFile(out):
        statuses = [(line["id"], line["status"]) for line in map(json.loads, out.read_text().splitlines())]
    assert statuses == [("retried", "interrupted"), ("ended", "done"), ("new", "interrupted")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"record": "tapes"}, "takes no --record"),
        ({"cite": True}, "takes no --cite"),
        ({"csv": Path("book.py")}, "cannot be both the routine and --csv"),
        ({"routine": None, "heal": True}, "--heal needs --replay or --routine"),
    ],
)
def test_a_setting_that_does_not_fit_stops_the_batch_before_any_action(batch, book, site, options, message):
    batch.write(*guests("Al"))
    with pytest.raises(SetupError, match=message):
        batch.run(**{"routine": book, "url": site.url()} | options)
    assert (batch.count, site.received) == (0, [])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('ROUTINE = {"inputs": ["guest"], "secrets": ["PIN"]}\nwrite("{{PIN}}")', "Pass --secret PIN@HOST"),
        ('ROUTINE = {"inputs": ["guest"]}\nwrite(geust)', "book.py, line 2"),
        ("write(guest + table)", "no column for the routine's input table"),
    ],
)
def test_a_routine_that_no_row_could_run_stops_the_batch(batch, book, site, source, message):
    batch.write(*guests("Al"))
    book.write_text(source)
    with pytest.raises(SetupError, match=message):
        batch.run(routine=book, url=site.url())
    assert (batch.count, site.received) == (0, [])


def test_rows_that_another_routine_did_do_not_pass_for_done(batch, book):
    batch.write(*guests("Al"))
    batch.out.write_bytes(RowResult(id="al", row=1, status="done", routine="cancel.py").line())
    with pytest.raises(SetupError, match=r"results of the routine cancel\.py, not of the routine book\.py"):
        batch.run(routine=book)
