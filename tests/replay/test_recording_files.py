"""A recording's folder: its bodies, saving over it, and exporting it."""

import gzip
import json
import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from browser_agent import SetupError
from browser_agent.net.exchanges import Closed, Request, Response
from browser_agent.replay import bodies, recording
from browser_agent.replay.har import Conversation, Exchange, Message, read_har
from browser_agent.replay.recorded_run import RecordedRun
from browser_agent.replay.recording import Recording
from browser_agent.replay.scrubbing import PLACEHOLDER, scrub
from browser_agent.safety.policy import HostPattern
from browser_agent.safety.redaction import Secret, Secrets
from tests.replay.tapes import edit_pages
from tests.support.processes import run_cli
from tests.support.servers import FIXTURES

TAPE, MOMENT = Path("tape"), datetime(2026, 1, 1, tzinfo=UTC)


def exchanges_of(*contents):
    return [
        Exchange(Request("GET", f"https://a.example/{n}"), Response(200, body=body), MOMENT)
        for n, body in enumerate(contents)
    ]


def save(*contents, seed=0):
    recording.save(TAPE, Recording(started=MOMENT, seed=seed), exchanges_of(*contents))


def files():
    return {path.relative_to(TAPE).as_posix(): path.read_bytes() for path in TAPE.rglob("*") if path.is_file()}


def test_each_body_is_stored_once_and_the_same_way_each_time():
    save(b"script" * 1000, b"\xff\0", b"script" * 1000, b"")
    first = files()
    assert set(first) == {"pages.har", "recording.json", bodies.name_of(b"script" * 1000), bodies.name_of(b"\xff\0")}
    assert gzip.decompress(first[bodies.name_of(b"\xff\0")]) == b"\xff\0"
    assert first[bodies.name_of(b"\xff\0")][4:8] == bytes(4)  # The time of packing.
    assert recording.load(TAPE)[1] == exchanges_of(b"script" * 1000, b"\xff\0", b"script" * 1000, b"")
    shutil.rmtree(TAPE)
    save(b"script" * 1000, b"\xff\0", b"script" * 1000, b"")
    assert files() == first


def test_recording_again_mends_and_removes_our_bodies_and_no_others():
    save(b"kept", b"stale", b"damaged and stale")
    theirs = {"notes.txt", "bodies/notes.gz", f"bodies/{'0' * 32}.gz"}
    for name in (*theirs, bodies.name_of(b"kept"), bodies.name_of(b"damaged and stale")):
        (TAPE / name).write_bytes(gzip.compress(b"other"))
    save(b"kept", b"new")
    assert set(files()) == {"pages.har", "recording.json", bodies.name_of(b"kept"), bodies.name_of(b"new"), *theirs}
    assert recording.load(TAPE)[1] == exchanges_of(b"kept", b"new")


@pytest.mark.parametrize("moves", range(5))
def test_a_save_that_is_cut_off_leaves_the_old_recording_or_the_new(monkeypatch, moves):
    save(b"old", seed=1)
    allowed, move = iter(range(moves)), os.replace

    def move_or_die(*places):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        move(*places)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", move_or_die)
        save(b"new", seed=2)
    loaded, exchanges = recording.load(TAPE)
    assert (loaded.seed, exchanges[0].response.body) == ((2, b"new") if moves == 4 else (1, b"old"))
    save(b"last")
    assert set(files()) == {"pages.har", "recording.json", bodies.name_of(b"last")}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (None, "No such file"),
        (b"", "damaged"),
        (b"version https://git-lfs.github.com/spec/v1", "damaged"),
        (gzip.compress(b"page")[:-6], "damaged"),
        (gzip.compress(bytes(2**20)) * 2, "unpacks to more than the limit of 1 MB"),
    ],
    ids=["missing", "empty", "not gzip", "cut short", "a bomb"],
)
def test_a_bad_body_is_named_with_its_request(monkeypatch, content, problem):
    monkeypatch.setattr(bodies, "MAX_BODY_MEGABYTES", 1)
    save(b"page")
    path = TAPE / bodies.name_of(b"page")
    path.unlink()
    if content is not None:
        path.write_bytes(content)
    for use in (recording.load, lambda folder: recording.export(folder, Path("out.har"))):
        with pytest.raises(SetupError, match=f"entry 1, https://a.example/0: .*{path.name}.*{problem}"):
            use(TAPE)


