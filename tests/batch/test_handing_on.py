"""The summary and the reports in real Chrome, from a copy, with the original and the home folder gone."""

import csv
import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.servers import FIXTURES, api_error

DESKTOP, PHONE = (1366, 657), (390, 664)
ODD_ID = "../<b>?#%" + "w" * 150
FACT = "guards the kiln with {{PIN}}"
# The summary's card clips what is too wide, so its contents are measured too.
WIDTH = """return Math.max(document.documentElement.scrollWidth,
    ...[...document.querySelectorAll('.rows *')].map(element => element.getBoundingClientRect().right))"""
IN_SIGHT = """return [...document.images]
    .filter(image => image.naturalWidth && image.checkVisibility() && image.getBoundingClientRect().top < innerHeight)
    .map(image => image.alt)"""
VERDICT = {
    "appearance": ["A top hat."],
    "traits": [{"trait": "hat", "expected": "a helmet", "observed": "a top hat", "agrees": False}],
    "verdict": "mismatch",
    "reason": "The hat is wrong.",
    "evidence": [{"source": "gallery:Kiln Warden", "quote": ""}],
}


@pytest.fixture
def chrome():
    options = webdriver.ChromeOptions()
    for flag in ("--headless=new", "--host-resolver-rules=MAP * ~NOTFOUND", *["--no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument(flag)
    with webdriver.Chrome(options, Service(shutil.which("chromedriver"))) as driver:
        yield driver


def answer(request):
    if "Task: Count" in request.text:
        return "save_file('count.txt', '3')\nfinal_answer(3)"
    facts = {"facts": [{"fact": FACT, "finding": "unknown"}]} if FACT in request.text else {}
    return f"final_answer({VERDICT | facts!r})"


def fail_the_task(request):
    if "Task: Count" not in request.text:
        return answer(request)
    return "print(1)" if request.step == 1 else api_error(400, "No.")


def test_a_copy_can_be_retried_edited_and_read_on_any_screen(batch, model, home, chrome, monkeypatch):
    monkeypatch.setenv("PIN", "open-sesame")
    options = {"gallery": FIXTURES / "demo/gallery", "no_browser": True, "secret": "PIN@door.example"}
    Path("first").mkdir()
    shutil.copy(FIXTURES / "demo/guests/door-1.jpg", "first")
    claim = {"claim": "Kiln Warden", "image": "door-1.jpg"}
    rows = [{"id": "edited", **claim}, {"task": "Count"}, claim]
    rows.append({"id": ODD_ID, "name": "Night Heron", "fact": "guards the kiln with open-sesame", **claim})
    batch.file, batch.out = Path("first/rows.jsonl"), Path("first/door #1.jsonl")
    batch.write(*rows)
    model.respond = fail_the_task
    assert batch.run(**options).answer["done"] == 3

    shutil.copytree("first", "a copy")
    for folder in ("first", home):
        shutil.rmtree(folder)
    batch.file, batch.out = Path("a copy/rows.jsonl"), Path("a copy/door #1.jsonl")
    rows[0]["fact"] = "is new"
    batch.write({"id": "empty"}, *rows)
    model.respond = answer
    result = batch.run(retry_failed=True, csv=Path("a copy/out.csv"), **options)
    assert [result.answer[count] for count in ("done", "failed", "outdated", "left")] == [4, 1, 1, 0]
    shutil.rmtree(home)
    folder = Path("a copy").rename("moved").absolute()

    with (folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    assert list(table[0])[11:] == ["cost_usd", "report", "name", "facts", "notes", "report link"]
    assert [row["facts"] for row in table] == ["", "not checked: is new", "", "", f"unknown: {FACT}"]
    assert [(folder / row["report link"]).is_file() for row in table] == [False, True, True, True, True]
    assert [file.read_text() for file in folder.glob("*.reports/*/report-files/*/*")] == ["3"]
    for page in folder.rglob("*.html"):
        assert [text for text in (str(Path.cwd()), "file:", "open-sesame") if text in page.read_text()] == []

    summary = (folder / "door #1.summary.html").as_uri()
    chrome.get(summary)
    totals = " ".join(text_of(chrome, ".totals").split())
    assert "DONE 3 FAILED 1 OUTDATED 1 TOKENS 500 in, 50 out" in totals and "include 1 earlier attempt" in totals
    assert [cell.text.split("\n") for cell in chrome.find_elements("css selector", "td.subject")][2:] == [
        ["Count"],
        ["Kiln Warden", "door-1.jpg"],
        [f"Night Heron {ODD_ID}", "claims Kiln Warden", "door-1.jpg"],
    ]
    assert chrome.execute_script("return [...document.images].map(image => image.naturalHeight)") == [128, 128]
    assert f"Unknown: {FACT}" in text_of(chrome, "tbody") and "2 attempts" in text_of(chrome, "tbody")
    for size, has_scripts in [(DESKTOP, True), (PHONE, True), (PHONE, False)]:
        visit_the_last_guest(chrome, summary, size, has_scripts)
    assert chrome.get_log("browser") == []


def visit_the_last_guest(chrome, summary, size, has_scripts):
    metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
    chrome.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    chrome.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not has_scripts})
    chrome.get(summary)
    assert (len(shown_rows(chrome)), chrome.execute_script(WIDTH) <= size[0]) == (5, True)
    chrome.find_element("partial link text", "Mismatch").click()
    assert shown_rows(chrome) == ["4", "5"]
    chrome.find_elements("link text", "Report")[-1].click()
    assert " ".join(text_of(chrome, "#row").split()) == f"← rows.jsonl Row 5: Night Heron · {ODD_ID}"
    assert chrome.title.startswith("Row 5 (Night Heron") and chrome.execute_script(WIDTH) <= size[0]
    assert {"Guest photo 1", "Reference picture, source gallery:Kiln Warden"} <= set(chrome.execute_script(IN_SIGHT))
    for move in (chrome.back, chrome.refresh):
        move()
        assert shown_rows(chrome) == ["4", "5"]

    chrome.forward()
    chrome.find_element("css selector", "#row a").click()
    WebDriverWait(chrome, 30, 0.02).until(lambda _: chrome.find_elements("css selector", ".returned-to, tr:target"))
    box = chrome.execute_script("return document.querySelector('.returned-to, tr:target').getBoundingClientRect()")
    assert "Night Heron" in text_of(chrome, ".returned-to, tr:target") and 0 <= box["top"] < box["bottom"] <= size[1]
    assert len(shown_rows(chrome)) == (2 if has_scripts else 5)


def text_of(chrome, selector):
    return chrome.find_element("css selector", selector).text


def shown_rows(chrome):
    return chrome.execute_script(
        "return [...document.querySelectorAll('td.number')].filter(e => e.checkVisibility()).map(e => e.textContent)"
    )
