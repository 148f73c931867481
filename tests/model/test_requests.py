"""How requests are laid out for prompt caches, and how each family of models is shown a screenshot."""

import json
from pathlib import Path

import pytest
from PIL import Image

from browser_agent import BrowserAgent, Settings
from browser_agent.browser.page.observing import Observation
from browser_agent.cli.eye_test import try_model
from browser_agent.core.images import Picture, Screenshot, encode
from browser_agent.core.screen import Size
from browser_agent.errors import SetupError
from browser_agent.model.calling import ask
from browser_agent.model.families import cache_marker
from browser_agent.model.providers import build_model
from browser_agent.model.sight import Sight
from browser_agent.model.transcript import Entry, Transcript, pictures_in, text_in
from browser_agent.net.route import Route
from tests.support.caches import anthropic_cache, openai_cache

BLANK = encode(Image.new("RGB", (1280, 900), "white"))


def entry(number, output="", drawn=False, pictures=()):
    page = Observation(f"https://a.example/{number}", "A page", controls="[1] link\n" * 100, drawn=drawn)
    reply = f"Step {number} follows from the last one.\n```python\nclick(Ref({number}))\n```"
    return Entry(reply, output, page=page, screenshot=Screenshot(BLANK, "Screenshot"), pictures=list(pictures))


@pytest.mark.parametrize(("name", "cache"), [("gpt-6.1-sol", openai_cache), ("claude-sonnet-5-5", anthropic_cache)])
def test_what_is_written_to_the_cache_is_read_by_the_next_request(model, name, cache):
    model.respond, client = lambda _: "pass", build_model(name, Settings(), Route())
    transcript, cache, charges = Transcript("System. " * 300, [], "Task. " * 300, []), cache(), []
    transcript.opening = entry(0)
    for number in range(1, 13):
        ask(client, transcript.messages(), cache_marker(name))
        charges.append(cache.charge(model.requests[-1].body))
        transcript.add(entry(number, "long " * 1000 if number in (3, 6, 7) else "short"))
    assert [read for _, read, _ in charges[1:]] == [read + written for _, read, written in charges[:-1]]
    total, read, written = charges[-1]
    assert total - read - written < 1900  # The latest observation and its screenshot.


@pytest.mark.parametrize(
    ("name", "marker"),
    [
        ("openai/gpt-5.6-luna", "prompt_cache_breakpoint"),
        ("gpt-5-6", "prompt_cache_breakpoint"),
        ("gpt-6-astra", "prompt_cache_breakpoint"),
        ("us.anthropic.claude-opus-5", "cache_control"),
        *(
            (name, None)
            for name in ("gpt-4o", "gpt-5-2025-08-07", "gpt-5.5", "gpt-35-turbo", "gpt-oss-120b", "gemini-3.8-flash")
        ),
    ],
)
def test_only_models_that_know_a_marker_get_it(name, marker):
    assert cache_marker(name) == marker


def test_the_screenshot_before_is_sent_only_where_the_page_is_drawn():
    transcript, counts = Transcript("System", [], "Task", []), []
    for number, drawn in enumerate([False, False, True, True, False]):
        transcript.add(entry(number, drawn=drawn))
        counts.append(len(pictures_in(transcript.messages())))
    assert counts == [1, 1, 2, 2, 1]


def test_unchanged_text_is_not_repeated_beside_a_long_output():
    page = Observation("https://a.example/", text="In view")
    told = [
        Entry(output="x" * size, page=page, is_text_unchanged=same).describe()
        for size, same in [(5000, True), (5000, False), (50, True)]
    ]
    assert ["In view" in text for text in told] == [False, True, True]
    assert "(as before)" in told[0]


def test_with_room_for_one_picture_the_tasks_own_is_kept_and_the_model_told():
    transcript = Transcript("System", [], "Task", [Picture(BLANK, "Guest photo")])
    transcript.add(entry(1))
    sent = Sight("any", most_pictures=1).fit(transcript.messages())
    assert [picture.label for picture in pictures_in(sent)] == ["Guest photo"]
    assert "No screenshot" in text_in(sent)


