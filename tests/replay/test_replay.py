import gzip
import io
import itertools
import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

import browser_agent
from browser_agent import SetupError
from browser_agent.core.rules import CURRENT_RULES
from browser_agent.storage.folder import StoredRun
from tests.replay.tapes import contents, edit_pages, recorded_text
from tests.support.processes import run_cli
from tests.support.servers import FIXTURES, Http, ScriptedModel, Site, completion


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def test_the_cache_buster_page_replays_with_the_site_stopped(model):
    case = next(
        case
        for case in json.loads((FIXTURES / "pages/cases.json").read_text())
        if case["name"] == "replay_cache_buster"
    )
    model.script(*case["steps"], "final_answer('ok')")
    with Site(FIXTURES / "pages") as site:
        browser_agent.run("Check", url=site.url(case["page"]), record="tape")
    model.stop()
    result = browser_agent.run("Check", url=site.url(case["page"]), replay="tape")
    assert (result.status, result.saved_replies, result.usage.total) == ("done", 2, 0)
    assert case["expect_observation"] in StoredRun(Path(result.run_dir)).steps()[1].output


def test_everything_from_outside_is_replayed_without_a_packet(model, site, monkeypatch):
    Image.new("RGB", (33, 22)).save(png := io.BytesIO(), "PNG")
    counter = itertools.count(1)
    site.routes |= {
        "/start": Http(status=302, headers={"Location": "/", "Set-Cookie": "csrf=a-long-random-token"}),
        "/picture": Http(png.getvalue(), headers={"Content-Type": "image/png"}),
        "/zipped": Http(gzip.compress("zipped é".encode()), headers={"Content-Encoding": "gzip"}),
        "/latin": Http("<p>caf\xe9".encode("latin-1"), headers={"Content-Type": "text/html; charset=latin1"}),
        "/count": lambda _: f"count {next(counter)}",
        "/item": lambda request: f"item {request.query['id']}",
        "/post": lambda request: f"posted {b'heron' in request.body}",
        "/stream": Http("data: streamed\n\n", headers={"Content-Type": "text/event-stream"}),
        "/search": {"results": [{"title": "Hit", "url": site.url(), "img_src": "/picture?hit"}]},
    }
    frame = site.page("<p>framed", "/frame", host="localhost")
    site.page("<p>second tab", "/tab")
    site.page(f"""<main><p id=out></p><img id=i src=/picture><iframe src='{frame}'></iframe><iframe src=/latin></iframe>
    <a href=/tab target=_blank>Tab</a><script>onload = async () => {{
      const form = new FormData(); form.append('name', 'heron'); form.append('csrf', document.cookie);
      const calls = [['/zipped'], ['/count?_=' + Date.now()], ['/count?_=' + Date.now()], ['/item?id=2'], ['/item?id=1'],
        ['/post?token=' + crypto.randomUUID(), {{method: 'POST', body: form}}]];
      for (const call of calls) out.append(await (await fetch(...call)).text(), ', ');
      const source = new EventSource('/stream');
      const streamed = await new Promise((done) => source.onmessage = (event) => done(event.data));
      source.close();
      out.append([streamed, i.naturalWidth, Math.random(), new Date().getFullYear()].join(' '));
    }}</script>""")
    model.script(
        "wait_until(lambda: 'streamed' in S('#out').value)\nseen = [read_page(), web_search('a'), image_search('a')]\nclick('Tab')",
        "final_answer([*seen, read_page()])",
    )
    task = {"url": site.url("/start"), "images": [site.url("/picture?task")]}
    recorded = browser_agent.run("Tour", record="tape", search=site.origin, **task)
    assert "zipped é, count 1, count 2, item 2, item 1, posted True, streamed 33" in recorded.answer[0]
    assert "framed\n\ncafé" in recorded.answer[0]
    assert "a-long-random-token" not in recorded_text()

    monkeypatch.delenv("OPENAI_BASE_URL")
    heard = len(site.received), len(model.received)
    replayed = browser_agent.run("Tour", replay="tape", **task)
    assert (replayed.error, replayed.answer) == (None, recorded.answer)
    assert (len(site.received), len(model.received)) == heard


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    with Site() as site, ScriptedModel("click('Prices')", "search_item_ctrl_f('costs')", "final_answer('12')") as model:
        site.page("<p>A cape costs 12 coins.", "/prices")
        url = site.page("<a href='/prices?id=1'>Prices</a><img src=/tracker.gif>")
        browser_agent.run("Price?", url=url, record=folder / "tape", base_url=model.base_url, home=folder)
    return url, folder / "tape"


@pytest.fixture
def url(shop):
    """The shop's address, with a copy of its recording in ./tape. The site is stopped."""
    shutil.copytree(shop[1], "tape")
    return shop[0]


