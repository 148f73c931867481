import stat
from pathlib import Path

import pytest

import browser_agent
from browser_agent import SetupError
from browser_agent.storage.report import write_report
from tests.replay.tapes import recorded_text
from tests.support.servers import Http, Site, api_error

PASSWORD, KEY = "c0rrect h&rse/É", "sk-test-0123456789"


def test_only_http_pages_can_be_opened(model, site):
    Path("private.txt").write_text("top secret")
    private = Path("private.txt").absolute().as_uri()
    targets = [
        private,
        f"view-source:{private}",
        "javascript:ev('ran')",
        "data:text/html,x",
        "chrome://version",
        "about:version",
    ]
    model.script(*(f"go_to({target!r})" for target in targets), "click('File')", "final_answer('ok')")
    browser_agent.run("Go", url=site.page(f"<a href='{private}'>File</a>"))
    assert all("only http and https" in request.latest for request in model.requests[1:-1])
    assert "top secret" not in model.requests[-1].text
    assert site.events == []


@pytest.mark.parametrize("kind", ["another host", "another port"])
def test_allow_holds_for_every_kind_of_request(model, site, kind):
    with Site() as other:
        away = other.url("/", "localhost" if kind == "another host" else "127.0.0.1")
        site.routes["/redirect"] = Http(status=302, headers={"Location": away})
        site.routes["/worker.js"] = Http(f"fetch('{away}')", headers={"Content-Type": "text/javascript"})
        page = f"""<iframe src='{away}'></iframe><img src='{away}'><a href='{away}' target=_blank>Tab</a>
        <script>fetch('{away}'); navigator.sendBeacon('{away}'); new Worker('/worker.js'); ev('loaded')</script>
        <button onclick="new WebSocket('{away.replace("http", "ws")}')">Socket</button>"""
        model.script(
            "click('Socket')", "click('Tab')", "go_back()\ngo_to('/redirect')", f"go_to('{away}')", "final_answer('ok')"
        )
        browser_agent.run(
            "Go", url=site.page(page), allow=["127.0.0.1" if kind == "another host" else f"127.0.0.1:{site.port}"]
        )
        assert other.received == []
    assert site.events == ["loaded"]
    assert ["not among the allowed hosts" in request.latest for request in model.requests] == [True] * 5


def test_allow_holds_for_task_images_and_their_redirects(model, site):
    site.routes["/photo"] = Http(status=302, headers={"Location": site.url("/real.png", "localhost")})
    with pytest.raises(SetupError, match="localhost is not among the allowed hosts"):
        browser_agent.run("Go", images=[site.url("/photo")], allow=["127.0.0.1"], no_browser=True)
    assert [request.path for request in site.received] == ["/photo"]


def test_a_secret_is_typed_on_its_own_host_and_appears_nowhere_else(model, site, monkeypatch, home):
    monkeypatch.setenv("DOOR_CODE", PASSWORD)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    elsewhere = site.page("<input aria-label=Foreign oninput=\"ev('leaked')\">", "/foreign", host="localhost")
    form = f"<form action=/in><input name=code aria-label=Code></form><iframe src='{elsewhere}'></iframe>"

    def echo(request):
        typed = request.query["code"]
        page = f"<meta charset=utf-8><title>{typed}</title><p>Welcome, {typed}! {KEY}<script>console.error('{typed}')</script>"
        return Http(page, headers={"Set-Cookie": "sid=session-cookie-value"})

    site.routes["/in"] = echo
    model.script(
        "write('{{DOOR_CODE}}', into='Foreign')",
        "write('{{DOOR_CODE}}', into='Code')\nprint(TextField('Code').value[::-1])",
        "press(CONTROL + 'c')",
        "press(ENTER)",
        "print(read_page()[::-1], search_item_ctrl_f('Welcome'), Window().title)\nrefresh()",
        "final_answer(Text('Welcome').value)",
    )
    options = {"secret": "DOOR_CODE@127.0.0.1", "record": "recording", "session": "door"}
    result = browser_agent.run("Sign in", url=site.page(form), **options)
    write_report(Path(result.run_dir))

    assert [request.query["code"] for request in site.received if request.path == "/in"] == [PASSWORD] * 2
    assert site.events == []
    assert "may be typed only on 127.0.0.1" in model.requests[1].latest
    assert "Nothing was copied" in model.requests[3].latest
    assert result.answer == "Welcome, {{DOOR_CODE}}! [API key]"
    written = [path for folder in (home, Path("recording")) for path in folder.rglob("*") if path.is_file()]
    everything = "".join(
        [
            recorded_text("recording"),
            *(request.text for request in model.requests),
            *(path.read_text("latin-1") for path in written),
        ]
    )
    assert [leak for leak in ("c0rrect", "tcerr0c", KEY) if leak in everything] == []
    assert "session-cookie-value" not in Path("recording/pages.har").read_text()

    monkeypatch.delenv("DOOR_CODE")
    assert browser_agent.run("Sign in", url=site.url(), replay="recording").answer == result.answer


def test_a_key_that_the_model_server_echoes_is_hidden(model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    model.script(api_error(401, f"Incorrect API key provided: {KEY}"))
    assert "provided: [API key]" in browser_agent.run("Go", no_browser=True).error


def test_what_is_stored_is_private_to_the_user(model, site, home):
    model.script("final_answer('ok')")
    browser_agent.run("Go", url=site.page("<p>Hello"), session="mine")
    assert [path for path in (home, *home.rglob("*")) if stat.S_IMODE(path.stat().st_mode) & 0o077] == []