@pytest.mark.parametrize(
    ("name", "setting", "viewport", "sent", "extent"),
    [
        ("gpt-6.1-sol", "auto", (1280, 900), (1280, 900), (1280, 900)),
        ("gpt-4o", "auto", (1280, 900), (1280, 900), (1092, 768)),
        ("gpt-5-mini", "auto", (1280, 900), (1280, 900), (1280, 900)),
        ("claude-sonnet-4-6", "auto", (1280, 900), (1280, 900), (1280, 900)),
        ("claude-sonnet-4-6", "auto", (1920, 1080), (1456, 819), (1456, 819)),
        ("google/gemini-3.8-flash", "auto", (1280, 900), (1280, 900), (1000, 1000)),
        ("Qwen/Qwen3-VL-8B-Instruct", "auto", (1280, 900), (1280, 900), (1000, 1000)),
        ("qwen2.5vl", "auto", (1280, 900), (1176, 827), (1176, 827)),
        ("qwen/qwen-2.5-vl-7b-instruct", "auto", (1280, 900), (1176, 827), (1176, 827)),
        ("gpt-5-2", "auto", (1280, 900), (1280, 900), (1280, 900)),
        ("gpt-5-2025-08-07", "auto", (1280, 900), (1280, 900), (1092, 768)),
        ("gemini-3.8-flash", "pixels", (1280, 900), (1280, 900), (1280, 900)),
        ("doorman", "grid", (1280, 900), (1280, 900), (1000, 1000)),
        ("doorman", "640x450", (1280, 900), (1280, 900), (640, 450)),
    ],
)
def test_each_family_is_told_its_own_units(name, setting, viewport, sent, extent):
    sight = Sight(name, setting)
    shown = sight.shown(Screenshot(encode(Image.new("RGB", viewport)), "Screenshot"))
    assert (shown.open().size, sight.units(Size(*viewport)).extent) == (sent, extent)
    assert ("0 to 1000" if extent == (1000, 1000) else "{}×{}".format(*extent)) in shown.label


def test_a_point_on_a_grid_lands_and_is_kept_by_a_recording_and_a_routine(model, site):
    canvas = (
        "<canvas width=800 height=600 style='position:fixed;inset:0' onclick='ev(`${event.x},${event.y}`)'></canvas>"
    )
    url = site.page(f"{canvas}<b style='position:fixed;left:400px;top:150px;pointer-events:none'>Mark</b>")
    model.script(
        "click(Point(250, 500))",
        "mark = Text('Mark')\nclick(Point(mark.x, mark.y + 100) + (0, 150))",
        "final_answer('ok')",
    )
    with BrowserAgent(Settings(model="gemini-3.8-flash", viewport="800x600", record="tape")) as agent:
        result = agent.run("Click", url=url, learn="clicks.py")
    assert site.events == ["200,300", "400,300"]
    assert "Clicked (250, 500)" in model.requests[1].latest
    assert {image.size for image in model.requests[1].images} == {(800, 600)}
    assert json.loads(Path(result.run_dir, "run.json").read_text())["viewport"] == [800, 600]
    with BrowserAgent(Settings(replay="tape")) as agent:
        replayed = agent.run("Click", url=url)
    assert (replayed.status, json.loads(Path(replayed.run_dir, "run.json").read_text())["not_recorded"]) == ("done", [])
    with BrowserAgent() as agent:
        repeated = agent.routine("clicks.py")
    assert site.events[2:] == ["200,300", "400,300"]
    assert Image.open(Path(repeated.run_dir, "screenshots/000.jpg")).size == (800, 600)


def pointing_at_the_disc(extent):
    def respond(request):
        (image,) = request.images
        left, top, right, bottom = image.getchannel("G").point(lambda value: 255 * (value > 200)).getbbox()
        x, y = (left + right) / 2 / image.width, (top + bottom) / 2 / image.height
        return f"final_answer(['red', {round(x * extent[0])}, {round(y * extent[1])}])"

    return respond


@pytest.mark.parametrize(
    ("name", "extent", "remedy"),
    [
        ("gemini-3.8-flash", (1000, 1000), None),
        ("doorman", (1280, 900), None),
        ("doorman", (1000, 1000), "--coordinates grid"),
        ("qwen3-vl", (1280, 900), "--coordinates pixels"),
        ("doorman", (640, 450), "--coordinates 640x450"),
    ],
)
def test_doctor_tests_pointing_and_names_the_setting(model, name, extent, remedy):
    model.respond = pointing_at_the_disc(extent)
    if remedy:
        with pytest.raises(SetupError, match=remedy):
            try_model(Settings(model=name), 60)
    else:
        assert "pointed within" in try_model(Settings(model=name, record="tape"), 60)
        assert not Path("tape").exists()
