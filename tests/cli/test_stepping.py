import io
import shutil
import time

import pytest
from PIL import ImageGrab

import browser_agent
from tests.support.processes import run_cli, wait_for
from tests.support.terminal import Terminal, virtual_display

PAGE = "".join(f"<p><button onclick=\"ev('{name}')\">{name}</button>" for name in "ABCDE")
OUTLINE = (0xE5, 0x17, 0x3F)


def test_each_key_can_be_piped(model, site):
    model.script(
        "click('A')", "click('A')", "click('A')", "click('A')", "click('D')", "click('E')", "final_answer('ok')"
    )
    keys = ["", "e", "click('B')", "", "", "s", "Try C", "t", "", "?", "p", "click('C')", "1 + 1", "", "c"]
    done = run_cli("run", "Go", "--step", "--url", site.page(PAGE), stdin="\n".join(keys) + "\n")

    assert (done.stdout, site.events) == ("ok\n", list("ABCDE"))
    told = [request.latest for request in model.requests]
    assert "replaced your code with:\nclick('B')" in told[2]
    assert "skipped this step, so your code was not run. Try C" in told[3]
    assert "took over the browser" in told[4]
    assert "first ran: click('C')" in told[5]
    assert 'Target: the button "A"' in done.stderr
    assert "\n2\n" in done.stderr


def test_quitting_a_stepped_replay(model, site):
    model.script("click('A')", "final_answer('ok')")
    url = site.page(PAGE)
    browser_agent.run("Go", url=url, record="tape")
    done = run_cli("run", "Go", "--step", "--url", url, "--replay", "tape", "--json", stdin="\nq\n")
    assert (done.returncode, done.json["status"], done.json["saved_replies"]) == (130, "interrupted", 2)


def test_time_spent_paused_counts_against_no_limit(model, monkeypatch):
    class SlowPerson(io.StringIO):
        def readline(self):
            time.sleep(4)
            return "\n"

    model.script("final_answer('warm')", "final_answer('ok')")
    browser_agent.run("Load the libraries", no_browser=True)
    monkeypatch.setattr("sys.stdin", SlowPerson())
    assert browser_agent.run("Go", no_browser=True, step=True, timeout=3, step_timeout=1).answer == "ok"


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_headed_stepping_outlines_the_target_in_the_visible_window(model, site, monkeypatch):
    def outlined():
        return OUTLINE in {colour for _, colour in ImageGrab.grab(xdisplay=display).getcolors(10**7)}

    model.script("click('C')", "final_answer('ok')")
    with virtual_display() as display:
        monkeypatch.setenv("DISPLAY", display)
        with Terminal("run", "Go", "--headed", "--step", "--url", site.page(PAGE)) as terminal:
            assert "click('C')" in terminal.read_until("[q]uit")
            wait_for(outlined)
            assert site.events == []
            terminal.type("\n")
            terminal.read_until("[q]uit")
            wait_for(lambda: not outlined())
            terminal.type("\n")
            assert (terminal.process.wait(30), site.events) == (0, ["C"])
