"""What `--learn` writes. Replies are scripted."""

from pathlib import Path

import pytest

from browser_agent.core.rules import CURRENT_RULES
from tests.routines.conftest import BOOK
from tests.support.notices import Notices
from tests.support.servers import Http


def test_what_worked_is_kept_and_repeats_with_other_inputs(learn, agent, desk, model):
    desk.routes["/help"] = "<h1>Help</h1>"
    lines = learn(
        desk.url(),
        'print(read_page())\nscroll_down(300)\nclick(<<link "Help">>)',
        "go_back()",
        'click(<<link "New booking">>)\nclick("Nothing of the kind")',
        'select(<<select "Room>>, "Loft")\nclick(<<checkbox "Paid>>)\nclick(<<button "Save">>)',
        'write("wrong", into="Guest")\nwrite("Rimewright", into=<<textbox "Guest>>)\nselect("Room", "Loft")\nclick("Paid")\nclick(<<button "Save">>)',
        'number = S("#no").value\nroom = S("#room").value\nprint(number, room)',
        "final_answer(int(number))",
        task="Book {guest}",
        guest="Rimewright",
    )
    header = BOOK.replace("URL", desk.url()).partition("click")[0]
    header = header.replace(' "rules": 5', f'\n    "rules": {CURRENT_RULES.number}')
    assert Path("job.py").read_text(encoding="utf-8").startswith(header)
    assert lines == [
        'click(Link("New booking"))',
        'expect(page="/new")',
        "",
        'select(ComboBox("Room"), "Loft")',
        'tick(CheckBox("Paid"))',
        'write(guest, into=TextField("Guest"))',
        'click(Button("Save"))',
        'expect(page=f"/bookings/{NUMBER}", message=f"Booking {NUMBER} for {guest} was saved.", sent=True)',
        "",
        'number = S("#no").value',
        "final_answer(int(number))",
    ]
    assert len(model.requests) == 7 and len(desk.posts) == 2
    assert "Book Rimewright" in model.requests[0].text and "compute it in code" in model.requests[0].text

    result = agent.routine("job.py", inputs={"guest": 'O\'Neil & "Søn" <b>{x}'})
    assert (result.status, result.answer, len(model.requests)) == ("done", 48, 7)
    assert desk.posts[-1] == {"guest": 'O\'Neil & "Søn" <b>{x}', "room": "Loft", "paid": "on"}


def test_a_repeated_name_is_known_by_the_row_of_the_input(learn, agent, desk):
    lines = learn(
        desk.url(), 'click(<<button "Cancel" in "Kiln Warden>>)', 'final_answer("Cancelled")', guest="Kiln Warden"
    )
    assert lines[:2] == [
        'click(Button("Cancel", within=guest))',
        'expect(page="/", message=f"The booking of “{guest}” was deleted.", gone=guest, sent=True)',
    ]
    assert lines[-1] == "final_answer(None)" and "Cancelled" not in "".join(lines)
    assert "returns null" in " ".join(learn.notices.lines)

    result = agent.routine("job.py", inputs={"guest": "Night Heron"})
    assert (result.status, result.answer, list(desk.bookings)) == ("done", None, [2])
    result = agent.routine("job.py", inputs={"guest": "Night Heron"})
    assert (result.status, list(desk.bookings)) == ("diverged", [2])
    assert '"Night Heron" itself is not there' in result.error
    desk.on_save = lambda _: None  # It now only says that it deletes.
    assert "to be gone; saw the row" in agent.routine("job.py", inputs={"guest": "Night Heron II"}).error


CARDS = "".join(f"<div class=card><h3>{name}</h3><div><button>Pick</button></div></div>" for name in ("Skua", "Tern"))
TARGETS = [
    ("<p><label>Port</label> <span role=combobox id=pick>Quay</span><select><option>Quay</select>", "click(<<combobox>>)", 'click(S("[role=combobox]", within="Port"))'),
    ("<p>3 results <input name=q>", 'write("x", into=<<textbox>>)', """write("x", into=S("input[name='q']"))"""),
    ("<a href=#a>Issues <span class=count>12</span></a>", "click(<<link>>)", 'click(Link("Issues"))'),
    ("<a href=#a>12 open</a>", "click(<<link>>)", 'click(Link(f"{NUMBER} open"))'),
    (CARDS, 'click(<<button "Pick" in "Tern">>)', 'click(Button("Pick", within=guest))'),
    ("<fieldset><legend>Billing</legend><label>Town <input></label></fieldset><fieldset><legend>Delivery</legend><label>Town <input></label></fieldset>", 'write("x", into=TextField("Town", below="Delivery"))', 'write("x", into=TextField("Town", within="Delivery"))'),
    ("<button style='position:fixed;left:90px;top:90px'><b>Go</b></button>", "click(Point(100, 100))", 'click(Button("Go"))'),
    ("<ul><li><a href=#1>Skua – 4 berths</a><li><a href=#2>Tern – 9 berths, one dry</a></ul>", "click(guest)", 'click(Link(f"{guest} – {ANY}"))'),
    ("<label>Boat <select><option>Skua (4)<option>Tern (9)</select></label>", 'select("Boat", guest)', 'select(ComboBox("Boat"), f"{guest} ({ANY}")'),
    ("<iframe srcdoc='<button>Inner</button>'></iframe>", "click(<<button>>)", 'click(Button("Inner"))'),
    ("<button>A</button><button>B</button>", "for n in (<<button \"A>>, <<button \"B>>):\n    click(n)", 'for n in (Button("A"), Button("B")):'),
    ("<button>A</button><button>B</button>", 'for name in ("B", "C"):\n    click(name)', 'click(Button("B"))'),
    ("<table><tr><th>Boat<th>Tender<th><tr><td>Tern<td>Auk<td><a href=#1>Edit</a><tr><td>Skua<td>Tern<td><a href=#2>Edit</a></table>", "click(<<link>>)", 'click(Link("Edit", within={"Boat": guest}))'),
    ("<label>Name <input autofocus></label>", "write(guest)", 'write(guest, into=TextField("Name"))'),
    ("<p>Updated Monday <input name=qty>", 'write("3", into=TextField(to_right_of="Updated"))', """write("3", into=S("input[name='qty']"))"""),
    ("<form onsubmit='return false'><button>Send</button></form>", 'try:\n    click("Send")\nexcept Exception:\n    pass', 'click(Button("Send"))'),
    ("<label>Code <input></label>", 'print(guest)\nwrite("TERN", into="Code")\nwrite(guest)', 'assert guest == "Tern"'),
    ("<p>Start", 'go_to("/?q=Tern&page=all")', 'go_to(f"/?q={url_part(guest)}&page=all")'),
]  # fmt: skip


