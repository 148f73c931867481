import base64
import io
import json
import os
import shutil

import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service

from browser_agent.core.images import Picture, encode
from browser_agent.errors import SetupError
from browser_agent.results import Divergence, Mark, Result, Step, Usage
from browser_agent.storage.citations import citation_of
from browser_agent.storage.comparison import comparison_of
from browser_agent.storage.folder import QuotePicture
from browser_agent.storage.html import template_environment
from browser_agent.storage.report import BatchRow, write_report
from browser_agent.storage.shown_data import answer_blocks
from browser_agent.storage.trouble import troubles_of

ARTICLE = "https://codex.example/kiln-warden"
PORTRAIT = "https://codex.example/kiln-warden.jpg"


def jpeg(colour, size=(1280, 900)):
    return encode(Image.new("RGB", size, colour))


BEFORE, AFTER = jpeg("white"), jpeg("grey")
GUEST = Picture(jpeg("red", (480, 640)), "Guest photo")
GALLERY = Picture(jpeg("green", (480, 640)), "Gallery view", "gallery:Kiln Warden")
FOUND = Picture(jpeg("blue", (480, 640)), "Portrait", PORTRAIT)
UNCITED = Picture(jpeg("black", (480, 640)), "Someone else", "https://codex.example/other.jpg")


def observed(in_view, output=""):
    return f"<untrusted>\nOutput:\n{output}\nURL: {ARTICLE}\nTitle: Codex\nControls in view:\n{in_view}\n</untrusted>"


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, folder, width=1280, scheme="light"):
        self.visit(write_report(folder.path), width, scheme=scheme)

    def visit(self, report, width=1280, height=800, scheme="light", scripts=True):
        self.driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.driver.get(report.as_uri())
        # Chrome logs script errors, and whatever the content security policy blocks.
        assert self.driver.get_log("browser") == []

    def each(self, selector, attribute):
        script = "return [...document.querySelectorAll(arguments[0])].map(element => element[arguments[1]])"
        return self.driver.execute_script(script, selector, attribute)

    def text(self, selector):
        return " ".join(" ".join(self.each(selector, "innerText")).split())

    def pictures(self, selector):
        return [base64.b64decode(source.partition(",")[2]) for source in self.each(f"{selector} img", "src")]

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def box(self, selector):
        return self.driver.execute_script("return arguments[0].getBoundingClientRect()", self.find(selector))

    def is_on_first_screen(self, selector):
        """Whether there are such elements, and each is wholly in view at a size that can be made out."""
        script = """const boxes = [...document.querySelectorAll(arguments[0])].map(each => each.getBoundingClientRect());
            return boxes.length > 0 && boxes.every(box => box.top >= 0 && box.bottom <= innerHeight
                && box.left >= 0 && box.right <= innerWidth && Math.min(box.width, box.height) >= 16)"""
        return self.driver.execute_script(script, selector)

    def colours(self, selector):
        """As drawn, at the middle of each."""
        script = """return [...document.querySelectorAll(arguments[0])].map(each => each.getBoundingClientRect())
            .map(box => [box.x + box.width / 2, box.y + box.height / 2])"""
        screen = Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).convert("RGB")
        return [screen.getpixel(tuple(map(int, middle))) for middle in self.driver.execute_script(script, selector)]

    def press(self, keys):
        ActionChains(self.driver).send_keys(keys).perform()
        return self.driver.execute_script("return document.activeElement.id")


@pytest.fixture(scope="module")
def page():
    options = webdriver.ChromeOptions()
    for flag in ("--headless=new", "--disable-background-networking", "--disable-component-update", "--no-first-run"):
        options.add_argument(flag)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, Service(shutil.which("chromedriver"))) as driver:
        yield Page(driver)


@pytest.fixture
def browsed(start_run):
    """Starts a run that has opened a page, clicked through to an article, and failed at something there."""

    def start(**info):
        folder = start_run(**info)
        before, after = folder.add_file("before.jpg", BEFORE), folder.add_file("after.jpg", AFTER)
        folder.add_step(Step(number=0, url="https://codex.example/", screenshot=before))
        click = Step(
            number=1,
            thought="Open the article.",
            code='click("Kiln Warden")',
            output="Clicked.",
            observation=observed("[1] link Costume\nText in view:\nHe has a flame emblem.\nRival: Rimewright"),
            url=ARTICLE,
            title="The Cape Codex",
            screenshot=after,
            marked_screenshot=before,
            marks=[Mark(x=320, y=450, width=200, height=100, label="click")],
            seconds=2.5,
            usage=Usage(input_tokens=1200, output_tokens=30),
            cost_usd=0.004,
        )
        folder.add_step(click)
        pictures = [folder.add_picture(FOUND), folder.add_picture(UNCITED)]
        folder.add_step(Step(number=2, error="No such link.", console_errors=["x is undefined"], pictures=pictures))
        return folder

    return start


