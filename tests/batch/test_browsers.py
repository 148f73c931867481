from pathlib import Path

from tests.support.processes import kill
from tests.support.servers import Http

REMEMBERING = """<h1></h1><a href=/other target=_blank>More</a><script>
document.querySelector('h1').textContent = `[${document.cookie}|${localStorage.length}|${sessionStorage.length}]`;
document.cookie = 'seen=1; max-age=999'; localStorage.seen = sessionStorage.seen = 1</script>"""


def test_rows_share_a_chrome_but_no_cookie_storage_tab_or_variable(batch, model, site, new_processes):
    batch.write(*"abc")
    drivers = set()
    site.page("<p>Second tab", "/other", "Left open")

    def respond(request):
        drivers.update(new_processes("chromedriver"))
        if request.step == 2:
            return "final_answer(seen)"
        return "try:\n    seen\nexcept Exception:\n    seen = [S('h1').value, len(find_all(Window()))]\nclick('More')"

    model.respond = respond
    batch.run(url=site.page(REMEMBERING))
    assert list(batch.column("answer").values()) == [["[|0|0]", 1]] * 3
    assert len(drivers) == 1
    assert new_processes() == []


def test_a_crash_costs_one_attempt_and_a_row_has_three(batch, model, site, new_processes):
    batch.write("once", "always", "never")

    def respond(request):
        if request.step == 2:
            return "final_answer(seen)"
        if batch.task_of(request) == "always" or len(model.requests) == 1:
            kill(new_processes("--remote-debugging-port"))
        return "press(ENTER)\nseen = S('h1').value"

    model.respond = respond
    batch.run(url=site.page("<h1>Fine</h1>"), max_steps=2)
    assert batch.column("attempts") == {"once": 2, "always": 3, "never": 1}
    assert batch.column("answer") == {"once": "Fine", "always": None, "never": "Fine"}
    assert batch.lines["once"]["usage"]["input_tokens"] == 300
    assert f"{len(model.requests) * 100:,} in" in batch.summary


def test_a_chrome_that_cannot_start_stops_the_batch_and_fails_no_row(batch, site):
    batch.write(*"abc")
    result = batch.run(url=site.page("<p>Hi"), chrome="/bin/false", workers=2)
    assert (result.status, result.answer["left"], batch.count) == ("failed", 3, 0)
    assert result.error.startswith("Chrome did not start")


def test_each_row_has_a_recording_of_its_own(batch, model, site):
    rows = [{"id": name, "task": "Read", "url": site.url("/count")} for name in ("../../up", "/top")]
    visits = iter(range(9))
    site.routes["/count"] = lambda _: Http(f"<h1>Visit {next(visits)}</h1>")
    batch.write(*rows)
    model.respond = lambda _: "final_answer(S('h1').value)"
    batch.run(record="tapes")
    assert len(list(Path("tapes").glob("*/recording.json"))) == 2
    site.stop()
    batch.write("new", *reversed(rows))
    batch.out = Path("replayed.jsonl")
    batch.run(replay="tapes")
    assert batch.column("answer") == {"new": None, "../../up": "Visit 0", "/top": "Visit 1"}
    assert batch.lines["new"]["error"].startswith("Row 1: There is no recording")
    assert len(model.requests) == 2
