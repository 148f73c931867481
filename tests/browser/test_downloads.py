"""No download is lost in silence."""

from pathlib import Path
from urllib.parse import quote

import pytest

from browser_agent import BrowserAgent, Settings
from browser_agent.agent.progress import Progress
from browser_agent.browser.cdp import copying
from browser_agent.browser.cdp.tab import ShownPdf
from browser_agent.browser.page import settling
from browser_agent.core.clock import Cancellation
from browser_agent.errors import ActionFailed
from browser_agent.results import Interrupted
from browser_agent.storage.folder import StoredRun
from tests.browser.test_finding_text import pdf_of
from tests.support.downloads import Held, attachment, files_of
from tests.support.processes import wait_for
from tests.support.servers import HANG, Http
from tests.support.tab_reuse import reset_in_same_tab

START, END = b"a," * 1000, b"b"
CLICK_AND_ANSWER = "click('Get')\nfinal_answer('done')"
SAVE = """<script>const save = (href) => Object.assign(document.createElement('a'), {href, download: 'rows.csv'}).click()
const saveFrom = async (url) => save(URL.createObjectURL(await (await fetch(url)).blob()))</script>"""
LINK = "<a href=/export>Get</a>"
WAYS = {
    "download attribute": "<a href=/export download>Get</a>",
    "script": SAVE + "<button onclick=saveFrom('/export')>Get</button>",
    "hidden frame": "<form method=post action=/export target=f><button>Get</button></form><iframe name=f hidden></iframe>",
}
PDF = {"Content-Type": "application/pdf", "Cache-Control": "no-store"}


class OnWaiting(Progress):
    def __init__(self, act):
        self.act, self.notices = act, []

    def notice(self, text):
        self.notices.append(text)
        if text.startswith("Waiting."):
            self.act()


@pytest.fixture(autouse=True)
def impatient_steps(monkeypatch):
    monkeypatch.setattr(settling, "LONGEST_WAIT", 0.5)


@pytest.fixture
def run(warm, site):
    agent, model = warm
    reset_in_same_tab(agent)

    def run(page, *codes, **options):
        model.replies, model.requests = list(codes), []
        return agent.run("A test", url=page and site.page(page), **options)

    run.agent, run.model = agent, model
    return run


def test_the_answer_waits_for_a_download_and_everyone_is_told(run, site):
    held = site.routes["/export"] = Held(START, END)
    progress = OnWaiting(held.release)
    result = run(LINK, "click('Get')", "final_answer('done')", progress=progress)
    assert (result.status, result.warnings, files_of(result)) == ("done", [], {"rows.csv": START + END})
    assert "The download of rows.csv is still under way: " in run.model.requests[1].latest
    assert progress.notices == ["Waiting. The download of rows.csv is still under way: 2,000 of 2,001 bytes received."]


@pytest.mark.parametrize("way", WAYS)
def test_an_export_that_has_not_begun_is_waited_for(run, site, way):
    held = site.routes["/export"] = Held(END)
    result = run(WAYS[way], CLICK_AND_ANSWER, progress=OnWaiting(held.release))
    assert (result.warnings, files_of(result)) == ([], {"rows.csv": END})


@pytest.mark.parametrize(
    ("page", "pieces", "warning"),
    [
        (LINK, (START, END), "rows.csv had not finished when the run ended (2,000 of 2,001 bytes received), and is"),
        (WAYS["download attribute"], (END,), "export had not finished when the run ended (no answer from the site)"),
        (WAYS["script"], (START, END), "/export had not finished when the run ended ("),
    ],
    ids=["under way", "not begun", "by a script"],
)
def test_one_that_is_given_up_is_named_and_never_reaches_the_next_run(run, site, page, pieces, warning):
    held, cancellation = Held(*pieces), Cancellation()
    site.routes["/export"] = held
    result = run(page, CLICK_AND_ANSWER, cancellation=cancellation, progress=OnWaiting(cancellation.cancel))
    assert (result.status, result.answer, result.files, len(result.warnings)) == ("interrupted", "done", [], 1)
    assert warning in result.warnings[0]
    held.release()
    held.has_ended.wait()
    later = run(None, "pass", "final_answer('done')")
    assert (later.files, later.warnings, list(Path(result.run_dir).glob("downloads/*"))) == ([], [], [])


def test_ctrl_c_ends_the_wait(run, site):
    def press():
        raise KeyboardInterrupt

    site.routes["/export"] = Held(START, END)
    with pytest.raises(Interrupted) as raised:
        run(LINK, CLICK_AND_ANSWER, progress=OnWaiting(press))
    assert "rows.csv had not finished" in raised.value.result.warnings[0]


def test_the_users_step_timeout_holds_though_bytes_keep_coming(run, site):
    site.routes["/export"] = Held(*[START] * 1000, pause=0.05)
    result = run(LINK, "click('Get')\ngive_up('No more to do')", step_timeout=1.5)
    assert (result.gave_up, result.files) == (True, [])
    assert "of 2,000,000 bytes received), and is lost" in result.warnings[0]


