"""Tracing against pages, through whole runs."""

from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from pydantic import BaseModel

import browser_agent
from browser_agent.browser.page import observing
from browser_agent.errors import StepTimedOut
from tests.support.servers import Http, api_error

BOATS = [("Night Heron", "Oslo", "12.5"), ("Skua", "Bergen", "9"), ("Tern", "Narvik", "31"), ("Auk", "Oslo", "7")]
HEAD = "<tr><th>Boat<th>Port<th>Length"
AROUND = "<nav><ul><li>Oslo<li>Bergen<li>Narvik</ul></nav><h1>Winter fleet</h1><p>31 visitors today</p>{}"


def each(template, boats=BOATS):
    return "".join(template.format(*boat) for boat in boats)


TABLE = f"<table>{HEAD}{each('<tr><td><a href=/boat/{2}>{0}</a><td>{1}<td>{2} m')}</table>"
CELLS = "<div role=row><span role=gridcell>{}</span><span role=gridcell>{}</span><span role=gridcell>{}</span></div>"
LISTS = {
    "table": TABLE,
    "grid": f"<style>[role=row]{{display:flex}}</style><div role=grid>{each(CELLS)}</div>",
    "cards": each("<div class=card><h3>{}</h3><div class=port>{}</div><p>Length: <b>{}</b></p></div>"),
    "items": f"<ul>{each('<li>{} ({}), {} m')}</ul>",
    "headings": f"<div>{each('<h3>{}</h3><p>{}</p><p>{} m</p>')}</div>",
    "lines": f"<p>{each('{} - {} - {} m<br>')}</p>",
    "css grid": f"<div style='display:grid;grid:auto/1fr 1fr 1fr'>{each('<div>{}</div><div>{}</div><div>{}</div>')}</div>",
    "frame": f"<iframe width=600 height=400 srcdoc='{TABLE}'></iframe>",
}


def answer(value, **evidence):
    return f"final_answer({value!r}, evidence={[evidence] if evidence else None})"


@pytest.mark.parametrize("kind", LISTS)
def test_invented_and_spliced_rows_are_caught_in_any_list(cite, kind):
    rows = [
        ["Night Heron", "Oslo", 12.5],
        ["Skua", "Bergen", 31],
        ["Tern", "Oslo", 31],
        ["Gull", "Bodø", 8],
        ["Auk", "Oslo", 7],
    ]
    result = cite(AROUND.format(LISTS[kind]), answer([[*row, "Winter fleet"] for row in rows[:3]] + rows[3:]))
    assert result.unsupported == ["/1/2", "/2/1", "/3/0", "/3/1", "/3/2"]


DETAILS = [
    "<h1>{}</h1><table><tr><th>Built<td>{}<tr><th>Yard<td>{}<tr><th>Crew<td>{}</table>",
    "<h1>{}</h1><dl><dt>Built<dd>{}<dt>Yard<dd>{}<dt>Crew<dd>{}</dl>",
    "<h1>{}</h1><ul><li>Built: {}<li>Yard: {}<li>Takes a crew of {}</ul>",
    "<h1>{}</h1><table><tr><th>Fact<th>Value<th>Unit<tr><td>Built<td>{}<td>year<tr><td>Yard<td>{}<td>-<tr><td>Crew<td>{}<td>people</table>",
]
FACTS = [(1971, "Aker", 4), (1985, "Moen", 2), (2001, "Ulstein", 6), (1960, "Vard", 3)]


def test_a_row_may_be_joined_with_its_own_page_only(cite, site):
    for boat, page, facts in zip(BOATS, DETAILS, FACTS, strict=True):
        site.page(page.format(boat[0], *facts), f"/boat/{boat[2]}")
    rows = [[name, port, f"/boat/{length}", *facts] for (name, port, length), facts in zip(BOATS, FACTS, strict=True)]
    alone = [[row[0], site.url(row[2]), *row[3:]] for row in rows]
    visit = (
        "for link in [a.href for a in find_all(S('td a'))]:\n    go_to(link)\n    S('h1').value\ngo_to('about:blank')\n"
    )
    result = cite(TABLE, visit + answer({"joined": rows, "alone": alone, "mixed": [["Skua", "Bergen", 1971, "Moen"]]}))
    assert result.unsupported == ["/mixed/0/2"]
    assert [piece["source"] for piece in result.evidence][:2] == [site.url("/"), site.url("/boat/12.5")]


