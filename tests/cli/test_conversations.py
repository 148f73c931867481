import json

import psutil

import browser_agent
from browser_agent.browser.launch.chrome import LocalChrome
from tests.support.processes import run_cli, start_cli
from tests.support.servers import Http, code
from tests.support.terminal import Terminal

WHO = "final_answer(S('p').value)"


def with_login(site):
    site.routes["/login"] = Http(status=302, headers={"Location": "/me", "Set-Cookie": "sid=heron; HttpOnly"})
    site.routes["/me"] = lambda request: f"<p>{request.headers.get('cookie', 'nobody')}"
    return site.url("/login")


def test_chat_keeps_one_browser_and_a_new_process_continues_the_session(model, site):
    model.script("final_answer('Signed in')", WHO, WHO)
    first = run_cli("chat", "--session", "door", "--url", with_login(site), stdin="Sign in\n\nWho am I?\n")
    assert (first.returncode, first.stdout) == (0, "Signed in\nsid=heron\n")
    assert [request.path for request in site.received].count("/me") == 1

    later = run_cli("run", "And now?", "--session", "door", "--json").json
    assert (later["answer"], later["session_id"]) == ("sid=heron", "door")
    assert all(earlier in model.requests[2].text for earlier in ("Sign in", "Signed in", "Who am I?"))


def test_chat_has_line_editing_and_history(model, home):
    model.respond = lambda request: f"final_answer('reply {len(model.requests)}')"
    with Terminal("chat", "--no-browser") as terminal:
        for number, keys in enumerate(["there\x01Hello \n", "\x1b[A\n"], 1):
            terminal.read_until("you> ")
            terminal.type(keys)
            terminal.read_until(f"reply {number}\r\n")
        terminal.read_until("you> ")
        terminal.type("exit\n")
        assert terminal.process.wait(30) == 0
    assert [request.latest.splitlines()[0] for request in model.requests] == ["Task: Hello there"] * 2
    assert "Hello" in (home / "chat-history").read_text()


def test_two_processes_on_one_session_take_turns(model, home):
    model.respond = lambda _: code("final_answer('ok')", delay=1)
    processes = [start_cli("run", task, "--no-browser", "--session", "shared") for task in ("One", "Two")]
    assert [process.communicate(timeout=60)[0] for process in processes] == ["ok\n"] * 2
    assert ["Earlier task" in request.text for request in model.requests] == [False, True]
    saved = json.loads((home / "conversations/shared.json").read_text())
    assert (saved["version"], {turn["task"] for turn in saved["turns"]}) == (1, {"One", "Two"})


def test_the_history_that_is_sent_is_bounded_and_the_stored_one_is_whole(model, home):
    model.respond = lambda _: "final_answer('word ' * 500)"
    for number in range(15):
        browser_agent.run(f"Turn {number}.", no_browser=True, session="long")
    assert len(model.requests[-1].text) < 15_000
    assert "Turn 13." in model.requests[-1].text
    assert len(json.loads((home / "conversations/long.json").read_text())["turns"]) == 15


def test_a_profile_keeps_logins_between_runs(model, site):
    site.page(
        "<p id=p></p><script>p.textContent = localStorage.visits = (localStorage.visits ?? '') + 'x'</script>",
        "/visits",
    )
    model.respond = lambda _: "who = S('p').value\ngo_to('/visits')\nfinal_answer([who, S('p').value])"
    assert browser_agent.run("Sign in", url=with_login(site), profile="profile").answer == ["sid=heron", "x"]
    assert browser_agent.run("Who?", url=site.url("/me"), profile="profile").answer == ["sid=heron", "xx"]
    assert browser_agent.run("Who?", url=site.url("/me")).answer == ["nobody", "x"]


def test_chrome_is_not_killed_while_it_saves_a_profile(model, site, monkeypatch):
    end, was_running = LocalChrome.end, []

    def watched_end(chrome):
        was_running.append(psutil.pid_exists(chrome.driver.capabilities["goog:processID"]))
        end(chrome)

    monkeypatch.setattr(LocalChrome, "end", watched_end)
    model.script(WHO)
    browser_agent.run("Sign in", url=with_login(site), profile="profile")
    assert was_running == [False]


def test_a_session_keeps_a_page_and_a_cookie_that_hold_a_secret(model, site, home, monkeypatch):
    monkeypatch.setenv("LOGIN", "warden@example.org")
    site.routes["/"] = Http(
        status=302, headers={"Location": "/warden@example.org", "Set-Cookie": "me=warden%40example.org|7"}
    )
    site.routes["/warden@example.org"] = lambda request: (
        f"<p>{request.headers.get('cookie') == 'me=warden%40example.org|7'}"
    )
    model.script(WHO, WHO)
    options = {"session": "door", "secret": f"LOGIN@127.0.0.1:{site.port}"}
    browser_agent.run("Sign in", url=site.url(), **options)
    assert "warden" not in (home / "conversations/door.json").read_text()
    assert browser_agent.run("Still in?", **options).answer == "True"

    heard = len(site.received)
    model.script(f"go_to({site.page('<p>Hall', '/hall')!r})\n{WHO}")
    browser_agent.run("And without the secret?", session="door")
    assert {(request.path, request.headers.get("cookie")) for request in site.received[heard:]} <= {
        ("/hall", None),
        ("/favicon.ico", None),
    }


def test_signing_out_in_another_process_holds(model, site):
    site.routes["/logout"] = Http(status=302, headers={"Location": "/me", "Set-Cookie": "sid=; Max-Age=0"})
    model.script(WHO, WHO, WHO)
    with browser_agent.BrowserAgent(browser_agent.Settings(session="door")) as agent:
        assert agent.run("Sign in", url=with_login(site)).answer == "sid=heron"
        browser_agent.run("Sign out", url=site.url("/logout"), session="door")
        assert agent.run("Who am I?").answer == "nobody"
