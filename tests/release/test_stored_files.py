"""What the first release stored still opens whole, and can be continued."""

import base64
import csv
import html
import io
import json
import re
from pathlib import Path

import pytest
from PIL import Image

from browser_agent import run
from tests.support.processes import run_cli

RED = pytest.approx((200, 30, 30), abs=6)


def folder_of(home, task):
    (folder,) = [path.parent for path in home.glob("runs/*/run.json") if json.loads(path.read_bytes())["task"] == task]
    return folder


def report_of(home, task):
    done = run_cli("report", folder_of(home, task))
    assert done.returncode == 0, done.stderr
    return Path(done.stdout.strip()).read_text(encoding="utf-8")


def text_of(page):
    return " ".join(html.unescape(re.sub(r"(?s)<(style|script).*?</\1>|<[^>]*>", " ", page)).split())


def cookies_sent(site, path):
    return [request.headers.get("cookie") for request in site.received if request.path == path]


def test_runs_are_listed(stored):
    listed = run_cli("runs", "--json").json
    assert [(each["task"], each["status"], each["steps"]) for each in listed] == [
        ("What colour is the swatch?", "done", 1),
        ("What does the mask cost?", "failed", 0),
        ("What does the cape cost?", "done", 1),
        ("And its price?", "done", 1),
        ("Find the cape of this colour.", "done", 2),
        ("Nest the heading deeply.", "done", 1),
        ("What does the cape cost with delivery?", "done", 2),
    ]


def test_a_report_has_the_steps_the_pictures_and_the_mark(stored, home):
    page = report_of(home, "Find the cape of this colour.")
    for words in ("It is the red cape.", "A scripted step.", "click('Red cape')", "Delivery costs 7", "200 in, 20 out"):
        assert words in text_of(page)
    encoded = re.findall(r'src="data:image/\w+;base64,([^"]+)"', page)
    swatch, *screenshots = sorted(
        (Image.open(io.BytesIO(base64.b64decode(e))) for e in encoded), key=lambda image: image.width
    )
    assert swatch.size == (96, 64)
    assert swatch.convert("RGB").getpixel((48, 32)) == RED
    assert len({screenshot.tobytes() for screenshot in screenshots}) == 2  # The shop, and the cape's page.
    assert re.findall(r"<text [^>]*>(.*?)</text>", page) == ["click"]
    assert "picture is missing" not in page


def test_a_report_has_the_structured_answer_and_its_evidence(stored, home):
    page = report_of(home, "What does the cape cost with delivery?")
    assert '{ "item": "Red cape", "price": 40, "delivery": 7, "total": 47 }' in text_of(page)
    quotes = re.findall(r"(?s)<blockquote.*?</blockquote>", page)
    assert list(map(text_of, quotes)) == ["The cape costs 40 crowns.", "Delivery costs 7 crowns."]
    assert text_of(page).count("Seen in step 1") == 2


def test_a_report_has_all_of_a_deep_answer(stored, home):
    text = text_of(report_of(home, "Nest the heading deeply."))
    assert "[" * 150 + '"Capeshop"' + "]" * 150 in text.replace(" ", "")


def test_a_report_has_the_error_of_a_failed_run(stored, home):
    assert "HTTP 400: A scripted fault." in text_of(report_of(home, "What does the mask cost?"))


def test_a_conversation_goes_on_with_its_turns_image_page_and_cookie(stored, model, site):
    site.page("<h1>Red cape, last one</h1>", "/cape")
    model.script("final_answer(S('h1').value)", "final_answer('Goodbye.')")

    result = run("Is it in stock?", session="cape")

    assert (result.status, result.answer, result.session_id) == ("done", "Red cape, last one", "cape")
    assert cookies_sent(site, "/cape") == ["guest=thistlewick"]
    (swatch,) = [image for image in model.requests[0].images if image.size == (96, 64)]
    assert swatch.getpixel((48, 32)) == RED
    earlier = ["Find the cape of this colour.", "click('Red cape')", "It is the red cape.", "And its price?", "Forty"]
    assert re.search(".*".join(map(re.escape, earlier)), model.requests[0].text, re.DOTALL)

    # Saving it again, in whatever format, loses no turn. Only the latest turns are sent with their steps.
    earlier.remove("click('Red cape')")
    assert run("Thanks.", session="cape", no_browser=True).answer == "Goodbye."
    assert re.search(".*".join(map(re.escape, [*earlier, "Is it in stock?"])), model.requests[1].text, re.DOTALL)


def test_a_profile_is_still_signed_in(stored, model, site):
    model.script("final_answer(S('h1').value)")
    result = run("Who am I?", url=site.page("<h1>Account</h1>", "/account"), profile=stored / "profile")
    assert (result.status, result.answer) == ("done", "Account")
    assert cookies_sent(site, "/account") == ["guest=thistlewick"]


def continue_batch(*options):
    done = run_cli("batch", "rows.csv", "--out", "results.jsonl", "--csv", "results.csv", "--json", *options)
    lines = [json.loads(line) for line in Path("results.jsonl").read_text().splitlines()]
    with Path("results.csv").open(encoding="utf-8-sig", newline="") as file:
        table = [(row["id"], row["status"], row["answer"]) for row in csv.DictReader(file)]
    return done, sorted((line["id"], line["status"], line["answer"]) for line in lines), table


def test_a_batch_runs_only_the_row_that_was_left(stored, model):
    model.script("final_answer('15 crowns')")

    done, lines, table = continue_batch()

    assert done.returncode == 1
    assert [done.json["answer"][count] for count in ("rows", "done", "failed", "left")] == [4, 3, 1, 0]
    assert ["What do the boots cost?" in request.text for request in model.requests] == [True]
    assert lines == [
        ("022ade3c1168", "done", {"colour": "red"}),
        ("boots", "done", "15 crowns"),
        ("cape", "done", "40 crowns"),
        ("mask", "failed", None),
    ]
    # A row whose fingerprint were now worked out differently would be `outdated` here.
    assert table == [
        ("cape", "done", "40 crowns"),
        ("mask", "failed", ""),
        ("022ade3c1168", "done", '{"colour": "red"}'),
        ("boots", "done", "15 crowns"),
    ]
    summary = Path(done.json["answer"]["summary"]).read_text(encoding="utf-8")
    assert "A scripted fault." in summary
    assert [Path(link).is_file() for link in re.findall(r'href="([^"]*report\.html)"', summary)] == [True] * 4


def test_retrying_a_batch_replaces_the_failed_row(stored, model):
    model.respond = lambda request: f"final_answer('{9 if 'the mask cost' in request.text else 15} crowns')"

    done, lines, _ = continue_batch("--retry-failed")

    assert (done.returncode, len(model.requests)) == (0, 2)
    assert lines == [
        ("022ade3c1168", "done", {"colour": "red"}),
        ("boots", "done", "15 crowns"),
        ("cape", "done", "40 crowns"),
        ("mask", "done", "9 crowns"),
    ]
