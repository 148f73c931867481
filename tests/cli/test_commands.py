import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import browser_agent
from tests.support.processes import run_cli, start_cli


def test_run_prints_progress_on_stderr_and_the_answer_alone_on_stdout(model, site):
    model.script("click('Absent \\x1b[2J')", "final_answer('[bold]A circlet[/bold]')")
    done = run_cli("run", "What?", "--url", site.page("<p>Hi"), "--model", "route|gpt-4o")
    assert (done.returncode, done.stdout) == (0, "[bold]A circlet[/bold]\n")
    assert all(
        part in done.stderr for part in ("Step 1", "A scripted step.", "failed: No button", "110 tokens · $0.00")
    )
    assert "\x1b" not in done.stderr
    assert model.requests[0].body["model"] == "route|gpt-4o"


def test_json_with_a_schema_file_as_an_editor_saves_it(model):
    Path("schema.json").write_bytes(b'\xef\xbb\xbf{\r\n"type": "integer"}\r\n')
    model.script("final_answer('many')", "final_answer(3)")
    result = run_cli("run", "Count", "--no-browser", "--schema", "schema.json", "--json").json
    assert Path(result.pop("run_dir")).is_dir()
    assert result.items() >= {"status": "done", "answer": 3, "error": None, "steps": 2, "session_id": None}.items()


def test_the_answer_is_printed_even_if_nobody_reads_the_progress(model):
    model.script("final_answer('ok')")
    with start_cli("run", "Go", "--no-browser") as process:
        process.stderr.close()
        assert (process.stdout.read(), process.wait()) == ("ok\n", 0)


def test_any_answer_can_be_printed_in_any_locale(model):
    model.script("final_answer('夜鷺 é')")
    assert run_cli("run", "Go", "--no-browser", env=os.environ | {"PYTHONIOENCODING": "ascii"}).stdout == "夜鷺 é\n"


def test_an_unfinished_run_exits_1_with_nothing_on_stdout(model):
    model.script("print(1)")
    done = run_cli("run", "Go", "--no-browser", "--max-steps", "1")
    assert (done.returncode, done.stdout) == (1, "")


def test_without_a_model_run_exits_2_and_says_what_to_set():
    done = run_cli("run", "Go")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert "OPENAI_API_KEY" in done.stderr


def test_headed_without_a_display_says_so_in_one_line(model):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    done = run_cli("run", "Go", "--headed", env=environment)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "needs a display" in done.stderr


def test_demo_needs_no_key_says_that_replies_are_saved_and_ends_with_its_report(monkeypatch):
    monkeypatch.setenv("BROWSER_AGENT_MAX_STEPS", "1")
    done = run_cli("demo")
    assert done.returncode == 0, done.stderr
    assert "saved replies" in done.stderr
    lines = done.stdout.splitlines()
    assert "silver circlet" in done.stdout
    assert [line.partition(":")[0] for line in lines[-6:-2]] == ["mismatch", "Report", "match", "Report"]
    assert lines[-2].startswith("Kiln Warden wears a crested gold helmet") and "(routine, line 9)" in done.stderr
    assert Path(lines[-1].removeprefix("Report: ")).is_file()


def test_doctor_passes_a_working_set_up(model):
    model.script("final_answer('Red')")
    done = run_cli("doctor", "--ask")
    assert (done.returncode, [line[:2] for line in done.stdout.splitlines()]) == (0, ["ok"] * 4)


def test_doctor_names_each_remedy(monkeypatch):
    monkeypatch.setenv("BROWSER_AGENT_CHROMEDRIVER", "/missing")
    monkeypatch.setenv("BROWSER_AGENT_HOME", "/dev/null/home")
    done = run_cli("doctor")
    assert done.returncode == 1
    assert all(name in done.stdout for name in ("BROWSER_AGENT_HOME", "BROWSER_AGENT_CHROMEDRIVER", "OPENAI_API_KEY"))


def test_runs_report_and_prune(model):
    model.respond = lambda _: "final_answer('ok')"
    first, second = (browser_agent.run(task, no_browser=True) for task in ("First task", "Second task"))
    assert [("Second" in line, "done" in line) for line in run_cli("runs").stdout.splitlines()] == [
        (True, True),
        (False, True),
    ]
    assert run_cli("report").stdout == f"{second.run_dir}/report.html\n"
    assert run_cli("runs", "--prune").returncode == 2
    assert [run["run_dir"] for run in run_cli("runs", "--prune", "--keep", "1", "--json").json] == [second.run_dir]
    assert run_cli("report", first.run_dir).returncode == 2


@pytest.mark.parametrize("module", ["smolagents", "selenium", "openai"])
def test_starting_the_command_imports_nothing_slow(module):
    assert f" {module}\n" not in run_cli("--version", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr


@pytest.mark.parametrize(
    "arguments", [["run", "Go", "--max-steps", "many"], ["run"], ["doctor", "--provider", "x"], ["chat"]]
)
def test_json_is_printed_for_bad_usage_too(arguments):
    done = run_cli(*arguments, "--json")
    assert (done.returncode, done.json["status"]) == (2, "failed")
    assert done.json["error"] in done.stderr


def test_a_signal_during_the_imports_is_reported_like_any_other():
    early = "import os, signal, browser_agent.cli.signals as s; s.hold_signals(); os.kill(os.getpid(), signal.SIGTERM)"
    command = [sys.executable, "-c", f"{early}; from browser_agent.__main__ import start; start()", "engine", "", "Hi"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode, json.loads(done.stdout)["status"], done.stderr) == (143, "interrupted", "")