def test_headings_merged_cells_and_compared_columns_apply_to_their_rows(cite):
    page = f"""<h2>Sail</h2><table>{HEAD}<tr><td>Skua<td rowspan=2>Oslo<td>9<tr><td>Tern<td>31</table>
        <h2>Motor</h2><table>{HEAD}<tr><td colspan=3>Sold<tr><td>Auk<td>Bodø<td>7<tr><td>Gull<td>Mo<td>8</table>
        <table><tr><td><th>Day<th>Season<tr><th>Fee<td>40<td>900<tr><th>Power<td>none<td>16 A</table>"""
    rows = [
        {"boat": "Tern", "port": "Oslo", "length": 31, "type": "Sail"},
        {"boat": "Gull", "port": "Mo", "type": "Motor", "state": "sold"},
        {"plan": "Season", "fee": 900, "power": "16 A"},
        {"boat": "Auk", "port": "Bodø", "type": "Sail"},
        {"boat": "Oslo", "port": "Skua", "length": 9},
        {"plan": "Day", "fee": 40, "power": "16 A"},
    ]
    assert cite(page, answer(rows)).unsupported == ["/3/type", "/4/boat", "/4/port", "/5/power"]


WITH_TOTAL = answer({"boats": [{"boat": "Skua", "length": 9}], "total": 59.5})


def test_the_model_is_told_once(cite):
    result = cite(TABLE, WITH_TOTAL, WITH_TOTAL, "give_up('Asked twice')")
    assert "/total: 59.5 is in no source" in cite.told[0] and "answer again unchanged" in cite.told[0]
    assert (result.status, result.steps, result.unsupported) == ("done", 2, ["/total"])


@pytest.mark.parametrize("then", ["print('Thinking')", api_error(401, "No such key")])
def test_an_answer_that_was_sent_back_is_not_lost(cite, then):
    result = cite(TABLE, WITH_TOTAL, then)
    assert (result.status, result.answer["total"], result.unsupported) == ("done", 59.5, ["/total"])


def test_a_replay_follows_its_recording_whatever_steps_it_is_allowed(model, site):
    url = site.page(TABLE)
    model.script(WITH_TOTAL)
    browser_agent.run("Total?", url=url, cite=True, max_steps=1, record="tape")
    result = browser_agent.run("Total?", url=url, cite=True, replay="tape")
    assert (result.status, result.steps, result.unsupported) == ("done", 1, ["/total"])


class Sale(BaseModel):
    day: date
    price: Decimal


def test_a_typed_answer_is_traced_and_a_plain_one_needs_a_quote(cite, site):
    page = "<p>Sold on Sept. 5, 2024 for $1,299.50."
    result = cite(page, """final_answer('{"day": "2024-09-05", "price": 1299.5}')""", output=Sale)
    assert (result.unsupported, result.evidence) == ([], [{"source": site.url("/"), "quote": page[3:], "step": 0}])
    result = cite(page, answer("Yes"), answer({"sold": True}), answer("Yes", source=site.url("/"), quote="Sold"))
    assert ["has no evidence" in told for told in cite.told] == [True, True] and result.unsupported is None


def test_a_row_is_quoted_as_it_is_observed_or_read(cite, site):
    quotes = ["9 m | Tern", "| [Skua](/boat/9) | Bergen | 9 m |"]
    result = cite(TABLE, *(answer("Bergen", source=site.url("/"), quote=quote) for quote in quotes))
    assert "runs from one row" in cite.told[0] and result.status == "done"
    (kept,) = Path(result.run_dir, "pages").iterdir()
    assert "\nSkua | Bergen | 9 m\n" in kept.read_text()


FORM = """<h1>Skua</h1><form method=post action=/saved><p><label>Name: <input name=name value=Skua></label>
    <p><label>Berth: <input name=berth value=B-17></label><p><label>Notes: <textarea name=notes>Leaks a little</textarea></label>
    <p><label>Port: <select name=port><option>Bergen<option>Oslo</select></label><p><label>Pin: <input type=password value=8642></label>
    <p><input type=checkbox id=i checked><label for=i>Insured</label><p><input type=checkbox id=s><label for=s>Sold</label>
    <div contenteditable id=log></div><button>Save</button></form>
    <button onclick="out.textContent = prompt()">Ask</button><p id=out>"""