def test_many_bodies_cannot_add_up_to_a_bomb(monkeypatch):
    save(b"a" * 600_000, b"b" * 600_000)
    monkeypatch.setattr(bodies, "MAX_MEGABYTES", 1)
    with pytest.raises(SetupError, match="bodies are larger than the limit of 1 MB"):
        recording.load(TAPE)


@pytest.mark.parametrize("name", ["../private.gz", "{here}/private.gz", "bodies/link.gz"])
def test_a_body_outside_the_folder_is_not_read(name):
    save(b"page")
    Path("private.gz").write_bytes(gzip.compress(b"private"))
    (TAPE / "bodies/link.gz").symlink_to(Path("private.gz").absolute())
    edit_pages(bodies.name_of(b"page"), name.format(here=Path.cwd()))
    with pytest.raises(SetupError, match="outside the folder"):
        recording.load(TAPE)


def test_a_link_in_place_of_the_bodies_is_refused_before_the_run():
    Path("elsewhere").mkdir()
    TAPE.mkdir()
    (TAPE / "bodies").symlink_to("../elsewhere")
    with pytest.raises(SetupError, match="is a file or a link"):
        recording.prepare_folder(TAPE)


def test_export_puts_the_bodies_inside():
    upload = Request("POST", "https://a.example/up", body=b"\xff" * 20_000)
    talk = Conversation([Message(True, "é", 1.5), Message(False, b"\0", 2.5)], Closed(4000, "bye", True), 3.5)
    exchanges = [
        *exchanges_of("café".encode(), b"\xff\0"),
        Exchange(upload, Response(204), MOMENT),
        Exchange(Request("GET", "https://a.example/film"), Response(206, left_out="audio or video"), MOMENT),
        Exchange(Request("GET", "wss://a.example/", kind="websocket"), Response(101), MOMENT, talk),
    ]
    recording.save(TAPE, Recording(started=MOMENT), exchanges)
    assert (TAPE / "pages.har").stat().st_size < 10_000
    done = run_cli("export", "tape", "whole.har")
    assert (done.returncode, done.stdout.strip()) == (0, str(Path("whole.har").absolute())), done.stderr
    shutil.rmtree(TAPE)
    assert read_har(Path("whole.har")) == exchanges
    assert json.loads(Path("whole.har").read_text())["log"]["entries"][0]["response"]["content"]["text"] == "café"


def test_a_version_1_recording_exports_as_it_is():
    folder = FIXTURES / "release-1/recordings/door"
    recording.export(folder, Path("door.har"))
    assert json.loads(Path("door.har").read_text()) == json.loads((folder / "pages.har").read_text())


@pytest.mark.parametrize(
    ("folder", "file", "problem"),
    [
        ("nothing", "out.har", "no recording in nothing"),
        ("tape", "tape/pages.har", "part of the recording"),
        ("tape", "tape/recording.json", "ends in .har"),
        ("tape", "no/out.har", "Cannot write to no/out.har"),
    ],
)
def test_an_export_that_cannot_be_made_says_why(folder, file, problem):
    save(b"page")
    with pytest.raises(SetupError, match=problem):
        recording.export(Path(folder), Path(file))


@pytest.mark.parametrize("cookies", [1, 300])
def test_a_routine_and_the_names_of_inputs_lose_only_copied_cookies(cookies):
    values = [f"k7Qx9w2LmZ4p{n:04}" for n in range(cookies)]
    response = Response(200, [("Set-Cookie", f"sid={value}") for value in values])
    run = RecordedRun(task="Go", model="m", inputs={"click": "a click"}, live=[f"click('/in?sid={values[-1]}')"])
    secrets = Secrets([Secret("WORD", HostPattern.parse("a.example"), "click")])
    exchange = Exchange(Request("GET", "https://a.example/"), response, MOMENT)
    scrubbed = scrub(Recording(started=MOMENT, runs=[run]), [exchange], secrets)[0].runs[0]
    assert (scrubbed.live, scrubbed.inputs) == ([f"click('/in?sid={PLACEHOLDER}')"], {"click": "a {{WORD}}"})
