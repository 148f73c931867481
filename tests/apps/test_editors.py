"""CodeMirror 6 and 5, Monaco and Ace, each with 300 lines, judged by what the server is sent."""

import pytest

from browser_agent import BrowserAgent, Settings
from tests.apps.widgets import Widgets

EDITORS = {"CodeMirror 6": 1, "CodeMirror 5": 2, "Monaco": 3, "Ace": 4}


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    with Widgets() as app, BrowserAgent(Settings(home=tmp_path_factory.mktemp("editors"), search="off")) as agent:
        yield app, agent.page


@pytest.mark.parametrize("number", EDITORS.values(), ids=EDITORS)
def test_an_editor_is_read_searched_and_written_whole(office, number):
    app, page = office
    text = app.data()["file"][number]["text"]
    page.go_to(f"{app.origin}/files/{number}")
    controls, _, in_view = page.observe().partition("Text in view:")
    assert controls.count("code editor") == 1 and text.splitlines()[0] in in_view
    assert page.TextField().value == text
    assert text.strip() in page.read_page()

    line = text.splitlines()[250].strip()
    assert "in line 251 of the editor" in page.search_item_ctrl_f(line)
    assert line in page.observe().partition("Text in view:")[2]

    page.click(page.Point(400, 320))
    page.write("XX")
    assert page.TextField().value.replace("XX", "") == text
    page.write("YY")
    assert "XXYY" in page.TextField().value, "Reading has moved the caret."
    assert "not settled" not in page.observe()

    changed = text.replace("rate", "fee") + 'if (open { "é\n    indented'
    page.write(changed, into=page.TextField())
    page.click("Save")
    assert app.data()["file"][number]["text"] == changed
