"""HAR files that other tools wrote, played through the tape without a browser."""

import json
import queue
import time
from pathlib import Path

import pytest

from browser_agent import SetupError
from browser_agent.net.exchanges import NOT_RECORDED, Closed, Opened, Request
from browser_agent.replay.mode import Mode
from browser_agent.replay.recorded_run import RecordedRun, RecordedStep
from browser_agent.replay.tape import MOST_MISSES_LISTED, RunTape
from browser_agent.settings import Settings

PAGE, SOCKET = "https://a.example/", "wss://a.example/ws"
STARTED, START = "2027-01-15T08:00:00.000Z", 1_800_000_000
IDS = ["0b9f6a2e-1c3d-4e5f-8a7b-9c0d1e2f3a4" + last for last in "abc"]


def entry(content, status=200, method="GET", url=PAGE, started=STARTED, **response):
    answered = {"status": status, "content": content} | response
    return {"startedDateTime": started, "request": {"method": method, "url": url}, "response": answered}


def tape_of(*entries, version=None):
    Path("pages.har").write_text(json.dumps({"log": {"creator": {"name": "WebInspector"}, "entries": entries}}))
    Path("recording.json").write_text(json.dumps({"version": version, "started": STARTED}))
    return RunTape(Mode.of(Settings(replay=Path("." if version else "pages.har"))), [])


@pytest.mark.parametrize(
    "saved",
    [
        entry({"size": 1234, "mimeType": "text/html"}),
        entry({"size": 1234, "text": ""}),
        entry({"size": -1}, bodySize=-1),
        entry({"size": 0}, headers=[{"name": "Content-Length", "value": "9"}]),
        entry({"size": 1234}, status=304),
    ],
)
def test_an_entry_without_its_content_is_named(saved):
    tape = tape_of(saved)
    assert tape.play(Request("GET", PAGE, is_page=True)) is NOT_RECORDED
    assert list(tape.not_recorded) == [f"GET {PAGE} (saved without its content)"]
    assert tape.missing_pages == [f"GET {PAGE} has no body in the recording (saved without its content)."]
    assert tape.explain_miss(Request("GET", PAGE)) == tape.missing_pages[0]
    assert tape_of(saved, version=1).play(Request("GET", PAGE)).status == saved["response"]["status"]


@pytest.mark.parametrize(
    "saved",
    [
        entry({"size": 0}),
        entry({"text": ""}),
        entry({"size": -1}, headers=[{"name": "content-length", "value": "0"}]),
        entry({"size": -1}, status=204),
        entry({"size": 1234}, status=302, redirectURL="/next"),
        entry({"size": 1234}, method="HEAD"),
    ],
)
def test_a_response_that_had_no_body_is_served(saved):
    response = tape_of(saved).play(Request(saved["request"]["method"], PAGE))
    assert (response.status, response.body) == (saved["response"]["status"], b"")


def test_not_modified_means_the_earlier_body():
    tape = tape_of(entry({"text": "page"}), entry({"size": 4}, status=304))
    assert [tape.play(Request("GET", PAGE)).body for _ in range(2)] == [b"page", b"page"]


def test_misses_past_the_list_are_counted():
    tape = tape_of()
    for number in range(MOST_MISSES_LISTED + 3):
        tape.play(Request("GET", f"{PAGE}{number}"))
    assert tape.warnings() == ["3 more requests not in the recording went unlisted."]


class Page:
    """The page's end of a socket from Chrome's HAR. Each message is its second, `>` or `<`, and its text."""

    def __init__(self, *messages, beside=(), url=SOCKET):
        kinds = {">": "send", "<": "receive", "!": "error"}
        frames = [
            {"type": kinds[way], "time": START + at, "opcode": -1 if way == "!" else 1, "data": data}
            for at, way, data in messages
        ]
        socket = entry({"size": 0}, 101, url=url) | {"_resourceType": "websocket", "_webSocketMessages": frames}
        self.tape, self._events = tape_of(socket, *beside), queue.Queue()
        self.send = (peer := self.tape.play_socket(Request("GET", url), self._events.put)).hear
        self._stop = peer.stop
        assert self.hears(1) == [Opened()]

    def hears(self, count):
        return [self._events.get(timeout=5) for _ in range(count)]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        time.sleep(0.02)
        self._stop()
        assert self._events.empty()


def test_a_reply_waits_for_its_own_message_in_any_order():
    with Page(
        (0, "<", "hello"),
        (1, ">", "a"),
        (1, "<", "A"),
        (2, "!", "Oops"),
        (2, ">", "b"),
        (2, "<", "B"),
        (3, ">", "c"),
        (3, "<", "C"),
    ) as page:
        for message in "bax":
            page.send(message)
        assert page.hears(3) == ["hello", "B", "A"]
        assert (
            page.tape.explain_miss(*page.tape.not_recorded.values())
            == f"The message 'x' to {SOCKET} is not in the recording."
        )


