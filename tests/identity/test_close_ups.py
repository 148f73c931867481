import io
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import ExifTags, Image, ImageStat

import browser_agent
from browser_agent import ActionFailed, BrowserAgent, Settings
from browser_agent.core.regions import region_of
from browser_agent.core.rules import CURRENT_RULES, RULES
from browser_agent.storage.folder import StoredRun
from tests.support.servers import Http

BADGE = (0.7, 0.1, 0.72, 0.2)
INCONCLUSIVE = {"appearance": ["A badge."] * 3, "verdict": "inconclusive", "reason": "Too little is seen."}


def region(*arguments, **keywords):
    return region_of("Guest photo 1", arguments, keywords)


def test_a_box_is_four_fractions_and_anything_else_is_told_so():
    assert region(BADGE) == region(*BADGE) == region(box=list(BADGE)) == BADGE
    assert region() == region((-0.02, 0, 1.05, 1)) == (0, 0, 1, 1)
    for box, reason in [
        ((0.5, 0.5, 0.2, 0.2), "is empty"),
        ((0.1, 0.2, 0.3), "four numbers"),
        ("the badge", "four numbers"),
        ((100, 200, 500, 900), "outside"),
        ((0, 0, float("nan"), 1), "outside"),
    ]:
        with pytest.raises(ActionFailed, match=f'{reason}.*look_at."Guest photo 1", .left, top'):
            region(box)
    with pytest.raises(ActionFailed, match="not given by zoom"):
        region(zoom=2)


def photo():
    """Its badge has stripes so fine that the model's copy shows plain grey."""
    image = Image.new("RGB", (4000, 400), "red")
    for x in range(2800, 2880):
        image.paste("white" if x % 2 else "black", (x, 40, x + 1, 80))
    return image


def on_its_side():
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "A camera"
    photo().rotate(90, expand=True).save(file, "JPEG", exif=exif, quality=95)
    return file.getvalue()


def shown_by(result):
    run = StoredRun(Path(result.run_dir))
    return [(picture, Image.open(run.path / picture.path)) for step in run.steps() for picture in step.pictures]


def shows_stripes(image):
    return ImageStat.Stat(image).stddev[1] > 60 and 100 < ImageStat.Stat(image).mean[1] < 160


def test_a_close_up_comes_from_the_original_with_no_chrome_and_replays(model, site, tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER_AGENT_CHROME", "/missing")
    (tmp_path / "gallery").mkdir()
    (tmp_path / "gallery/Night Heron.jpg").write_bytes(on_its_side())
    site.routes["/guest.jpg"] = Http(on_its_side(), headers={"Content-Type": "image/jpeg"})
    photos = ["gallery/Night Heron.jpg", site.url("/guest.jpg"), photo()]
    names = ["Guest photo 1", "photo 2", "guest_photo_3", "gallery:night heron"]
    as_evidence = INCONCLUSIVE | {"evidence": [{"source": "Guest photo 1", "quote": ""}]}
    refused = {
        f"look_at('guest photo', {BADGE})": 'pictures: "Guest photo 1", "Guest photo 2", "Guest photo 3".',
        f"look_at('badge', {BADGE})": 'takes a box. Write look_at("Guest photo 1", (left',
        f"look_at('gallery:Night Heron', {BADGE}, picture=2)": "has 1 picture",
        f"final_answer({as_evidence})": "has not looked at Guest photo 1",
    }
    model.script(f"for name in {names}: look_at(name, {BADGE})", *refused, f"final_answer({INCONCLUSIVE})")
    result = browser_agent.verify("Night Heron", photos, gallery="gallery", record="tape")

    pictures = shown_by(result)
    assert [picture.source for picture, _ in pictures] == [None, None, None, "gallery:Night Heron"]
    assert [shows_stripes(image) and not image.getexif() for _, image in pictures] == [True] * 4
    label = "Close-up of Guest photo 2: left 0.7, top 0.1, right 0.72, bottom 0.2, enlarged from 80×40 pixels"
    assert label in model.requests[1].latest
    for reason, request in zip(refused.values(), model.requests[2:], strict=True):
        assert reason in request.latest
    assert len(site.received) == 1

    replayed = browser_agent.verify("Night Heron", photos, gallery="gallery", replay="tape")
    assert (replayed.status, len(shown_by(replayed)), len(site.received)) == ("done", 4, 1)

    # The rules before these took no box, so under them the first step fails.
    monkeypatch.setitem(RULES, CURRENT_RULES.number, replace(CURRENT_RULES, looks_closely=False))
    assert browser_agent.verify("Night Heron", photos, gallery="gallery", replay="tape").status == "diverged"


def test_a_later_turn_has_the_original_or_says_that_it_has_not(model):
    look = f"look_at('Task image 1, from earlier', {BADGE})\nlook_at('image', {BADGE})\nfinal_answer(1)"
    model.script("final_answer(0)", look, look)
    with BrowserAgent(Settings(no_browser=True, session="door")) as agent:
        agent.run("Remember this.", images=[photo()])
        _, (_, same_agent) = shown_by(agent.run("What is on the badge?"))
    _, (picture, other_agent) = shown_by(browser_agent.run("And now?", no_browser=True, session="door"))

    assert (shows_stripes(same_agent), shows_stripes(other_agent)) == (True, False)
    assert picture.label.startswith("Close-up of Task image 1, from the reduced copy that was kept:")