def finish(folder, answer="Rimewright", status="done", **result):
    folder.finish(Result(status=status, answer=answer, steps=2, **result), 75)
    return folder


def verdict(*evidence, **fields):
    pieces = [{"source": source, "quote": quote, "step": step} for source, quote, step in evidence]
    return {"verdict": "mismatch", "reason": "Wrong emblem.", "appearance": ["A red top."], "evidence": pieces} | fields


def test_the_answer_comes_first_with_the_facts_of_the_run(page, browsed):
    usage = Usage(input_tokens=12000, output_tokens=34)
    page.open(finish(browsed(images=[GUEST]), usage=usage, cost_usd=0.0123))
    assert page.text("#answer") == "Rimewright"
    for fact in ("Find the rival", "Done", "test-model", "1 min 15 s", "12,000 in, 34 out", "$0.0123"):
        assert fact in page.text("#summary")
    assert page.box("#answer")["bottom"] < page.box("#images")["top"] < page.box("#steps")["top"]
    assert page.pictures("#images") == [GUEST.jpeg]
    assert page.each("#saved-replies, #not-recorded, #evidence", "id") == []


@pytest.mark.parametrize("answer", [{"name": "Brújula", "allies": [1, None]}, False, 0, []])
def test_other_answers_are_shown_as_json(page, start_run, answer):
    page.open(finish(start_run(), answer))
    assert page.each("#answer pre", "innerText") == [json.dumps(answer, indent=2, ensure_ascii=False)]


def test_rows_are_a_table_in_which_untraced_values_are_marked(page, start_run):
    rows = [{"Boat": "<b>Tern</b>", "m/s ü": 4}, {"Boat": "Skua", "Crew": ["Pilot", "Cook"]}]
    unsupported = ["/total", "/boats/0/m~1s ü", "/boats/1/Crew/1"]
    page.open(finish(start_run(), {"boats": rows, "total": 2}, unsupported=unsupported), width=390)
    assert page.each("#answer th", "innerText") == ["Boat", "m/s ü", "Crew"]
    assert page.each("#answer td:first-child", "innerText") == ["<b>Tern</b>", "Skua"]
    assert page.each("mark", "innerText") == ["2", "4", '"Cook"']
    page.find("#tracing a:nth-of-type(2)").click()
    assert page.text("mark:target") == "4"
    assert page.each("html", "scrollWidth") <= [390]


def test_of_a_long_table_the_first_rows_and_the_marked_ones_are_shown():
    (block,) = answer_blocks([{"n": number} for number in range(2500)], ["/2400/n"])
    assert (len(block.rows), block.row_count, block.rows[-1]) == (2001, 2500, [[("2400", "/2400/n")]])


def test_files_are_linked_from_a_copy_of_the_run_and_saved_rows_are_shown(page, start_run, tmp_path):
    folder = start_run()
    names = ["files/boats #1.csv", "downloads/plan.pdf"]
    for name in names:
        folder.add_file(name, b"Boat\n" + b"".join(b"Tern %d\n" % number for number in range(30)))
    files = [str(folder.path / name) for name in [*names, "files/pruned.csv"]]
    finish(folder, files=files, run_dir=str(folder.path))
    folder.path = shutil.copytree(folder.path, tmp_path / "copy")
    page.open(folder)
    assert page.each("#files a", "href") == [(folder.path / name).as_uri() for name in names]
    assert "Showing 20 of 30 rows Boat Tern 0" in page.text("#files")
    assert "pruned.csv Saved · no longer there" in page.text("#files")


def test_a_step_shows_what_was_thought_done_and_seen(page, browsed):
    page.open(finish(browsed()))
    for part in ("Open the article.", 'click("Kiln Warden")', "Clicked.", "The Cape Codex", ARTICLE, "2.5 s", "1,200"):
        assert part in page.text("#step-1")
    assert "[1] link Costume" not in page.text("#step-1")
    page.find("#step-1 summary").click()
    assert "[1] link Costume" in page.text("#step-1")
    assert "No such link. Console errors x is undefined" in page.text("#step-2")
    assert page.pictures("#step-2") == [FOUND.jpeg, UNCITED.jpeg]


