import pytest

from browser_agent.browser.actions import pointer

RIGHT, WRONG = "onclick=\"ev('right')\"", "onclick=\"ev('wrong')\""
TALL = "<div style='height:3000px'></div>"


def shadow(inner, light=""):
    return f"<x-box><template shadowrootmode=open>{inner}</template>{light}</x-box>"


CHOICES = {
    "exact over prefix": (f"<button {WRONG}>Delete all</button><button {RIGHT}>Delete</button>", "'Delete'"),
    "the same accents over others": (f"<button {WRONG}>año</button>{TALL}<button {RIGHT}>Ano</button>", "'ano'"),
    "other accents when alone": (f"<button {RIGHT}>Café</button>", "'cafe'"),
    "prefix when alone": (f"<button {RIGHT}>Delete all</button>", "'delete'"),
    "visible over hidden": (f"<button hidden {WRONG}>Go</button><button {RIGHT}>Go</button>", "'Go'"),
    "visible over transparent": (
        f"<p style=opacity:0><button {WRONG}>Go</button></p><button {RIGHT}>Go</button>",
        "'Go'",
    ),
    "visible over off-page": (
        f"<button style='position:absolute;left:-9999px' {WRONG}>Go</button>{TALL}<button {RIGHT}>Go</button>",
        "'Go'",
    ),
    "visible over off-canvas": (
        f"<nav style='position:absolute;left:-260px;width:250px'><button {WRONG}>Go</button></nav>{TALL}<button {RIGHT}>Go</button>",
        "'Go'",
    ),
    "visible over a closed menu further down": (
        f"{TALL}<p style='opacity:0;transform:scale(.9);position:absolute'><button {WRONG}>Go</button></p>{TALL}<button {RIGHT}>Go</button>",
        "'Go'",
    ),
    "visible over a slide that is set aside": (
        f"<div style='width:300px;overflow:hidden'><p aria-hidden=true style=margin-left:400px><button {WRONG}>Go</button></div>{TALL}<button {RIGHT}>Go</button>",
        "'Go'",
    ),
    "enabled over disabled": (f"<button disabled>Go</button><button {RIGHT}>Go</button>", "'Go'"),
    "button over heading": (
        f"<h1 {WRONG.replace('onclick', 'onmouseup')}>Search</h1><button {RIGHT}>Search</button>",
        "'Search'",
    ),
    "modal over what it covers": (
        f"<button {WRONG}>Save</button><dialog id=d><button {RIGHT}>Save</button></dialog><script>d.showModal()</script>",
        "'Save'",
    ),
    "quotes and symbols": (f'<button {RIGHT}>It’s "50%" [off] \\o/</button>', repr('It\'s "50%" [off] \\o/')),
    "text across tags": (f"<a href=# {RIGHT}><b>Night</b>\n  <i>Heron</i></a>", "'Night Heron'"),
    "icon with a label": (f"<button aria-label=Settings {RIGHT}>⚙</button>", "'Settings'"),
    "input button": (f"<input type=submit value=Send {RIGHT}>", "Button('Send')"),
    "image": (f"<img alt=Portrait width=80 height=80 {RIGHT}>", "Image('Portrait')"),
    "plain text with a listener": ("<div id=d>Open</div><script>d.onmouseup = () => ev('right')</script>", "'Open'"),
    "nested shadow roots": (shadow(shadow(f"<button {RIGHT}>Deep</button>")), "'Deep'"),
    "slotted label": (shadow(f"<button {RIGHT}><slot></slot></button>", "Slotted"), "'Slotted'"),
    "selector in a shadow root": (shadow(f"<button class=x {RIGHT}>Deep</button>"), "S('.x')"),
    "xpath": (f"<i {WRONG}>a</i><b {RIGHT}>b</b>", "S('//b')"),
    "name": (f"<button name=ok {RIGHT}>b</button>", "S('@ok')"),
    "wrapped link": (f"<p style=width:150px>some words here <a href=# {RIGHT}>two words</a> after", "'two words'"),
    "late arrival": (
        f"<div id=d></div><script>setTimeout(() => d.innerHTML = `<button {RIGHT}>Late</button>`, 2100)</script>",
        "'Late'",
    ),
    "under a sticky header": (
        f"<div style='position:fixed;inset:0 0 300px;background:#ccc' {WRONG}></div>{TALL}<button {RIGHT}>Go</button>{TALL}",
        "'Go'",
    ),
    "half covered": (
        f"<button style=width:300px {RIGHT}>Go</button><div style='position:fixed;inset:0;width:200px' {WRONG}></div>",
        "'Go'",
    ),
    "in a scrolling panel": (
        f"<div style='height:200px;overflow:auto'>{TALL}<button {RIGHT}>Go</button></div>",
        "'Go'",
    ),
    "hidden checkbox by its label": (
        f"<input type=checkbox id=c hidden {RIGHT}><label for=c>Agree</label>",
        "CheckBox('Agree')",
    ),
    "checkbox by the text beside it": (
        f"<input type=checkbox {WRONG}> No <input type=checkbox {RIGHT}> Yes",
        "CheckBox('Yes')",
    ),
    "to the right of": (
        f"<table><tr><td>Row 10<td><button {WRONG}>Edit</button><tr><td>Row 1<td><button {RIGHT}>Edit</button></table>",
        "Button('Edit', to_right_of='Row 1')",
    ),
    "below": (
        f"<a href=# {WRONG}>More</a><h2>News</h2><a href=# {RIGHT}>More</a><h2>Sport</h2><a href=# {WRONG}>More</a>",
        "Link('More', below='News')",
    ),
    "a point": (f"<canvas style='position:fixed;left:100px;top:100px' {RIGHT}></canvas>", "Point(120, 120)"),
    "an offset from an element": (f"<canvas id=c {RIGHT}></canvas>", "S('#c').top_left + (20, 20)"),
    "a ref": (f"<button {WRONG}>Go</button><button {RIGHT}>Go</button>", "Ref(2)"),
    "one of find_all": (f"<button {WRONG}>Go</button><button {RIGHT}>Go</button>", "find_all(Button('Go'))[1]"),
}


