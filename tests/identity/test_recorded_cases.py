"""Drawn guests, replayed with the replies that a vision model gave when it did not know the right verdicts."""

import json

import pytest

import browser_agent
from tests.support.servers import FIXTURES

CASES = json.loads((FIXTURES / "guests/cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['id']}-{case['kind']}")
def test_the_recorded_run_still_gives_the_expected_verdict(case):
    result = browser_agent.verify(
        case["claim"],
        FIXTURES / "guests" / case["image"],
        gallery=FIXTURES / "demo/gallery",
        url=case["start"] and f"http://localhost:8800/{case['start']}",
        replay=FIXTURES / "guests/recordings" / case["id"],
    )
    assert result.status == "done", result.error
    assert result.answer.verdict == case["expected"]
