import shutil
from pathlib import Path

import pytest
from PIL import Image

import browser_agent
from browser_agent import SetupError
from browser_agent.identity.gallery import Gallery
from tests.support.processes import run_cli
from tests.support.servers import FIXTURES, completion

GALLERY, GUEST = FIXTURES / "demo/gallery", FIXTURES / "guests/guest-01.jpg"
ARTICLE = "<h1>Night Heron</h1><p>A female hero.<div style=height:3000px></div><p>She wears a “silver”\n <b>circlet</b>.<p hidden>She flies."


def trait(agrees, **more):
    return {"trait": "emblem", "expected": "flame", "observed": "an emblem", "agrees": agrees, **more}


def verdict(kind="match", source="gallery:Kiln Warden", quote="", **changes):
    fields = {
        "appearance": ["A red suit."],
        "traits": [trait(kind != "mismatch")],
        "verdict": kind,
        "reason": "It fits.",
        "evidence": [{"source": source, "quote": quote}],
    }
    return f"final_answer({fields | changes!r})"


@pytest.mark.parametrize(("kind", "status"), [("match", 0), ("mismatch", 4), ("inconclusive", 5)])
def test_a_gallery_verdict_needs_no_chrome_and_sets_the_exit_status(model, monkeypatch, kind, status):
    monkeypatch.setenv("BROWSER_AGENT_CHROME", "/missing")
    model.script(verdict(kind, "gallery:kiln_warden", appearance=["One.", "Two."]))
    done = run_cli("verify", "--claim", "KILN_warden", "--image", GUEST, GUEST, "--gallery", GALLERY, "--json")

    assert done.returncode == status
    assert done.json["answer"] == {
        "appearance": ["One.", "Two."],
        "traits": [trait(kind != "mismatch")],
        "verdict": kind,
        "resembles": None,
        "reason": "It fits.",
        "evidence": [{"source": "gallery:Kiln Warden", "quote": "", "step": 0}],
    }
    request = model.requests[0]
    assert len(request.images) == 4
    assert request.text.endswith(
        "Guest photo 1:\nGuest photo 2:" + "\nReference picture, source gallery:Kiln Warden:" * 2
    )
    assert "Gold flame on the chest" in request.text


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (verdict(source="gallery:Thistlewick"), "has not looked at gallery:Thistlewick"),
        ("look_at('gallery:Thistlewick')\n" + verdict("mismatch", "gallery:Thistlewick"), "has not looked at"),
        (verdict(source="Guest photo 1"), "has not looked at"),
        (verdict(quote="Silver flame"), "is not on gallery:Kiln Warden"),
        (verdict(evidence=[]), "at least one piece"),
        (verdict("mismatch", evidence=None), "at least one piece"),
        (verdict(photo_usable=False), "no usable photo"),
        (verdict(traits=[{"trait": "cape", "agrees": False}]), "no trait agrees"),
        (verdict(appearance=[]), "one description for each"),
        (verdict("yes"), "'match', 'mismatch' or 'inconclusive'"),
        ("final_answer('match')", "must be the verdict dict"),
        (completion("I cannot identify people."), "had no code"),
    ],
)
def test_an_unfounded_verdict_goes_back_and_is_never_a_match(model, reply, reason):
    model.script(reply, reply)
    result = browser_agent.verify("Kiln Warden", GUEST, gallery=GALLERY, max_steps=2 - reason.endswith("looked at"))
    assert (result.status, result.answer) == ("max_steps", None)
    assert reason in Path(result.run_dir, "steps.jsonl").read_text()


def test_quotes_are_checked_against_the_whole_page_as_it_was_seen(model, site):
    url, unseen = site.page(ARTICLE, "/heron"), site.page(ARTICLE, "/unseen")
    site.routes["/find"] = lambda request: f"No results for {request.query['q']}"
    echo = site.url("/find?q=wears+gold")
    refused = {
        verdict(source=unseen, quote="circlet"): "has not looked at",
        verdict(source=url, quote="a gold circlet"): "is not on",
        verdict(source=url, quote="She flies"): "is not on",
        verdict(source=url, quote="male hero"): "is not on",
        verdict(source=url): "needs a quote",
        verdict(source=echo, quote="wears gold"): "your own search",
    }
    good = verdict(source=f"{url}#costume", quote='wears a "silver" circlet')
    model.script("search_item_ctrl_f('circlet')", f"go_to({echo!r})", *refused, good)
    result = browser_agent.verify("Night Heron", GUEST, gallery=GALLERY, url=url)

    assert [reason in request.latest for reason, request in zip(refused.values(), model.requests[3:], strict=True)] == [
        True
    ] * 6
    assert (result.answer.verdict, result.answer["evidence"][0]["step"]) == ("match", 1)
    assert any("circlet" in page.read_text() for page in Path(result.run_dir, "pages").iterdir())


