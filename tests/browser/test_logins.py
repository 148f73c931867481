"""HTTP authentication, one-time codes and storage states."""

import base64
import json
import time
from pathlib import Path
from urllib.parse import parse_qs

import pyotp
import pytest

import browser_agent
from browser_agent import BrowserAgent, Settings, SetupError
from browser_agent.browser.launch.storage_state import read_storage_state
from browser_agent.safety.one_time_codes import CodeGenerator
from tests.support.notices import Notices
from tests.support.processes import wait_for
from tests.support.servers import Http, Site

PASSWORD, SEED = "s@me:p/ss#1 ü", "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
HEADER = f"Basic {base64.b64encode(f'clerk:{PASSWORD}'.encode()).decode()}"


def behind_a_gate(route):
    def answer(request):
        if request.headers.get("authorization") != HEADER:
            return Http("<h1>Staff only</h1>", 401, {"WWW-Authenticate": 'Basic realm="desk", charset="UTF-8"'})
        return route(request) if callable(route) else route

    return answer


def stored(*folders):
    return b"".join(path.read_bytes() for folder in folders for path in Path(folder).rglob("*") if path.is_file())


def test_a_login_and_a_code_are_used_hidden_replayed_and_learnt(model, site, home, monkeypatch):
    codes = []

    def check_code(request):
        codes.append(parse_qs(request.body.decode())["code"][0])
        is_right = pyotp.TOTP(SEED, interval=2).verify(codes[-1], valid_window=3) and len(set(codes)) == len(codes)
        return f"<h1>{'Welcome' if is_right else 'Wrong'}</h1>{codes[-1]} {request.headers['authorization']}"

    form = "<form method=post action=/code><label>Code <input name=code type=number required></label><button>Go</button></form>"
    site.routes = {"/": behind_a_gate(form), "/code": behind_a_gate(check_code)}
    monkeypatch.setenv("GATE", PASSWORD)
    monkeypatch.setenv("CODE", f"otpauth://totp/Desk:%20a:b?issuer=Other&period=2&secret={SEED}")
    url, secrets = site.url().replace("//", "//clerk:{{GATE}}@"), ["GATE@127.0.0.1", "CODE@127.0.0.1"]
    model.script("write('{{CODE}}', into='Code')", "click('Go')", "final_answer(S('h1').value)")
    options = {"url": url, "record": "tape", "learn": "tape/sign_in.py", "session": "desk"}
    assert browser_agent.run("Sign in", secret=secrets, **options).answer == "Welcome"
    assert browser_agent.routine("tape/sign_in.py", secret=secrets).answer == "Welcome"
    everything = stored(home, "tape") + "".join(request.text for request in model.requests).encode()
    assert not [
        hidden
        for hidden in (SEED, "p/ss", HEADER[6:], f" {codes[0]} ", f"={codes[0]}")
        if hidden.encode() in everything
    ]
    assert json.loads((home / "conversations/desk.json").read_text())["logins"] == {site.origin: "clerk:{{GATE}}"}
    site.stop()
    assert browser_agent.run("Sign in", url=url, replay="tape").answer == "Welcome"


def test_a_login_goes_only_to_its_own_origin_and_a_code_fills_boxes(model, site, monkeypatch):
    monkeypatch.setenv("GATE", PASSWORD)
    monkeypatch.setenv("CODE", f"otpauth://totp/a?secret={SEED}AAAA")
    boxes = "<input maxlength=1 aria-label=Digit oninput='this.nextSibling.focus()'>" * 6
    site.routes["/"] = behind_a_gate(
        f"{boxes}<button onclick=\"fetch('event/' + [...document.querySelectorAll('input')].map(i => i.value).join(''))\">Go</button>"
    )
    with Site() as other, BrowserAgent(Settings(secret=["GATE@127.0.0.1", "CODE@127.0.0.1"])) as agent:
        other.routes["/"], site.routes["/away"] = (
            behind_a_gate("Other"),
            Http(status=302, headers={"Location": other.url()}),
        )
        addresses = [site.url(), *(site.url(path, host).replace("//", f"//{login}@") for path, host, login in [
            ("/", "127.0.0.1", "clerk:wrong"), ("/", "localhost", "clerk:{{GATE}}"), ("/away", "127.0.0.1", "clerk:{{GATE}}"),
        ])]  # fmt: skip
        typing = f"go_to('{site.url()}')\nwrite('{{{{CODE}}}}', into=find_all(S('input'))[0])\nclick('Go')"
        model.script(*(f"go_to('{address}')" for address in addresses), typing, "final_answer('ok')")
        agent.run("Go")
        with pytest.raises(SetupError, match="There is no secret NOPE"):
            agent.run("Go", url=site.url().replace("//", "//a:{{NOPE}}@"))
    asked, refused, elsewhere, *_ = (request.latest for request in model.requests[1:])
    assert "asks for HTTP authentication" in asked
    assert f"was refused by {site.origin}" in refused
    assert "{{GATE}} may be used only on 127.0.0.1" in elsewhere
    assert other.received and not any("authorization" in request.headers for request in other.received)
    assert pyotp.TOTP(f"{SEED}AAAA").verify(site.events[0], valid_window=1)


