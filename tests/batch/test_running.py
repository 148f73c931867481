import csv
import re
import shutil
from pathlib import Path
from threading import Barrier

import pytest

from browser_agent import BrowserAgent, Result, SetupError
from browser_agent.batch.csv_output import as_plain_text
from tests.support.processes import wait_for
from tests.support.servers import FIXTURES, api_error

VERDICT = {
    "appearance": ["A black top hat."],
    "traits": [{"trait": "hat", "agrees": False}],
    "verdict": "mismatch",
    "reason": "The hat is wrong.",
    "evidence": [{"source": "gallery:Thistlewick", "quote": ""}],
}


@pytest.fixture(autouse=True)
def no_browser(home, monkeypatch):
    monkeypatch.setenv("BROWSER_AGENT_NO_BROWSER", "1")


def test_rows_run_at_once_and_a_finished_batch_asks_nothing(batch, model):
    batch.write(*"abcdef")
    together, answer = Barrier(3, timeout=60), model.respond
    model.respond = lambda request: (together.wait(), answer(request))[1]
    result = batch.run(workers=3)
    assert (result.status, result.answer["done"], result.usage.total) == ("done", 6, 660)
    assert batch.column("answer") == {name: name for name in "abcdef"}
    assert all(request.text.count("Task: ") == model.requests[0].text.count("Task: ") for request in model.requests)
    written = batch.out.read_bytes()
    assert batch.run().answer["done"] == 6
    assert (len(model.requests), batch.out.read_bytes()) == (6, written)


def test_claims_tasks_and_bad_rows_share_a_file(batch, model):
    Path("list").mkdir()
    shutil.copy(FIXTURES / "guests/guest-01.jpg", "list/guest.jpg")
    Path("schema.json").write_text('{"type": "integer"}')
    batch.file = Path("list/rows.jsonl")
    claim = {"claim": "Thistlewick", "image": "guest.jpg"}
    batch.write({"id": "lost", **claim, "image": "gone.jpg"}, {"id": "guest", **claim}, {"id": "empty"}, "count")
    model.respond = None
    model.script(f"final_answer({VERDICT!r})", "final_answer('three')", "final_answer(3)")
    result = batch.run(gallery=FIXTURES / "demo/gallery", schema=Path("schema.json"), csv=Path("out.csv"))
    assert (result.status, result.answer["done"], result.answer["failed"]) == ("failed", 2, 2)
    assert re.match(r"Row 1: Cannot read .*list/gone.jpg", batch.lines["lost"]["error"])
    assert batch.lines["empty"]["error"] == "Row 3: It has neither a task nor a claim."
    table = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["id"], row["status"], row["verdict"], row["answer"]) for row in table] == [
        ("lost", "failed", "", ""),
        ("guest", "done", "mismatch", "The hat is wrong."),
        ("empty", "failed", "", ""),
        ("count", "done", "", "3"),
    ]


def test_failures_run_again_only_on_request_and_their_lines_are_replaced(batch, model):
    batch.write("a", "b", "c", {"url": "a row without an id"})
    answer = model.respond
    model.respond = lambda request: api_error(400, "No.") if batch.task_of(request) == "b" else answer(request)
    assert batch.run().answer["failed"] == 2
    model.respond = answer
    assert (batch.run().status, len(model.requests)) == ("failed", 3)
    batch.write("a", "b", "c", {"task": "mended"})
    assert (batch.run(retry_failed=True).status, len(model.requests)) == ("done", 5)
    assert list(batch.column("answer").values()) == ["a", "b", "c", "mended"]


def test_results_that_no_longer_fit_the_input_are_kept_and_named(batch):
    batch.write("a", "b")
    batch.run()
    batch.write({"id": "b", "task": "something else"})
    assert batch.run(retry_failed=True).answer["rows"] == 1
    assert batch.column("answer") == {"a": "a", "b": "b"}
    assert "kept but not counted: 1" in batch.notices[0]
    assert "keep their old results: 1" in batch.notices[1]


@pytest.mark.parametrize("budget", [{"max_tokens": 300}, {"max_cost": 0.0008}])
def test_a_budget_stops_the_batch_and_the_row_that_it_cut_short_continues(batch, model, budget):
    batch.write(*"abc")
    model.respond = lambda request: "print(1)" if request.step == 1 else "final_answer('ok')"
    result = batch.run(**budget)
    assert (result.status, result.answer["left"], len(model.requests)) == ("budget", 2, 3)
    assert batch.column("status") == {"a": "done"}
    assert Path("out.summary.html").read_text().count('data-group="unfinished"') == 2
    assert (batch.run().status, len(model.requests)) == ("done", 7)
    assert "700 in, 70 out" in batch.summary
    batch.out.unlink()
    batch.write({"id": "empty"})
    batch.run()
    assert ">0 in, 0 out" in batch.summary


