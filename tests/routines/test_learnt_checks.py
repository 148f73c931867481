"""A learnt routine must follow its inputs, and notice a save that no longer works. Replies are scripted."""

from pathlib import Path

import pytest

from tests.support.servers import Http


def posting(site, then, html=""):
    site.routes["/api"] = {"said": "Note saved"}
    script = f"fetch('/api', {{method: 'POST'}}).then(reply => reply.json()).then(({{said}}) => {{ {then} }})"
    return site.page(f'{html}<button onclick="{script}">Save</button>')


TOAST = "const p = document.createElement('p'); p.role = 'alert'; p.append(said); document.body.append(p); setTimeout(() => p.remove(), 450)"
WAYS_TO_SAY_IT = [
    (TOAST, 'click("Save")'),
    ("alert(said)", 'click("Save")\nAlert().accept()'),
    ("out.textContent = said", 'if Button("Save").is_enabled():\n    click("Save")'),
    ("out.textContent = said; fetch('/no-tracker', {method: 'POST'})", 'click("Save")'),
]


@pytest.mark.parametrize(("then", "code"), WAYS_TO_SAY_IT)
def test_the_confirmation_is_checked_however_it_is_given(learn, agent, site, then, code):
    lines = learn(posting(site, then, "<p id=out></p>"), code, 'final_answer("done")', task="Save it")
    assert 'expect(message="Note saved", sent=True)' in map(str.strip, lines)
    assert agent.routine("job.py").status == "done"
    site.routes["/api"] = {"said": "Error: it could not be kept"}
    assert agent.routine("job.py").status == "diverged"


def test_a_download_is_checked(learn, agent, site):
    site.routes["/list.csv"] = Http("a,b", headers={"Content-Type": "text/csv"})
    url = site.page("<a href=/list.csv download>Export</a>")
    assert "expect(downloaded=True)" in learn(url, 'click("Export")', 'final_answer("done")', task="Export it")
    assert agent.routine("job.py").status == "done"
    site.routes["/list.csv"] = Http("", 500)
    assert agent.routine("job.py").status == "diverged"


def test_short_numbers_follow_their_input(learn, agent, site):
    orders = "".join(f"<p><a href=#{n} onclick=ev({n})>Order {n}</a>" for n in (12, 34))
    url = site.page(
        f"{orders}<label>Count <input onchange=ev(value)></label><label>Shelf <input onchange=ev(value)></label>"
    )
    code = 'click("Order 12")\nmany = 2\nwrite(str(many), into="Count")\nprint(count)\nwrite("7", into="Shelf")'
    learn(url, code, 'final_answer("done")', task="Put {count} of order {no} on shelf 7", no="12", count="2")
    assert agent.routine("job.py", inputs={"no": "34", "count": "50"}).status == "done"
    assert site.events[3:] == ["34", "50", "7"]


def test_a_run_whose_save_failed_replaces_no_routine(agent, model, desk, book):
    before, desk.on_save = book.read_text(), lambda _: Http("Oops", 500)
    model.script('click("New booking")\nclick("Save")', 'final_answer("done")')
    agent.run("Book", url=desk.url(), learn=book)
    assert book.read_text() == before


def test_part_of_a_name_is_not_the_name(agent, site):
    cases = {
        "click(Button('Drop', within='Ann'))": "<ul><li><b>Ann</b> Lee <button onclick=ev('hit')>Drop</button></ul>",
        "click(Link('Room'))": "<a href=# onclick=ev('hit')>Room <span>2</span></a>",
    }
    for code, html in cases.items():
        Path("job.py").write_text(code)
        assert agent.routine("job.py", url=site.page(html)).status == "diverged"
    assert site.events == []