def test_a_link_to_an_export_that_outlasts_the_step_is_named(run, site):
    site.routes["/make"] = HANG
    result = run("<a href=/make>Get</a>", CLICK_AND_ANSWER, step_timeout=2)
    assert [warning.partition(" (")[0] for warning in result.warnings] == [
        f"The request for {site.url('/make')} had not finished when the step's time ran out"
    ]


def test_polls_and_beacons_are_neither_waited_for_nor_named(run, site):
    site.routes |= dict.fromkeys(["/downloads/events", "/weather", "/export/state", "/poll", "/collect", "/make"], HANG)
    page = """<script>const ask = (...urls) => urls.forEach((url) => fetch(url))
        ask('/downloads/events', '/weather?zip=90210', '/export/state?t=1', '/export/state?t=2')</script>
        <button onclick="ask('/weather?zip=10001', '/export/state?t=3', '/poll', '/collect?e=download', '/make')">Get</button>"""
    site.routes["/export/state"] = lambda request: Http() if request.query["t"] < "3" else HANG
    progress = OnWaiting(lambda: pytest.fail("It waited."))
    (warning,) = run(page, CLICK_AND_ANSWER, progress=progress).warnings
    assert warning.startswith(f"The request for {site.url('/make')} had not finished")


def test_asking_for_a_jobs_state_does_not_renew_the_wait(run, site):
    page, browser = run.agent.page, run.agent._equipment.browser
    site.routes["/export/state"] = Http(delay=0.1)
    page.go_to(site.page("<button onclick=\"(async () => { for (;;) await fetch('/export/state') })()\">Get</button>"))
    page.click("Get")
    wait_for(lambda: browser.running.waiting.awaited)
    with browser.context.clock.limit(0.6, renewable=True):
        ends = browser.context.clock.step_ends
        browser.running.waiting.wait()
        assert browser.context.clock.step_ends == ends


def test_failures_at_any_time_are_in_the_result(run, site):
    site.routes["/cut"] = Http(START, headers=attachment() | {"Content-Length": 9000})
    page = "<a href=/cut>Cut</a> <a href=/gone.html download>Gone</a>"
    result = run(page, "click('Cut')", "click('Gone')", "final_answer('done')")
    assert (result.status, result.files) == ("done", [])
    assert sorted(result.warnings) == [
        "The download of gone.html failed. The site answered HTTP 404.",
        "The download of rows.csv failed. It broke off after 2,000 of 9,000 bytes.",
    ]


def test_code_can_wait_for_its_download(run, site):
    page, browser = run.agent.page, run.agent._equipment.browser
    held = site.routes["/export"] = Held(START, END)
    page.go_to(site.page(LINK))
    page.click("Get")
    with browser.context.clock.limit(0.5), pytest.raises(ActionFailed, match=r"rows\.csv is still under way"):
        settling.finish_downloads(browser)
    held.release()
    with browser.context.clock.limit(20):
        settling.finish_downloads(browser)
    file = browser.context.files.known[-1]
    assert (file.path.read_bytes(), file.url) == (START + END, site.url("/export"))


def test_downloads_by_form_tab_blob_and_data_address(run, site):
    site.routes["/export"] = lambda request: Http(request.body or b"tab", headers=attachment())
    page = (
        SAVE
        + """<form method=post action=/export><button name=by value=form>Form</button></form>
        <a href=/export target=_blank>Tab</a> <button onclick="save('data:text/csv,data')">Data</button>
        <button onclick="save(window.URL.createObjectURL(new Blob(['blob'])))">Blob</button>"""
    )
    result = run(page, "click('Form')\nclick('Data')\nclick('Blob')\nclick('Tab')", "final_answer('done')")
    assert sorted(files_of(result).values()) == [b"blob", b"by=form", b"data", b"tab"]
    told = 'Downloaded rows (4).csv (3 bytes) to downloads/rows (4).csv. read_table("rows (4).csv") gives its rows.'
    assert told in run.model.requests[1].latest


def saving(script):
    start = "const out = await (await showSaveFilePicker({suggestedName: 'rows.csv'})).createWritable()"
    return f'<button onclick="(async () => {{ {start}; {script} }})()">Get</button>'


def test_a_save_dialog_is_waited_for_until_the_page_has_written_all(run, site):
    held = site.routes["/more"] = Held(END, headers={"Content-Type": "text/plain"})
    page = saving("for (let n = 0; n < 1000; n++) await out.write('a,'); (await fetch('/more')).body.pipeTo(out)")
    result = run(page, CLICK_AND_ANSWER, progress=OnWaiting(held.release))
    assert (result.warnings, files_of(result)) == ([], {"rows.csv": START + END})


@pytest.mark.parametrize(("script", "why"), [("out.abort()", "gave it up"), ("location.reload()", "was left")])
def test_a_save_dialog_that_is_not_finished_is_named(run, script, why):
    (warning,) = run(saving(f"await out.write('a'); {script}"), CLICK_AND_ANSWER).warnings
    assert warning.startswith(f"The download of rows.csv failed. The page {why} after")


