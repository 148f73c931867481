import pytest

from tests.support.servers import Http


@pytest.mark.parametrize(
    "opener",
    [
        "<a href='{}' target=_blank>Open</a>",
        "<a href='{}' target=_blank rel=opener>Open</a>",
        "<button onclick=\"window.open('{}', 'w', 'width=400,height=300')\">Open</button>",
        "<button onclick=\"setTimeout(() => window.open('{}'), 300)\">Open</button>",
    ],
)
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_new_tab_is_followed_and_go_back_returns_to_its_opener(browse, site, opener, host):
    second = site.page("<p>Second tab", "/second", "Second", host)
    steps = browse(opener.format(second), "click('Open')", "go_back()")
    assert (steps[1].url, steps[2].url) == (second, site.url())
    assert "A new tab opened" in steps[1].observation
    assert 'Tabs: "Test page", "Second" (this one)' in steps[1].observation
    assert "Tabs:" not in steps[2].observation
    assert [len(request.screenshots) for request in browse.requests] == [1, 1, 1]


def test_switch_to_by_title_and_by_window(browse, site):
    site.page("<p>Second tab", "/second", "Second")
    codes = ["click('Open')\nswitch_to('Test')", "switch_to(Window('second'))", "switch_to('Third')"]
    steps = browse("<a href=/second target=_blank>Open</a>", *codes, may_fail=True)
    assert [step.title for step in steps[1:]] == ["Test page", "Second", "Second"]
    assert 'The tabs are "Test page", "Second"' in steps[3].error


def test_a_window_that_its_opener_writes_into_can_be_used(browse, site):
    page = """<button onclick="window.open().document.write('<button onclick=opener.done();window.close()>Done</button>')">Open</button>
    <script>window.done = () => ev('done')</script>"""
    steps = browse(page, "click('Open')", "click('Done')")
    assert site.events == ["done"]
    assert "The tab closed" in steps[2].observation


@pytest.mark.parametrize("away", ["127.0.0.1", "localhost"])
def test_frames_work_after_going_back(browse, site, away):
    button = "<button onclick=\"ev('{0}')\">{0}</button>".format
    inner = site.page(button("inner"), "/inner", host="localhost")
    foreign = site.page(f"{button('foreign')}<iframe src={inner}></iframe>", "/foreign", host="localhost")
    own = site.page(button("own"), "/own")
    page = f"{button('top')}<iframe src={own}></iframe><iframe src={foreign} width=600 height=300></iframe>"
    names = ["top", "own", "foreign", "inner"]
    steps = browse(
        page, f"go_to('{site.page('<p>Away', '/away', host=away)}')", "go_back()", f"for name in {names}: click(name)"
    )
    assert all(f'button "{name}"' in steps[2].observation for name in names)
    assert site.events == names


def test_go_back_refresh_and_relative_addresses(browse, site):
    site.page("<p>Second", "/second")
    steps = browse("<p>First", "go_to('/second')", "refresh()", "go_back()", "go_back()", may_fail=True)
    assert [step.url for step in steps[1:4]] == [site.url("/second"), site.url("/second"), site.url()]
    assert "loaded again" in steps[2].observation
    assert "no earlier page" in steps[4].error


@pytest.mark.parametrize(
    ("script", "answer", "event"),
    [
        ("confirm('Sure?')", "Alert().dismiss()", "false"),
        ("confirm('Sure?')", "Alert('sure').accept()", "true"),
        ("prompt('Sure?')", "write('Heron', into=Alert())\nAlert().accept()", "Heron"),
        ("alert('Sure?')", "print(Alert().text)\nAlert().accept()", "undefined"),
    ],
)
def test_a_dialog_is_shown_and_the_model_decides(browse, site, script, answer, event):
    steps = browse(
        f'<button onclick="ev({script})">Ask</button>', "click('Ask')", "click('Ask')", answer, may_fail=True
    )
    assert 'dialog is open: "Sure?"' in steps[1].observation
    assert [bool(step.error) for step in steps] == [False, False, True, False]
    assert site.events == [event]


def test_dialogs_on_load_and_in_a_row(browse):
    steps = browse("<script>alert('One'); alert('Two')</script><p>Loaded", "Alert().accept()", "Alert().accept()")
    assert ['"One"' in steps[0].observation, '"Two"' in steps[1].observation, "Loaded" in steps[2].observation] == [
        True
    ] * 3


@pytest.mark.parametrize(("answer", "path"), [("accept", "/second"), ("dismiss", "/")])
def test_a_leave_page_dialog(browse, site, answer, path):
    site.page("<p>Second", "/second")
    page = "<button>Edit</button><script>onbeforeunload = () => 'unsaved'</script>"
    steps = browse(page, "click('Edit')\ngo_to('/second')", f"Alert().{answer}()")
    assert "Leave this page?" in steps[1].observation
    assert steps[2].url == site.url(path)


@pytest.mark.parametrize("code", ["click('Get')", "click('In a tab')", "go_to('/file')"])
def test_a_download_lands_in_the_run_folder(browse, site, code):
    site.routes["/file"] = Http(
        b"a,b", headers={"Content-Disposition": 'attachment; filename="../guests.csv"', "Content-Type": "text/csv"}
    )
    steps = browse("<a href=/file>Get</a> <a href=/file target=_blank>In a tab</a>", code, code)
    assert [path.read_bytes() for path in (browse.folder / "downloads").iterdir()] == [b"a,b"] * 2
    assert "guests.csv (3 bytes)" in steps[1].observation
    assert steps[2].url == site.url()


def test_http_errors_and_console_errors_are_reported(browse, site):
    site.routes["/api"] = Http(status=500)
    steps = browse(
        "<a href=/gone>Gone</a><button onclick=\"fetch('/api');boom()\">Save</button>", "click('Save')", "click('Gone')"
    )
    assert f"HTTP 500 Internal Server Error from {site.url('/api')}" in steps[1].observation
    assert any("boom is not defined" in line for line in steps[1].console_errors)
    assert "HTTP 404" in steps[2].observation
