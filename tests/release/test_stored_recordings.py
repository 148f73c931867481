"""The first release's recordings still replay to the same answers, whatever verbs now return or refuse."""

import json
import shutil
import subprocess
import sys

import pytest

from browser_agent import Progress, run
from tests.support.processes import run_cli

ORIGIN = "http://127.0.0.1:18931"  # Only a name: a replay connects to nothing.


class Steps(Progress):
    def __init__(self):
        self.ended = []

    def step_ended(self, step):
        self.ended.append((step.url.removeprefix(ORIGIN), "failed" if step.error else "worked"))


@pytest.fixture
def replay(stored):
    def replay(name, task, path):
        steps = Steps()
        result = run(task, url=ORIGIN + path, replay=stored / "recordings" / name, progress=steps)
        assert (result.status, result.error) == ("done", None)
        assert result.steps == result.saved_replies == len(steps.ended) - 1
        return result.answer, steps.ended[1:]

    return replay


def test_refs_a_secret_with_no_value_and_a_failed_step(replay):
    answer, steps = replay("door", "Sign in with {{DOOR_CODE}}. Which table is mine?", "/door")
    assert answer == "Your table is number 12."
    assert steps == [("/door", "worked"), ("/door", "failed"), ("/inside", "worked"), ("/inside", "worked")]


def test_read_page_on_a_filled_form(replay):
    answer, steps = replay("filled-form", "Set the motto and read the account.", "/account")
    assert answer == ["Member since 1987.", "Thistlewick", "Sallow", "Ever upward"]
    assert steps == [("/account", "worked")] * 3


def test_the_lines_after_a_refused_submit_are_run(replay):
    answer, steps = replay("refused-submit", "Send the order.", "/order")
    assert answer == ["Thank you", ["empty", "malformed", "whole"]]
    assert steps == [("/order", "worked"), *[("/thanks?email=thistlewick%40shop.example", "worked")] * 2]


def test_the_code_after_a_quotation_is_still_not_run(replay):
    answer, steps = replay("quotation", "Go on by one page.", "/first")
    assert answer == "Page two"
    assert steps == [("/first", "failed"), ("/second", "worked"), ("/second", "worked")]


def test_an_answer_150_lists_deep(replay):
    answer, _ = replay("deep-answer", "Nest the heading deeply.", "/")
    assert json.dumps(answer) == "[" * 150 + '"Cape shop"' + "]" * 150


def test_a_cited_answer_with_a_total_that_no_page_holds(stored):
    options = ["--url", f"{ORIGIN}/", "--schema", "price.json", "--cite", "--replay", "recordings/cited", "--json"]
    done = run_cli("run", "What does the cape cost with delivery?", *options)
    assert (done.returncode, done.json["status"], done.json["saved_replies"]) == (0, "done", 2), done.stderr
    assert done.json["answer"] == {"item": "Red cape", "price": 40, "delivery": 7, "total": 47}
    assert [(piece["source"], piece["quote"], piece["step"]) for piece in done.json["evidence"]] == [
        (f"{ORIGIN}/cape", "The cape costs 40 crowns.", 1),
        (f"{ORIGIN}/cape", "Delivery costs 7 crowns.", 1),
    ]


USERS_TEST = f"""
def test_stock(browser_agent):
    result = browser_agent.run("Count the stock.", url="{ORIGIN}/stock")
    assert (result.status, result.saved_replies) == ("done", 3)
    assert result.answer == dict(first=3, rest=[5, 8], sum=16, state="Count")
    assert browser_agent.results == [result]
    assert callable(browser_agent.verify)
"""


def test_python_kept_across_steps_under_the_pytest_fixture(stored):
    shutil.copytree(stored / "recordings/python", stored / "recordings/test_shop/test_stock")
    (stored / "test_shop.py").write_text(USERS_TEST)
    command = [sys.executable, "-m", "pytest", "-q", "--basetemp", stored / "inner", "test_shop.py"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stdout
    assert "1 passed" in done.stdout
