import random
from pathlib import Path
from threading import Event

import psutil
import pytest

import browser_agent
from browser_agent.core.clock import in_background
from tests.support.grid import JAR, NO_JAR, Grid, free_ports
from tests.support.notices import Notices
from tests.support.processes import start_cli, still_running, wait_for
from tests.support.servers import HANG, Http, Site

READ = "final_answer(S('h1').value)"


@pytest.fixture(scope="module")
def shared_grid():
    if not JAR:
        pytest.skip(NO_JAR)
    with Grid(nodes=2, slots=1, queue_seconds=10) as grid:
        yield grid


@pytest.fixture
def grid(shared_grid):
    yield shared_grid
    wait_for(lambda: not shared_grid.sessions() and not shared_grid.queued())


def test_a_run_sees_is_guarded_and_uploads_from_a_grid_that_listens_on_loopback(grid, model, site, monkeypatch):
    monkeypatch.setenv("DOOR_CODE", "open-sesame")
    Path("pass.txt").write_text("Admit one")

    def look_at_sockets(_):
        tree = [p for part in (grid.hub, *grid.nodes) for p in (part.process, *part.process.children())]
        listening.update(s.laddr.ip for p in tree for s in p.net_connections() if s.status == psutil.CONN_LISTEN)
        return "write('{{DOOR_CODE}}', into='Code')\nattach_file('pass.txt', to='Pass')\nclick('Send')"

    with Site() as other:
        listening, away = set(), other.url("/", "localhost")
        form = """<form method=post action=/sent enctype=multipart/form-data>
        <label>Code <input name=code></label> <label>Pass <input type=file name=pass></label> <button>Send</button>"""
        site.routes["/sent"] = "<h1>Got open-sesame</h1>"
        model.script(look_at_sockets, f"go_to({away!r})", "final_answer('ok')")
        guards = {"allow": "127.0.0.1", "secret": "DOOR_CODE@127.0.0.1", "file": "pass.txt"}
        result = browser_agent.run("Go", url=site.page(f"<img src='{away}'>{form}"), grid=grid.url, **guards)
        assert other.received == []
    assert result.status == "done"
    assert listening <= {"127.0.0.1", "::1"}
    assert len(model.requests[0].screenshots) == 1
    assert "Send" in model.requests[0].latest
    (sent,) = [request.body for request in site.received if request.path == "/sent"]
    assert b"open-sesame" in sent
    assert b"Admit one" in sent
    assert "open-sesame" not in model.requests[-1].text
    assert "not among the allowed hosts" in model.requests[-1].latest


def test_downloads_come_from_the_node_into_the_run_folder(grid, model, site):
    files = {"big.bin": random.Random(1).randbytes(1_500_000), "latin.txt": "é\r\n".encode("latin-1"), "empty.txt": b""}
    for name, content in files.items():
        site.routes[f"/{name}"] = Http(
            content, headers={"Content-Type": "text/plain", "Content-Disposition": "attachment"}
        )
    url = site.page("".join(f"<p><a href=/{name}>{name}</a>" for name in files))
    with browser_agent.BrowserAgent(browser_agent.Settings(grid=grid.url)) as agent:
        for _ in ("in a new browser", "after a reset"):
            model.script(*(f"click({name!r})" for name in files), "final_answer(len(find_all(Window())))")
            result = agent.run("Get them", url=url)
            downloads = Path(result.run_dir, "downloads")
            wait_for(lambda: all((downloads / name).exists() for name in files))  # noqa: B023
            assert ({path.name: path.read_bytes() for path in downloads.iterdir()}, result.answer) == (files, 1)
            agent.reset()


def test_more_workers_than_slots_record_and_replay_every_row(grid, batch, model, site):
    page = "<h1>{}</h1><script>document.querySelector('h1').append(document.cookie); document.cookie = 'a=1'</script>"
    batch.write(*({"id": name, "task": "Read", "url": site.page(page.format(name), f"/{name}")} for name in "abcd"))
    model.respond = lambda _: READ
    assert batch.run(grid=grid.url, workers=3, record="tapes").status == "done"
    recorded = batch.column("answer")
    site.stop()
    batch.out = Path("replayed.jsonl")
    batch.run(grid=grid.url, replay="tapes")
    assert batch.column("answer") == recorded == {name: name for name in "abcd"}
    assert len(model.requests) == 4


def test_a_full_grid_is_waited_for_and_a_killed_batch_gives_its_slots_back(grid, batch, model, site):
    batch.write(*"abc")
    progress = Notices()
    model.respond, url = lambda _: HANG, site.page("<h1>Hi</h1>")
    with start_cli(*batch.command, "--grid", grid.url, "--url", url, "--workers", 3) as process:
        try:
            wait_for(lambda: len(model.requests) == 2)
            impatient = browser_agent.run("Read", url=url, grid=grid.url, grid_timeout=1)
            assert "had no free Chrome for 1 s" in impatient.error
            model.respond = lambda _: READ
            wait_for(lambda: grid.queued() <= 1)
            patient = in_background(lambda: browser_agent.run("Read", url=url, grid=grid.url, progress=progress))
            wait_for(lambda: grid.queued() == 2)
            wait_for(lambda: grid.queued() < 2)  # The Grid's own queue has given up on a request.
            wait_for(lambda: progress.lines)
        finally:
            process.kill()
    assert patient.result(60).answer == "Hi"
    assert progress.lines == ["Waiting up to 300 s for a free Chrome on the Grid."]


def test_a_session_that_was_still_starting_when_its_batch_was_killed_is_ended(grid, batch):
    def drivers():
        return [child for node in grid.nodes for child in node.process.children()]

    batch.write("a")
    wait_for(lambda: not drivers())
    with start_cli(*batch.command, "--grid", grid.url) as process:
        try:
            starting = wait_for(drivers)
        finally:
            process.kill()
    wait_for(lambda: not still_running(starting))


def test_the_rows_of_a_lost_node_run_again_on_the_other(grid, batch, model, site):
    """Last, since the Grid is a node short afterwards."""
    batch.write(*"abcd")
    killed = Event()

    def respond(request):
        if request is model.requests[0]:
            wait_for(lambda: len(model.requests) == 2)
            grid.nodes[0].kill()
            killed.set()
        killed.wait(60)
        return f"press(ENTER)\n{READ}"

    model.respond = respond
    assert batch.run(grid=grid.url, url=site.page("<h1>Hi</h1>"), workers=2).status == "done"
    assert list(batch.column("answer").values()) == ["Hi"] * 4
    assert sorted(batch.column("attempts").values()) == [1, 1, 1, 2]


def test_a_grid_that_is_not_there_stops_the_batch_and_fails_no_row(batch, model):
    batch.write(*"ab")
    result = batch.run(grid=f"http://me:hunter2@127.0.0.1:{free_ports(1)[0]}", workers=2)
    assert (result.status, batch.count, model.requests) == ("failed", 0, [])
    assert "cannot be reached" in result.error
    assert "hunter2" not in result.error


def test_a_routine_runs_and_checks_on_a_grid(grid, site):
    Path("send.py").write_text('write(word, into="Word")\nclick("Send")\nexpect(message="Kept", sent=True)')
    url = site.page("<form method=post action=/sent><label>Word <input name=word></label><button>Send</button></form>")
    site.routes["/sent"] = "<p>Kept"
    result = browser_agent.routine("send.py", inputs={"word": "tern"}, url=url, grid=grid.url)
    assert (result.status, [request.body for request in site.received if request.body]) == ("done", [b"word=tern"])
