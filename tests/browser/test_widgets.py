"""Widgets reduced to what popular libraries put in the page."""

import pytest

from tests.support.servers import Http

OK = "onclick=\"ev('ok')\""
LIST = "<div id=l role=listbox hidden><p role=option onclick=ev('Rome')>Rome<p role=option>Lima</div>"
CATCHER = """<div id=e style='height:100px' onclick=t.focus()><div style='overflow:hidden;position:relative;width:3px;height:0'>
<textarea id=t style=position:absolute onkeydown="event.ctrlKey && event.key == 'a' && (window.all = true)"
oninput="shown.textContent = (window.all ? '' : shown.textContent) + t.value; t.value = ''"></textarea></div><p id=shown>old</div>"""

CLICKABLE = {
    "words that take no clicks": "<div id=d style=cursor:pointer><b style=pointer-events:none>Open</b></div>",
    "a caption over its shape": "<svg><g id=d style=cursor:pointer><rect width=99 height=40 /><text y=25 pointer-events=none>Open</text></g></svg>",
    "a card under its stretched link": "<style>a::after {content:''; position:absolute; inset:0}</style><div style=position:relative><h5>Open</h5><a id=d href=#>Go</a></div>",
    "an image map": "<img usemap=#m width=300 height=200 src=\"data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>\"><map name=m><area id=d shape=circle coords=40,40,20 href=# alt=Open></map>",
    "an app in a wrapper with no height": "<div style=overflow:hidden><div style='position:fixed;inset:0'><button id=d>Open</button></div></div>",
    "a menu in a wrapper with no height": "<div style=overflow-x:hidden><div style='position:absolute;top:40px'><button id=d>Open</button></div></div>",
}


@pytest.mark.parametrize("html", CLICKABLE.values(), ids=CLICKABLE)
def test_what_a_person_can_click_is_listed_and_clicked(browse, site, html):
    steps = browse(f"{html}<script>d.addEventListener('click', () => ev('ok'))</script>", "click('Open')")
    assert "Open" in steps[0].observation
    assert site.events == ["ok"]


def test_only_what_escapes_a_closed_wrapper_is_read(browse):
    page = """<div style='overflow:hidden;height:0'>Folded <p style=position:fixed>Floating</div>
    <div style='overflow:hidden;height:0;position:relative'><p style=position:absolute>Held</div>"""
    steps = browse(page, "read_page()", "search_item_ctrl_f('ing')")
    assert (steps[1].output, steps[2].output) == ("Floating", "Match 1 of 1: …Floating…")


def test_a_row_is_not_clicked_on_the_icon_in_its_middle(browse, site):
    row = "<div id=r style='width:400px;cursor:pointer;display:flex'><b>Report</b><i id=x style='margin-left:110px;padding:0 40px'>🗑</i></div>"
    script = "r.addEventListener('click', (event) => ev(event.target === x ? 'deleted' : 'opened'))"
    browse(f"{row}<script>{script}</script>", "click(Ref(1))")
    assert site.events == ["opened"]


DROPDOWNS = {
    "its value drawn over its field": "<div style='position:relative;width:200px' onclick='l.hidden=false'><input role=combobox aria-label=City style='opacity:0;width:190px'><span style='position:absolute;inset:0'>Oslo</span></div>",
    "drawn around a native list": "<label for=s>City</label><div role=combobox onclick='l.hidden=false'><select id=s hidden><option>Oslo<option>Rome</select><div role=option>Oslo</div></div>",
    "with the same words in a link": "<a href=# onclick=ev('link')>Rome</a><div role=combobox aria-label=City onclick='l.hidden=false'>Pick</div>",
}


@pytest.mark.parametrize("html", DROPDOWNS.values(), ids=DROPDOWNS)
def test_a_dropdown(browse, site, html):
    browse(html + LIST, "select('City', 'Rome')")
    assert site.events == ["Rome"]


def test_select_clicks_nothing_outside_its_list(browse, site):
    page = f"<a href=# {OK}>Oslo</a><div role=combobox aria-label=City onclick='l.hidden=false'>Pick</div>{LIST}"
    error = browse(page, "select('City', 'Oslo')", may_fail=True)[1].error
    assert error.endswith('"Oslo" is not an option in the combobox "City". It shows "Rome", "Lima".')
    assert site.events == []


@pytest.mark.parametrize(
    ("attributes", "codes"),
    [
        (
            "style='position:absolute;width:1px;height:1px;clip:rect(0 0 0 0)'><option>Rome</option",
            ["click('City')", "click('Rome')"],
        ),
        ("onmousedown=\"this.length < 2 && this.add(new Option('Rome'))\"", ["select('City', 'Rome')"]),
    ],
    ids=["hidden behind its label", "filled when pressed"],
)
def test_a_native_list(browse, site, attributes, codes):
    browse(
        f"<label for=s>City</label><select id=s onchange=ev(s.value) {attributes}><option selected>Pick</select>",
        *codes,
    )
    assert site.events == ["Rome"]


