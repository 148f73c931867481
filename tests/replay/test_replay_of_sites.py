"""Sites that do what real ones do must replay unchanged, and leave no credential in the recording."""

import itertools
import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

import pytest

import browser_agent
from browser_agent.replay import tape
from browser_agent.storage.folder import StoredRun
from tests.replay.tapes import edit_pages, recorded_text
from tests.support.servers import Http, code

READ = "final_answer(S('#out').value)"
TOKEN = "k7Qx9w2LmZ4pR8tV1c"
OUT = "<p id=out>Nothing</p><script>const show = async (reply) => out.textContent = await (await reply).text()</script>"


@pytest.fixture
def record(model, site):
    def record(*replies, **options):
        model.script(*replies)
        result = browser_agent.run("Read", url=site.url(), record="tape", **options)
        assert result.status == "done", result.error
        return result

    return record


@pytest.fixture
def replay(site):
    def replay(**options):
        result = browser_agent.run("Read", url=site.url(), replay="tape", **options)
        assert result.status == "done", result.error
        return result.answer

    return replay


COPYING = {
    "a session id in the address": Http("", 302, {"Set-Cookie": f"sid={TOKEN}", "Location": f"/in?sid={TOKEN}"}),
    "an escaped cookie that a script posts": Http(
        OUT + "<script>show(fetch('/api', {method: 'POST', body: decodeURIComponent(document.cookie)}))</script>",
        headers={"Set-Cookie": f"xsrf={TOKEN}%3D%3D"},
    ),
    "a short cookie in a query": Http(
        OUT + "<script>show(fetch('/api?' + document.cookie))</script>", headers={"Set-Cookie": "currency=EUR"}
    ),
    "a token header that is sent back": OUT
    + "<script>fetch('/first').then((r) => show(fetch('/api?after=' + r.headers.get('X-Page-Token'))))</script>",
    "JSONP": OUT
    + """<script>const name = 'jQuery371_' + Date.now(); window[name] = (text) => out.textContent = text;
    document.head.append(Object.assign(document.createElement('script'), {src: '/jsonp?callback=' + name}))</script>""",
    "JSON-RPC with the clock for an id": OUT
    + """<script>const id = Date.now(); fetch('/rpc', {method: 'POST', body: JSON.stringify({jsonrpc: '2.0', id})})
    .then((r) => r.json()).then((answer) => out.textContent = answer.id === id && answer.result)</script>""",
}


@pytest.mark.parametrize("page", COPYING.values(), ids=COPYING)
def test_values_that_a_page_copies_or_makes_up(site, record, replay, page):
    site.routes |= {
        "/": page,
        "/in": "<p id=out>Welcome",
        "/api": "Welcome",
        "/first": Http(headers={"X-Page-Token": "page2"}),
        "/jsonp": lambda r: Http(f"{r.query['callback']}('Welcome')", headers={"Content-Type": "text/javascript"}),
        "/rpc": lambda r: {"id": json.loads(r.body)["id"], "result": "Welcome"},
    }
    assert record(READ).answer == "Welcome"
    assert TOKEN not in recorded_text()
    site.stop()
    assert replay() == "Welcome"


def test_a_site_with_a_service_worker(site, record, replay):
    script = "navigator.serviceWorker.register('/worker.js').then(() => show(fetch('/api')))"
    site.page(f"{OUT}<script>{script}</script>")
    site.routes |= {
        "/api": "Welcome",
        "/worker.js": Http("onfetch = () => {}", headers={"Content-Type": "text/javascript"}),
    }
    record("wait_until(Text('Welcome').exists)", READ)
    heard = len(site.received)
    assert (replay(), len(site.received)) == ("Welcome", heard)


def test_secrets_need_no_value_though_they_are_short_or_part_of_an_address(site, record, replay, monkeypatch):
    monkeypatch.setenv("LOGIN", "warden")
    monkeypatch.setenv("PIN", "864275")
    fields = "<input name=u aria-label=User><input name=p aria-label=Pin maxlength=6 pattern=[0-9]+>"
    site.page(f"<form method=post action=/in>{fields}<button>Go</button></form>")
    site.routes |= {"/in": Http("", 303, {"Location": "/warden/"}), "/warden/": "<p id=out>Welcome"}
    typing = "write('{{LOGIN}}', into='User')\nwrite('{{PIN}}', into='Pin')\nclick('Go')"
    record(typing, READ, secret=["LOGIN@127.0.0.1", "PIN@127.0.0.1"])
    assert "warden" not in recorded_text()
    assert replay() == "Welcome"


