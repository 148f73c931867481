"""What draws only a part of itself. The real libraries are tried in tests/apps."""

import pytest

from browser_agent.core.rules import RULES
from tests.support.servers import FIXTURES


def test_an_editor_that_draws_the_lines_in_view_is_read_and_searched_whole(browse, warm, site, monkeypatch):
    site.folder = FIXTURES / "pages"
    text = "\n".join(["Log", "", *(f"Row {n}" for n in range(298))])
    codes = ["TextField('Log').value", "read_page()", "search_item_ctrl_f('Row 250')"]
    steps = browse(site.url("long_editor.html"), *codes)
    assert steps[1].output == text and text in steps[2].output
    assert (
        "in line 253 of the editor" in steps[3].output and "Row 250\n" in steps[3].observation.partition("Text in")[2]
    )
    agent, _ = warm
    monkeypatch.setattr(agent._equipment.context, "rules", RULES[4])
    assert len(agent.page.TextField("Log").value.splitlines()) == 20


def test_an_editor_whose_lines_do_not_join_up_is_not_passed_off_as_whole(browse):
    lines = "".join(f"<div style=height:20px>Row {n}</div>" for n in range(20))
    editor = f"<div contenteditable aria-label=Log style='height:2000px'>{lines}</div>"
    script = "pane.onscroll = () => pane.firstChild.style.paddingTop = (pane.scrollTop > 900 ? 1500 : 0) + 'px'"
    page = f"<div id=pane style='height:400px;overflow:auto'>{editor}</div><script>{script}</script>"
    steps = browse(page, "TextField('Log').value", "read_page()", may_fail=True)
    assert "its whole text could not be read" in steps[1].error
    assert "Only these lines of the editor could be read" in steps[2].output


def test_a_rich_text_field_line_by_line(browse):
    page = "<div contenteditable aria-label=Note style='line-height:20px'><div>First</div><div><br></div><p style=margin:0>Third <b>line</b></p></div>"
    steps = browse(page, "TextField('Note').value", "click(Point(20, 58))")
    assert steps[1].output == "First\n\nThird line"
    assert 'on the textbox "Note" in "Third line"' in steps[2].observation
    assert "First\nThird line" in steps[0].observation.partition("Text in view")[2]


def test_read_page_gives_what_fields_hold_but_no_password(browse):
    page = """<label>Key <input type=password value=hunter2></label> <input type=hidden value=token>
    <label><input type=checkbox checked> Insured</label> <textarea>One\n\nTwo</textarea>"""
    assert browse(page, "read_page()")[1].output == "Key [••••]\n[x] Insured\n\n```\nOne\n\nTwo\n```"


DRAWN_FIELDS = {
    "gives way to a real one": "onclick=\"this.outerHTML = '<input id=i aria-label=Name value=old>'; i.focus()\"",
    "takes the keys itself": "tabindex=0 onkeydown=\"this.textContent = event.key == 'Backspace' ? this.textContent.slice(0, -1) : this.textContent + (event.key[1] ? '' : event.key)\"",
}


@pytest.mark.parametrize("behaviour", DRAWN_FIELDS.values(), ids=DRAWN_FIELDS)
def test_a_field_by_its_role_alone(browse, behaviour):
    page = f"<div role=textbox aria-label=Name style=min-height:20px {behaviour}>old</div>"
    steps = browse(page, "write('new', into='Name')\nTextField('Name').value")
    assert 'textbox "Name" = "old"' in steps[0].observation and steps[1].output == "new"


def test_a_box_that_takes_no_typing_says_so(browse):
    steps = browse("<div role=textbox aria-label=Name>old</div>", "write('new', into='Name')", may_fail=True)
    assert "takes no typing" in steps[1].error


SEARCHING = """<div style='border:1px solid;width:200px'><span id=chosen></span><input id=f role=combobox aria-label=Port aria-controls=l style=border:0></div>
<div id=l role=listbox hidden style='position:absolute;background:#eee;width:200px'></div><button onclick=ev(chosen.textContent)>Save</button><script>
const draw = () => { l.hidden = false; l.innerHTML = ['Teal Dock East', 'Inner Quay', 'Teal Dock', 'Tern Quay'].filter((p) => p.includes(f.value))
  .slice(0, 2).map((p) => `<p role=option>${f.value ? p.replace(f.value, '<b>$&</b>') : p}`).join('') };
f.onclick = draw; f.oninput = () => setTimeout(draw, 100); f.onblur = () => { f.value = ''; l.hidden = true };
l.onmousedown = (e) => e.preventDefault(); l.onclick = (e) => { chosen.textContent = e.target.closest('p').textContent; f.blur() }</script>"""


