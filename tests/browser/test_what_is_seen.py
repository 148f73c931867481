"""Controls and text are told, and found, as a person sees them."""

import re

from browser_agent.core.rules import RULES
from tests.support.servers import Http

ICON = "<svg width=16 height=16 class='{}'><circle r=8 cx=8 cy=8 /></svg>"


def listed(step):
    return re.findall(r"^\[\d+\] (.*)", step.observation, re.MULTILINE)


def in_view(step):
    return step.observation.partition("Text in view:\n")[2].removesuffix("\n</untrusted>")


def test_buttons_with_no_name(browse):
    icons = [ICON.format("octicon octicon-trash"), "<i class='fa-solid fa-pen-to-square'></i>", ICON.format("x9f")]
    page = "".join(
        f"<button style='position:fixed;left:{n}00px;top:0;width:40px;height:40px'>{icon}</button>"
        for n, icon in enumerate(icons)
    )
    assert listed(browse(page)[0]) == ["button (icon: trash)", "button (icon: pen to square)", "button at (220, 20)"]


def test_namesakes_under_headings(browse):
    flat = "".join(f"<h2>{name}</h2><button>Edit</button>" for name in ("Billing", "Delivery"))
    alike = "".join(f"<h2>{name}</h2><div><p>Not set</p><button>Change</button></div>" for name in ("Phone", "Email"))
    assert listed(browse(flat + alike)[0]) == [
        'button "Edit" in "Billing"',
        'button "Edit" in "Delivery"',
        'button "Change" in "Not set" under "Phone"',
        'button "Change" in "Not set" under "Email"',
    ]


def test_fields_are_named_by_their_own_words(browse, warm, monkeypatch):
    page = """<table><tr><th>Item<th>Count<tr><td colspan=2>Ropes<tr><td><input><td><input></table>
    <div style=display:flex><div>1<br>2<br>3</div><textarea name=code></textarea></div>
    <p><label for=q><img alt=Search width=9 height=9></label><input id=q name=q></p>
    <fieldset><legend>Payment</legend><label><input type=radio> Cash</label></fieldset>
    <div><label for=s>Port</label><select id=s hidden><option>Oslo</select>
    <span><span role=combobox aria-labelledby=v><span id=v role=textbox>Oslo</span></span></span></div>"""
    assert listed(browse(page)[0]) == [
        'textbox "Item"',
        'textbox "Count"',
        'textbox "code"',
        'textbox "Search"',
        'radio "Cash" in "Payment" unchecked',
        'combobox "Port" = "Oslo"',
    ]
    agent, _ = warm
    assert agent.page.TextField("q").exists()
    monkeypatch.setattr(agent._equipment.context, "rules", RULES[4])
    assert all(line in agent.page.observe() for line in ('textbox "1 2 3"', 'textbox "q"', 'select "Port"'))


def test_a_control_is_listed_once(browse):
    page = """<a href=/a><button>Open</button></a> <div style=cursor:pointer><button>Close</button></div>
    <input id=c type=checkbox hidden><label for=c>Wet</label> <label for=c>(tick)</label>"""
    assert listed(browse(page)[0]) == ['link "Open"', 'button "Close"', 'checkbox "Wet" unchecked']


def test_an_open_menu_is_not_the_page_behind_it(browse):
    entries = "".join(f"<div style=height:30px>{name}</div>" for name in ("Rename", "Move", "Archive"))
    page = f"<p>Files<p><a href=/a>First</a><div style='position:absolute;top:30px;width:200px;background:#eee'>{entries}</div>"
    assert in_view(browse(page)[0]) == "Rename\nMove\nArchive\n(On the page behind that:)\nFiles"


def test_text_that_nobody_can_see_is_not_in_view(browse):
    unseen = ["font-size:0", "color:transparent", "color:#fff", "clip-path:inset(50%)", "text-indent:-999px"]
    page = "".join(f"<p style='{style}'>Unseen</p>" for style in unseen)
    page += """<p style='background:#000;color:#fff'>On black</p>
    <p style='background:linear-gradient(red,blue) text;color:transparent'>Painted</p>
    <div style=position:relative><div style='position:absolute;inset:0;background:#000'></div><p style='position:relative;color:#fff'>Over a picture</div>"""
    assert in_view(browse(page)[0]) == "On black\nPainted\nOver a picture"


