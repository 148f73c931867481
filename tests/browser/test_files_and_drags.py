"""Uploads, Save dialogs and drags, judged by what the page has got."""

import json
from pathlib import Path

import pytest

from browser_agent import ActionFailed, BrowserAgent, Settings, run
from browser_agent.core.rules import CURRENT_RULES, RULES
from tests.support.processes import wait_for
from tests.support.tab_reuse import reset_in_same_tab

NAMES = ("a.txt", "b.txt", "c.png")
LOG = """<pre id=log>log</pre><script>
const note = (text) => log.append('|' + text), names = (files) => [...files].map((file) => file.name).join()</script>"""
FIELD = '<label>Papers <input id=f type=file {} onchange="note(names(this.files))"></label>'
OPENER = """<{0} style="position:fixed;left:100px;top:100px;width:200px;height:50px" onclick="
Object.assign(document.createElement('input'), {{type: 'file', onchange() {{ note(names(this.files)) }}}}).click()">Add</{0}>"""
SAVE = """<button onclick="(async () => {
const file = await showSaveFilePicker({suggestedName: 'times', types: [{accept: {'text/csv': ['.csv']}}]});
const out = await file.createWritable(); %s })().catch((error) => note(error.name))">Export</button>"""


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    for name in NAMES:
        (folder / name).write_text(f"all of {name}")
    with BrowserAgent(Settings(home=folder, search="off", file=[folder / name for name in NAMES])) as agent:
        yield agent


@pytest.fixture
def show(agent, site):
    def show(html, rules=CURRENT_RULES):
        reset_in_same_tab(agent)
        agent._equipment.context.rules = rules
        agent.page.Config.implicit_wait_secs = 0.2
        agent.page.go_to(site.page(LOG + html))
        return agent.page

    return show


def noted(page):
    return page.S("#log").value.split("|")[1:]


def test_a_field_keeps_each_file_once_and_sends_them_all(show, site):
    site.page("Sent", "/in")
    field = FIELD.format("multiple name=papers")
    page = show(f"<form action=/in method=post enctype=multipart/form-data>{field}<button>Send</button></form>")
    for files in ("a.txt", ["b.txt", "a.txt", Path("c.png"), "b.txt"], "a.txt"):
        page.attach_file(files, to="Papers")
    assert noted(page) == ["a.txt", "a.txt,b.txt,c.png"]
    page.click("Send")
    (sent,) = (request.body.decode() for request in site.received if request.path == "/in")
    assert [sent.count(f"all of {name}") for name in NAMES] == [1, 1, 1]


@pytest.mark.parametrize(
    "html",
    [
        FIELD.format("multiple onchange=\"note(names(this.files)); this.value = ''\""),
        '<input type=file multiple hidden onchange="note(names(this.files))">',
        FIELD.format(""),
    ],
    ids=["emptied by its widget", "only read by its widget", "for one file"],
)
def test_some_fields_get_only_the_new_file(show, html):
    page = show(html)
    page.attach_file("a.txt")
    page.attach_file("b.txt")
    assert noted(page) == ["a.txt", "b.txt"]


@pytest.mark.parametrize(
    ("field", "files", "told"),
    [
        ("", ["a.txt", "b.txt"], "takes one file, not 2"),
        ("multiple", [], "list of files is empty"),
        ("multiple", ["a.txt", "d.txt"], "d.txt cannot be uploaded"),
        ("multiple accept='image/*,.pdf'", ["c.png", "a.txt"], r"only image/\*,.pdf, and not a.txt\."),
        ("disabled", "a.txt", "is disabled"),
        ("webkitdirectory", "a.txt", "asks for a folder"),
    ],
)
def test_what_a_person_could_not_choose_is_refused(show, field, files, told):
    page = show(FIELD.format(field))
    with pytest.raises(ActionFailed, match=told):
        page.attach_file(files, to="Papers")
    assert noted(page) == []


def test_each_form_of_accept_lets_its_files_through(show):
    kinds = (".TXT", "image/png, text/plain", "text/*", "*/*", "txt")
    page = show("".join(FIELD.format(f"accept='{kind}'") for kind in kinds))
    for field in page.find_all(page.S("input")):
        page.attach_file("a.txt", to=field)
    assert noted(page) == ["a.txt"] * len(kinds)


