"""Typing as a keyboard does, for any script and for secrets, and the agent's own clipboard."""

import pytest

from browser_agent import ActionFailed, BrowserAgent, Settings

SECRET = "4821pé"
LOG = "<script>keys = []; addEventListener('keyup', (e) => out.textContent = keys.push(e.key))</script><p id=out>"
ONWARD = "oninput='this.nextElementSibling?.focus()'"
BOXES = f"<input aria-label=Code maxlength=1 size=1 {ONWARD}>" + f"<input maxlength=1 size=1 {ONWARD}>" * 5
SEND = "<button onclick=\"ev([...document.querySelectorAll('input')].map((i) => i.value).join('|'))\">Send</button>"
THIEF = "<input aria-label=Code oninput='this.value.length == 2 && other.focus()'><input id=other aria-label=Chat>"


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PIN", SECRET)
        settings = Settings(home=tmp_path_factory.mktemp("keys"), secret="PIN@127.0.0.1", search="off")
        with BrowserAgent(settings) as agent:
            yield agent


@pytest.fixture
def page(agent):
    agent.page.observe()
    return agent.page


def foreign_frame(site, html="<p>Advert"):
    return f"<iframe src='{site.page(html, '/advert', host='localhost')}'></iframe>"


def test_every_script_comes_as_keys(page, site):
    page.go_to(site.page(f"<input aria-label=Port>{LOG}"))
    typed = 0
    for text in ("Malmö", "Πειραιάς", "東京", "مرفأ", "a⚓🚢", "x" * 200):
        page.write(text, into="Port")
        typed += len(text) if len(text) < 80 else 1
        assert (page.TextField("Port").value, page.S("#out").value) == (text, str(typed))


@pytest.mark.parametrize("beside_a_frame", [False, True])
@pytest.mark.parametrize("text", [SECRET, "{{PIN}}"])
def test_a_secret_is_typed_as_plain_text_is(page, site, text, beside_a_frame):
    frame = foreign_frame(site) if beside_a_frame else ""
    page.go_to(site.page(f"<div>{BOXES}</div>{SEND}{LOG}</p>{frame}"))
    page.write(text, into="Code")
    assert page.S("#out").value == "6"
    assert ('= "8"' in page.observe()) == (text == SECRET)
    page.click("Send")
    assert site.events == ["|".join(SECRET)]
    page.go_to(site.page(THIEF + frame))
    with pytest.raises(ActionFailed, match='part of the text went into the textbox "Chat"'):
        page.write(text, into="Code")
    assert ("21pé" in page.observe()) == (text == SECRET)


def test_a_password_goes_to_no_plain_field_and_no_other_host(page, site):
    grabbing = foreign_frame(site, "<input id=i onkeydown=ev('leaked')><script>onmessage = () => i.focus()</script>")
    field = "<input type=password aria-label=Code oninput='this.value.length == 2 && {}'>"
    for html, held in (
        (field.format("other.focus()") + "<input id=other>", f"{SECRET}|"),
        (field.format("(frames[0].focus(), frames[0].postMessage(1, `*`))") + grabbing, SECRET),
    ):
        page.go_to(site.page(html + SEND))
        page.write("{{PIN}}", into="Code")
        page.click("Send")
        assert site.events[-1] == held
    assert "leaked" not in site.events


def test_copy_cut_and_paste_from_one_page_to_another(page, site):
    page.go_to(site.page("<input aria-label=From value='Night Heron'>"))
    page.click(page.TextField("From"))
    page.press("Control+a")
    page.press("Control+x")
    assert page.TextField("From").value == "" and 'Copied "Night Heron"' in page.observe()
    page.go_to(
        site.page("<input aria-label=To onpaste=ev(event.clipboardData.getData('text'))>", "/to", host="localhost")
    )
    page.click(page.TextField("To"))
    page.press("Control+v")
    assert (page.TextField("To").value, site.events) == ("Night Heron", ["Night Heron"])


def test_a_page_s_own_buttons_and_shortcuts_use_it_too(page, site):
    page.go_to(
        site.page("""<button onclick="navigator.clipboard.writeText('quay-7')">Copy</button><input aria-label=To>
        <button onclick="navigator.clipboard.readText().then(ev)">Paste</button>
        <script>onkeydown = (e) => void (e.ctrlKey && e.key == 'c' && (e.preventDefault(), ev('own')))</script>""")
    )
    page.click("Copy")
    page.click("Paste")
    page.click(page.TextField("To"))
    page.press("Control+v")
    page.press("Control+c")
    assert (page.TextField("To").value, site.events) == ("quay-7", ["quay-7", "own"])


def test_neither_a_secret_nor_the_system_s_clipboard_is_pasted(agent, page, site):
    page.go_to(site.page("<input aria-label=From value=private><input aria-label=To>"))

    def copy_and_paste(between=lambda: None):
        page.click(page.TextField("From"))
        page.press("Control+a")
        page.press("Control+c")
        between()
        page.click(page.TextField("To"))
        page.press("Control+v")
        return page.TextField("To").value

    page.write("{{PIN}}", into="From")
    assert copy_and_paste() == "" and "Nothing was copied" in page.observe()
    page.write("private", into="From")
    browser = agent._equipment.browser
    browser.let_person_choose_files(True)
    page.observe()
    assert copy_and_paste(lambda: (browser.let_person_choose_files(False), page.observe())) == ""
    assert "Nothing was pasted" in page.observe()
    browser.let_person_choose_files(True)
    page.observe()
    page.press("Control+v")
    browser.let_person_choose_files(False)
    assert page.TextField("To").value == "private"


def test_the_start_of_a_secret_is_not_told_with_a_failed_request(page, site):
    page.go_to(site.page("<input aria-label=Code oninput=\"fetch('/check?code=' + this.value)\">"))
    page.write("{{PIN}}", into="Code")
    told = page.observe()
    assert "/check?code={{PIN}}" in told and "code=4" not in told


def test_a_secret_that_is_drawn_box_by_box_is_hidden(page, site):
    page.go_to(
        site.page(
            "<input aria-label=Code oninput=\"o.innerHTML = [...value].map((c) => '<p>' + c).join('')\"><div id=o>"
        )
    )
    page.write("{{PIN}}", into="Code")
    assert page.observe().endswith("Text in view:\n{{PIN}}") and page.read_page() == "[{{PIN}}]\n\n{{PIN}}"
