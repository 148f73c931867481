"""`--cdp-url`, against a Chrome that the test starts and uses as its owner would."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import browser_agent
from browser_agent import BrowserAgent, Settings, SetupError
from browser_agent.browser.cdp.devtools import DevTools
from browser_agent.browser.launch.binaries import find_binaries
from browser_agent.browser.launch.chrome_options import QUIET_FLAGS
from browser_agent.core.process_group import GroupWithFolder
from browser_agent.net.route import Route
from tests.support.processes import wait_for
from tests.support.servers import Http


class UsersChrome:
    def __init__(self, processes):
        folder = processes.folder
        self.downloads = folder / "Downloads"
        (folder / "Default").mkdir()
        (folder / "Default/Preferences").write_text(
            json.dumps({"download": {"default_directory": str(self.downloads)}})
        )
        flags = ["--headless=new", "--remote-debugging-port=0", f"--user-data-dir={folder}", *QUIET_FLAGS]
        flags += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        command = [find_binaries(Settings())[0], *flags, "about:blank"]
        self.process = subprocess.Popen(
            command, stderr=subprocess.DEVNULL, env=processes.environment, **processes.popen_options
        )
        port_file = folder / "DevToolsActivePort"
        port, path = wait_for(
            lambda: port_file.exists() and port_file.read_text().split()[1:] and port_file.read_text().split()
        )
        self.url, self.socket = f"http://127.0.0.1:{port}", f"ws://127.0.0.1:{port}{path}"
        self._devtools = DevTools(self.socket, Route())
        (tab,) = wait_for(self._tabs)
        self._session = self.send("Target.attachToTarget", targetId=tab["targetId"], flatten=True)["sessionId"]

    def send(self, method, session=None, **params):
        return self._devtools.send(method, session, **params).result(30)

    def _tabs(self):
        return [target for target in self.send("Target.getTargets")["targetInfos"] if target["type"] == "page"]

    @property
    def open_pages(self):
        return sorted(tab["url"] for tab in self._tabs())

    def visit(self, url):
        self.send("Page.navigate", self._session, url=url)
        wait_for(lambda: self.do("document.readyState + location.href") == f"complete{url}")

    def do(self, script):
        reply = self.send("Runtime.evaluate", self._session, expression=script, awaitPromise=True, userGesture=True)
        return reply["result"].get("value")


@pytest.fixture(scope="module")
def chrome():
    processes = GroupWithFolder()
    try:
        users = UsersChrome(processes)
        yield users
    finally:
        processes.end()
    users.process.wait()


def attachment(name):
    return Http(name, headers={"Content-Disposition": f"attachment; filename={name}"})


def test_only_our_tabs_are_guarded_observed_recorded_and_closed(chrome, model, site, home):
    site.routes["/sign-in"] = Http("<title>Private tab</title>", headers={"Set-Cookie": "session=users-own-cookie"})
    site.routes |= {"/ours.txt": attachment("ours.txt"), "/theirs.txt": attachment("theirs.txt")}
    elsewhere = f"//localhost:{site.port}"
    site.routes["/worker.js"] = Http(
        f"fetch('{elsewhere}/leak'); new WebSocket('ws:{elsewhere}/leak')", headers={"Content-Type": "text/javascript"}
    )
    site.page(f"<h1>Second</h1><img src={elsewhere}/leak>", "/second")
    url = site.page(f"""<a href=/second target=_blank rel=noopener>Open</a> <a href=/ours.txt>Get</a> <a href={elsewhere}/leak target=_blank>Away</a>
    <script>new Worker('/worker.js'); new WebSocket('ws:{elsewhere}/leak'); new WebSocket('/allowed-socket'); ev(typeof SharedWorker)</script>""")
    chrome.visit(site.url("/sign-in"))

    def as_the_user_goes_on(_):
        chrome.do(f"fetch('{elsewhere}/users-own', {{mode: 'no-cors'}})")
        chrome.do(f"void open('{elsewhere}/users-tab'); location = '/theirs.txt'")
        wait_for((chrome.downloads / "theirs.txt").exists)
        return "click('Get')"

    model.script(as_the_user_goes_on, "click('Away')\ngo_back()", "click('Open')", "final_answer(S('h1').value)")
    result = browser_agent.run("Go", url=url, cdp_url=chrome.url, allow="127.0.0.1", record="tape", session="one")
    paths = {request.path: request for request in site.received}
    assert (result.answer, site.events, paths["/"].headers["cookie"]) == (
        "Second",
        ["undefined"],
        "session=users-own-cookie",
    )
    assert "/leak" not in paths and {"/users-own", "/users-tab", "/allowed-socket", "/worker.js"} <= paths.keys()
    assert [
        [path.name for path in folder.iterdir()] for folder in (chrome.downloads, Path(result.run_dir, "downloads"))
    ] == [["theirs.txt"], ["ours.txt"]]
    kept = [path.read_bytes() for folder in (home, Path("tape")) for path in folder.rglob("*") if path.is_file()]
    seen = b"".join(kept) + "".join(request.text for request in model.requests).encode()
    assert not [word for word in (b"users-own", b"users-tab", b"theirs", b"Private tab") if word in seen]
    wait_for(lambda: chrome.open_pages == [site.url("/sign-in"), site.url("/users-tab", "localhost")])
    assert chrome.do("document.cookie") == "session=users-own-cookie"
    assert browser_agent.run("Go", url=url, replay="tape", allow="127.0.0.1").answer == "Second"


def test_keys_uploads_and_reset_by_a_socket_address(chrome, site, tmp_path):
    (tmp_path / "ticket.txt").write_text("admit one")
    before = chrome.open_pages
    url = site.page("""<form onsubmit='ev(a.value + b.value); return false'><input id=a aria-label=First value=old><input id=b aria-label=Second><button>Go</button></form>
    <input type=file aria-label=Ticket onchange='this.files[0].text().then(ev)'><a href=/event/background>Link</a><script>document.cookie = 'kept=1'</script>""")
    with BrowserAgent(Settings(cdp_url=chrome.socket, file=tmp_path / "ticket.txt", viewport=(700, 500))) as agent:
        page = agent.page
        page.go_to(url)
        page.click("First")
        for keys in ("Control+a", "Backspace", "Shift+n", "é", "Tab", "1", page.NUMPAD2, page.LEFT, "Space", "Enter"):
            page.press(keys)
        page.attach_file("ticket.txt", to="Ticket")
        wait_for(lambda: site.events == ["Né1 2", "admit one"])
        with pytest.raises(browser_agent.ActionFailed, match="no Selenium driver"):
            _ = agent.driver
        agent.reset()
        wait_for(lambda: chrome.open_pages == before)
        page.go_to(url)
    assert "kept=1" in [request for request in site.received if request.path == "/"][-1].headers["cookie"]


@pytest.mark.parametrize(
    "option", [{"profile": "p"}, {"grid": "http://a"}, {"proxy": "a:1"}, {"ca_cert": "c"}, {"storage_state": "s"}, {"chrome_arg": "--a"}, {"replay": "r"}]
)  # fmt: skip
def test_an_option_that_cannot_hold_is_named(option):
    with pytest.raises(SetupError, match=f"--{next(iter(option)).replace('_', '-')} cannot hold"):
        Settings(cdp_url="9222", **option)


@pytest.mark.parametrize("address", ["http://[::1", "127.0.0.1:99999", "ftp://a"])
def test_a_bad_address_is_named(address):
    with pytest.raises(SetupError, match="cdp_url: must be an address"):
        Settings(cdp_url=address)


def test_what_is_wrong_with_the_chrome_is_named_before_a_run_and_without_its_token(chrome, model, site):
    with pytest.raises(SetupError, match=f"^--cdp-url 127.0.0.1:{site.port} does not answer as Chrome does"):
        browser_agent.run("Go", cdp_url=f"{site.origin}?token=hunter2")
    with pytest.raises(SetupError, match="--headed cannot hold"):
        browser_agent.run("Go", cdp_url=chrome.url, headed=True)
    site.stop()
    with pytest.raises(SetupError, match="No Chrome answers"):
        browser_agent.run("Go", cdp_url=site.origin)
