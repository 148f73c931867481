import io
import json
import shutil
import signal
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


def test_blocks_and_mistakes_can_be_piped_to_the_prompt(model):
    model.script("final_answer(total)")
    lines = ["p", "total = sum([1,", "", "2])", "1 +* 2", "for n in (10, 20):", "    total += n", "", "", ""]
    done = run_cli("run", "Go", "--step", "--no-browser", stdin="\n".join(lines) + "\n")
    assert (done.stdout, done.stderr.count("SyntaxError")) == ("33\n", 1)


UP, START_OF_LINE, CTRL_C, CTRL_D = "\x1b[A", "\x01", "\x03", "\x04"
PASTE = "def double(n):\n\tm = n * 2\n\n\treturn m\nq = double(400)\n\nq + 8\n"
KEYS_AND_REPLIES = [
    ("6 * 7\n", "42\r\n>>> "),
    (f"{UP}{START_OF_LINE}1\n", "112\r\n>>> "),
    ("for n in (5, 6):\n", "... "),
    ("    print(n * 111)\n", "... "),
    ("\n", "555\r\n666\r\n>>> "),
    (f"{UP}\n", "... "),
    ("\n", "555\r\n666\r\n>>> "),
    ("max(1,\n", "... "),
    ("70 + 7)\n", "77\r\n>>> "),
    (PASTE, "808\r\n>>> "),
    ("    q += 1\n    q + 8\n", "809\r\n>>> "),
    ("q = [\n", "... "),
    ("'dropped'", "'dropped'"),
    (CTRL_C, "KeyboardInterrupt\r\n>>> "),
    (CTRL_C, "KeyboardInterrupt\r\n>>> "),
    ("q = )\n", "SyntaxError: unmatched ')'\r\n>>> "),
    (CTRL_D, "[q]uit > "),
    ("\n", "[q]uit > "),
    ("p\n", ">>> "),
    (f"{UP}\b9\n", ">>> "),
    ("\n", "[q]uit > "),
]


def test_the_prompt_edits_lines_as_pythons_does_and_keeps_off_standard_output(model, tmp_path):
    model.script("first = q", "final_answer([first, q])")
    with (
        (tmp_path / "answer").open("w") as answer,
        Terminal("run", "Go", "--step", "--no-browser", stdout=answer) as terminal,
    ):
        terminal.read_until("[q]uit > ")
        for keys, reply in [("p\n", ">>> "), *KEYS_AND_REPLIES]:
            terminal.type(keys)
            terminal.read_until(reply)
        terminal.type("\n")
        assert terminal.process.wait(30) == 0
    assert json.loads((tmp_path / "answer").read_text()) == [801, 9]
    told = model.requests[1].latest
    assert "for n in (5, 6):\n    print(n * 111)" in told
    assert ("dropped" in told, "q = )" in told) == (False, False)


def test_a_secret_typed_at_the_prompt_reaches_no_file_and_sigterm_still_ends_the_run(model, home, monkeypatch):
    monkeypatch.setenv("DOOR_CODE", "heron-4471")
    model.script("1", "2")
    with Terminal("chat", "--step", "--no-browser", "--secret", "DOOR_CODE@door.example") as terminal:
        for shown, keys in [
            ("you> ", "Go\n"),
            ("[q]uit > ", "p\n"),
            (">>> ", "word = 'heron-4471'\n"),
            (">>> ", "\n"),
            ("[q]uit > ", "\n"),
            ("[q]uit > ", "p\n"),
        ]:
            terminal.read_until(shown)
            terminal.type(keys)
        terminal.read_until(">>> ")
        terminal.process.terminate()
        assert terminal.process.wait(30) == 128 + signal.SIGTERM
    assert (home / "chat-history").read_text().splitlines()[-1] == "Go"
    assert [path for path in home.rglob("*") if path.is_file() and b"heron-4471" in path.read_bytes()] == []
    assert "heron-4471" not in model.requests[1].text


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
