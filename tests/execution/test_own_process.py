"""Generated code in a process of its own: what it holds, how it is stopped, and what outlives it."""

import gc
import os
import signal
import threading
from pathlib import Path

import psutil
import pytest

import browser_agent
from browser_agent import BrowserAgent, Settings
from tests.support.processes import kill, start_cli, still_running, wait_for

CHILD = "browser_agent.execution.child"
BACKTRACKING = "import re\nre.findall(r'(\\w+\\s?)+:', 'The quick brown fox jumps over the lazy dog again and again.')"
DEAF_TO_SIGNALS = "sum(range(10**13))"


def test_the_process_holds_no_key_secret_or_environment(model, monkeypatch, new_processes):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-0123456789")
    monkeypatch.setenv("DOOR_CODE", "open-sesame")
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    model.script("import time\nfinal_answer(time.tzname[0])")
    with BrowserAgent(Settings(no_browser=True, secret="DOOR_CODE@door.example")) as agent:
        assert agent.run("Go").answer == "JST"
        (child,) = new_processes(CHILD)
        assert set(child.environ()) <= {"TZ", "LD_LIBRARY_PATH", "PYTHONHOME"}
        assert not [file for file in child.memory_maps() if "site-packages" in file.path]
    assert new_processes() == []


def test_an_error_that_code_catches_holds_no_secret(model, site, monkeypatch):
    monkeypatch.setenv("DOOR_CODE", "open-sesame")
    model.script(
        "try:\n    write('{{DOOR_CODE}}', into='Day')\nexcept Exception as error:\n    final_answer(list(str(error)))"
    )
    url = site.page("<input type=date aria-label=Day>")
    told = "".join(browser_agent.run("Go", url=url, secret="DOOR_CODE@127.0.0.1").answer)
    assert 'does not take "{{DOOR_CODE}}"' in told


@pytest.mark.parametrize("code", [BACKTRACKING, "9**9**9", "while True:\n    Text('a')", "wait_until(lambda: 9**9**9)"])
def test_code_that_heeds_a_signal_loses_nothing(execute, code):
    execute("numbers = (n for n in range(9))\nnext(numbers)")
    outcome = execute(f"print('before')\n{code}\nprint('after')", 0.3)
    assert outcome.error.endswith("was stopped at the step's time limit. The lines after it were not run.")
    assert (outcome.output, outcome.losses) == ("before", [])
    assert execute("next(numbers)").output == "1"


@pytest.mark.parametrize(
    ("code", "told"),
    [
        (DEAF_TO_SIGNALS, "time limit"),
        ("hoard = []\nwhile True:\n    hoard.append('x' * 10**6 + str(len(hoard)))", "memory limit of 200 MB"),
    ],
)
def test_a_process_that_must_be_ended_costs_one_step_and_says_what_is_lost(execute, code, told):
    execute(
        "import re\nfrom math import *\nprices = {'cape': [12]}\nlink = Link('Home')\n"
        "def total():\n    return floor(sum(prices['cape']))\ntwice = lambda n: 2 * n\n"
        "numbers = (n for n in range(9))\nlarge = list(range(10**5))"
    )
    outcome = execute(f"print('before')\nprices['cape'].append(1)\n{code}", 0.3 if code == DEAF_TO_SIGNALS else 20)
    assert (outcome.output, told in outcome.error) == ("before", True)
    assert "variables are back to what they were" in outcome.losses[0]
    assert outcome.losses[1].endswith(": large, numbers.")
    later = execute("twice(total()), re.sub('a', 'o', 'cape'), link")
    assert (later.output, later.losses) == ("""(24, 'cope', <link "Home">)""", [])


def test_one_allocation_past_the_limit_loses_nothing(execute):
    outcome = execute("numbers = iter([1])\n'x' * 10**9")
    assert (outcome.error, outcome.losses) == ("'x' * 10 ** 9 was stopped at the memory limit of 200 MB.", [])
    assert execute("next(numbers)").output == "1"