def test_a_slider_under_its_thumb(browse, site):
    field = "<input type=range aria-label=Volume onchange=ev(this.value) style='position:absolute;clip:rect(0 0 0 0);width:100%;height:100%;margin:0'>"
    browse(f"<div style='position:relative;width:20px;height:20px'>{field}</div>", "write('70', into='Volume')")
    assert site.events == ["70"]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("click('old')\nwrite('er')", "older"),
        ("write('new', into='Code')", "new"),
        ("write('new', into=S('#e'))", "new"),
    ],
)
def test_a_code_editor(browse, code, text):
    steps = browse(f"<label for=s>Code</label><textarea id=s hidden></textarea>{CATCHER}", code, "S('#shown').value")
    assert "Check that it now shows" in steps[1].observation
    assert steps[2].output == text


def test_an_editor_in_a_frame_that_has_replaced_a_text_area(browse):
    frame = "<iframe srcdoc='<body contenteditable style=height:100vh>old'></iframe>"
    page = f"<label for=s>Body</label><textarea id=s hidden></textarea><div style=width:300px>{frame}</div>"
    assert '= "Hello"' in browse(page, "write('Hello', into='Body')")[1].observation


def test_what_follows_a_hidden_text_area_is_not_always_its_editor(browse, site):
    page = f"<label for=s>Body</label><textarea id=s hidden></textarea><button {OK}>Delete</button>"
    assert browse(page, "write('Hello', into='Body')", may_fail=True)[1].error
    assert site.events == []


def test_a_file_field_that_is_in_no_document(browse, site):
    script = "i = document.createElement('input'); i.type = 'file'; i.onchange = () => ev(i.files[0].name); i.click()"
    browse(f'<button onclick="{script}">Upload</button>', "click('Upload')", "attach_file('ticket.txt')")
    assert site.events == ["ticket.txt"]


def test_a_message_that_comes_and_goes_is_told_each_time_and_once(browse):
    script = "t.textContent = 'Card declined'; setTimeout(() => t.textContent = '', 1800)"
    steps = browse(f'<button onclick="{script}">Pay</button><p id=t></p>', "click('Pay')", "pass", "click('Pay')")
    assert ['for a moment: "Card declined"' in step.observation for step in steps] == [False, True, False, True]
    assert "No visible change" not in steps[1].observation


@pytest.mark.parametrize("text", ["Loading", "Saving…", "42%"])
def test_a_spinner_is_no_message(browse, text):
    script = f"t.textContent = '{text}'; setTimeout(() => t.textContent = 'Done', 900)"
    assert "moment" not in browse(f'<button onclick="{script}">Go</button><p id=t>', "click('Go')")[1].observation


def test_a_chat_that_starts_at_its_bottom(browse):
    messages = "".join(f"<p style='flex:0 0 50px;margin:0'>Message {n}." for n in range(400))
    page = f"<div style='height:800px;overflow:auto;display:flex;flex-direction:column-reverse'>{messages}</div>"
    first, later = (step.observation for step in browse(page, "scroll_up(3000)"))
    assert "panel 19200 px from the top, at the bottom" in first
    assert "panel 16200 px from the top, 3000 px more below" in later
    assert "Message 66.\nMessage 65." in later


def test_a_service_worker_starts(browse, site):
    site.routes["/worker.js"] = Http("onfetch = () => {}", headers={"Content-Type": "text/javascript"})
    script = "navigator.serviceWorker.register('/worker.js').then(() => out.textContent = 'Ready')"
    steps = browse(f"<p id=out>Loading</p><script>{script}</script>", "wait_until(Text('Ready').exists)")
    assert "Ready" in steps[1].observation


def test_a_dialog_does_not_bring_old_messages_back(browse):
    script = "t.textContent = 'Card declined'; setTimeout(() => t.textContent = '', 900)"
    page = f'<button onclick="{script}">Pay</button><button onclick=alert(1)>Ask</button><p id=t></p>'
    assert "moment" not in browse(page, "click('Pay')", "click('Ask')", "Alert().accept()")[3].observation


OPTIONS = {
    "the named of two lists": (
        "".join(
            f"<div role=listbox aria-label={name}><p role=option onclick=ev('{name}')>Rome</div>"
            for name in ("Birthplace", "City")
        ),
        "",
    ),
    "a button in its row": (
        "<div role=combobox aria-label=City onclick='l.hidden=false'>Pick</div><ul id=l hidden><li><button onclick=ev('City')>Rome</button></ul>",
        "",
    ),
    "already open, and would close": (
        "<button aria-haspopup=listbox aria-label=City onclick='l.hidden=!l.hidden'>Pick</button><ul id=l hidden><li onclick=ev('City')>Rome</ul>",
        "click('City')\n",
    ),
}


@pytest.mark.parametrize(("html", "before"), OPTIONS.values(), ids=OPTIONS)
def test_select_finds_its_own_option(browse, site, html, before):
    browse(html, f"{before}select('City', 'Rome')")
    assert site.events == ["City"]


def test_a_dropdown_under_a_real_cover_is_refused(browse):
    page = "<div style='position:relative;width:300px'><input role=combobox aria-label=City><div style='position:absolute;inset:0;background:#ccc'>Wait</div></div>"
    assert 'covered by "Wait"' in browse(page, "click('City')", may_fail=True)[1].error