def test_cookies_that_have_since_expired(site, record, replay):
    now = datetime.now(UTC)
    later = format_datetime(now + timedelta(days=1), usegmt=True)
    script = "document.cookie = 'b=1; expires=' + new Date(Date.now() + 1e8).toUTCString()"
    page = f"{OUT}<script>{script}; out.textContent = document.cookie.replace(/=[^;]*/g, '')</script>"
    site.routes["/"] = Http(page, headers={"Set-Cookie": f"a=1; Expires={later}"})
    assert record(READ).answer == "a; b"
    for path in (Path("tape/pages.har"), Path("tape/recording.json")):
        text = path.read_text()
        for year in (now.year, now.year + 1):
            text = text.replace(f'"{year}-', f'"{year - 4}-').replace(f" {year} ", f" {year - 4} ")
        path.write_text(text)
    assert replay() == "a; b"


def test_what_a_page_did_while_the_model_was_thinking(site, record, replay):
    polls = itertools.count()
    site.page(OUT + "<script>setInterval(() => show(fetch('/job')), 1100)</script>")
    site.routes["/job"] = lambda _: "Done" if next(polls) >= 2 else "Running"
    assert record(code("print('waited')", delay=6), READ).answer == "Done"
    assert replay() == "Done"


def test_a_page_that_stands_still_costs_a_replay_no_wait(site, record):
    site.page(OUT)
    record(code(READ, delay=0.5))
    assert [step["pause"] for step in json.loads(Path("tape/recording.json").read_text())["runs"][0]["steps"]] == [0, 0]


def test_heal_does_not_take_the_answer_of_the_step_that_diverged(model, site, record, replay):
    site.page("<p>It costs 5 coins.")
    record("print(read_page())\nfinal_answer(5)")
    edit_pages("5 coins", "9 coins")
    model.script("final_answer(9)")
    assert replay(heal=True, record="tape") == 9
    assert "The answer was not accepted" in model.requests[-1].latest
    assert replay() == 9


def test_a_healed_recording_misses_what_the_heal_missed(model, site, record, replay):
    site.page(OUT + "<script>show(fetch('/api?v=1'))</script>")
    site.routes["/api"] = "Ready"
    record("Text('Ready').exists()", READ)
    edit_pages('api?v=1"', 'gone"')
    model.script("Text('Nothing').exists()\nrefresh()", READ)
    assert replay(heal=True, record="tape") == "Ready"
    assert replay() == "Ready"


def test_a_body_past_the_limit_is_named_and_left_out(site, record, monkeypatch):
    monkeypatch.setattr(tape, "MAX_BODY_MEGABYTES", 1)
    site.page(OUT + "<script>fetch('/big').then((r) => r.text()).then((t) => out.textContent = t.length)</script>")
    site.routes["/big"] = "z" * 1_100_000
    result = record(READ)
    assert result.answer == "1100000"
    assert "/big (larger than the limit" in StoredRun(Path(result.run_dir)).info.not_recorded[0]
    assert StoredRun(Path(result.run_dir)).info.warnings[0].endswith(f"limit of 64 MB): {site.url('/big')}")
    assert "zzzz" not in recorded_text()


def test_a_cookie_that_only_remembers_what_was_sent_changes_nothing_else(site, record, replay):
    site.page("<form action=/results/all-heroes><input name=q aria-label=Find></form>")
    cookies = "last=night-heron%40example.org\r\nSet-Cookie: page=%2Fresults%2Fall-heroes"
    site.routes["/results/all-heroes"] = Http("<p id=out>Three", headers={"Set-Cookie": cookies})
    record("write('night-heron@example.org' + ENTER, into='Find')", "final_answer('night-heron@example.org: 3')")
    assert replay() == "night-heron@example.org: 3"
