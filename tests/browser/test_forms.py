import pytest

REPORT = "<button onclick='ev(\"=\" + read())'>Report</button>"
PLAIN = "<script>const read = () => f.value</script>"
# As React does it: a value set through the element's own property is not reported as a change.
TRACKED = """<script>let state = 'old', tracked; const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');
Object.defineProperty(f, 'value', {get() {return native.get.call(f)}, set(v) {tracked = v; native.set.call(f, v)}});
f.oninput = () => { if (f.value !== tracked) state = f.value; f.value = state }; const read = () => state</script>"""
LAGGING = """<script>let state = 'old'; f.value = state; const read = () => state;
f.oninput = () => { const typed = f.value; f.value = state; queueMicrotask(() => f.value = state = typed) }</script>"""

FIELDS = {
    "text": ("<input id=f value=old>" + PLAIN, "Heron"),
    "unicode": ("<input id=f value=old>" + PLAIN, "Ünï 夜鷺 🦩 עברית"),
    "punctuation": ("<input id=f>" + PLAIN, "a.b-c'd\"e(f)%$#&\\ G!"),
    "long": ("<input id=f>" + PLAIN, "word " * 100 + "end"),
    "empty": ("<input id=f value=old>" + PLAIN, ""),
    "number": ("<input id=f type=number value=1>" + PLAIN, "-12.5"),
    "email": ("<input id=f type=email value=x@y.z>" + PLAIN, "desk@example.org"),
    "password": ("<input id=f type=password value=old>" + PLAIN, "hunter2"),
    "date": ("<input id=f type=date>" + TRACKED, "2031-02-03"),
    "time": ("<input id=f type=time>" + PLAIN, "18:05"),
    "datetime": ("<input id=f type=datetime-local>" + PLAIN, "2031-02-03T18:05"),
    "month": ("<input id=f type=month>" + PLAIN, "2031-02"),
    "colour": ("<input id=f type=color>" + PLAIN, "#12ab34"),
    "range": ("<input id=f type=range>" + TRACKED, "70"),
    "lines and tabs": ("<textarea id=f>old</textarea>" + PLAIN, "one\n\ttwo\n"),
    "tracked by a framework": ("<input id=f value=old>" + TRACKED, "Heron"),
    "put back asynchronously": ("<input id=f>" + LAGGING, "Heron"),
    "on change only": ("<input id=f onchange='window.v=this.value'><script>const read = () => v</script>", "Heron"),
    "filtered by key code": (
        "<input id=f onkeydown='if (!/^(Digit|Period)/.test(event.code) || event.keyCode < 48) event.preventDefault()'>"
        + PLAIN,
        "12.50",
    ),
    "a mask that adds its own slash": (
        "<input id=f oninput=\"if (f.value.length == 2) f.value += '/'\">" + PLAIN,
        "12/25",
    ),
    "a date once it has the focus": ("<input id=f onfocus=\"this.type = 'date'\">" + PLAIN, "2031-02-03"),
    "read-only until it has the focus": ("<input id=f readonly onfocus='this.readOnly = false'>" + PLAIN, "Heron"),
    "blank lines in an editable region": (
        "<div id=f contenteditable aria-label=Field></div><script>const read = () => f.innerText</script>",
        "one\n\ntwo",
    ),
    "editable region": (
        "<div id=f contenteditable aria-label=Field><b>old</b></div><script>const read = () => f.innerText</script>",
        "one\ntwo",
    ),
}


@pytest.mark.parametrize(("html", "value"), FIELDS.values(), ids=FIELDS)
def test_write_leaves_exactly_that_value(browse, site, html, value):
    browse(f"<label for=f>Field</label>{html}{REPORT}", f"write({value!r}, into='Field')\nclick('Report')")
    assert site.events == [f"={value}"]


@pytest.mark.parametrize(
    "html",
    [
        "<label>Name: * <input id=f></label>",
        "<input placeholder='Name of pet'><input id=f placeholder=Name>",
        "<table><tr><td>Town<td><input><tr><td>Name<td><input id=f></table>",
        "<p>Town</p><input><p>Name</p><input id=f>",
        "<b id=l>Name</b><hr><hr><input id=f aria-labelledby=l>",
        "<input id=f style='position:absolute;left:90px;top:8px'><span>Name</span>",
    ],
)
def test_a_field_is_found_by_what_labels_it(browse, site, html):
    browse(html + PLAIN + "<p>" + REPORT, "write('x', into='Name')\nclick('Report')")
    assert site.events == ["=x"]


@pytest.mark.parametrize(
    ("field", "value", "expected"),
    [
        ("<input id=f maxlength=3>", "abcdef", "at most 3 characters"),
        ("<input id=f type=number>", "many", "did not accept"),
        ("<input id=f type=date>", "3 Feb", "YYYY-MM-DD"),
        ("<input id=f type=range max=10>", "50", "0 to 10"),
        ("<input id=f readonly>", "x", "read-only"),
        ("<input id=f disabled>", "x", "disabled"),
        ("<input id=f oninput=\"this.value=''\">", "x", "did not accept"),
    ],
)
def test_a_value_that_does_not_go_in_is_an_error(browse, field, value, expected):
    steps = browse(f"<label for=f>Field</label>{field}", f"write({value!r}, into='Field')", may_fail=True)
    assert expected in steps[1].error


