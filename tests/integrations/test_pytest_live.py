"""The fixture on the live site: routines, `--browser-agent-live-site`, and runs that give up."""

import re
from pathlib import Path

from tests.integrations.test_pytest_plugin import recorded_files, reports_in
from tests.support.servers import Http, Site

FORM = "<form method=post action=/book><label>Name <input name=guest></label><button>{}</button></form>"
BOOK = 'write(guest, into="Name")\nclick("Book")\n'


def shop(site, button="Book"):
    site.routes["/book"] = "<h1>Booked</h1>"
    return site.page(FORM.format(button))


def bookings(site):
    return [request.body for request in site.received if request.path == "/book"]


def test_the_documented_routine_fails_when_it_diverges_and_is_healed(run_pytest, example, model, site):
    impatient = f"Config.implicit_wait_secs = 0\n{BOOK}"
    Path("book.py").write_text(impatient)
    source = example("pytest.md", "A routine", shop(site, "Reserve"))
    status, output = run_pytest(source)
    assert status == 1 and "line 3" in output and "--browser-agent-heal" in output
    assert "Diverged from the routine" in reports_in(output)[0] and not model.requests

    model.respond = lambda _: 'click("Reserve")\nfinal_answer(None)'
    status, output = run_pytest(f"{source}    assert False\n", "--browser-agent-heal")
    assert (status, Path("book.py").read_text()) == (1, impatient) and "is undone" in output

    status, output = run_pytest(source, "--browser-agent-heal")
    assert status == 0 and re.search(r"^\+.*Reserve", output, re.MULTILINE) and "Reserve" in Path("book.py").read_text()
    assert bookings(site) == [b"guest=Night+Heron"] * 2 and not recorded_files()


def test_a_recorded_test_runs_on_another_live_site_and_catches_its_fault(run_pytest, model, site):
    source = "def test_book(browser_agent):\n    assert browser_agent.run('Book', url=%r).answer == 'Booked'\n"
    model.script('write("Al", into="Name")\nclick("Book")', 'final_answer(S("h1").value)')
    assert run_pytest(source % shop(site), "--browser-agent-record")[0] == 0
    before = recorded_files()

    with Site() as staging:
        source %= shop(staging)
        assert run_pytest(source, "--browser-agent-live-site")[0] == 0
        assert (bookings(site), bookings(staging)) == ([b"guest=Al"], [b"guest=Al"])
        staging.routes["/book"] = Http("<h1>Booked</h1>", 500)
        status, output = run_pytest(source, "--browser-agent-live-site")
    assert status == 1 and "500" in output and "--browser-agent-record" in output
    assert (recorded_files(), len(model.requests)) == (before, 2)


def test_a_test_that_expects_giving_up_is_recorded_and_replayed(run_pytest, model):
    source = "def test_ask(browser_agent):\n    assert browser_agent.run('Fly', no_browser=True).gave_up\n"
    model.script("give_up('I have no wings.')")
    assert [run_pytest(source, *option)[0] for option in (["--browser-agent-record"], [])] == [0, 0]
    assert len(model.requests) == 1


def test_a_run_that_reached_no_page_replaces_no_recording(run_pytest, model, site):
    source = f"def test_look(browser_agent):\n    browser_agent.run('Look', url={site.page('Open')!r})\n"
    model.respond = "final_answer('Seen.')"
    run_pytest(source, "--browser-agent-record")
    before = recorded_files()
    site.routes["/"] = Http("Down", 503)
    status, output = run_pytest(source, "--browser-agent-record")
    assert (status, recorded_files()) == (0, before) and before
    assert "No page could be opened" in output