def test_names_keep_their_letters(run, site):
    names = ["हिन्दी रिपोर्ट.csv", "รายงานที่นี่.csv", "تقرير.csv", "报告 📈.tar.gz", "Cafe\u0301.csv", "ह" * 200 + ".csv"]
    site.routes["/f"] = lambda request: Http(
        END, headers={"Content-Disposition": f"attachment; filename=x; filename*=UTF-8''{quote(request.query['n'])}"}
    )
    page = f"""{SAVE}<button onclick="{[f"/f?n={quote(name)}" for name in names[:-1]]}.forEach(save)">Get</button>"""
    result = run(page, f"click('Get')\ngo_to('/f?n={quote(names[-1])}')", "final_answer('done')")
    assert set(files_of(result)) == {*names[:4], "Café.csv", "ह" * 78 + ".csv"}
    assert f'read_table("{"ह" * 78}.csv")' in run.model.requests[1].latest


def test_bytes_renew_the_default_limit_and_a_lost_or_closed_browser_is_no_excuse(
    model, site, home, caplog, monkeypatch
):
    monkeypatch.setattr(settling, "SCREENSHOT_SECONDS", 0)
    settings = Settings()
    vars(settings)["step_timeout"] = 1.5  # As if that were the default.
    site.routes["/export"] = Held(*[START] * 30, pause=0.1)
    with BrowserAgent(settings) as agent:
        agent.start_browser()
        model.script(CLICK_AND_ANSWER)
        assert files_of(agent.run("A test", url=site.page(LINK))) == {"rows.csv": START * 30}

        site.routes["/export"] = Held(START, END)
        connection = agent._equipment.browser.running
        model.script("click('Get')", lambda _: connection.devtools.close() or "pass", "final_answer('done')")
        assert "rows.csv had not finished when Chrome stopped" in agent.run("A test", step_timeout=20).warnings[0]

        site.routes["/export"] = Held(*[START] * 10, pause=0.1)
        wait_for(lambda: agent._equipment.browser.running)
        agent.page.go_to(site.page(LINK + " <a href=/stuck>Stuck</a>"))
        site.routes["/stuck"] = Held(START, END, headers=attachment("stuck.csv"))
        agent.page.click("Stuck")
        agent.page.click("Get")
    assert [path.read_bytes() for path in (home / "downloads").iterdir()] == [START * 10]
    assert "stuck.csv had not finished when the browser was closed" in caplog.text


@pytest.mark.parametrize("target", ["_self", "_blank", "frame"])
def test_a_pdf_made_for_a_form_is_read_cited_and_kept_with_one_request(run, site, target):
    document = pdf_of("Receipt", "The total is 99 crowns")
    named = {"Content-Disposition": f"inline; filename=x.pdf; filename*=UTF-8''{quote('रसीद.pdf')}"}
    site.routes["/make"] = lambda _: Http(document, headers=PDF | named)
    page = f"<form method=post action=/make target={target}><button>Make</button></form><iframe name=frame></iframe>"
    cited = f"final_answer(99, evidence=[{{'source': '{site.url('/make')}', 'quote': 'The total is 99 crowns'}}])"
    result = run(page, "click('Make')\nread_page()\nsearch_item_ctrl_f('total')\nread_page()\n" + cited, cite=True)
    assert (result.answer, files_of(result)) == (99, {"रसीद.pdf": document}), result.error
    step = StoredRun(Path(result.run_dir)).steps()[1]
    assert step.output.count("## PDF page 2\n\nThe total is 99") == 2 and "on PDF page 2" in step.output
    assert [request.method for request in site.received if request.path == "/make"] == ["POST"]


def test_a_scanned_pdf_behind_a_one_time_link_can_be_seen_by_name(run, site):
    answers = iter([Held(b"", pdf_of(""), headers=PDF, pause=0.01, states_size=False)])
    site.routes["/once"] = lambda request: next(answers, lambda _: Http("Used", 410))(request)
    result = run("<a href=/once>Get</a>", "click('Get')\nread_page()", "final_answer('done')")
    assert files_of(result) == {"once.pdf": pdf_of("")}
    assert 'with no text. look_at("once.pdf", page=1) shows each page.' in run.model.requests[1].latest


def test_a_pdf_of_unknown_size_that_is_too_large_to_hold_becomes_a_download(run, site, monkeypatch):
    monkeypatch.setattr(copying, "MAX_BODY_MEGABYTES", 0)
    site.routes["/long.pdf"] = Held(pdf_of("Long"), END, headers=PDF, pause=0.01, states_size=False)
    result = run("<a href=/long.pdf>Get</a>", CLICK_AND_ANSWER)
    assert (result.warnings, files_of(result)) == ([], {"long.pdf": pdf_of("Long") + END})


@pytest.mark.parametrize("stated_size", [None, 9000])
def test_a_pdf_that_broke_off_is_not_kept(run, caplog, stated_size):
    run.agent.start_browser()
    shown = ShownPdf("http://127.0.0.1/cut.pdf", "cut.pdf", size=stated_size)
    run.agent._equipment.browser.running.interception._pdfs.keep(shown, pdf_of("Cut")[:200])
    assert shown.path is None and "The download of cut.pdf failed. It broke off after 200 bytes." in caplog.text