def test_text_that_is_only_a_title(browse, site):
    dot = "<span title=Overdue onmousedown=ev('dot') style='display:inline-block;width:9px;height:9px'></span>"
    page = f"<table><tr><td>Skua<td>{dot.replace(' onmousedown', ' onmouseup')}</table>"
    steps = browse(page, "print(read_page(), Text('Overdue').value)\nclick('Overdue')")
    assert in_view(steps[0]) == "Skua | [Overdue]"
    assert "| Skua | [Overdue] | Overdue" in steps[1].output and site.events == ["dot"]


def test_shapes_and_draggable_items(browse, site):
    page = """<svg width=300 height=200><rect id=r width=40 height=40><title>Berth 4</title></rect>
    <g><circle cx=100 cy=100 r=30 /><text x=90 y=100>Buoy</text></g><path d='M0 190h300' /></svg>
    <ul><li style=cursor:grab>Caulk the deck</ul><script>r.addEventListener('click', () => ev('berth'))</script>"""
    steps = browse(page, "click('Berth 4')")
    assert listed(steps[0])[-3:] == ['shape "Berth 4"', 'shape "Buoy"', 'draggable "Caulk the deck"']
    assert site.events == ["berth"]


LABELS = {
    "Delete": "<span style='font-family:Material Icons'>close</span> Delete",
    "Menu": "<span style='position:absolute;width:1px;height:1px;overflow:hidden'>Open the</span> Menu",
    "Publish": "<style>#p::before { content: 'Publish' }</style><span id=p></span>",
    "确定": "确 定",
    "ガイド": "ｶﾞｲﾄﾞ",
    "ÇIKIŞ": "<span style=text-transform:uppercase lang=tr>çıkış</span>",
    "सहेजें": "सहेजें *",
    "حفظ": "\u202bحفظ\u202c الآن",
    "확인": "\u1112\u116a\u11a8\u110b\u1175\u11ab",
}


def test_a_label_matches_by_what_is_seen(browse, site):
    page = "<button onclick=ev('wrong')>सहेज</button>"
    page += "".join(f"<button onclick=ev({number})>{html}</button>" for number, html in enumerate(LABELS.values()))
    browse(page, "\n".join(f"click({label!r})" for label in LABELS))
    assert site.events == [str(number) for number in range(len(LABELS))]


def test_a_sentence_does_not_take_a_control_s_click(browse, site):
    page = "<p>Now click on <b>Export</b> to get the file.</p><button onclick=ev('button')>Export all rows</button>"
    browse(page, "click('Export')")
    assert site.events == ["button"]


def test_a_bare_field_in_a_list_still_goes_stale(browse):
    rows = "".join(f"<li><span>{name}</span> <input></li>" for name in ("Rope", "Tar"))
    page = f"<ul>{rows}</ul><button onclick=\"document.querySelector('span').textContent = 'Oars'\">Sort</button>"
    assert "is stale" in browse(page, "click('Sort')\nwrite('2', into=Ref(1))", may_fail=True)[1].error


def test_repeated_notes_are_told_once(browse):
    observation = browse("<button>Add</button><button>Add</button>", "for _ in range(3): click('Add')")[1].observation
    assert observation.count("elements fit") == 1 and 'Clicked the button "Add". (3 times)' in observation


def test_a_page_that_shows_nothing_yet_is_waited_for(browse, site, monkeypatch):
    monkeypatch.setattr("browser_agent.browser.page.settling.LONGEST_WAIT", 0.3)
    site.routes["/data"] = Http("The tide turns at noon today.", delay=1)
    page = "<p id=p>Loading…<script>fetch('/data').then((r) => r.text()).then((t) => p.textContent = t)</script>"
    steps = browse(page, "refresh()\nprint(read_page())")
    assert in_view(steps[0]) == steps[1].output == "The tide turns at noon today."
    assert "not settled" not in steps[0].observation


