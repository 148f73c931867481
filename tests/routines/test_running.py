"""A routine on a site that has changed, harmlessly or not."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from browser_agent import SetupError
from browser_agent.storage.folder import StoredRun
from tests.routines.desk import Desk
from tests.support.servers import Http

TERN = {"guest": "Tern"}


def routine_of(source):
    Path("job.py").write_text(source, encoding="utf-8")
    return "job.py"


def test_the_command_needs_no_key_and_loads_no_model_library(book):
    with Desk() as elsewhere:
        command = [sys.executable, "-X", "importtime", "-m", "browser_agent", "routine", book, "--input", "guest=A=B"]
        done = subprocess.run([*command, "--url", elsewhere.url(), "--json"], capture_output=True, text=True)
    result = json.loads(done.stdout)
    assert (done.returncode, result["answer"], result["gave_up"], elsewhere.bookings[41]) == (
        0,
        41,
        False,
        ("A=B", "Loft"),
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines() if line.startswith("import time")}
    assert "selenium" in loaded and not loaded & {"smolagents", "openai", "litellm", "genai_prices"}
    stored = StoredRun(Path(result["run_dir"]))
    assert [step.line for step in stored.steps()] == [None, 9, 12]
    assert (stored.info.model, stored.info.task, stored.info.inputs) == ("none", "Book A=B", {"guest": "A=B"})


def test_moved_and_added_controls_do_not_disturb_it(agent, desk, book):
    desk.banner = "<p role=status>Closed on Monday.</p><a href=/new>New booking</a> <a href=/x>New booking group</a>"
    desk.extra_fields = "<label>Guest count <input name=count></label><button>Save</button>"
    assert agent.routine(book, inputs=TERN).answer == 41
    assert desk.posts == [{"guest": "Tern", "room": "Loft", "paid": "on"}]


BREAKS = [
    ({"save_label": "Store"}, 15, 'Expected one button "Save"; saw none. Nearest labels:', 0),
    ({"guest_label": "Guest of honour"}, 12, 'Expected one text field "Guest"; saw none', 0),
    ({"extra_fields": "<label>Guest <input name=other></label>"}, 12, 'Expected one text field "Guest"; saw 2', 0),
    ({"extra_fields": "<label>Phone <input required></label>"}, 15, 'stopped by Chrome: "Phone', 0),
    ({"extra_fields": "<script>onsubmit = () => false</script>"}, 16, "saw nothing sent", 0),
    ({"on_save": lambda _: Http("Oops", 500)}, 15, "Expected no server error; saw HTTP 500 from POST", 1),
    ({"on_save": lambda _: Http("No", 403)}, 15, "Expected the site to accept it; saw HTTP 403", 1),
    ({"on_save": lambda _: Http(status=303, headers={"Location": "/bookings/1"})}, 16, "Expected the message", 1),
]


@pytest.mark.parametrize(("change", "line", "words", "posts"), BREAKS)
def test_a_broken_site_stops_it_at_its_line(agent, desk, book, change, line, words, posts):
    vars(desk).update(change)
    result = agent.routine(book, inputs=TERN)
    assert (result.status, result.exit_status, result.answer, len(desk.posts)) == ("diverged", 3, None, posts)
    assert result.divergence.line == line and f"line {line} of book.py" in result.error and words in result.error


def test_one_written_by_hand_needs_no_header_and_no_checks(agent, desk):
    job = routine_of('click(chapter)\nfinal_answer(S("h1").value)')
    assert agent.routine(job, inputs={"chapter": "New booking"}, url=desk.url()).answer == "New booking"
    assert "saw none" in agent.routine(job, inputs={"chapter": "New"}, url=desk.url()).error
    assert "saw 3" in agent.routine(job, inputs={"chapter": "Open"}, url=desk.url()).error

    refused = 'click("New booking")\ntry:\n    click("Save")\n    click("Paid")\nexcept Exception:\n    pass\nfinal_answer("ok")'
    assert 'the form refused: "This field is required."' in agent.routine(routine_of(refused), url=desk.url()).error
    expected = 'click("New booking")\nclick("Save")\nexpect(problem="is required")'
    assert agent.routine(routine_of(expected), url=desk.url()).status == "done"


def test_a_failure_inside_a_loop_names_its_own_line(agent, desk):
    job = routine_of('for name in ["New booking", "Nowhere"]:\n    print(name)\n    click(name)')
    assert agent.routine(job, url=desk.url()).divergence.line == 3


def test_a_row_that_has_lost_its_button_does_not_borrow_another(agent, site):
    rows = {
        "table": "<table><tr><td>Skua<td><tr><td>Tern<td><button onclick=ev('hit')>Drop</button></table>",
        "cards": "<div class=c><b>Skua</b> sold</div><div class=c><b>Tern</b><button onclick=ev('hit')>Drop</button></div>",
    }
    for html in rows.values():
        job = routine_of('click(Button("Drop", within="Skua"))')
        assert agent.routine(job, url=site.page(html)).status == "diverged"
    assert site.events == []


def test_a_list_is_not_chosen_from_by_first_words(agent, desk):
    result = agent.routine(routine_of('select("Room", "Att")'), url=desk.url("/new"))
    assert '"Att" is not an option' in result.error


def test_a_failing_call_in_the_background_stops_it(agent, site):
    site.routes["/api"] = Http("", 500)
    url = site.page("<button onclick=\"fetch('/api', {method: 'POST'}); this.after('Saved')\">Save</button>")
    result = agent.routine(routine_of('click("Save")\nfinal_answer("ok")'), url=url)
    assert (result.status, result.divergence.line) == ("diverged", 1) and "HTTP 500 from POST" in result.error


def test_a_site_that_is_down_a_wrong_shape_and_giving_up(agent, desk, book):
    result = agent.routine(book, inputs=TERN, schema={"type": "string"})
    assert result.status == "diverged" and "not accepted" in result.error
    result = agent.routine(routine_of('give_up("Sold out")'))
    assert (result.status, result.error, result.gave_up) == ("failed", "Sold out", True)
    desk.stop()
    assert (
        "At the start page: Expected no server error; saw ERR_CONNECTION_REFUSED"
        in agent.routine(book, inputs=TERN).error
    )


BAD = [
    (None, {}, "needs guest. Pass --input guest=VALUE"),
    (None, {"guest": "a", "room": "b"}, "has no input room"),
    (None, {"guest": 3}, "Inputs are text"),
    (None, {"guest": "a\ue007"}, "U[+]E007"),
    ("click(click)", {"click": "a"}, "cannot be named click"),
    ("click(chapter)", {}, "line 1: `chapter` is not defined.*--input chapter="),
    ("refresh()\nclick(", {}, "line 2: not valid Python"),
    ("refresh()\nclass A: pass", {}, "line 2: `class` is not available"),
    ("# Nothing\n", {}, "has no steps"),
    ('ROUTINE = {"version": 2, "new": 1}\nrefresh()', {}, "format version 2, which is newer"),
    ('ROUTINE = {"input": ["a"]}\nrefresh()', {}, "is not a header: input"),
    ('ROUTINE = {"secrets": ["PIN"]}\nrefresh()', {}, "pass --secret PIN@HOST"),
]


@pytest.mark.parametrize(("source", "inputs", "words"), BAD)
def test_bad_input_is_refused_before_any_action(warm, desk, book, monkeypatch, source, inputs, words):
    monkeypatch.setenv("PIN", "4711")
    with pytest.raises(SetupError, match=words):
        warm[0].routine(routine_of(source) if source else book, inputs=inputs, url=desk.url())
    assert desk.received == []


def test_it_waits_for_what_it_reads_and_for_what_it_set_going(agent, site):
    late = "setTimeout(() => total.textContent = '42', 700); (function tick() { setTimeout(tick, 600) })()"
    url = site.page(
        f"<b id=total>…</b><input oninput=\"clearTimeout(this.t); this.t = setTimeout(() => ev('saved'), 700)\"><script>{late}</script>"
    )
    result = agent.routine(
        routine_of('total = S("#total").value\nwrite("a", into=TextField())\nfinal_answer(total)'), url=url
    )
    assert (result.answer, site.events) == ("42", ["saved"])
    assert not any("has not settled" in step.observation for step in StoredRun(Path(result.run_dir)).steps())


def test_a_description_under_a_title_is_not_part_of_it(agent, site):
    links = "".join(
        f"<p><a href=#{n} onclick=ev({n})><span>{name}</span><br><small>Sails daily</small></a>"
        for n, name in enumerate(["Tern II", "Tern"])
    )
    url = site.page(f"{links}<button onclick=ev('hit')><span>Save</span><br>and add another</button>")
    result = agent.routine(routine_of('click(Link("Tern"))\nclick(Button("Save"))'), url=url)
    assert (result.divergence.line, site.events) == (2, ["1"])


def test_it_waits_for_a_fading_colour_only_before_it_reads(agent, site):
    url = site.page(
        "<p id=out style='transition: color 2.5s' ontransitionend=\"this.textContent = 'Faded'\">Fresh</p>"
        "<button onclick=\"out.style.color = 'red'\">Start</button><button onclick=ev(out.textContent)>Next</button>"
    )
    result = agent.routine(routine_of('click("Start")\nclick("Next")\nfinal_answer(S("#out").value)'), url=url)
    assert (result.answer, site.events) == ("Faded", ["Fresh"])


def test_it_waits_for_a_closing_dialog_rather_than_press_its_button(agent, site):
    url = site.page(
        "<button onclick=ev('page')>Save</button>"
        "<dialog id=box style='transition: opacity 0.6s' ontransitionend=this.close()>"
        "<button onclick='box.style.opacity = 0.1'>Cancel</button><button onclick=ev('dialog')>Save</button></dialog>"
        "<script>box.showModal()</script>"
    )
    result = agent.routine(routine_of('click("Cancel")\nclick("Save")'), url=url)
    assert (result.status, site.events) == ("done", ["page"])


def test_a_routine_runs_under_the_rules_that_it_was_learnt_with(agent, model, site):
    model.script("final_answer(read_page())")
    agent.run("Read it", url=site.page("<label>Port <input value=Oslo></label>"), learn="read.py")
    learnt = Path("read.py").read_text()
    Path("older.py").write_text(re.sub(r' +"rules": \d+,\n', "", learnt))
    Path("newer.py").write_text(re.sub(r'"rules": \d+', '"rules": 99', learnt))
    Path("bare.py").write_text("final_answer(re.sub('Port ', time, read_page()))")
    assert [agent.routine(name).answer for name in ("read.py", "older.py")] == ["Port [Oslo]", "Port"]
    assert agent.routine("bare.py", url=site.url(), inputs={"time": "noon"}).answer == "noon[Oslo]"
    with pytest.raises(SetupError, match="knows rules 1 to"):
        agent.routine("newer.py")