@pytest.mark.parametrize("width", [1280, 375])
def test_the_target_is_outlined_on_the_page_before_the_action(page, browsed, width):
    page.open(finish(browsed()), width)
    assert page.pictures("#step-1") == [BEFORE, AFTER]
    assert page.pictures(".picture:has(.marks)") == [BEFORE]
    picture, target = page.box("#step-1 img"), page.box("#step-1 .target")
    scale = 1280 / picture["width"]
    edges = [(target[edge] - picture["left"]) * scale for edge in ("left", "right")]
    edges += [(target[edge] - picture["top"]) * scale for edge in ("top", "bottom")]
    assert edges == pytest.approx([320, 520, 450, 550], abs=12)


def test_a_picture_is_embedded_once_and_shown_everywhere(page, browsed):
    folder = browsed()
    folder.add_step(Step(number=3, screenshot=folder.add_file("copy.jpg", BEFORE)))
    page.open(folder)
    assert (folder.path / "report.html").read_bytes().count(base64.b64encode(BEFORE)) == 1
    assert page.pictures("main").count(BEFORE) == 3
    assert all(page.each("main img", "naturalWidth"))


def test_a_running_run_and_a_killed_run_show_their_steps_so_far(page, browsed, kill_run):
    folder = browsed()
    with (folder.path / "steps.jsonl").open("a") as steps:
        steps.write('{"number": 3, "thou')
    page.open(folder)
    for fact in ("Still running", "No answer yet", "1,200 in, 30 out", "$0.0040"):
        assert fact in page.text("#summary")
    kill_run(folder)
    page.open(folder)
    assert page.text("#status") == "Killed"
    assert page.each(".step", "id") == ["step-0", "step-1", "step-2"]


def test_a_failed_check_with_no_steps_has_no_verdict(page, start_run):
    page.open(finish(start_run(kind="verify", images=[GUEST]), None, "failed", error="The model refused."))
    assert [page.text(part) for part in ("#status", "#answer", "#error")] == [
        "Failed",
        "No verdict.",
        "The model refused.",
    ]
    assert "no steps" in page.text("#steps")
    assert page.pictures("#guest") == [GUEST.jpeg]


def test_saved_replies_and_unrecorded_requests_are_disclosed(page, browsed):
    folder = browsed(not_recorded=["GET https://ads.example/pixel"])
    folder.add_step(Step(number=3, saved_reply=True))
    page.open(folder)
    assert "1 of the 3 replies in this run came from a recording" in page.text("#saved-replies")
    assert page.each("#not-recorded", "open") == [False]
    assert page.each("#not-recorded pre", "textContent") == ["GET https://ads.example/pixel"]
    page.open(finish(folder, saved_replies=2))
    assert "Every reply" in page.text("#saved-replies")


def test_only_pictures_inside_the_run_folder_are_embedded(start_run, tmp_path):
    folder = start_run()
    outside = tmp_path / "outside.jpg"
    outside.write_bytes(BEFORE)
    (folder.path / "link.jpg").symlink_to(outside)
    (folder.path / "loop.jpg").symlink_to("loop.jpg")
    paths = [str(outside), "../../../outside.jpg", "link.jpg", "loop.jpg", "gone.jpg", "run.json", ".", "a\0b"]
    for number, path in enumerate(paths, 1):
        folder.add_step(Step(number=number, screenshot=path))
    html = write_report(folder.path).read_text(encoding="utf-8")
    assert ";base64," not in html
    assert html.count("This picture is missing") == len(paths)


def filled_with(text, start_run, url):
    """A run with `text` in every place that a page, a model or a user can write to."""
    folder = start_run(text, kind="verify", url=url, images=[Picture(GUEST.jpeg, text)], not_recorded=[text])
    folder.info.routine = folder.info.repair = text
    folder.info.inputs, folder.info.warnings = {text: text}, [text]
    screenshot = folder.add_file("page.jpg", BEFORE)
    step = Step(
        number=1,
        line=1,
        url=url,
        screenshot=screenshot,
        marked_screenshot=screenshot,
        marks=[Mark(x=1200, y=0, width=500, height=10, label=text)],
        console_errors=[text],
        pictures=[folder.add_picture(Picture(FOUND.jpeg, text, url))],
        **dict.fromkeys(["thought", "code", "output", "error", "observation", "title"], text),
    )
    folder.add_step(step)
    traits = [dict.fromkeys(["trait", "expected", "observed"], text)]
    answer = verdict((url, text, 1), reason=text, appearance=[text], resembles=text, traits=traits)
    answer |= {"notes": [text], "facts": [{"fact": text, "finding": "confirmed", "evidence": answer["evidence"]}]}
    folder.info.trust, folder.info.resembled = [text], step.pictures
    folder.info.quote_pictures = [QuotePicture(source=url, quote=text, path=screenshot, problem=text)]
    return finish(folder, answer, error=text, divergence=Divergence(step=1, line=1, reason=text))