def test_a_value_that_the_page_reformats_is_reported(browse):
    page = "<input aria-label=Code oninput='this.value=this.value.toUpperCase()'>"
    assert 'now holds "AB1"' in browse(page, "write('ab1', into='Code')")[1].observation


@pytest.mark.parametrize(
    "code",
    [
        "write('heron', into='Query')\npress(ENTER)",
        "write('heron' + ENTER, into='Query')",
        "write('heron\\n', into='Query')",
        "click('Query')\nwrite('her')\nwrite('on')\npress('Enter')",
        "write('falcon', into='Query')\npress(CONTROL + 'a')\nwrite('heron')\npress(ENTER)",
    ],
)
def test_typing_and_submitting(browse, site, code):
    assert browse("<form><input name=q aria-label=Query></form>", code)[1].url == site.url("/?q=heron")


SELECT = """<label>Size <select onchange="ev(this.value)"><option>Small<option value=xl>Large tall<option value=l>Large
<option disabled>Huge</select></label>"""


@pytest.mark.parametrize(
    "codes",
    [
        ["select('Size', 'Large')"],
        ["select(ComboBox('Small'), 'large')"],
        ["select(Ref(1), 'l')"],
        ["click('Size')", "click('Large')"],
        ["click(Ref(1))\nclick('Large')"],
        ["write('Large', into='Size')"],
    ],
)
def test_a_native_select_works_by_select_and_by_clicking(browse, site, codes):
    assert '= "Large"' in browse(SELECT, *codes)[-1].observation
    assert site.events == ["l"]


@pytest.mark.parametrize(("value", "expected"), [("Medium", 'offers "Small", "Large tall"'), ("Huge", "disabled")])
def test_an_option_that_cannot_be_chosen_lists_the_options(browse, value, expected):
    assert expected in browse(SELECT, f"select('Size', {value!r})", may_fail=True)[1].error


def test_select_works_a_custom_dropdown(browse, site):
    page = """<div role=combobox aria-label=Room onclick="l.hidden=false">Any</div>
    <ul id=l role=listbox hidden><li role=option onclick="ev('single')">Single<li role=option onclick="ev('twin')">Twin</ul>"""
    browse(page, "select('Room', 'Twin')")
    assert site.events == ["twin"]


@pytest.mark.parametrize(
    "code",
    [
        "attach_file('ticket.txt', to='Ticket')",
        "attach_file('ticket.txt')",
        "click('Ticket')\nattach_file('ticket.txt')",
        "drag_file('ticket.txt', to='Drop here')",
    ],
)
def test_a_named_file_is_uploaded(browse, site, code):
    page = """<label for=f>Ticket</label><input id=f type=file hidden onchange="this.files[0].text().then(ev)">
    <p ondragover="return false" ondrop="event.dataTransfer.files[0].text().then(ev);return false">Drop here"""
    browse(page, code + "\nimport time; time.sleep(0.2)")
    assert site.events == ["admit one"]


def test_any_other_file_is_refused(browse, site, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    page = "<input type=file onchange=\"ev('got')\">"
    steps = browse(page, f"attach_file({str(tmp_path / 'private.txt')!r})", may_fail=True)
    assert "allowed only ticket.txt" in steps[1].error
    assert site.events == []


@pytest.mark.parametrize(
    ("value", "shown", "is_the_same"),
    [
        ("1250", "$1,250.00", True),
        ("12.5", "12,50 €", True),
        ("5551234567", "+1 (555) 123-4567", True),
        ("4242424242424242", "4242 4242 4242 4242", True),
        ("12.50", "1,250", False),
        ("1250", "12.50", False),
        ("-1.5", "15", False),
    ],
)
def test_a_mask_may_dress_a_value_up_but_not_change_it(browse, value, shown, is_the_same):
    page = f"<input aria-label=Sum oninput=\"this.value = '{shown}'\">"
    step = browse(page, f"write({value!r}, into='Sum')", may_fail=True)[1]
    assert (step.error is None, f'holds "{shown}"' in step.observation) == (is_the_same, True)


@pytest.mark.parametrize("leave", ["press(ENTER)", "click('Other')"])
def test_each_change_is_reported_to_the_page_once(browse, site, leave):
    page = "<input aria-label=Tag onchange=ev(this.value)><button>Other</button>"
    browse(page, f"write('red', into='Tag')\n{leave}", f"write('blue', into='Tag')\npress('s')\n{leave}")
    assert site.events == ["red", "blue", "blues"]


def test_a_suggestion_that_is_then_chosen_is_a_change_too(browse, site):
    page = "<input id=q aria-label=City onchange=ev(q.value)><p onmousedown=\"event.preventDefault();q.value='Paris'\">Paris</p><button>Other</button>"
    browse(page, "write('Par', into='City')", "click('Paris')", "click('Other')")
    assert site.events == ["Par", "Paris"]


@pytest.mark.parametrize("text", ["'new'", "'new' + ENTER"])
def test_a_field_that_its_change_takes_away(browse, site, text):
    browse(
        "<input aria-label=Name onchange='ev(this.value);this.replaceWith(this.value)'>", f"write({text}, into='Name')"
    )
    assert site.events == ["new"]