@pytest.mark.parametrize(
    ("html", "target"),
    [
        (OPENER.format("button"), lambda page: "Add"),
        (OPENER.format("button"), lambda page: page.Button("Add")),
        (OPENER.format("div"), lambda page: page.Point(150, 120)),
        (OPENER.format("div"), lambda page: "Add"),
        ("<a href=/away>Papers</a>" + FIELD.format("hidden"), lambda page: "Papers"),
        (
            """<button onclick="showOpenFilePicker().then(([one]) => one.getFile()).then((file) => note(file.name))">Add""",
            lambda page: "Add",
        ),
    ],
    ids=["label", "predicate", "point", "area", "hidden field before a link", "showOpenFilePicker"],
)
def test_whatever_opens_a_chooser_takes_a_file(show, html, target):
    page = show(html)
    page.attach_file("a.txt", to=target(page))
    assert noted(page) == ["a.txt"]
    told = page.observe()
    assert "Attached a.txt." in told and "asks for a file" not in told


@pytest.mark.parametrize(("script", "told"), [("", "opened no file chooser"), ("showDirectoryPicker()", "a folder")])
def test_a_button_that_asks_for_no_file_is_an_error(show, script, told):
    page = show(f'<button onclick="{script}">Add</button>' + FIELD.format(""))
    page.click("Papers")
    with pytest.raises(ActionFailed, match=told):
        page.attach_file("a.txt", to="Add")
    assert noted(page) == []


@pytest.mark.parametrize(
    "writing",
    [
        "await out.write('port,'); await out.write(new TextEncoder().encode('time')); await out.close()",
        "await new Blob(['port,time']).stream().pipeTo(out)",
        "out.write('sort,time...'); out.seek(0); out.write({type: 'write', data: 'p'}); out.truncate(9); out.close()",
    ],
)
def test_a_save_dialog_ends_as_a_download(show, agent, writing):
    page = show(SAVE % writing)
    page.click("Export")
    assert "Downloaded times.csv" in page.observe()
    (saved,) = (agent.settings.home / "downloads").iterdir()
    assert saved.read_text() == "port,time"
    saved.unlink()


def test_an_older_recording_still_has_its_save_dialog_dismissed(model, site):
    url = site.page(LOG + SAVE % "note('open'); await out.close()")
    model.script("click('Export')", "final_answer(S('#log').value)")
    assert run("Go", url=url, record="tape").answer == "log|open"
    index = Path("tape/recording.json")
    recording = json.loads(index.read_text())
    for step in recording["runs"][0]["steps"]:
        step |= {"rules": 4, "found": []}
    index.write_text(json.dumps(recording).replace("log|open", "log|AbortError"))
    assert run("Go", url=url, replay="tape").answer == "log|AbortError"


BIN = "<p id=bin hidden style='margin-top:{}px' {}>Bin</p>"
CARDS = {
    "native": (
        '<p draggable=true ondragstart="setTimeout(() => bin.hidden = false, 30)" onclick="note(\'click\')">Card</p>',
        "ondragover='return false' ondrop=\"setTimeout(() => note('dropped'), 200)\"",
    ),
    "pointer": (
        """<p style=user-select:none onclick="note('click')" onpointerdown="const from = event.clientX;
        window.onpointermove = (moved) => bin.hidden &&= moved.clientX - from < 10">Card</p>""",
        "onpointerup=\"note('dropped')\"",
    ),
}
DROP = "ondragover='return false' ondrop=\"note(this.id + ' ' + names(event.dataTransfer.files)); return false\""
OVERLAY = f"""<p>Inbox</p><div id=overlay hidden style="position:fixed;inset:0;background:white" {DROP}>Drop here</div>
<script>ondragenter = () => setTimeout(() => overlay.hidden = false, 30); ondragleave = (left) => left.relatedTarget || note('left')</script>"""


@pytest.mark.parametrize("distance", [100, 3000])
@pytest.mark.parametrize("kind", CARDS)
def test_a_destination_may_appear_during_the_drag(show, kind, distance):
    card, handlers = CARDS[kind]
    page = show(f"<p>Bin day is Monday</p>{card}{BIN.format(distance, handlers)}")
    page.drag("Card", to="Bin")
    assert noted(page) == ["dropped"]


@pytest.mark.parametrize("kind", CARDS)
def test_a_drag_to_nowhere_neither_drops_nor_clicks(show, kind):
    card, handlers = CARDS[kind]
    page = show(card + BIN.format(100, handlers))
    with pytest.raises(LookupError, match="Attic"):
        page.drag("Card", to="Attic")
    assert noted(page) == []
    page.click("Card")
    assert noted(page) == ["click"]