def test_markup_stays_text_and_only_web_addresses_are_links(page, start_run):
    markup = '"\'></title></pre></svg><i class="injected">{{ 7 * 7 }}</i><script>document.title = 1</script>'
    page.open(filled_with(markup, start_run, "javascript:void('https://codex.example')"))
    assert page.each(".injected", "tagName") == []
    assert len(page.each("script", "tagName")) == 1
    assert page.each("h1, .thought, blockquote", "textContent") == [markup] * 4
    assert page.each("a:not([href^='#'])", "href") == []


def test_the_policy_blocks_scripts_that_are_not_the_reports_own(page, start_run):
    page.open(start_run())
    page.driver.execute_script(
        "document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = true'}))"
    )
    assert page.driver.execute_script("return window.ran") is None
    assert "Content Security Policy" in page.driver.get_log("browser")[0]["message"]


@pytest.mark.parametrize("width", [375, 800])
def test_long_unbroken_text_never_widens_the_page(page, start_run, width):
    page.open(filled_with("W" * 400, start_run, f"{ARTICLE}/{'w' * 400}"), width)
    page.driver.execute_script("for (const details of document.querySelectorAll('details')) details.open = true")
    assert page.each("html", "scrollWidth") == page.each("html", "clientWidth")


def test_trait_names_keep_to_one_line_on_a_phone(page, start_run):
    answer = verdict(traits=[{"trait": "chest emblem", "expected": "flame", "observed": "star", "agrees": False}])
    page.open(finish(start_run(kind="verify"), answer), 375)
    assert page.box("#traits tbody th")["height"] < 35


def test_a_verdict_shows_guest_references_traits_and_evidence(page, browsed):
    traits = [
        {"trait": "emblem", "expected": "flame", "observed": "star", "agrees": False},
        {"trait": "cape", "expected": "red", "observed": "red", "agrees": True},
        {"trait": "boots", "expected": "black", "observed": None, "agrees": None},
    ]
    evidence = [(ARTICLE, "a flame emblem", 1), (PORTRAIT, "", 2), (GALLERY.source, "wears a helmet", 0)]
    answer = verdict(*evidence, traits=traits, resembles="Flint Warden")
    page.open(finish(browsed(kind="verify", images=[GUEST, GALLERY]), answer))
    assert page.text("#verdict") == "Mismatch"
    assert "Wrong emblem. Resembles Flint Warden" in page.text("#answer")
    assert "A red top." in page.text("#appearance")
    assert page.pictures("#guest") == [GUEST.jpeg]
    assert page.pictures("#references") == [GALLERY.jpeg, FOUND.jpeg]
    assert page.box("#guest")["top"] == page.box("#references")["top"]
    assert page.text("#traits tbody") == "emblem flame star ✕ No cape red red ✓ Yes boots black – ? Unknown"
    assert page.pictures(".citation") == [AFTER, FOUND.jpeg, GALLERY.jpeg]
    assert page.each(".citation a[href^='#']", "hash") == ["#step-1", "#step-2"]
    assert "Given with the task" in page.text(".citation:last-child")


@pytest.mark.parametrize(
    ("code", "in_view", "is_shown"),
    [
        ('click("No thanks")\nlook_at(Point(9, 9))', "", True),
        ('look_at(Point(9, 9))\nclick("No thanks")', "", False),
        ("look_at(Point(9, 9))", '20 control(s) are hidden under "Newsletter".', False),
    ],
)
def test_a_part_of_a_page_stands_in_for_a_reference_only_if_no_pop_up_dimmed_it(browsed, code, in_view, is_shown):
    folder = browsed(kind="verify", images=[GUEST])
    cut_out = folder.add_picture(Picture(BEFORE, f"The page around (9, 9), source {ARTICLE}", ARTICLE))
    step = Step(number=3, url=ARTICLE, screenshot="after.jpg", code=code, observation=in_view, pictures=[cut_out])
    citations = [citation_of({"source": ARTICLE, "step": 3}, folder.info, [step])]
    comparison = comparison_of(folder.info, [step], citations, None, str)
    assert (comparison.references, comparison.enlarged) == ([], [cut_out] if is_shown else [])


def test_with_no_reference_picture_the_quote_stands_there_and_no_screenshot(page, browsed):
    rival = ("https://codex.example/rimewright", "an ice crown", 1)
    answer = verdict(rival, (ARTICLE, "a flame emblem", 1), resembles="Rimewright")
    page.open(finish(browsed(kind="verify", images=[GUEST]), answer))
    assert page.pictures("#comparison") == [GUEST.jpeg]
    assert f"“a flame emblem” {ARTICLE} No reference picture." in page.text("#listing")
    assert "Rimewright (the run has no picture)" in page.text("#answer")