@pytest.mark.parametrize(
    ("algorithm", "length", "code"), [("SHA1", 20, "07081804"), ("sha256", 32, "68084774"), ("SHA512", 64, "25091201")]
)
def test_the_codes_of_rfc_6238(algorithm, length, code):
    seed = base64.b32encode((b"1234567890" * 7)[:length]).decode().lower()
    assert (
        CodeGenerator.parse(f"otpauth://totp/a?secret={seed}&digits=8&algorithm={algorithm}").code_of(1111111109 // 30)
        == code
    )


def test_a_login_past_a_service_worker_is_kept_learnt_and_never_swapped_or_hammered(model, site, monkeypatch):
    monkeypatch.setenv("GATE", PASSWORD)
    site.routes["/worker.js"] = Http(
        "onfetch = (e) => e.respondWith(fetch(e.request))", headers={"Content-Type": "text/javascript"}
    )
    site.routes["/gate"] = behind_a_gate("<h1>In</h1>")
    url = site.page(
        "<script>navigator.serviceWorker.register('/worker.js'); navigator.serviceWorker.ready.then(() => ev('ready'))</script>"
    )
    model.respond = lambda _: "final_answer(S('h1').value)"

    def gate(login, host="127.0.0.1"):
        return site.url("/gate", host).replace("//", f"//{login}@")

    with BrowserAgent(Settings(secret="GATE@127.0.0.1", max_steps=1)) as agent:
        agent.page.go_to(url)
        wait_for(lambda: site.events)
        agent.page.go_to(gate("clerk:{{GATE}}"))
        with pytest.raises(browser_agent.ActionFailed, match="cannot change its login"):
            agent.page.go_to(gate("admin:{{GATE}}"))
        assert agent.run("Read", learn="read.py").answer == "In"
        assert gate("clerk:{{GATE}}") in Path("read.py").read_text()
        agent.close()
        assert agent.run("Read again").answer == "In"
        for _ in range(5):
            agent.page.go_to(gate("clerk:wrong", "localhost"))
    assert sum(request.headers.get("authorization", HEADER) != HEADER for request in site.received) == 3


def test_no_code_is_used_twice():
    generator, waits = CodeGenerator.parse(f"otpauth://totp/a?secret={SEED}BBBB&period=1"), []

    def wait(seconds):
        waits.append(seconds)
        time.sleep(seconds)

    assert generator.fresh_code(wait) != generator.fresh_code(wait)
    assert waits


@pytest.mark.parametrize(
    "address", ["otpauth://totp/a", "otpauth://totp/a?secret=hunter-1", f"otpauth://hotp/a?secret={SEED}"]
)
def test_a_bad_generator_is_named_and_not_shown(monkeypatch, address):
    monkeypatch.setenv("CODE", address)
    with pytest.raises(SetupError, match=r"^The secret CODE is not") as raised:
        BrowserAgent(Settings(secret="CODE@a.example"))
    assert "hunter" not in str(raised.value)


def test_a_storage_state_signs_in_after_every_reset(model, site):
    def cookie(name, expires):
        return {"name": name, "value": "1", "domain": "127.0.0.1", "path": "/", "expires": expires, "httpOnly": True, "secure": False, "sameSite": "None"}  # fmt: skip

    store = {"name": "users", "keyPath": "id", "indexes": [], "records": [{"value": {"id": 1, "name": "Heron"}}]}
    origin = {"origin": site.origin, "localStorage": [{"name": "token", "value": "</script>\"'"}]}
    origin["indexedDB"] = [{"name": "auth", "version": 2, "stores": [store]}]
    state = {"cookies": [cookie("session", -1), cookie("old", 5), cookie("a;b", -1)], "origins": [origin]}
    Path("state.json").write_text(json.dumps(state), encoding="utf-8-sig")
    url = site.page("""<script>indexedDB.open('auth').onsuccess = ({target}) => target.result.transaction('users').objectStore('users').get(1)
    .onsuccess = ({target}) => { document.body.textContent = target.result.name + localStorage.token; localStorage.token = ' used' }</script>""")
    model.respond = lambda _: "wait_until(Text('Heron').exists)\nfinal_answer(S('body').value)"
    with BrowserAgent(
        Settings(storage_state="state.json", max_steps=1, allow="127.0.0.1"), progress=(notices := Notices())
    ) as agent:
        answers = [agent.run("Who?", url=url).answer, agent.run("Who?", url=url).answer]
        agent.reset()
        answers.append(agent.run("Who?", url=url).answer)
    assert answers == ["Heron</script>\"'", "Heron used", "Heron</script>\"'"]
    assert [request.headers["cookie"] for request in site.received if request.path == "/"] == ["session=1"] * 3
    assert notices.lines[0].endswith("state.json: 1 expired cookie, the cookie a;b, which Chrome refuses.")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[]", "no `cookies`"),
        ('{"cookies": [{"name": "a", "value": "hunter2"}]}', "cookies.0: it needs a domain"),
        ("{", "not valid JSON"),
    ],
)
def test_a_bad_storage_state_is_named(content, cause):
    Path("state.json").write_text(content)
    with pytest.raises(SetupError, match=cause) as raised:
        read_storage_state(Path("state.json"))
    assert "hunter2" not in str(raised.value)
