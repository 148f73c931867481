"""Downloads and forms' PDFs, recorded and replayed."""

import json
import random
import shutil
from pathlib import Path

import pytest

import browser_agent
from browser_agent.browser.cdp import copying
from browser_agent.errors import SetupError
from browser_agent.net.exchanges import Request
from browser_agent.net.large_bodies import FileResponse
from browser_agent.replay import large_files, recording, tape
from browser_agent.replay.large_files import in_memory, redacted_pieces
from browser_agent.replay.mode import Mode
from browser_agent.replay.recorded_run import RecordedRun
from browser_agent.safety.redaction import Secrets
from browser_agent.settings import Settings
from tests.browser.test_downloads import PDF, SAVE
from tests.browser.test_finding_text import pdf_of
from tests.replay.tapes import recorded_text
from tests.support.downloads import Held, attachment, files_of
from tests.support.servers import Http

KEY = "sk-harbour-7Qx9w2LmZ4"
CUT_OFF = b"HTTP/1.1 200 OK\r\nContent-Type: text/csv\r\nTransfer-Encoding: chunked\r\n\r\n4\r\na,b\n\r\n"
LARGE = random.Random(0).randbytes(4_500_000)


def test_downloads_and_a_forms_pdf_replay_as_the_same_files(model, site, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    site.routes["/large"] = Http(LARGE + KEY.encode(), headers=attachment("large.bin", "application/octet-stream"))
    site.routes["/small"] = Http("a,b", headers={"Content-Type": "text/plain"})
    site.routes["/fetched"] = Held(b"c,", b"d", pause=0.01, states_size=False)
    site.routes["/make"] = Http(pdf_of("Total 99"), headers=PDF)
    page = """<a href=/large>Large</a> <a href=/small download=R&D.txt>Small</a>
        <button onclick=saveFrom('/fetched')>Fetch</button><form method=post action=/make><button>Make</button></form>"""
    model.script(
        "click('Large')\nclick('Small')\nclick('Fetch')", "click('Make')\nfinal_answer(search_item_ctrl_f('total'))"
    )
    live = browser_agent.run("Get them", url=site.page(SAVE + page), record="tape")
    files = {"large.bin": LARGE + KEY.encode(), "R&D.txt": b"a,b", "rows.csv": b"c,d", "make.pdf": pdf_of("Total 99")}
    assert files_of(live) == files and "Total 99" in live.answer
    assert live.warnings == [
        f"A secret was taken out of these downloads, so a replay gives other bytes: {site.url('/large')}"
    ]
    assert KEY not in recorded_text()
    assert [request.path for request in site.received].count("/make") == 1
    site.stop()
    shutil.copytree("tape", "older")
    index = json.loads(Path("older/recording.json").read_text())
    for step in index["runs"][0]["steps"]:
        step["rules"] = 5
    Path("older/recording.json").write_text(json.dumps(index))
    with browser_agent.BrowserAgent(Settings(replay="tape")) as agent:
        again = agent.run("Get them", url=site.url())
        agent.reset(replay="older")
        older = agent.run("Get them", url=site.url())
    assert (again.answer, again.warnings) == (live.answer, [])
    assert files_of(again) == files | {"large.bin": LARGE + b"[API key]"}
    assert (older.status, set(files_of(older))) == ("diverged", {"large.bin", "R_D.txt", "rows.csv"})


def test_what_a_limit_keeps_out_of_the_recording_is_still_downloaded_but_not_what_broke_off(model, site, monkeypatch):
    monkeypatch.setattr(tape, "MAX_DOWNLOAD_MEGABYTES", 4)
    monkeypatch.setattr(copying, "MAX_BODY_MEGABYTES", 1)
    site.routes["/large"] = Http(LARGE, headers=attachment("large.bin"))
    site.routes["/sized"] = Http(LARGE, headers=attachment())
    site.routes["/unsized"] = Held(
        LARGE, b"!", headers=attachment("unsized.zip", "application/zip"), pause=0.01, states_size=False
    )
    site.routes["/cut"] = lambda request: request.handler.wfile.write(CUT_OFF) and None
    page = """<a href=/large>Large</a> <button onclick=saveFrom('/sized')>Sized</button>
        <button onclick="saveFrom('/cut')">Cut</button>
        <button onclick=saveFrom('/unsized')>Unsized</button>"""
    model.script("click('Large')\nclick('Sized')\nclick('Unsized')\nclick('Cut')\nfinal_answer(1)")
    result = browser_agent.run("Get them", url=site.page(SAVE + page), record="tape")
    assert files_of(result) == {"large.bin": LARGE, "rows.csv": LARGE, "unsized.zip": LARGE + b"!"}
    assert any("/cut had not finished when the site broke it off" in warning for warning in result.warnings)
    left_out = [warning for warning in result.warnings if "leaves out" in warning]
    assert all(site.url(path) in "".join(left_out) for path in ("/large", "/sized", "/unsized"))
    assert len(recorded_text()) < 100_000


def record(body):
    made = tape.RunTape(Mode.of(Settings(record="tape")), [])
    made.begin(RecordedRun(kind="run", task="Get it", model="none", status="done"))
    made.keep(Request("GET", "https://a.example/f"), FileResponse(200, attachment().items(), file=in_memory(body)))
    made.save(Path("run"))
    return made


def test_a_large_download_is_exported_saved_again_and_replaced():
    record(b"stale")
    made = record(LARGE)
    made.save(Path("run"))
    recording.export(Path("tape"), Path("whole.har"))
    for place in ("tape", "whole.har"):
        (exchange,) = recording.load(Path(place))[1]
        assert b"".join(exchange.response.file.pieces()) == LARGE
    assert len(list(Path("tape/bodies").iterdir())) == 1


def test_a_damaged_or_endless_download_stops_the_replay(monkeypatch):
    record(LARGE)
    (path,) = Path("tape/bodies").iterdir()
    with pytest.raises(SetupError, match="larger than the limit"):
        large_files.open_packed(path, 1000)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(SetupError, match=r"entry 1, https://a\.example/f: .* is damaged"):
        recording.load(Path("tape"))


@pytest.mark.parametrize("size", [997, 40_000, 65_536])
def test_no_secret_hides_where_pieces_meet(size):
    redact = Secrets(api_keys=[KEY]).redact_bytes
    whole = f"{KEY}é{KEY.replace('-', '%2D')}".encode() * 2500
    pieces = list(redacted_pieces((whole[at : at + size] for at in range(0, len(whole), size)), redact))
    assert len(pieces) > 1 and b"".join(pieces) == "[API key]é[API key]".encode() * 2500
