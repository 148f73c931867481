"""WebSockets in real Chrome: waited for, recorded and replayed."""

import json
import threading
import time
from pathlib import Path

import pytest

import browser_agent
from browser_agent.browser.cdp.sockets import waits as socket_waits
from browser_agent.storage.folder import StoredRun
from tests.replay.socket_site import socket_route
from tests.replay.tapes import edit_pages, recorded_text
from tests.support.servers import Http, code

COOKIE = "k7Qx9w2LmZ4pR8tV1c"
CONNECT = """<p id=out>Connecting</p><script>
const say = (text) => out.textContent = text;
const ws = new WebSocket(`ws://${location.host}/ws`, ['v1', 'v2']);
ws.onmessage = async ({data}) => say(data instanceof Blob ? 'bytes ' + new Uint8Array(await data.arrayBuffer()) : data);
ws.onclose = ({code, reason, wasClean}) => say(`closed ${code} ${reason} ${wasClean} ${ws.readyState === WebSocket.CLOSED}`);
</script>"""
DESK = f"""{CONNECT}<input id=pin aria-label=Pin>
<button onclick="ws.send(JSON.stringify({{type: 'ask', id: window.asked = crypto.randomUUID(), pin: pin.value, as: document.cookie}}))">Ask</button>
<button onclick="ws.send(new Uint8Array([9, 0, 255, 1]).subarray(1))">Bytes</button>
<button onclick="ws.send(new Blob([new Uint8Array([7, 8])]))">Blob</button>
<button onclick="fetch('/order', {{method: 'POST'}})">Order</button>
<button onclick="say(ws.protocol + ' ' + (ws instanceof WebSocket))">Protocol</button>
<button onclick="ws.send('leave')">Leave</button>
<script>ws.addEventListener('message', ({{data}}) => data.includes?.(window.asked) && say(JSON.parse(data).text))</script>"""
READ = "S('#out').value"


def info_of(result):
    return StoredRun(Path(result.run_dir)).info


def test_a_conversation_is_waited_for_recorded_and_replayed(model, site, monkeypatch):
    sockets = []

    def desk(socket):
        sockets.append(socket)
        time.sleep(0.15)
        socket.send("Welcome é")
        for message in socket:
            time.sleep(0.15)
            if isinstance(message, bytes):
                socket.send(message[::-1])
            elif message == "leave":
                socket.close(4001, "bye")
                return
            else:
                asked = json.loads(message)
                socket.send(json.dumps({"id": asked["id"], "text": f"Pin {asked['pin']} is good"}))

    def order(_):
        sockets[0].send("Ordered")
        return Http(status=204, delay=0.05)

    def framed(socket):
        socket.send("In a frame")
        list(socket)

    frame = site.page(CONNECT.replace("/ws`", "/framed`").replace("out", "far"), "/f", host="localhost")
    site.routes |= {
        "/": Http(f"<meta charset=utf-8>{DESK}<iframe src={frame}></iframe>", headers={"Set-Cookie": f"sid={COOKIE}"}),
        "/ws": socket_route(desk, "v2"),
        "/framed": socket_route(framed, "v1"),
        "/order": order,
    }
    monkeypatch.setenv("PIN", "864275")
    buttons = ["Ask", "Bytes", "Blob", "Order", "Protocol", "Leave"]
    model.script(
        f"seen = [{READ}, S('#far').value]\nwrite('{{{{PIN}}}}', into='Pin')\n"
        f"for name in {buttons}:\n    click(name)\n    seen.append({READ})\nfinal_answer(seen)"
    )
    recorded = browser_agent.run("Talk", url=site.url(), record="tape", secret=["PIN@127.0.0.1"])
    expected = ["Welcome é", "In a frame", "Pin {{PIN}} is good", "bytes 1,255,0", "bytes 8,7", "Ordered", "v2 true"]
    assert recorded.answer == [*expected, "closed 4001 bye true true"], recorded.error
    assert [leak for leak in ("864275", COOKIE) if leak in recorded_text()] == []
    entries = json.loads(Path("tape/pages.har").read_text())["log"]["entries"]
    entry = next(entry for entry in entries if entry["request"]["url"].endswith("/ws"))
    assert (entry["_resourceType"], entry["response"]["status"]) == ("websocket", 101)
    frames = [(frame["type"], frame["opcode"], frame["data"]) for frame in entry["_webSocketMessages"]]
    assert (frames[0], frames[3]) == (("receive", 1, "Welcome é"), ("send", 2, "AP8B"))

    monkeypatch.delenv("PIN")
    heard = len(site.received)
    replayed = browser_agent.run("Talk", url=site.url(), replay="tape")
    assert (replayed.error, replayed.answer, len(site.received)) == (None, recorded.answer, heard)
    assert [line for line in info_of(replayed).not_recorded if "favicon" not in line] == []
    assert info_of(recorded).warnings == info_of(replayed).warnings == []