def test_what_the_site_put_in_a_field_counts_and_what_the_run_did_does_not(cite, site):
    acts = "write('Dry dock 4', into='Berth')\nselect('Port', 'Oslo')\nclick('Sold')\nwrite('Sank twice', into=S('#log'))\n"
    acts += "click('Ask')\nwrite('Haunted')\nAlert().accept()\nclick('Notes')\npress('End')\npress(' gnome')"
    refused = ["Berth: [Dry dock 4]", "Port: [Oslo]", "[x] Sold", "Sank twice", "Haunted", "gnome"]
    values = ["B-17", "Leaks a little", "Bergen", "Dry dock", "Oslo", "Sank twice", "Haunted", 8642]
    quoted = [answer("x", source=site.url("/"), quote=quote) for quote in refused]
    evidence = [{"source": site.url("/"), "quote": quote} for quote in ("Berth: [B-17]", "[x] Insured")]
    result = cite(FORM, acts, *quoted, f"final_answer({values}, evidence={evidence})")
    assert [told for told in cite.told[1:] if "this run typed, chose or saved it" not in told] == []
    assert result.unsupported == ["/3", "/4", "/5", "/6", "/7"]
    assert not any("8642" in page.read_text() for page in Path(result.run_dir, "pages").iterdir())


def test_what_the_site_has_stored_for_the_run_is_not_a_source(cite, site):
    rows = [("Skua", "Oslo", "Jan. 5, 2031"), ("Auk", "Oslo", "May 1, 2020")]
    site.page(f"<table><tr><th>Boat<th>Port<th>Berth{each('<tr><td>{}<td>{}<td>{}', rows)}</table>", "/saved")
    acts = "write('2031-01-05', into='Berth')\nselect('Port', 'Oslo')\nclick('Save')"
    result = cite(FORM, acts, answer([["Skua", "Oslo", "2031-01-05"], ["Auk", "Oslo", "2020-05-01"]]))
    assert result.unsupported == ["/0/1", "/0/2"]


def test_a_form_that_saves_is_no_search_however_it_is_sent(cite, site):
    site.page("<table><tr><th>Boat<th>Port<tr><td>Black Swan<td>Oslo</table>", "/added")
    form = "<form action=/added><label>Name <input name=name></label><button>Save</button></form>"
    result = cite(form, "write('Black Swan', into='Name')\nclick('Save')", "final_answer(read_table())")
    assert result.unsupported == ["/0/Boat"]


def test_a_search_is_no_source_but_what_it_finds_is(cite, site):
    def search(request):
        words = request.query.get("q", "")
        rows = each("<tr><td>{}<td>{}<td>{}", [boat for boat in BOATS if words in boat])
        found = f"<table>{HEAD}{rows}</table>" if rows else f"<ul><li>No results for {words}</ul>"
        return f"<form action=/find><input name=q aria-label=Words value='{words}'></form><h2>{words}</h2>{found}"

    site.routes["/find"] = search
    look = (
        "write('Narvik' + ENTER, into='Words')\nS('h2').value\nwrite('Atlantis' + ENTER, into='Words')\nS('h2').value\n"
    )
    echo = answer("x", source=site.url("/find?q=Lemuria"), quote="No results for Lemuria")
    values = answer({"rows": [["Tern", "Narvik"]], "ports": ["Atlantis", "Lemuria"]})
    result = cite(site.url("/find"), look + "go_to('/find?q=Lemuria')", echo, values, values)
    assert "your own search" in cite.told[1] and '"Atlantis" is no evidence' in cite.told[2]
    assert result.unsupported == ["/ports/0", "/ports/1"]


def test_swapped_columns_are_known_by_the_names_that_read_table_gave(cite):
    head = "<tr><th rowspan=2>Boat<th colspan=2>Fee<tr><th>Day<th>Week"
    swap = "rows = read_table()\n_, day, week = rows[0]\nrows[0][day], rows[0][week] = rows[0][week], rows[0][day]\n"
    result = cite(f"<table>{head}<tr><td>Skua<td>9<td>50<tr><td>Tern<td>8<td>45</table>", swap + "final_answer(rows)")
    assert [pointer[:3] for pointer in result.unsupported] == ["/0/", "/0/"]