def test_cite_checks_evidence_on_any_task(model, site):
    url = site.page(ARTICLE)
    model.script(
        "final_answer('silver')", f"final_answer('silver', evidence=[{{'source': '{url}', 'quote': 'circlet'}}])"
    )
    result = browser_agent.run("What colour?", url=url, cite=True)
    assert "has no evidence" in model.requests[1].latest
    assert (result.answer, result.evidence) == ("silver", [{"source": url, "quote": "circlet", "step": 0}])


def test_without_a_photo_the_expected_traits_come_back_as_inconclusive(model):
    model.script(
        verdict(
            quote="gold flame", traits=[{"trait": "emblem", "expected": "flame", "observed": "flame", "agrees": True}]
        )
    )
    result = browser_agent.verify("Kiln Warden", gallery=GALLERY)
    answer = result.answer
    assert answer.notes == result.warnings
    assert 'answered "match". It was changed to "inconclusive"' in answer.notes[-1]
    assert (answer.verdict, answer.appearance) == ("inconclusive", [])
    assert answer.traits == [{"trait": "emblem", "expected": "flame", "observed": None, "agrees": None}]


def test_a_large_gallery_is_read_only_where_it_is_looked_at(model):
    folder = Path("gallery")
    folder.mkdir()
    for number in range(1000):
        (folder / f"hero {number:03}.jpg").write_text("damaged")
    for name in ("hero 007.jpg", "hero 021.jpg"):
        shutil.copy(GUEST, folder / name)
    model.script(*(f"gallery_sheet({page})" for page in range(1, 7)), verdict("mismatch", "gallery:hero 021"))
    assert browser_agent.verify("Hero 007", GUEST, gallery=folder).answer.evidence[0]["step"] == 2
    assert [len(request.images) for request in model.requests] == [2, 3, 4, 5, 6, 6, 6]
    with pytest.raises(SetupError, match=r"hero 008\.jpg is not an image"):
        browser_agent.verify("Hero 008", GUEST, gallery=folder)


def test_gallery_names_and_stray_files(tmp_path):
    pictures = [
        "Capitán_Brújula.JPG",
        "Dr. Moss/a.png",
        "Dr. Moss/._a.png",
        "Kiln Warden.png",
        "Flint Warden.png",
        "-<b>&$x.png",
        "Émile.png",
        "emile.png",
    ]
    for name in [*pictures, ".DS_Store", "Thumbs.db", "._Kiln Warden.png", "Empty/readme.pdf", "Nobody.txt"]:
        (tmp_path / "g" / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (4, 4)).save(tmp_path / "g" / name, "PNG")
    gallery = Gallery(tmp_path / "g")

    claims = ["capitan  brujula", "dr moss", "kiln-warden", "-<b>&$x", "Émile"]
    assert [len(gallery.find(claim).pictures()) for claim in claims] == [1] * 5
    assert [gallery.find(claim) for claim in ("Empty", "Nobody", "Moss", "../g/Émile")] == [None] * 4
    for claim, candidates in [("warden", "Flint Warden, Kiln Warden"), ("EMILE", "emile, Émile")]:
        with pytest.raises(SetupError, match=candidates):
            gallery.find(claim)


def test_evidence_names_the_route_that_was_open_and_a_whole_number(model, site):
    url = site.page("<p>Night Heron's shop. A cape costs 1,299.50 coins.")
    refused = [(f"{url}#/other", "A cape"), (f"{url}#/cape", "costs 1"), (f"{url}#/cape", "50 coins")]
    model.script(*(verdict(source=s, quote=q) for s, q in [*refused, (f"{url}#/cape", "costs 1,299.50")]))
    result = browser_agent.verify("Night Heron", GUEST, url=f"{url}#/cape")
    assert (result.steps, result.answer.evidence[0]["quote"]) == (4, "costs 1,299.50")


@pytest.mark.parametrize("changed", ["Heron.jpg", "Heron.txt"])
def test_a_replay_diverges_when_the_gallery_entry_has_changed(model, changed):
    Path("gallery").mkdir()
    shutil.copy(GUEST, "gallery/Heron.jpg")
    model.script(verdict(source="gallery:Heron"))
    browser_agent.verify("Heron", GUEST, gallery="gallery", record="tape")
    assert browser_agent.verify("Heron", GUEST, gallery="gallery", replay="tape").status == "done"
    with Path("gallery", changed).open("ab") as file:
        file.write(b"More")
    assert "gallery's entry differs" in browser_agent.verify("Heron", GUEST, gallery="gallery", replay="tape").error


@pytest.mark.parametrize(("name", "claim"), [("Bjørn", "bjorn"), ("Łuna", "Luna"), ("Aesir", "Æsir")])
def test_a_stroke_or_a_ligature_counts_as_an_accent(tmp_path, name, claim):
    shutil.copy(GUEST, tmp_path / f"{name}.jpg")
    assert Gallery(tmp_path).find(claim).name == name