def test_a_form_is_numbered_to_its_end(browse, site):
    page = """<form onsubmit="ev(this.late.value); return false"><label>Name <input></label><div style=height:1200px></div>
    <details><label>Port <input name=late></label></details><a href=/help>Help</a><button>Save</button></form>"""
    steps = browse(page, "write('Oslo', into=Ref(2))\nclick(Ref(3))")
    assert 'Also in this form, out of view:\n[2] textbox "Port"\n[3] button "Save"' in steps[0].observation
    assert site.events == ["Oslo"]


def test_a_list_s_rows_are_read_whole(browse):
    row = "<li><a href=/{0}>{0} leaks</a><div style=display:flex>opened&nbsp;<i>today</i>&nbsp;by&nbsp;<a href=/me>me</a></div>"
    step = browse(f"<ul>{''.join(map(row.format, ('Skua', 'Tern', 'Auk')))}</ul>")[0]
    assert in_view(step).startswith("Skua leaks\nopened today by me\nTern leaks")
    assert listed(step).count('link "me"') == 1


def test_a_cell_is_one_line_and_its_words_stay_whole(browse):
    page = "<table><tr><td><div>Fee:</div><div><span>4</span><b>1</b></div><td>Skua</table>"
    assert in_view(browse(page)[0]) == "Fee: 41 | Skua"


def test_fields_in_a_table_take_their_column_s_name(browse):
    page = "<table><thead><tr><th>Boat<th>Spinnaker<th>Delete?<tbody><tr><td>Skua<td><input type=checkbox><td>Remove</table>"
    assert listed(browse(page)[0]) == ['checkbox "Spinnaker" unchecked']


def test_a_switch_is_worked_once_and_a_stuck_one_is_told(browse):
    page = """<label for=s>Power</label><div onclick='event.preventDefault(); s.checked = !s.checked'><input id=s type=checkbox
    style='position:absolute;width:0;height:0;margin:0'><span style='display:block;width:40px;height:20px;cursor:pointer'></span></div>
    <label><input type=checkbox onclick='return false'> Locked</label>"""
    steps = browse(page, "click(Ref(1))\nclick(Ref(2))", "click(Ref(1))")
    assert steps[2].notes[1] == 'The checkbox "Power" is now unchecked.'
    assert listed(steps[1]) == ['checkbox "Power" checked', 'checkbox "Locked" unchecked']
    assert [note for note in steps[1].notes if "still" in note] == ['The checkbox "Locked" is still unchecked.']


def test_typing_may_reword_a_button_but_not_make_it_another(browse, site):
    page = "<input aria-label=Note oninput='b.textContent = this.value'><button id=b onclick=ev(b.textContent)>Close</button>"
    codes = (f"write({words!r}, into=Ref(1))\nclick(Ref(2))" for words in ("Close with comment", "Delete"))
    assert "is stale" in browse(page, *codes, may_fail=True)[2].error
    assert site.events == ["Close with comment"]


def test_the_site_s_answer_is_told_though_the_step_goes_on(browse, site):
    site.routes["/save"] = Http("<p class='alert success'>Skua was saved.")
    steps = browse(
        "<form method=post action=/save><button>Save</button></form>", "click('Save')\ngo_back()\nre.escape('.')"
    )
    assert 'The site answered: "Skua was saved."' in steps[1].notes and steps[1].output == "\\."


def test_a_row_is_not_known_by_its_other_actions(browse):
    row = "<li><div>{}</div><div><a href=#>Edit</a> <a href=#>Delete</a></div>"
    steps = browse(f"<ul>{row.format('engine')}{row.format('hull')}</ul>", "click('Delete')")
    assert 'link "Delete" in "hull Edit"' in listed(steps[0])
    assert 'Clicked the link "Delete" in "engine Edit".' in steps[1].notes