def test_a_chatty_socket_is_no_reply_and_silence_is_waited_for_once(model, site, monkeypatch):
    monkeypatch.setattr(socket_waits, "REPLY_SECONDS", 1.0)

    def chatty(socket):
        def tick():
            while not site.stopped.wait(0.02):
                socket.send(json.dumps({"type": "tick", "at": time.time()}))

        threading.Thread(target=tick, daemon=True).start()
        for message in socket:
            if message == "ask":
                threading.Timer(0.3, socket.send, ["Answered"]).start()

    site.routes["/ws"] = socket_route(chatty, "v1")
    page = f"""{CONNECT}<script>ws.onmessage = ({{data}}) => data.includes('tick') || say(data)</script>
    <button onclick="ws.send('ask')">Ask</button><button onclick="ws.send('typing')">Type</button>"""
    with browser_agent.BrowserAgent() as agent:
        agent.page.go_to(site.page(page))
        agent.page.click("Type")
        assert agent.page.S("#out").value == "Connecting"
        waits = agent._equipment.browser.connection.sockets.waits
        awaited, waited = waits.awaited, []
        monkeypatch.setattr(waits, "awaited", lambda tab: waited.append(url := awaited(tab)) or url)
        agent.page.click("Type")
        assert (agent.page.S("#out").value, set(waited)) == ("Connecting", {None})
        agent.page.click("Ask")
        assert agent.page.S("#out").value == "Answered"


@pytest.fixture
def echo(model, site):
    """A recording of a page that connects again when its socket closes."""

    def talk(socket):
        socket.send("Hello")
        for message in socket:
            time.sleep(0.2)  # Too late for a step that does not wait for it.
            socket.send(f"Got {message}")

    site.routes["/ws"] = socket_route(talk)
    site.page("""<p id=out>Connecting</p><button onclick="ws.send('one')">Send</button><script>
    const connect = () => Object.assign(window.ws = new WebSocket('/ws'),
      {onmessage: ({data}) => out.textContent = data, onopen: () => ws.onclose = connect, onerror: () => out.textContent = 'Failed'});
    connect()</script>""")
    model.script(f"click('Send')\nfinal_answer({READ})")
    assert browser_agent.run("Send", url=site.url(), record="tape").answer == "Got one"
    return lambda **options: browser_agent.run("Send", url=site.url(), replay="tape", **options)


def test_an_unknown_message_is_named_and_a_heal_connects_for_real(echo, model, site, monkeypatch):
    monkeypatch.setattr(socket_waits, "REPLY_SECONDS", 1)
    edit_pages("send('one')", "send('two')")
    model.script(code(f"click('Send')\nfinal_answer({READ})", delay=0.5))
    healed = echo(heal=True, record="tape")
    address = site.url("/ws").replace("http", "ws")
    assert (healed.answer, healed.saved_replies) == ("Got two", 1), healed.error
    assert f"SEND {address} ('two')" in info_of(healed).not_recorded
    assert f"Replayed WebSockets were closed when the live site took over: {address}" in info_of(healed).warnings
    site.stop()
    assert echo().answer == "Got two"


@pytest.mark.parametrize("version", [1, 2])
def test_a_socket_that_the_recording_lacks_fails_and_is_named(model, site, version):
    page = {"mimeType": "text/html", "text": CONNECT}
    entry = {"request": {"method": "GET", "url": site.url()}, "response": {"status": 200, "content": page}}
    steps = [{"number": 0}, {"number": 1, "reply": ["```python", f"final_answer({READ})", "```"]}]
    run = {"task": "Read", "url": site.url(), "model": "scripted", "steps": steps}
    Path("tape").mkdir()
    Path("tape/pages.har").write_text(json.dumps({"log": {"entries": [entry]}}))
    Path("tape/recording.json").write_text(
        json.dumps({"version": version, "started": "2026-01-01T00:00:00Z", "runs": [run]})
    )
    result = browser_agent.run("Read", url=site.url(), replay="tape")
    info, address = info_of(result), site.url("/ws").replace("http", "ws")
    assert (result.answer, site.received) == ("closed 1006 false true", [])
    assert (f"GET {address} (a WebSocket)" in info.not_recorded) == (version == 2)
    assert any("version 1" in warning and address in warning for warning in info.warnings) == (version == 1)


def test_what_else_is_left_out_is_a_warning(model, site):
    script = {"Content-Type": "text/javascript"}
    site.routes |= {
        "/own.js": Http("new WebSocket('/own').onopen = () => postMessage(1)", headers=script),
        "/shared.js": Http(
            "onconnect = (e) => new WebSocket('/shared').onopen = () => e.ports[0].postMessage(1)", headers=script
        ),
        "/own": socket_route(lambda socket: (socket.send("Hello"), list(socket))),
        "/shared": socket_route(lambda socket: (socket.send("Hello"), list(socket))),
        "/horn.mp3": Http(b"not really sound", headers={"Content-Type": "audio/mpeg"}),
    }
    url = site.page("""<p id=out></p><audio src=/horn.mp3 onerror="out.append('+')"></audio><script>
    new Worker('/own.js').onmessage = new SharedWorker('/shared.js').port.onmessage = () => out.append('+');
    new RTCPeerConnection().close()</script>""")
    model.script(f"wait_until(lambda: {READ} == '+++')\nfinal_answer(1)")
    warnings = sorted(info_of(browser_agent.run("Listen", url=url, record="tape")).warnings)
    assert warnings[:2] == [
        f"The recording leaves out these bodies (audio or video): {url}horn.mp3",
        f"WebRTC connections are neither recorded nor replayed: {url}",
    ]
    sentence, _, addresses = warnings[2].partition(": ")
    assert sentence == "WebSockets in workers are neither recorded nor replayed"
    assert {address.rpartition("/")[2] for address in addresses.split(", ")} == {"own", "shared"}