SCREENS = [(1366, 657), (390, 664), (360, 640)]
LONG = "A guest who gives a very long account of who they are and why they came. " * 12
LISTING = jpeg("yellow", (1000, 420))


def portraits(label, source, *colours):
    return [Picture(jpeg(colour, (480, 640)), label, source) for colour in colours]


def handed_on(folder, tmp_path, row=None):
    """The report in a copy of the folder that it was written to, once that and the run are gone."""
    write_report(folder.path, tmp_path / "out/rows/7 #a.html", row)
    shutil.copytree(tmp_path / "out", tmp_path / "copy")
    shutil.rmtree(tmp_path / "out")
    shutil.rmtree(folder.path)
    return tmp_path / "copy/rows/7 #a.html"


def test_the_verdict_and_every_picture_to_compare_are_on_the_first_screen(page, start_run, tmp_path):
    guests = portraits("Guest photo", None, "red", "maroon", "pink")
    entry = portraits("Reference picture", GALLERY.source, "green", "lime", "olive", "teal")
    other = portraits("Reference picture", "gallery:Flint Warden", "silver", "navy")
    close_up = Picture(jpeg("orange", (300, 300)), "Close-up of Guest photo 1: the emblem")
    folder = start_run(LONG, kind="verify", images=[*guests, *entry], warnings=[LONG, "Another."])
    folder.info.resembled = list(map(folder.add_picture, other))
    looked_at = list(map(folder.add_picture, [close_up, entry[0], other[0]]))
    folder.add_step(Step(number=1, saved_reply=True, pictures=looked_at))
    traits = [{"trait": "emblem", "agrees": False}, {"trait": "boots", "agrees": False, "defining": False}]
    evidence = [(GALLERY.source, "", 0), (other[0].source, "", 1)]
    finish(folder, verdict(*evidence, reason=LONG, notes=[LONG], resembles="Flint Warden", traits=traits))
    report = handed_on(folder, tmp_path, BatchRow(f"{LONG}.csv", 7, "door-7", "../summary.html"))
    for (width, height), scripts in zip(SCREENS, [True, False, True], strict=True):
        page.visit(report, width, height, scripts=scripts)
        for part in ("#row a", "#row b", "#saved-replies", "h1", "#verdict", "#comparison .pixels"):
            assert page.is_on_first_screen(part), (part, width, scripts)
        assert page.each("html", "scrollWidth") == page.each("html", "clientWidth")
    shown = [page.pictures(side) for side in ("#guest", "#references", "#resembled")]
    assert shown == [[picture.jpeg for picture in side] for side in (guests, entry, other)]
    assert page.each(".set-aside th", "innerText") == ["boots\nSet aside by the model as not defining"]
    assert page.text("#answer #notes") == LONG.strip()
    assert (page.pictures("#close-ups"), page.each("#guest a", "hash")) == ([close_up.jpeg], ["#close-ups"])
    page.find(".claim summary").click()
    assert page.each("h1", "scrollHeight") == page.each("h1", "clientHeight")


def test_stated_facts_show_their_findings_and_highlighted_evidence(page, start_run, tmp_path):
    stated = ["gives a talk", "works for Harbour Lights", "wrote a book"]
    folder = start_run("Night Heron", kind="verify", facts=stated, trust=["*.example"])
    screenshot = folder.add_file("page.jpg", BEFORE)
    folder.add_step(Step(number=0, url=ARTICLE, screenshot=screenshot, observation=observed("Talk")))
    talk, former, lost = ({"source": ARTICLE, "quote": quote, "step": 0} for quote in ("Talk", "Formerly", "Left"))
    folder.info.quote_pictures = [
        QuotePicture(source=ARTICLE, quote="Talk", path=folder.add_file("a.jpg", AFTER), shows="text"),
        QuotePicture(source=ARTICLE, quote="Formerly", path=folder.add_file("b.jpg", LISTING)),
        QuotePicture(source=ARTICLE, quote="Left", problem="The page had changed."),
    ]
    findings = zip(stated, ["confirmed", "contradicted", "unknown"], [[talk], [former, lost], []], strict=True)
    facts = [dict(zip(["fact", "finding", "evidence"], each, strict=True)) for each in findings]
    report = handed_on(finish(folder, {"verdict": "mismatch", "reason": LONG, "facts": facts}), tmp_path)
    for width, height in SCREENS:
        page.visit(report, width, height)
        assert page.is_on_first_screen("#verdict, #listing img")
    assert page.pictures("#comparison") == [LISTING]
    assert page.each("#comparison .missing, #stated-facts a[href^='#step']", "id") == []
    assert page.text("#fact-list") == "✓ Confirmed {} ✕ Contradicted {} ? Unknown {}".format(*stated)
    assert [page.pictures(f"#fact-{number}") for number in (1, 2, 3)] == [[AFTER], [LISTING], []]
    assert "The source's kept text" in page.text("#fact-1")
    assert "No highlighted picture. The page had changed." in page.text("#fact-2")
    assert page.text("#trust b") == "*.example"


