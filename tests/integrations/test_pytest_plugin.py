import re
import shlex
from pathlib import Path

import pytest

from browser_agent.integrations.recording_names import recording_folder
from tests.support.servers import FIXTURES, api_error


def asking(*tasks, expecting="yes"):
    calls = [f"    assert browser_agent.run({task!r}, no_browser=True).answer == {expecting!r}\n" for task in tasks]
    return f"def test_ask(browser_agent):\n{''.join(calls)}"


def recorded_files():
    return {path.as_posix(): path.read_bytes() for path in Path("recordings").rglob("*") if path.is_file()}


def reports_in(output):
    return [Path(path).read_text(encoding="utf-8") for path in re.findall(r"^Report: (.+)$", output, re.MULTILINE)]


def test_the_documented_test_is_recorded_then_replayed_offline(run_pytest, example, model, site, monkeypatch):
    source = example("pytest.md", "A test", site.page("<h1>Example Domain</h1>"))
    status, output = run_pytest(source)
    assert status == 1 and "There is no recording" in output and not model.requests

    model.script("final_answer(find_all(S('h1'))[0].web_element.text)")
    remedy = re.search(r"Make it with: pytest (.+)", output)[1]
    assert run_pytest(source, *shlex.split(remedy))[0] == 0
    assert set(recorded_files()) >= {f"recordings/test_shop/test_heading/{f}" for f in ("pages.har", "recording.json")}

    model.stop()
    site.stop()
    monkeypatch.delenv("OPENAI_BASE_URL")
    assert run_pytest(source)[0] == 0


def test_each_call_starts_afresh(run_pytest, model, site):
    url = site.page("<script>document.cookie = 'seen=1'</script>")
    gallery, photo = str(FIXTURES / "demo" / "gallery"), str(FIXTURES / "guests" / "guest-03.jpg")
    source = f"""
def test_door(browser_agent):
    assert browser_agent.run("Enter the hall", url={url!r}, output=int).answer == 7
    result = browser_agent.verify("Thistlewick", {photo!r}, gallery={gallery!r}, url={url!r})
    assert result.answer.verdict == "inconclusive"
"""
    model.script(
        "final_answer(7)", "final_answer({'appearance': ['dark'], 'verdict': 'inconclusive', 'reason': 'Dark.'})"
    )
    assert run_pytest(source, "--browser-agent-record")[0] == 0
    assert [request.headers.get("cookie") for request in site.received if request.path == "/"] == [None, None]
    assert "Enter the hall" not in model.requests[1].text
    assert run_pytest(source)[0] == 0 and len(model.requests) == 2


def test_only_a_passing_test_replaces_its_recording(run_pytest, model):
    model.script(*["final_answer('yes')"] * 3, "final_answer('no')", api_error(401, "Wrong key"), "final_answer('yes')")
    run_pytest(asking("One?", "Two?"), "--browser-agent-record")
    before = recorded_files()
    assert len(before) == 4

    status, output = run_pytest(asking("Three?", "Four?"), "--browser-agent-record")
    assert status == 1 and "is unchanged" in output
    assert ["Four?" in report for report in reports_in(output)] == [False, True]

    asserts_nothing = "def test_ask(browser_agent): browser_agent.run('One?', no_browser=True)"
    status, output = run_pytest(asserts_nothing, "--browser-agent-record", "--tb=no")
    assert status == 1 and "401" in reports_in(output)[0]

    skips = "import pytest\ndef test_ask(browser_agent): pytest.skip()"
    assert run_pytest(skips, "--browser-agent-record")[0] == 0
    assert recorded_files() == before

    assert run_pytest(asking("Five?"), "--browser-agent-record")[0] == 0
    assert len(recorded_files()) == 2 and b"Five?" in recorded_files()["recordings/test_shop/test_ask/recording.json"]


def test_a_divergence_fails_the_test_until_it_is_healed(run_pytest, model):
    model.respond = "final_answer('yes')"
    run_pytest(asking("Same?", "Old?"), "--browser-agent-record")
    changed = asking("Same?", "New?", "Added?")

    status, output = run_pytest(changed)
    assert status == 1 and 'Expected run "Old?"; saw run "New?"' in output
    assert "--browser-agent-heal" in output and len(reports_in(output)) == 2

    assert run_pytest(changed, "--browser-agent-heal")[0] == 0
    assert run_pytest(changed)[0] == 0
    assert len(model.requests) == 2 + 2


def test_a_live_model_changes_no_recording(run_pytest, model):
    model.script("final_answer('yes')", "final_answer('live')")
    run_pytest(asking("One?"), "--browser-agent-record")
    before = recorded_files()
    assert run_pytest(asking("One?", expecting="live"), "--browser-agent-live-model")[0] == 0
    assert recorded_files() == before


def test_a_call_may_name_its_own_recording(run_pytest, model):
    model.script("final_answer('yes')")
    source = """
def test_ask(browser_agent):
    browser_agent.run("One?", no_browser=True, record="mine")
    assert browser_agent.run("One?", no_browser=True, replay="mine").saved_replies == 1
"""
    assert run_pytest(source)[0] == 0 and not recorded_files()


def test_conflicting_choices_are_refused(run_pytest, monkeypatch):
    status, output = run_pytest(asking("One?"), "--browser-agent-record", "--browser-agent-heal")
    assert status == pytest.ExitCode.USAGE_ERROR and "Choose one of" in output

    monkeypatch.setenv("BROWSER_AGENT_REPLAY", "elsewhere")
    status, output = run_pytest(asking("One?"), "--browser-agent-record")
    assert status == 1 and "BROWSER_AGENT_REPLAY is set" in output


def test_xdist_workers_record_apart_and_name_their_reports(run_pytest, model):
    model.respond = "final_answer('yes')"
    source = """
import pytest
class TestCart:
    @pytest.mark.parametrize("currency", ["EUR", "eur", "a/b"])
    def test_total(self, browser_agent, currency):
        browser_agent.run(f"In {currency}?", no_browser=True)
        assert currency != "a/b"
"""
    status, output = run_pytest(source, "-n2", "--browser-agent-record", apart=True)
    assert status == 1 and "1 failed, 2 passed" in output and "In a/b?" in reports_in(output)[0]
    assert run_pytest(source, "-k", "eur")[0] == 0 and len(model.requests) == 3

    documented = re.search(r"`(TestCart-[\w-]+)/`", (FIXTURES.parent / "docs" / "pytest.md").read_text("utf-8"))[1]
    assert Path("recordings", "test_shop", documented, "recording.json").is_file()


def test_folders_are_distinct_and_valid_on_windows():
    parameters = ["a", "A", "a/b", "a\\b", "a-b", "a:b", "../..", "é", "è", "\udc80", "a.", "a ", "x" * 300, "x" * 301]
    tests = [[f"test_x[{text}]"] for text in parameters] + [["test_x"], ["test_X"], ["T", "test_x"], ["nul"], ["試験"]]
    folders = [recording_folder(Path("tests/test_shop.py"), names) for names in tests]

    assert {folder.parent for folder in folders} == {Path("tests/recordings/test_shop")}
    assert len({folder.name.lower() for folder in folders}) == len(tests)
    assert all(re.fullmatch(r"(?!nul$)[\w-]{1,60}", folder.name, re.ASCII) for folder in folders)
