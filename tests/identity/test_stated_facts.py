"""`--fact` and `--trust`, from the command to the recording."""

import json
import shutil
from pathlib import Path

import pytest

import browser_agent
from browser_agent import SetupError
from browser_agent.identity.judging import ONLY_A_LISTING
from tests.support.processes import run_cli
from tests.support.servers import FIXTURES

WORKS, GALLERY, GUEST = "works for Harbour Lights", FIXTURES / "demo/gallery", FIXTURES / "guests/guest-01.jpg"


def verdict(source, quote, kind="match", finding="confirmed", **more):
    facts = [{"fact": WORKS, "finding": finding, "evidence": [{"source": source, "quote": quote}]}]
    return f"final_answer({ {'verdict': kind, 'reason': 'Listed.', 'facts': facts, **more}!r})"


def test_a_fact_is_confirmed_with_no_photo_from_a_trusted_host_and_replays(model, site):
    listing = "<table><tr><th>Name<th>Firm<tr><td>Night Heron<td>Harbour Lights<tr><td>Rime<td>Frost Co</table>"
    rumour, trusted = site.page(listing, host="localhost"), site.url("/")
    row = "Night Heron | Harbour Lights"
    model.script(verdict(rumour, row), f"go_to({trusted!r})", verdict(trusted, row))
    asked = ("--claim", "Night Heron", "--fact", WORKS, "--trust", "127.0.0.1", "--url", rumour)
    done = run_cli("verify", *asked, "--record", "tape", "--json")

    assert done.returncode == 0
    assert done.json["answer"] == {
        "appearance": [],
        "traits": [],
        "verdict": "match",
        "resembles": None,
        "reason": "Listed.",
        "evidence": [],
        "facts": [{"fact": WORKS, "finding": "confirmed", "evidence": [{"source": trusted, "quote": row, "step": 2}]}],
        "notes": [ONLY_A_LISTING],
    }
    task = model.requests[0].text
    assert (row in task, WORKS in task, "wear" in task) == (True, True, False)
    assert "only the trusted hosts count" in model.requests[1].latest

    def replayed(**options):
        return browser_agent.verify("Night Heron", url=rumour, replay="tape", **options)

    assert replayed(fact=WORKS, trust="127.0.0.1").answer == done.json["answer"]
    assert "stated facts differ" in replayed(facts=["works for Frost Co"], trust="127.0.0.1").error
    assert "trusted hosts differ" in replayed(facts=[WORKS]).error


@pytest.mark.parametrize(("replies", "kind"), [(2, "match"), (1, "inconclusive")])
def test_a_doubted_finding_stands_only_if_the_model_repeats_it(model, replies, kind):
    Path("gallery").mkdir()
    shutil.copy(GUEST, "gallery/Night Heron.jpg")
    Path("gallery/Night Heron.txt").write_text("Works for Harbour Lights (unconfirmed).")
    model.script(*[verdict("gallery:Night Heron", "Works for Harbour Lights")] * replies)
    result = browser_agent.verify("Night Heron", facts=[WORKS], gallery="gallery", no_browser=True, max_steps=replies)
    assert (result.answer.verdict, result.steps) == (kind, replies)
    assert '"unconfirmed"' in result.warnings[0]


def test_a_run_that_ends_on_a_refused_verdict_says_why(model):
    model.script(verdict("gallery:Kiln Warden", "Gold flame on the chest", finding="unknown"))
    result = browser_agent.verify("Kiln Warden", facts=[WORKS], gallery=GALLERY, no_browser=True, max_steps=1)
    assert (result.status, f'"{WORKS}" is not' in result.error) == ("max_steps", True)


def test_a_trait_that_was_set_aside_and_the_resembled_entry_are_kept(model):
    traits = [{"trait": "emblem", "agrees": False, "defining": True}, {"trait": "bag", "defining": False}]
    fields = {"appearance": ["A suit."], "traits": traits, "verdict": "mismatch", "reason": "No."}
    evidence = [{"source": "gallery:Kiln Warden"}]
    model.script(f"final_answer({fields | {'resembles': 'flint warden', 'evidence': evidence}!r})")
    result = browser_agent.verify("Kiln Warden", GUEST, gallery=GALLERY, trust="example.org")
    assert [trait.get("defining") for trait in result.answer.traits] == [None, False]
    stored = json.loads(Path(result.run_dir, "run.json").read_text())
    assert [picture["source"] for picture in stored["resembled"]] == ["gallery:Flint Warden"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"facts": ["ok", " "]}, "Fact 2 is empty"),
        ({"facts": ["ok"] * 21}, "the limit is 20"),
        ({"fact": "x" * 1001}, "the limit is 1,000"),
        ({"facts": [{"employer": "x"}]}, "list of texts"),
        ({"trust": "https://example.org/staff"}, "is not a host"),
    ],
)
def test_bad_facts_and_hosts_are_refused_before_a_run(options, cause):
    with pytest.raises(SetupError, match=cause):
        browser_agent.verify("Night Heron", **options)