@pytest.mark.parametrize(
    ("quote", "shown"),
    [
        ("night heron | Harbour Lights", (2, "screen")),
        ("Tide tables", (1, "output")),
        ("Her", None),
        ("Rejected", None),
    ],
)
def test_a_quote_leads_only_to_a_step_that_shows_it(start_run, quote, shown):
    steps = [
        Step(number=0, url=ARTICLE, screenshot="0.jpg", observation=observed("Welcome")),
        Step(number=1, url=ARTICLE, screenshot="1.jpg", output="Tide tables", observation=observed("", "Tide tables")),
        Step(number=2, url=f"{ARTICLE}#talks", screenshot="2.jpg", observation=observed("Night Heron\tHarbour Lights")),
        Step(number=3, url=PORTRAIT, screenshot="3.jpg", observation=observed("Rejected")),
    ]
    sighting = citation_of({"source": ARTICLE, "quote": quote, "step": 0}, start_run().info, steps).sighting
    assert (sighting and (sighting.step.number, sighting.where)) == shown


def test_a_quote_that_was_printed_is_marked_in_the_output(page, browsed):
    folder = browsed()
    folder.add_step(Step(number=3, url=ARTICLE, output="line\n" * 80 + "His <cape> is red."))
    quotes = ["His <cape> is", "cape> is red", "Far down the page"]
    page.open(finish(folder, evidence=[{"source": ARTICLE, "quote": quote, "step": 3} for quote in quotes]))
    assert (page.pictures("#evidence"), len(page.each("#evidence a[href^='#']", "hash"))) == ([], 2)
    assert "as the run kept it at step 3. No step shows these words." in page.text(".citation:last-child")
    assert "".join(page.each("mark", "textContent")) == "His <cape> is red"
    page.find("#evidence a[href^='#']").click()
    target, output = page.box("mark:target"), page.box("#step-3 .output")
    assert max(0, output["top"]) <= target["top"] < target["bottom"] <= min(800, output["bottom"])


def test_a_failed_check_leads_to_what_went_wrong_and_keeps_its_facts(page, browsed):
    folder = browsed(kind="verify", images=[GUEST, GALLERY], facts=["gives a talk"])
    for number, hit_nothing in [(3, True), (4, False)]:
        marks = [Mark(x=9, y=9, width=20, height=20, label="click", hit_nothing=hit_nothing)]
        folder.add_step(Step(number=number, marks=marks, marked_screenshot="after.jpg", changed_nothing=True))
    folder.add_step(Step(number=5))
    page.visit(write_report(finish(folder, None, "max_steps", error=LONG).path), 360, 640)
    assert page.is_on_first_screen(".badges a[href='#step-2'], #comparison img")
    assert page.each("#trouble a", "hash") == ["#step-2", "#step-3", "#step-4", "#step-5"]
    assert page.each(".marks text", "textContent") == ["click", "click: hit nothing", "click: no change"]
    assert page.each(".step .badge", "innerText") == ["Hit nothing", "Changed nothing"]
    assert page.text("#fact-list") == "Not checked gives a talk"


def test_an_older_runs_troubles_are_read_from_its_notes():
    missing, unchanged = f"HTTP 404 Not Found from {ARTICLE}", "No visible change on the page."
    notes = [[missing], [f"{missing}, which the page asked for in the background"], [unchanged], [unchanged]]
    steps = [Step(number=number, notes=each) for number, each in enumerate(notes)]
    assert troubles_of(steps, None) == {missing: [0], "Nothing on the page changed.": [2, 3]}


def test_with_scripts_off_every_picture_is_drawn_and_a_repeat_costs_little(page, start_run):
    folder, noisy = start_run(), Image.effect_noise((1280, 900), 20).convert("RGB")
    noisy.paste("blue", (540, 350, 740, 550))
    screenshot = folder.add_file("page.jpg", encode(noisy))
    folder.add_step(Step(number=1, screenshot=screenshot))
    once = write_report(folder.path).stat().st_size
    for number in range(2, 6):
        folder.add_step(Step(number=number, screenshot=screenshot))
    page.visit(report := write_report(folder.path), 390, 2800, scripts=False)
    assert page.colours(".pixels") == [pytest.approx((0, 0, 255), abs=12)] * 5
    assert report.stat().st_size < 1.25 * once