@pytest.mark.parametrize(("html", "target"), CHOICES.values(), ids=CHOICES)
def test_a_click_lands_where_a_person_means(browse, site, html, target):
    browse(html, f"click({target})")
    assert site.events == ["right"]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"], ids=["same site", "another site"])
def test_nested_frames_are_searched_and_scrolled_to(browse, site, host):
    inner = site.page(
        f"{TALL}<input aria-label=Code id=c><button onclick='ev(c.value)'>Pay</button>", "/inner", host=host
    )
    outer = site.page(f"<p>Outer<iframe src='{inner}' style='border:9px solid;padding:7px'></iframe>", "/outer")
    page = f"<button onclick=\"ev('top')\">Top</button>{TALL}<iframe src='{outer}' width=600 height=400></iframe>"
    steps = browse(page, "write('42', into='Code')\nclick('Pay')", "click('Top')")
    assert site.events == ["42", "top"]
    assert 'button "Pay"' in steps[1].observation


def test_a_reset_forgets_the_patience_that_earlier_code_set(browse):
    browse("<p>One", "Config.implicit_wait_secs = 0")
    assert browse("<p>Two", "Config.implicit_wait_secs")[1].output == "2.5"


def test_a_covered_target_is_not_clicked_and_the_cover_is_named(browse, site):
    page = f"<button {RIGHT}>Buy</button><div style='position:fixed;inset:0;background:#0008' {WRONG}>Spring sale</div>"
    steps = browse(page, "click('Buy')", may_fail=True)
    assert 'is covered by "Spring sale"' in steps[1].error
    assert 'hidden under "Spring sale"' in steps[0].observation
    assert site.events == []


def test_a_cover_that_arrives_just_before_the_press_does_not_get_the_click(browse, site, monkeypatch):
    mark, arrivals = pointer.mark, ["cover.hidden = false; setTimeout(() => cover.remove(), 700)"]

    def mark_then_cover(browser, *arguments):
        mark(browser, *arguments)
        if arrivals:
            browser.tab.send("Runtime.evaluate", expression=arrivals.pop())

    monkeypatch.setattr(pointer, "mark", mark_then_cover)
    browse(
        f"<button {RIGHT}>Buy</button><div id=cover hidden style=position:fixed;inset:0 {WRONG}></div>", "click('Buy')"
    )
    assert site.events == ["right"]