def test_a_drag_between_points_is_a_straight_line(show):
    page = show("<script>onpointermove = (event) => event.buttons && note(event.clientX)</script>")
    page.drag((300, 300), to=(300, 380))
    assert set(noted(page)) <= {"300", "301"} and noted(page)[-1] == "300"


@pytest.mark.parametrize("target", ["Drop here", "Inbox", (300, 300)])
def test_files_are_dropped_on_an_overlay_that_the_drag_brings_up(show, target):
    page = show(OVERLAY)
    page.drag_file(["a.txt", "b.txt"], to=target)
    assert noted(page) == ["overlay a.txt,b.txt"]


def test_files_are_dropped_out_of_view_in_another_site_s_frame_and_on_a_field(show, site):
    inner = site.page("<p ondragover='return false' ondrop=\"ev('got'); return false\">Tray", "/in", host="localhost")
    page = show(f"{FIELD.format('')}<iframe style=margin-top:3000px src={inner}></iframe>")
    page.drag_file("a.txt", to="Tray")
    wait_for(lambda: site.events == ["got"])
    page.drag_file("b.txt", to=page.S("#f"))
    assert noted(page) == ["b.txt"]


def test_a_drop_that_nothing_takes_is_an_error(show):
    page = show(OVERLAY.replace(DROP, ""))
    with pytest.raises(ActionFailed, match='the text "Inbox" takes no files'):
        page.drag_file("a.txt", to="Inbox")
    assert noted(page) == ["left"]


def test_older_rules_replace_files_and_open_and_await_nothing(show):
    card, handlers = CARDS["native"]
    page = show(
        FIELD.format("multiple accept=.pdf") + OPENER.format("button") + card + BIN.format(0, handlers), RULES[4]
    )
    page.attach_file("a.txt")
    page.attach_file("b.txt")
    for attempt, told in [
        (lambda: page.attach_file(["a.txt"]), "cannot be uploaded"),
        (lambda: page.attach_file("a.txt", to="Add"), 'No file field "Add"'),
        (lambda: page.attach_file("a.txt", to=page.Button("Add")), "is not a file field"),
        (lambda: page.drag_file("a.txt", to=page.Point(5, 5)), "is not a target"),
        (lambda: page.drag("Card", to="Bin"), "No button, link or text"),
    ]:
        with pytest.raises(ActionFailed, match=told):
            attempt()
    assert noted(page) == ["a.txt", "b.txt"]


def test_a_routine_learns_lists_openers_and_late_destinations(agent, model, site):
    card, handlers = CARDS["native"]
    url = site.page(LOG + FIELD.format("multiple") + card + BIN.format(200, handlers) + OPENER.format("button"))
    model.script(
        "attach_file(['a.txt', 'b.txt'], to='Papers')",
        "for files in (['c.png'], ['d.txt']):\n    attach_file(files, to='Add')",
        "drag('Card', to='Bin')",
        "final_answer(S('#log').value)",
    )
    with BrowserAgent(Settings(file=agent.settings.file)) as learner:
        assert learner.run("File", url=url, inputs={"first": "a.txt"}, learn="job.py").status == "done"
        result = learner.routine("job.py", inputs={"first": "c.png"})
    assert result.answer == "log|c.png,b.txt|c.png|dropped", Path("job.py").read_text()


def test_a_selenium_element_is_a_target_in_any_frame(show, agent, site):
    inner = "<button onclick=\"ev('pressed ' + location.hostname)\">Go</button>"
    frames = "".join(
        f"<iframe src={site.page(inner, '/in', host=host)}></iframe>" for host in ("127.0.0.1", "localhost")
    )
    page = show(f"<input id=word><select><option>One<option>Two</select>{FIELD.format('hidden')}{frames}")
    driver = agent.driver
    word, choice, field = (driver.find_element("css selector", each) for each in ("#word", "select", "#f"))
    page.write("cape", into=word)
    page.select(choice, "Two")
    page.attach_file("a.txt", to=field)
    assert (word.get_property("value"), choice.get_property("value"), noted(page)) == ("cape", "Two", ["a.txt"])
    for number in (0, 1):
        driver.switch_to.frame(number)
        button = driver.find_element("tag name", "button")
        driver.switch_to.default_content()
        page.click(button)
    assert site.events == ["pressed 127.0.0.1", "pressed localhost"]

    driver.execute_script("arguments[0].remove()", word)
    with pytest.raises(LookupError, match="is stale"):
        page.click(word)
    page.go_to(site.url(host="localhost"))
    for stale in (choice, button):
        with pytest.raises(LookupError, match="is stale"):
            page.click(stale)