def test_given_and_downloaded_files_are_sources_but_saved_ones_are_not(model, site):
    Path("given.txt").write_text("The Auk winters at Vardø.")
    site.routes["/fleet.csv"] = Http("Boat,Port,Crew\nSkua,Mo,2\n", headers={"Content-Type": "text/csv"})
    reading = "click('Export')\nread_table('fleet.csv')\nread_file('given.txt')\n"
    reading += "save_file('own.csv', [{'Boat': 'Gull', 'Port': 'Alta'}])\nread_table('own.csv')\nread_file('own.csv')"
    evidence = [
        {"source": "fleet.csv", "quote": "{'Boat': 'Skua', 'Port': 'Mo'}"},
        {"source": site.url("/fleet.csv"), "quote": "Skua,Mo,2"},
        {"source": "given.txt", "quote": "winters at Vardø"},
    ]
    rows = [["Skua", "Mo"], ["Auk", "Vardø"], ["Gull", "Alta"]]
    model.script(reading, answer("x", source="own.csv", quote="Gull"), f"final_answer({rows}, evidence={evidence})")
    url = site.page("<a href=/fleet.csv>Export</a>")
    result = browser_agent.run("A test", url=url, cite=True, file=["given.txt"], max_steps=3)
    assert "What the run saved is no source" in model.requests[2].latest
    assert (result.unsupported, len(result.evidence)) == (["/2/0", "/2/1"], 3)


def test_what_a_pages_script_lists_for_the_run_is_not_a_source(cite):
    page = """<input aria-label=New onkeydown="if (event.key == 'Enter') { l.innerHTML += '<li>' + value; value = '' }">
        <ul id=l><li>Paint hull</ul>"""
    acts = "write('Buy rope' + ENTER, into='New')\nwrite('42' + ENTER, into='New')\npress('Mend sail')\npress('Enter')"
    assert cite(page, acts, answer(["Paint hull", "rope", 42, "Mend sail"])).unsupported == ["/1", "/2", "/3"]


def test_a_field_that_looks_like_a_search_box_may_hold_the_sites_value(cite, site):
    url = site.page("<form action=/><input name=a value=Skua><input name=b value=Atlantis><input id=c></form>")
    acts = "write('Lemuria', into=S('#c'))\n"
    assert cite(f"{url}?b=Atlantis", acts + answer(["Skua", "Atlantis", "Lemuria"])).unsupported == ["/1", "/2"]


def test_hidden_cells_of_a_table_are_no_source(cite):
    style = "<style>tr:nth-child(3) td + td {visibility: hidden} .off {font-size: 0}</style>"
    page = f"{style}<table>{HEAD}{each('<tr><td>{}<td>{}<td>{}')}<tr><td>Gull<td class=off>Alta<td>8</table>"
    assert cite(page, answer(["Skua", "Bergen", "Narvik", "Alta"])).unsupported == ["/1", "/3"]


def test_a_large_page_is_read_again_only_when_it_may_have_changed(cite, monkeypatch):
    readings, read_layouts = [], observing.read_layouts
    monkeypatch.setattr(observing, "CELLS_OF_A_LARGE_PAGE", 5)
    monkeypatch.setattr(observing, "read_layouts", lambda *given: readings.append(1) or read_layouts(*given))
    page = f"{TABLE}<button onclick=\"textContent = 'Moored'\">Ask</button>"
    result = cite(page, "find_all(S('td'))", "click('Ask')", answer(["Skua", "Moored"]))
    assert (result.unsupported, len(readings)) == ([], 2)


def test_a_page_that_there_is_no_time_to_keep_is_not_taken_for_hung(cite, monkeypatch):
    def run_out_of_time(*_):
        monkeypatch.setattr(observing, "read_layouts", read_layouts)
        raise StepTimedOut

    def on_first_request(_):
        monkeypatch.setattr(observing, "read_layouts", run_out_of_time)
        return "pass"

    read_layouts = observing.read_layouts
    result = cite(TABLE, on_first_request, answer(["Skua"]))
    assert "no time left to keep" in cite.told[0] and "stopped responding" not in cite.told[0]
    assert result.unsupported == []