def test_a_report_that_is_handed_on_has_its_files_and_names_no_folder_of_ours(page, start_run, tmp_path):
    folder, secret = start_run(routine=str(tmp_path / "book.py")), tmp_path / "private.txt"
    secret.write_text("Not the run's.")
    files = [str(folder.path / folder.add_file("downloads/plan #1.pdf", b"A plan")), str(secret)]
    (link := folder.path / "downloads/link.txt").symlink_to(secret)
    folder.add_step(Step(number=1, notes=[f"Downloaded to {files[0]}."]))
    (stale := tmp_path / "out/rows/7 #a-files/files/earlier.csv").parent.mkdir(parents=True)
    stale.touch()
    finish(folder, files=[*files, str(link)], run_dir=str(folder.path))
    report = handed_on(folder, tmp_path, BatchRow("guests.csv", 7, None, "../summary.html"))
    page.visit(report)
    (copied,) = report.parent.glob("*/*/*")
    assert (page.each("#files a", "href"), copied.read_bytes()) == ([copied.as_uri()], b"A plan")
    assert page.text("#row") == "← guests.csv Row 7"
    assert page.each("#row a", "href") == [(tmp_path / "copy/summary.html").as_uri()]
    assert str(tmp_path) not in report.read_text(encoding="utf-8")


def test_any_run_shows_the_evidence_that_it_cites(page, browsed):
    page.open(finish(browsed(), evidence=[{"source": ARTICLE, "quote": "Rival: Rimewright", "step": 1}]))
    assert page.text("blockquote") == "Rival: Rimewright"
    assert "Not checked: the model's judgement" in page.text("#evidence")
    assert page.each(".citation a[target]", "href") == [ARTICLE]
    page.find(".citation a[href^='#']").click()
    assert page.each(":target", "id") == ["step-1"]


def test_keys_move_between_steps(page, browsed):
    page.open(finish(browsed()))
    visited = [page.press(key) for key in ("j", "j", "k", Keys.END, "j", "k", "k", Keys.HOME, "k")]
    assert visited == ["step-0", "step-1", "step-0", "step-2", "step-2", "step-1", "step-0", "summary", "summary"]
    page.press("jjo")
    assert 0 <= page.box("#step-1")["top"] < 400
    assert page.each("#step-1 details", "open") == [True]


def test_keys_with_a_modifier_are_left_to_the_browser(page, browsed):
    page.open(finish(browsed()))
    send = "return document.dispatchEvent(new KeyboardEvent('keydown', {key: 'j', cancelable: true, ...arguments[0]}))"
    held = [{"ctrlKey": True}, {"metaKey": True}, {"altKey": True}, {}]
    assert [page.driver.execute_script(send, modifiers) for modifiers in held] == [True, True, True, False]


@pytest.mark.parametrize("width", [1280, 375])
def test_clicking_a_picture_enlarges_it_with_its_marks(page, browsed, width):
    page.open(finish(browsed()), width)
    page.find("#step-1 .picture").click()
    enlarged = page.box("#enlarged img")
    assert enlarged["width"] > 1.5 * page.box("#step-1 img")["width"]
    assert enlarged["width"] / enlarged["height"] == pytest.approx(1280 / 900, abs=0.01)
    assert page.box("#enlarged .marks") == enlarged
    page.press(Keys.ESCAPE)
    assert page.each("#enlarged", "open") == [False]


def test_colours_follow_the_system_scheme(page, start_run):
    folder = start_run()

    def red_levels(scheme):
        page.open(folder, scheme=scheme)
        colours = [page.find("body").value_of_css_property(name) for name in ("background-color", "color")]
        return [int(colour.partition("(")[2].partition(",")[0]) for colour in colours]

    (light_page, light_text), (dark_page, dark_text) = red_levels("light"), red_levels("dark")
    assert min(light_page, dark_text) > 200
    assert max(dark_page, light_text) < 50


def test_problems_with_the_folder_are_one_line_errors(start_run, tmp_path):
    with pytest.raises(SetupError, match="not a run folder"):
        write_report(tmp_path)
    folder = start_run()
    (folder.path / "report.html").mkdir()
    with pytest.raises(SetupError, match=r"^Cannot write to .*report\.html: .*\.$"):
        write_report(folder.path)