def test_the_default_limit_is_a_gigabyte(model):
    model.script("a = 'x' * 700_000_000\nb = 'y' * 700_000_000", "final_answer('ok')")
    assert browser_agent.run("Go", no_browser=True).answer == "ok"
    assert "b = 'y' * 700000000 was stopped at the memory limit of 1,024 MB" in model.requests[1].latest


def test_a_process_that_was_killed_between_steps_is_replaced(execute, new_processes):
    execute("kept = 41")
    kill(new_processes(CHILD))
    assert "crashed" in execute("kept + 1").error
    assert execute("kept + 1").output == "42"


def test_the_model_is_told_what_was_lost(model):
    model.script("kept = 41\nnumbers = iter([1])", DEAF_TO_SIGNALS, "final_answer(kept + 1)")
    assert browser_agent.run("Go", no_browser=True, step_timeout=2).answer == 42
    assert model.requests[2].latest.endswith("These variables were lost with their process: numbers.")


def test_closing_keeps_data_imports_and_functions_and_names_the_rest(model):
    model.script(
        "try:\n    import re\nexcept ImportError:\n    pass\n"
        "from collections import defaultdict\nrows = same = list(range(10**5))\nby = defaultdict(list)\n"
        "def count(last=-1):\n    return len(re.findall('9', str(rows[last])))\nnumbers = iter([1])\nfinal_answer('set')",
        "by['a'].append(rows is same)",
        "final_answer([count(), by])",
    )
    with BrowserAgent(Settings(no_browser=True)) as agent:
        agent.run("Set")
    assert agent.variables["rows"] == list(range(10**5))
    with agent:
        assert agent.run("Use").answer == [5, {"a": [True]}]
    assert model.requests[2].latest.endswith("lost with their process: numbers.")


def test_reset_gives_the_memory_back(model, new_processes):
    model.script("hoard = 'x' * 200_000_000\nfinal_answer('held')")
    with BrowserAgent(Settings(no_browser=True)) as agent:
        agent.run("Go")
        assert new_processes(CHILD)[0].memory_info().rss > 200_000_000
        agent.reset()
        assert (new_processes(), agent.variables) == ([], {})


@pytest.mark.parametrize("code", [BACKTRACKING, DEAF_TO_SIGNALS])
def test_stop_ends_runaway_code(model, code):
    model.script(f"begun()\n{code}", "final_answer('again')")

    def begun() -> None:
        """Have the run stopped in a moment."""
        threading.Timer(0.2, agent.stop).start()

    with BrowserAgent(Settings(no_browser=True, step_timeout=600), tools=[begun]) as agent:
        assert agent.run("Go").status == "interrupted"
        assert agent.run("Go").answer == "again"


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_runaway_code_ends_with_the_command(model, new_processes, ending, status):
    model.script(DEAF_TO_SIGNALS)
    command = start_cli("run", "Go", "--no-browser", "--step-timeout", 600)
    wait_for(lambda: [child for child in new_processes(CHILD) if child.cpu_times().user > 0.5])
    family = psutil.Process(command.pid).children(recursive=True)
    os.kill(command.pid, ending)
    assert "Traceback" not in command.communicate(timeout=30)[1]
    assert command.returncode == status
    wait_for(lambda: not still_running(family))


def test_an_agent_that_is_dropped_unclosed_takes_its_process_along(model, new_processes):
    model.script("final_answer('ran')")
    assert BrowserAgent(Settings(no_browser=True)).run("Go").answer == "ran"
    wait_for(lambda: gc.collect() >= 0 and not new_processes())


def test_a_small_answer_with_an_endless_text_goes_back(model):
    model.script("final_answer([[0] * 10**5] * 10**5)", "final_answer('ok')")
    assert browser_agent.run("Go", no_browser=True).answer == "ok"
    assert "longer than the limit" in model.requests[1].latest


def test_the_working_folder_cannot_shadow_the_processs_modules(execute):
    Path("json.py").write_text("raise SystemExit")
    assert execute("import json\njson.dumps(1)").output == "1"