def test_a_list_that_is_searched_by_typing(browse, site):
    codes = ["select('Port', 'Teal Dock')", "select('Port', 'Tern')", "write('Teal Dock East', into='Port')"]
    steps = browse(SEARCHING, *(f"{code}\nclick('Save')" for code in codes), "select('Port', 'Te')", may_fail=True)
    assert site.events == ["Teal Dock", "Tern Quay", "Teal Dock East"]
    assert 'combobox "Port" = "Teal Dock"' in steps[1].observation
    assert "the start of several options" in steps[4].error


def test_an_option_that_a_long_list_lacks_is_denied_only_after_all_of_it(browse, site):
    site.folder = FIXTURES / "pages"
    codes = ["select('Berth', 'Quay 999')", "select('Berth', 'Quay 101')"]
    steps = browse(site.url("select_in_virtual_list.html"), *codes, may_fail=True)
    assert "is not an option" in steps[1].error and steps[1].error.endswith("and 30 more.")
    assert '= "Quay 101"' in steps[2].observation


def test_find_all_fails_past_its_limit(browse, monkeypatch):
    monkeypatch.setattr("browser_agent.browser.page.finding.MOST_MATCHES", 3)
    steps = browse("<p>a" * 4, "S('p').exists()", "find_all(S('p'))", may_fail=True)
    assert steps[1].output == "True" and "More than 3 elements" in steps[2].error


def test_a_grid_that_draws_a_few_rows_says_so(browse):
    rows = "".join(
        f"<div role=row style=display:flex><p role=gridcell>Item {n}<p role=gridcell>{n}0</div>" for n in (1, 2)
    )
    codes = ["read_page()", "find_all(S('[role=row]'))", "search_item_ctrl_f('Item 99')"]
    steps = browse(f"<div role=grid aria-rowcount=400>{rows}</div>", *codes, may_fail=True)
    assert "Item 1 | 10\nItem 2 | 20" in steps[0].observation and "Item 2 | 20" in steps[1].output
    assert all("has 400 rows, and only the 2 drawn" in step.observation for step in steps[1:])


def test_a_value_that_the_page_changes_later_is_not_sent(browse, site):
    page = """<input aria-label=Nights onchange='setTimeout(() => this.value = Math.min(28, this.value), 100)'>
    <input aria-label=From onblur="this.value = this.value == '2031-02-30' ? '2031-03-02' : '3 Feb 31'">
    <button onclick=ev('sent')>Save</button>"""
    written = [("30", "Nights"), ("2031-02-30", "From"), ("2031-02-03", "From")]
    steps = browse(page, *(f"write({text!r}, into={field!r})\nclick('Save')" for text, field in written), may_fail=True)
    assert 'changed the textbox "Nights" to "28"' in steps[1].error and 'to "2031-03-02"' in steps[2].error
    assert site.events == ["sent"]


def test_a_list_that_only_keeps_room_for_its_rows_says_so(browse):
    rows = "".join(f"<div style='position:absolute;top:{n * 30}px;height:30px'>Order {n}</div>" for n in range(12))
    page = f"<div style='height:300px;overflow:auto;position:relative'><div style=height:30000px>{rows}</div></div>"
    assert "has 1,000 rows, and only the 12 drawn" in browse(page, "read_page()")[1].output


def test_an_editor_in_a_frame_is_read_and_not_its_stale_text_area(browse):
    frame = "<iframe srcdoc='<body contenteditable style=height:100vh>old'></iframe>"
    page = f"<label for=s>Body</label><textarea id=s hidden>old</textarea><div style=width:300px>{frame}</div>"
    assert browse(page, "write('new', into='Body')\nTextField('Body').value")[1].output == "new"


def test_a_choice_that_the_native_list_behind_does_not_get_is_an_error(browse):
    page = """<div><label for=s>Port</label><select id=s hidden><option>Oslo<option>Rome</select>
    <span role=combobox aria-controls=l onclick='l.hidden = false'>Oslo</span></div>
    <div id=l role=listbox hidden><p role=option>Rome</div>"""
    assert 'did not take "Rome"' in browse(page, "select('Port', 'Rome')", may_fail=True)[1].error
