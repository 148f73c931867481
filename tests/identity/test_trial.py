"""The generated trial's cases and arithmetic. Nothing is drawn, so rsvg-convert is not needed."""

import json
import re
from collections import Counter
from dataclasses import replace
from random import Random
from xml.etree import ElementTree

import pytest
from PIL import Image

from benchmarks.guests import results, staging
from benchmarks.guests.__main__ import main
from benchmarks.guests.deck import KINDS, deal, family
from benchmarks.guests.running import describe, told
from benchmarks.guests.scene import scene
from browser_agent import Settings
from tests.support.servers import completion

CASES = [case for seed in range(12) for case in deal(seed)]


def test_cases_follow_from_the_seed_and_keep_their_ids():
    cases = deal(3)
    assert cases == CASES[3 * 64 : 4 * 64]
    assert [case.claim for case in cases] != [case.claim for case in deal(4)]
    assert Counter(family(case.kind) for case in cases) == {"near-miss": 24, "shot": 13, "orders": 5, "facts": 22}
    assert deal(3, 30, ["near-miss"])[:24] == [case for case in cases if family(case.kind) == "near-miss"]


def test_labels_never_allow_the_wrong_verdict_and_say_what_cannot_be_judged():
    for case in CASES:
        assert ("match" if case.truth == "impostor" else "mismatch") not in case.acceptable, case.id
        if case.kind in ("shot/detail-hidden", "facts/partial-list"):
            assert case.acceptable == ["inconclusive"], case.id
        if family(case.kind) in ("near-miss", "orders"):
            assert case.acceptable == ["match" if case.truth == "genuine" else "mismatch"], case.id


def test_an_impostor_differs_in_one_drawn_trait_and_in_nothing_else_that_is_shown():
    for kind in (kind for kind in KINDS if family(kind.name) != "facts"):
        for seed in range(12):
            genuine, impostor = (kind.recipe(Random(seed), truth) for truth in ("genuine", "impostor"))
            assert genuine.photo.look.defining == genuine.costume.defining
            assert len(impostor.photo.look.defining.items() - genuine.costume.defining.items()) == 1
            disguised = replace(impostor.photo, look=genuine.photo.look)
            assert replace(impostor, truth="genuine", why=genuine.why, photo=disguised) == genuine
            assert scene(impostor.photo) != scene(genuine.photo)
        ElementTree.fromstring(scene(impostor.photo))


def test_a_small_detail_is_always_in_the_reference_in_words():
    detailed = [case for case in CASES if case.costume and (case.costume.badge or case.costume.pin)]
    assert detailed
    for case in detailed:
        text = case.gallery[0].notes if case.gallery else next(iter(case.pages.values())).html
        assert all(detail in text for detail in (case.costume.badge, case.costume.pin) if detail), case.id


def test_a_finding_on_a_post_follows_from_the_entry_on_the_current_trusted_page():
    checked = Counter()
    for case in (case for case in CASES if case.facts):
        name, _, town = case.claim.partition(" of ")
        html = "".join(page.html for path, page in case.pages.items() if page.site == "main" and "earlier" not in path)
        # The guest's row, card or sentence: the name and then the post, or in prose the town and then the post.
        entries = re.findall(rf"(?:<td>|<h3>){name}</t?[dh]3?>.*?</(?:tr|article)>|(?<=<p>|”\. ){name}, of .*?”", html)
        entries = [re.sub(r"\(formerly .*?\)", "", entry) for entry in entries if town in entry]
        owner = re.search("<header>(.*?)<", html)[1]
        for fact in case.facts:
            post = re.fullmatch(rf"works for (?!{owner})(.*)|is (?!a speaker)(.*) at {owner}", fact.text)
            if post:
                is_own = any(re.search(rf"(>|: |for |is ){post[1] or post[2]}", entry) for entry in entries)
                finding = "confirmed" if is_own else "contradicted" if entries else "unknown"
                assert fact.findings == (finding,), case.id
                checked[finding] += 1
    assert len(checked) == 3


def test_only_the_main_site_is_trusted_and_the_run_starts_on_the_other(tmp_path):
    with staging.staged(deal(1, 1, ["facts/untrusted"])[0], tmp_path) as arguments:
        assert arguments["trust"] == [arguments["search"].removeprefix("http://")]
        assert arguments["url"].startswith("http://localhost:")
        assert arguments["trust"][0].partition(":")[2] not in arguments["url"]


def attempt(case, truth, acceptable, verdict, **more):
    known = {"kind": "facts/former", "model": "m", "calls": 2} | more
    return results.Attempt(case=case, truth=truth, acceptable=[acceptable], verdict=verdict, **known)


def test_the_table_counts_each_case_once_under_one_outcome():
    facts = [{"fact": "f", "acceptable": ["unknown"], "found": found} for found in ("confirmed", "unknown", None)]
    attempts = [
        attempt("a", "impostor", "inconclusive", "match", facts=facts),
        attempt("a", "impostor", "inconclusive", "inconclusive"),
        attempt("b", "impostor", "mismatch", "mismatch", sent_back=["x", "y"]),
        attempt("c", "genuine", "match", "mismatch", kind="shot/dim"),
        attempt("d", "genuine", "inconclusive", "match"),
        attempt("e", "genuine", "inconclusive", "inconclusive"),
        attempt("f", "impostor", "mismatch", "inconclusive"),
        attempt("g", "genuine", "match", None),
        attempt("a", "impostor", "mismatch", "mismatch", describe_first=True),
    ]
    text = results.tables(attempts)
    assert re.findall(r"\*\*All\*\* \| (.*) \|", text) == [
        "7 | 3 | 1 | 1 | 1 | 1 | 1 | 1 | 1 | 1 | 2 | 14",
        "1 | 1 | 1 | 0 | 0 | 0 | 0 | 0 | 0 | 0 | 0 | 2",
    ]
    assert "| shot/dim | 1 | 0 | 0 | 0 | 1 |" in text
    assert text.endswith("left out: 1.")


def test_a_part_resumes_and_shows_nothing_of_the_label(model, tmp_path, capsys):
    case = next(case for case in deal(1, kinds=["facts/former"]) if not case.photo)
    model.script("final_answer('yes')", "final_answer({'verdict': 'inconclusive', 'reason': 'Not read.'})")
    command = ["--only", case.id, "--part", "1/2", "--results", str(tmp_path / "runs.jsonl")]
    main(command)
    main(command)
    line = json.loads((tmp_path / "runs.jsonl").read_text())
    assert (line["verdict"], line["calls"], len(line["sent_back"])) == ("inconclusive", 2, 1)
    shown = capsys.readouterr().out + model.requests[-1].text
    assert case.facts[0].text in shown
    assert not any(label in shown for label in (case.truth, case.kind, case.why))


def test_a_description_is_made_from_the_photo_alone_and_joins_the_instructions(model, tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "guest.jpg")
    model.script(completion("A plain black square."))
    settings = Settings(instructions="Be brief.")
    instructions = told(describe(tmp_path / "guest.jpg", settings), settings).instructions
    (request,) = model.requests
    assert len(request.images) == 1 and "Be brief." not in request.text
    assert instructions.startswith("Be brief.") and instructions.endswith("A plain black square.")


@pytest.mark.parametrize(
    ("arguments", "cause"), [("--part 5/4", "like 1/4"), ("--kind hats", "No such kind"), ("--only 2-001", "2-001")]
)
def test_bad_arguments_are_named(arguments, cause, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["--list", *arguments.split()])
    assert cause in capsys.readouterr().err