def test_a_cover_over_a_frame_stops_a_click_inside_it(browse, site):
    inner = site.page(f"<button {RIGHT}>Buy</button>", "/inner", host="localhost")
    page = f"<iframe src='{inner}'></iframe><div style='position:fixed;inset:0' {WRONG}>Spring sale</div>"
    assert "Spring sale" in browse(page, "click('Buy')", may_fail=True)[1].error
    assert site.events == []


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<button>Check out</button><button>Help</button>", 'Nearest labels: "Check out"'),
        ("<div hidden><button>Checkout</button></div>", "is hidden"),
        ("<button disabled>Checkout</button>", "is disabled"),
    ],
)
def test_a_click_that_cannot_be_done_says_why(browse, html, expected):
    error = browse(html, "click('Checkout')\nprint('after')", may_fail=True)[1].error
    assert expected in error
    assert "The lines after it were not run" in error


def test_a_click_with_no_effect_is_reported(browse):
    steps = browse(
        "<button>Dead</button><button onclick='this.append(1)'>Live</button>", "click('Dead')", "click('Live')"
    )
    assert "No visible change" in steps[1].observation
    assert "No visible change" not in steps[2].observation


def test_a_stale_ref_is_never_another_element(browse, site):
    site.page(f"<button {WRONG}>Other</button>", "/next")
    page = f"<button id=a {WRONG}>Apple</button><button onclick=\"a.textContent='Pear'\">Sort</button><a href=/next>Next</a>"
    steps = browse(page, "click(Ref(2))\nclick(Ref(1))", "click(Ref(3))", "click(Ref(1))", may_fail=True)
    assert 'it was the button "Apple" and is now the button "Pear"' in steps[1].error
    assert "Ref(1) is not a control of this page" in steps[3].error
    assert site.events == []


def test_double_click_right_click_and_hover_menu(browse, site):
    page = """<style>li ul {display:none} li:hover ul {display:block}</style>
    <p ondblclick="ev('double')" oncontextmenu="ev('context');return false">Cell</p>
    <li>Menu<ul><a href=# onclick="ev('item')">Item</a></ul></li>"""
    steps = browse(page, "doubleclick('Cell')\nrightclick('Cell')", "hover('Menu')", "click('Item')")
    assert site.events == ["double", "context", "item"]
    assert 'link "Item"' in steps[2].observation


@pytest.mark.parametrize(
    "html",
    [
        """<p draggable=true ondragstart="event.dataTransfer.setData('text', 'x')">Card</p>
        <p style=margin-top:200px ondragover="return false" ondrop="ev('dropped');return false">Done</p>""",
        """<p style=user-select:none onmousedown="window.held=1">Card</p>
        <p style=margin-top:200px onmouseup="window.held && ev('dropped')">Done</p>""",
    ],
    ids=["HTML drag and drop", "mouse events"],
)
def test_drag(browse, site, html):
    browse(html, "drag('Card', to='Done')")
    assert site.events == ["dropped"]


def test_the_target_is_marked_on_the_screenshot_before_the_click(browse):
    button = "<button style='position:absolute;left:100px;top:{}px;width:80px;height:40px'>{}</button>"
    steps = browse(
        button.format(50, "Near") + button.format(2000, "Far"),
        "click('Near')",
        "click('Far')",
        "click(Point(600, 300))",
    )
    assert [(m.x, m.y, m.width, m.height) for m in steps[1].marks] == [(100, 50, 80, 40)]
    assert steps[1].marked_screenshot == steps[0].screenshot
    assert steps[2].marked_screenshot == "screenshots/002-before.jpg"
    assert [step.marks[0].hit_nothing for step in steps[1:4]] == [False, False, True]
    assert [step.changed_nothing for step in steps[:4]] == [False, True, False, True]  # The far one was scrolled to.


@pytest.mark.parametrize(
    ("label", "other"), [("1", "10"), ("Page 1", "Page 1.5"), ("5", "-5"), ("사", "삭제"), ("か", "がき")]
)
def test_the_start_of_a_number_or_a_letter_is_no_label(browse, site, label, other):
    steps = browse(
        f"<button {WRONG}>{other}</button>", f"Config.implicit_wait_secs = 0\nclick({label!r})", may_fail=True
    )
    assert (f'Nearest labels: "{other}"' in steps[1].error, site.events) == (True, [])


def test_a_click_by_position_names_the_row_that_it_was_in(browse):
    rows = "".join(f"<tr><td>Ticket {n}<td><button>Open</button>" for n in (1, 2))
    steps = browse(f"<table>{rows}</table>", "click(Button('Open', to_right_of='Ticket 2'))")
    assert steps[1].notes[0] == 'Clicked the button "Open" in "Ticket 2".'