def test_targets_last(learn, agent, site):
    for html, code, expected in TARGETS:
        assert expected in learn(site.page(html), code, "final_answer(1)", guest="Tern"), html


def test_where_only_a_position_will_do_it_says_so(learn, site):
    lines = learn(
        site.page("<canvas width=600 height=400 onclick=\"ev('hit')\"></canvas>"),
        "click(Point(200, 150))",
        "final_answer(1)",
        task="Hit it",
    )
    assert lines[0].startswith("# Only its position") and lines[1] == "click(Point(200, 150))"
    assert "Line 11: Only its position" in " ".join(learn.notices.lines)


ANSWERS = [
    ('final_answer(S("b").value)', True),
    ('final_answer({"price": int(S("b").value), "guest": guest})', True),
    ('import re\nfinal_answer(re.search(r"costs (\\d+)", read_page())[1])', True),
    ('final_answer(f"Price: {S(\'b\').value}")', True),
    ('final_answer("yes" if Text("In stock").exists() else "no")', True),
    ('rows = []\nfor b in find_all(S("b")):\n    rows.append(b.value)\nfinal_answer(rows)', True),
    ('print(S("b").value)\nfinal_answer("42")', False),
    ('price = 42\nfinal_answer(price + 0)', False),
    ('final_answer({"price": S("b").value, "state": "In stock"})', False),
    ('final_answer(f"{S(\'b\').value}, In stock")', False),
    ('final_answer("42" if S("b").value else "none")', False),
    ('final_answer(f"{S(\'b\').value} is available")', False),
    ('click(guest)\nfinal_answer(f"Looked at {guest}")', False),
    ('price = S("b").value\nprice = "42"\nfinal_answer(price)', False),
]  # fmt: skip


def test_only_a_computed_answer_is_saved(learn, site):
    url = site.page("<p>It costs <b>42</b><p>In stock<p>Tern")
    for code, is_computed in ANSWERS:
        assert (learn(url, code, guest="Tern")[-1] != "final_answer(None)") == is_computed, code


def test_what_is_read_is_not_found_by_its_own_words(learn, agent, site):
    url = site.page("<h2>Latest</h2><a class=latest href=/a>Skua</a>")
    learn(url, "final_answer(<<link>>.value)", task="Which is the latest?")
    site.page("<h2>Latest</h2><a class=latest href=/b>Tern</a>")
    assert agent.routine("job.py").answer == "Tern"


def test_an_input_that_no_step_uses_is_pinned(learn, agent, desk):
    learn(desk.url(), 'click(<<link "Open" in "Kiln>>)', 'final_answer(S("#room").value)', guest="the potter")
    assert "No step uses the input guest" in " ".join(learn.notices.lines)
    assert agent.routine("job.py", inputs={"guest": "the potter"}).answer == "Loft"
    assert agent.routine("job.py", inputs={"guest": "the bird"}).status == "diverged"


def test_a_request_that_always_failed_in_the_background_is_no_divergence(learn, agent, site):
    site.routes["/stats/7"] = Http("", 500)
    learn(site.page("<script>fetch('/stats/7')</script><h1>Fine</h1>"), 'final_answer(S("h1").value)', task="Read it")
    assert '"ignore_errors": ["/stats/{NUMBER}"]' in Path("job.py").read_text()
    assert agent.routine("job.py").answer == "Fine"


@pytest.mark.parametrize("reply", ['final_answer("The site is down")', 'give_up("The site is down")'])
def test_a_run_that_reached_no_page_leaves_the_routine_alone(agent, model, site, book, reply):
    before = book.read_text()
    site.routes["/"] = Http("Down", 503)
    model.script(reply)
    agent.run("Book", url=site.url(), learn=book, progress=(notices := Notices()))
    assert book.read_text() == before and "No page could be opened" in " ".join(notices.lines)
