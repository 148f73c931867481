"""No fixed cap or timeout changes a result in silence, or beats the user's own limit."""

import pytest
from openpyxl import Workbook

from browser_agent import ActionFailed, BrowserAgent, Settings
from browser_agent.batch.rows import read_rows
from browser_agent.browser.cdp import tab
from browser_agent.core.clock import Clock
from browser_agent.core.rules import RULES
from browser_agent.model import transcript

BUSY = "for (const end = Date.now() + {}; Date.now() < end;);"


def test_every_shown_frame_is_searched_but_not_under_older_rules(browse, warm, site, monkeypatch):
    frames = "<iframe hidden></iframe>" * 41 + "<iframe srcdoc='<button onclick=parent.pay()>Pay</button>'></iframe>"
    steps = browse(f"<script>function pay() {{ ev('paid') }}</script>{frames}", "click('Pay')")
    assert 'button "Pay"' in steps[0].observation
    assert site.events == ["paid"]
    agent, _ = warm
    monkeypatch.setattr(agent._equipment.context, "rules", RULES[4])
    assert not agent.page.Button("Pay").exists()


def test_a_busy_page_has_all_of_the_step_s_time(browse, site, monkeypatch):
    monkeypatch.setattr(tab, "HUNG_AFTER_SECONDS", 0.2)
    browse(f"<button onclick=\"{BUSY.format(700)} ev('done')\">Work</button>", "click('Work')")
    assert site.events == ["done"]


def test_plain_python_gets_a_new_browser_once_a_page_has_used_up_its_time(site, monkeypatch):
    monkeypatch.setattr(tab, "HUNG_AFTER_SECONDS", 0.2)
    with BrowserAgent(Settings(step_timeout=3)) as agent:
        agent.page.go_to(site.page("<button onclick='while (true);'>Spin</button>"))
        with pytest.raises(ActionFailed, match="stopped responding"):
            agent.page.click("Spin")
        assert agent._equipment.browser.running.lost


def test_a_busy_frame_is_said_to_be_left_out_and_is_waited_for(browse, site, monkeypatch):
    inner = f"<button onclick=\"ev('paid')\">Pay</button><script>onmessage = () => {{ {BUSY.format(2000)} }}</script>"
    frame = f"<iframe src={site.page(inner, '/in', host='localhost')}></iframe>"
    monkeypatch.setattr(tab, "FRAME_HUNG_AFTER_SECONDS", 0.3)
    steps = browse(
        f"<button onclick=\"frames[0].postMessage(1, '*')\">Work</button>{frame}",
        "Config.implicit_wait_secs = 0\nclick('Work')\nclick('Pay')",
    )
    assert "/in did not answer, and was left out" in steps[1].observation
    assert site.events == ["paid"]


@pytest.mark.parametrize(("step", "expected"), [(5, 15), (60, 15), (240, 60)])
def test_limits_on_one_wait_grow_with_the_step(step, expected):
    clock = Clock()
    with clock.limit(step):
        assert round(clock.stretched(15)) == expected
    assert clock.stretched(15) == 15


def test_columns_that_a_workbook_has_too_many_of_are_mentioned(tmp_path):
    book, notices = Workbook(), []
    for row in (["task"], ["Go", *[None] * 255, "far"], ["Stay", *[None] * 255, "far"]):
        book.active.append(row)
    book.save(tmp_path / "wide.xlsx")
    assert len(read_rows(tmp_path / "wide.xlsx", notify=notices.append)) == 2
    assert notices == ["Only the first 256 columns are read, and row 2 has more."]


def test_the_model_is_told_of_earlier_tasks_that_no_longer_fit(model, monkeypatch):
    monkeypatch.setattr(transcript, "EARLIER_TURNS_LIMIT", 1000)
    model.respond = lambda _: "final_answer('done')"
    with BrowserAgent(Settings(no_browser=True)) as agent:
        for number in range(3):
            agent.run(f"Task {number} " + "and so on " * 60)
    assert ["1 earlier task(s) are left out" in request.text for request in model.requests] == [False, False, True]