def test_a_later_message_or_request_brings_on_what_came_before_it():
    order = entry({"size": 0}, 204, "POST", started="2027-01-15T08:02:00.000Z")
    with Page((50, "<", "news"), (60, ">", "a"), (60, "<", "A"), (120, "<", "ordered"), beside=[order]) as page:
        page.send("a")
        assert page.hears(2) == ["news", "A"]
        assert page.tape.play(Request("POST", PAGE)).status == 204
        assert page.hears(1) == ["ordered"]


def test_heartbeats_are_outside_the_order_and_always_answered():
    with Page((1, ">", "a"), (1, ">", "ping"), (1, "<", "pong"), (1, "<", "A")) as page:
        page.send("a")
        assert page.hears(1) == ["A"]
        for _ in range(2):
            page.send("ping")
            assert page.hears(1) == ["pong"]
    with Page((25, "<", "2"), (25, ">", "3"), (26, "<", "news"), (30, ">", "42[1]"), url=f"{SOCKET}?EIO=4") as page:
        page.send("42[1]")
        assert page.hears(2) == ["2", "news"]


@pytest.mark.parametrize(
    ("form", "reply", "recorded", "now"),
    [
        ('{"id":"%s","type":"get"}', '{"id":"%s"}', IDS[0], IDS[1]),
        ("at %s", "took %s", f"{START}123", f"{START + 9}456"),
        ('{"jsonrpc": "2.0", "id": %s, "method": "get"}', '{"jsonrpc": "2.0", "id": %s, "result": 7}', 5, 3),
        ('["1","%s","room:1","get",{}]', '["1","%s","room:1","phx_reply",{}]', 5, 3),
    ],
    ids=["a UUID", "the clock", "JSON-RPC", "Phoenix"],
)
def test_a_reply_gets_the_id_that_the_page_has_made_up(form, reply, recorded, now):
    with Page((1, ">", form % recorded), (1, "<", reply % recorded)) as page:
        page.send(form % now)
        assert page.hears(1) == [reply % now]


@pytest.mark.parametrize(
    ("form", "recorded", "now"),
    [('{"id":%s}', 1, 2), ('{"order":"%s"}', IDS[0], IDS[1]), ('{"id":"%s"}', IDS[2], IDS[1])],
    ids=["a small number", "a meaningful name", "an id that the site gave"],
)
def test_one_value_never_answers_for_another(form, recorded, now):
    with Page((0, "<", IDS[2]), (1, ">", form % recorded), (1, "<", "reply")) as page:
        page.send(form % now)
        assert (page.hears(1), len(page.tape.not_recorded)) == ([IDS[2]], 1)


def test_a_message_of_no_known_type_is_refused():
    with pytest.raises(SetupError, match=r"entry 1: .* has the type 'Sent'"):
        tape_of(entry({}, 101, url=SOCKET) | {"_webSocketMessages": [{"type": "Sent"}]})


def test_a_refused_socket_fails_again():
    events = []
    tape = tape_of(entry({}, 0, url=SOCKET))
    tape.play_socket(Request("GET", SOCKET), events.append)
    assert (events, tape.not_recorded) == ([Closed(1006)], {})


def test_playwright_attaches_messages_with_times_in_milliseconds_or_omits_them():
    frame = {"type": "receive", "time": START * 1000 + 5, "opcode": 2, "data": "AP8B"}
    Path("frames.jsonl").write_text(json.dumps(frame) + "\n")
    tape = tape_of(
        entry({"size": -1, "_file": "frames.jsonl"}, 101, url=SOCKET), entry({"size": -1}, 101, url=f"{SOCKET}2")
    )
    events = queue.Queue()
    peer = tape.play_socket(Request("GET", SOCKET), events.put)
    assert [events.get(timeout=5) for _ in range(2)] == [Opened(), b"\0\xff\1"]
    peer.stop()
    tape.play_socket(Request("GET", f"{SOCKET}2"), events.put)
    assert events.get_nowait() == Closed()
    assert list(tape.not_recorded) == [f"GET {SOCKET}2 (a WebSocket, saved without its messages)"]


def test_socket_io_moves_to_its_socket_only_after_its_polls_and_hears_each_once():
    poll, socket = f"{PAGE}?EIO=4&transport=polling&sid=s", f"{SOCKET}?EIO=4&transport=websocket&sid=s"
    polls = [entry({"text": text}, url=poll) for text in ("40", '42["hello"]')]
    tape, events = tape_of(*polls, entry({}, 101, url=socket) | {"_webSocketMessages": []}), []
    peer = tape.play_socket(Request("GET", socket), events.append)
    heard = [(tape.play(Request("GET", poll)).body, len(events)) for _ in range(3)]
    assert heard == [(b"40", 0), (b'42["hello"]', 1), (b"6", 1)]
    peer.stop()


def test_a_step_starts_with_what_came_while_the_model_wrote_it():
    with Page((20, "<", "news"), (40, "<", "later")) as page:
        page.tape.played.step_times["1.1"], page.tape._replays_steps = START + 30, True
        page.tape.begin(RecordedRun(task="Go", model="m", steps=[RecordedStep(number=0)]))
        assert (page.tape.catch_up(), page.tape.catch_up(), page.hears(1)) == (True, False, ["news"])