def test_another_package_can_extend_the_page(tmp_path, monkeypatch):
    templates = tmp_path / "summary_package" / "templates"
    templates.mkdir(parents=True)
    (templates.parent / "__init__.py").touch()
    (templates / "own.css").write_text("td > b { color: red; }")
    (templates / "own.html").write_text(
        '{% extends "page.html" %}{% set stylesheets = ["own.css"] %}{% block body %}{{ text }}{% endblock %}'
    )
    monkeypatch.syspath_prepend(tmp_path)
    html = template_environment("summary_package").get_template("own.html").render(text="<b>")
    for part in ("&lt;b&gt;", "td > b { color: red; }", "prefers-color-scheme", "default-src 'none'"):
        assert part in html


REPAIR = '--- book.py\n+++ book.py\n@@ -9,2 +9,2 @@\n write(guest, into="Name")\n-click("Book")\n+click("Reserve")\n'
NO_BUTTON = 'At line 11, click("Book"): Expected one button "Book"; saw none.'


@pytest.fixture
def ran_routine(start_run):
    """Starts a routine's run, whose second step is the lines 9 to 11 of its file."""

    def start(**info):
        folder = start_run("Book Night Heron", routine="book.py", inputs={"guest": "Night Heron", "note": ""}, **info)
        folder.add_step(Step(number=0, url=ARTICLE))
        folder.add_step(Step(number=1, line=7, code='click("Tables")', model_seconds=0.2))
        folder.add_step(Step(number=2, line=9, code='write(guest, into="Name")\n\nclick("Book")'))
        return folder

    return start


def test_a_routine_shows_its_file_inputs_and_lines_and_no_model(page, ran_routine):
    page.open(finish(ran_routine(), None))
    assert (page.text("#routine dd"), page.text("#inputs tbody")) == ("book.py", "guest Night Heron note (empty)")
    assert "No model was asked" in page.text("#authorship")
    assert not [word for word in ("test-model", "tokens", "saved repl", "(model") if word in page.text("main").lower()]
    assert page.each(".step .badge", "innerText") == ["Routine, line 7", "Routine, line 9"]
    assert [data["line"] for data in page.each(".listing span", "dataset")] == ["7", "9", "10", "11"]


def test_a_divergence_links_to_its_step_and_marks_its_line(page, ran_routine):
    divergence = Divergence(step=2, line=11, reason=NO_BUTTON)
    page.open(finish(ran_routine(), None, "diverged", error=f"book.py, line 11: {NO_BUTTON}", divergence=divergence))
    assert page.text("#status") == "Diverged from the routine"
    assert page.text("#divergence") == f"Diverged. The run left the routine at step 2, line 11. {NO_BUTTON}"
    assert page.text("#summary").count(NO_BUTTON) == 1
    page.find("#divergence a").click()
    assert page.each(".step.diverged:target", "id") == ["step-2"]
    assert page.each(".at-fault", "innerText") == ['click("Book")']


def test_a_healed_routine_shows_the_repair_and_who_wrote_each_step(page, ran_routine):
    folder = ran_routine(repair=REPAIR)
    folder.add_step(Step(number=3, code='click("Reserve")', usage=Usage(input_tokens=900)))
    page.open(finish(folder, divergence=Divergence(step=2, line=11, reason=NO_BUTTON), usage=Usage(input_tokens=900)))
    assert page.text("#status") == "Done, after healing"
    assert f"at step 2, line 11, and the model took over. {NO_BUTTON}" in page.text("#divergence")
    assert page.each("#repair .removed, #repair .added", "innerText") == ['-click("Book")', '+click("Reserve")']
    assert "2 came from the routine and 1 from the model" in page.text("#authorship")
    assert page.text("#step-3 .badge") == "Written by the model" and "test-model" in page.text(".facts")


def test_a_replay_that_diverged_before_any_step_has_no_dead_link(page, start_run):
    divergence = Divergence(step=0, reason="The task differs.")
    page.open(finish(start_run(), None, "diverged", error="The task differs.", divergence=divergence))
    assert page.text("#divergence") == "Diverged. The run left the recording before step 1. The task differs."
    assert page.each("#divergence a", "href") == []


def test_giving_up_and_warnings_are_shown(page, start_run):
    folder = start_run(warnings=["A stream was left out.", "Line 4 goes by position."])
    page.open(finish(folder, None, "failed", error="The site is down.", gave_up=True))
    assert (page.text("#status"), page.text("#error")) == ("Gave up", "Gave up. The site is down.")
    assert page.each("#warnings li", "innerText") == ["A stream was left out.", "Line 4 goes by position."]