@pytest.mark.parametrize(
    ("task", "change", "expected"),
    [
        ("Cost?", None, ['task differs. Expected run "Price?"; saw run "Cost?"']),
        ("Price?", (">Prices<", ">Tariff<"), ["at step 1", "Expected the action to work", 'Nearest labels: "Tariff"']),
        ("Price?", ("href='/prices?id=1'", "href='#prices'"), ["at step 1", "Expected to end on", "/prices?id=1; saw"]),
        (
            "Price?",
            ("costs 12", "costs 15"),
            ["at step 2", 'Expected to find "A cape costs 12 coins."; saw "A cape costs 15'],
        ),
        (
            "Price?",
            ("href='/prices?id=1'", "href='/prices?id=2'"),
            ["at step 1", "Nearest recorded request", "id is '2', not '1'"],
        ),
    ],
    ids=["another task", "an action fails", "another address", "other text", "a missing page"],
)
def test_each_kind_of_divergence_exits_3(url, task, change, expected):
    if change:
        edit_pages(*change)
    done = run_cli("run", task, "--url", url, "--replay", "tape", "--json")
    assert (done.returncode, done.json["status"], done.json["answer"]) == (3, "diverged", None)
    assert [words for words in expected if words not in done.json["error"]] == [], done.json["error"]


def test_a_missing_tracker_is_only_listed(url):
    edit_pages("src=/tracker.gif", "src=/other.gif")
    result = browser_agent.run("Price?", url=url, replay="tape")
    assert result.answer == "12"
    assert f"GET {url}other.gif" in StoredRun(Path(result.run_dir)).info.not_recorded


def test_a_ref_follows_its_control_when_the_numbers_shift(model, site):
    model.script("click(Ref(2))", "final_answer(Window().title)")
    url = site.page("".join(f"<button onclick=document.title={n}>Go</button>" for n in (1, 2)))
    browser_agent.run("Go", url=url, record="tape")
    edit_pages("<button onclick=document.title=1>", "<input><button onclick=document.title=1>")
    assert browser_agent.run("Go", url=url, replay="tape").answer == "2"


def test_a_live_model_sees_the_frozen_pages_and_is_told_of_a_miss(url, model):
    model.script("go_to('/prices?id=2')", "go_to('/prices?id=1')\nfinal_answer(read_page())")
    result = browser_agent.run("Another task", url=url, replay="tape", live_model=True)
    assert (result.answer, result.saved_replies) == ("A cape costs 12 coins.", 0)
    assert "is not in the recording" in model.requests[1].latest


def test_heal_goes_live_at_the_divergence_and_records_anew(url, model):
    edit_pages(">Prices</a>", " hidden></a><a href=/tariff>Tariff</a>")
    model.script("click('Tariff')", "final_answer(read_page())")
    with Site(port=int(url.split(":")[2].strip("/"))) as site:
        site.page("<p>Now 15.", "/tariff")
        healed = browser_agent.run("Price?", url=url, replay="tape", heal=True, record="tape")
    assert (healed.answer, healed.steps, healed.saved_replies) == ("Now 15.", 3, 1)
    assert "click('Prices')" in model.requests[0].text
    assert browser_agent.run("Price?", url=url, replay="tape").answer == "Now 15."


def test_a_failed_recording_leaves_the_previous_one(url, shop, model):
    result = browser_agent.run("Price?", record="tape", no_browser=True)
    assert result.status == "failed"
    assert contents("tape") == contents(shop[1])
    assert Path(result.run_dir, "recording/recording.json").is_file()


def test_a_newer_recording_is_refused(url):
    edit("tape/recording.json", '"version": 2', '"version": 99')
    with pytest.raises(SetupError, match="newer than this release"):
        browser_agent.run("Price?", url=url, replay="tape")


def test_a_har_from_playwright_replays_over_https(model):
    model.script("click('Night Heron')", "final_answer(read_page())")
    result = browser_agent.run("Read", url="https://codex.example/", replay=FIXTURES / "playwright.har")
    assert "silver circlet" in result.answer


def test_a_step_is_recorded_with_its_rules_and_newer_ones_are_refused(model):
    model.script(completion("It says:\n```\nSaved\n```\n```python\nfinal_answer('ok')\n```"))
    browser_agent.run("Go", no_browser=True, record="tape")
    assert browser_agent.run("Go", no_browser=True, replay="tape").answer == "ok"
    index = Path("tape/recording.json")
    index.write_text(index.read_text().replace(f'"rules": {CURRENT_RULES.number}', '"rules": 99'))
    with pytest.raises(browser_agent.SetupError, match="rules that are newer than this release"):
        browser_agent.run("Go", no_browser=True, replay="tape")


def test_a_step_with_no_rules_noted_reads_a_page_as_the_first_release_did(model, site):
    url = site.page("<svg width=200 height=50><a href=/north><text y=20>North wing</text></a></svg>")
    model.script("final_answer(read_page())")
    assert browser_agent.run("Go", url=url, record="tape").answer == "[North wing](/north)"
    index = Path("tape/recording.json")
    recording = json.loads(index.read_text())
    step = recording["runs"][0]["steps"][1]
    del step["rules"]
    step["found"] = ["North wing"]
    index.write_text(json.dumps(recording))
    assert browser_agent.run("Go", url=url, replay="tape").answer == "North wing"