def test_a_429_holds_back_the_other_workers(batch, model):
    batch.write(*"ab")
    together = Barrier(2, timeout=60)

    def respond(request):
        if request not in model.requests[:2]:
            return "final_answer('ok')"
        together.wait()
        if batch.task_of(request) == "a":
            return api_error(429, "Slow down.", retry_after=1)
        wait_for(lambda: batch.notices)
        return "print(1)"

    model.respond = respond
    assert batch.run(workers=2).status == "done"
    # A floor that the server set, so a slow machine cannot break it.
    assert min(request.time for request in model.requests[2:]) >= model.requests[1].time + 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"workers": 0}, "--workers must be between 1 and 64"),
        ({"workers": 2, "profile": "profile"}, "Only one Chrome at a time"),
        ({"session": "s"}, "Unset BROWSER_AGENT_SESSION"),
        ({"csv": Path("rows.jsonl")}, "cannot be both the input file and --csv"),
        ({"csv": Path("gone/out.csv")}, "there is no folder gone"),
        ({"gallery": Path("gone")}, "Cannot read the gallery"),
        ({"schema": Path("gone.json")}, "Cannot read gone.json"),
        ({"replay": "gone"}, "no recordings of rows"),
        ({"max_cost": 1, "model": "home-made"}, "price of home-made is not known"),
        ({"secret": "UNSET_PIN@example.org"}, "UNSET_PIN has no value"),
        ({"no_browser": False, "chrome": "/gone"}, "BROWSER_AGENT_CHROME names /gone"),
    ],
)
def test_a_bad_setting_stops_the_batch_and_fails_no_row(batch, model, options, message):
    batch.write("a", "b")
    with pytest.raises(SetupError, match=message):
        batch.run(**options)
    assert (batch.count, model.requests) == (0, [])


def test_text_stays_text_in_the_summary_and_the_csv(batch):
    markup, formula = "<img src=x onerror=alert(1)>", "=1+1"
    batch.write(markup, formula)
    batch.run(csv=Path("out.csv"))
    page = Path("out.summary.html").read_text()
    assert "<img" not in page
    assert page.count("&lt;img src=x") == 3
    assert [Path(link).is_file() for link in re.findall(r'href="([^"]+)">Report', page)] == [True, True]
    assert Path("out.csv").read_text().count(f"'{formula}") == 3


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        *((start + "A1", f"'{start}A1") for start in ("=", "+", "-", "@", " =", "＝")),
        ("\t=A1", "'\t'=A1"),
        ("a;=A1\r\n+A2", "a;'=A1\n'+A2"),
        ("a = b - c; d", "a = b - c; d"),
        *((number, str(number)) for number in ("-89.2", "+5", "-1e-3", -89.2)),
    ],
)
def test_no_cell_becomes_a_formula(text, cell):
    assert as_plain_text(text) == cell


def test_the_summary_and_the_csv_show_no_secret_and_no_answer_to_an_earlier_question(batch, model, monkeypatch):
    monkeypatch.setenv("PIN", "open-sesame")
    model.respond = lambda _: "final_answer('A heron')"
    for task in ("Who is first?", "Who types open-sesame?"):
        batch.write({"id": "1", "task": task})
        batch.run(no_browser=True, csv=Path("out.csv"), secret="PIN@door.example")
    for text in (Path("out.csv").read_text(), Path("out.summary.html").read_text()):
        assert [words in text for words in ("Who types {{PIN}}?", "outdated", "edited after", "A heron")] == [
            True
        ] * 3 + [False]


def test_runaway_code_in_one_row_leaves_the_others_running(batch, model, new_processes):
    def respond(request):
        if batch.task_of(request) != "runaway":
            wait_for(lambda: [child for child in new_processes("execution.child") if child.cpu_times().user > 0.3])
            return "final_answer('fine')"
        return (
            "import re\nre.findall(r'(\\w+\\s?)+:', 'word ' * 30)" if request.step == 1 else "final_answer('went on')"
        )

    model.respond = respond
    batch.write("runaway", "a", "b", "c")
    batch.run(workers=2, no_browser=True, step_timeout=14)
    assert list(batch.column("answer").items()) == [("a", "fine"), ("b", "fine"), ("c", "fine"), ("runaway", "went on")]
    assert new_processes() == []


@pytest.mark.parametrize("step_timeout", [None, 60])
def test_a_worker_knows_whether_the_user_set_the_step_timeout(batch, monkeypatch, step_timeout):
    seen = []

    def run(agent, *_, **__):
        seen.append(agent.settings.is_step_timeout_default)
        return Result(status="done")

    monkeypatch.setattr(BrowserAgent, "run", run)
    batch.write("a", "b")
    batch.run(no_browser=True, record=Path("tapes"), step_timeout=step_timeout)
    assert seen == [step_timeout is None] * 2


def test_files_warnings_and_unsupported_values_reach_the_line_the_summary_and_the_csv(batch, monkeypatch):
    fields = {"files": ["/runs/boats.csv"], "unsupported": ["/0/Boat", "/1"], "warnings": ["A download is unfinished."]}
    monkeypatch.setattr(BrowserAgent, "run", lambda *_, **__: Result(status="done", answer=[], **fields))
    batch.write("a")
    batch.run(no_browser=True, cite=True, csv=Path("out.csv"))
    assert {name: batch.lines["a"][name] for name in fields} == fields
    page = Path("out.summary.html").read_text()
    assert ("Found in no source: /0/Boat, /1." in page, "A download is unfinished." in page) == (True, True)
    (row,) = csv.DictReader(Path("out.csv").read_text().splitlines())
    assert row["unsupported"] == "/0/Boat, /1"
