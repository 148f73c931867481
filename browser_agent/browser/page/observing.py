"""What the model is told and shown of the page after a step."""

import base64
from collections import Counter
from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import WeakKeyDictionary

from browser_agent.browser import events
from browser_agent.browser.cdp.devtools import BrowserLost, Json
from browser_agent.browser.cdp.tab import DialogOpen, Frame, PageChanged, Tab
from browser_agent.browser.dom.geometry import View, call_each, views
from browser_agent.browser.journal import PageRead
from browser_agent.browser.page import pdf
from browser_agent.browser.page.aftermath import follow_up
from browser_agent.browser.page.layouts import read_layouts
from browser_agent.browser.page.listing import list_controls
from browser_agent.browser.page.settling import LONGEST_WAIT, is_loading_content, settle, wait_while_bare
from browser_agent.browser.session import Browser
from browser_agent.browser.snapshots import version_of
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed, StepTimedOut

TEXT_LIMIT = 2000
WHOLE_TEXT_LIMIT = 5_000_000
COVERS_NAMED, TABS_NAMED = 2, 10
JPEG_QUALITY = 70
ATTEMPTS = 3
# A screenshot needs the page's thread for one frame. A script that gets there first holds it up, and nothing overlaps.
FRAME_SECONDS = 0.035
PDF_POLL_SECONDS = 0.15
CELLS_OF_A_LARGE_PAGE = 5000
NOT_KEPT = "This step had no time left to keep the page as a source. Read it in another step before you cite it."

Layouts = tuple[list[PageRead], bool]
_last_large: WeakKeyDictionary[Tab, tuple[object, Layouts]] = WeakKeyDictionary()


@dataclass
class Observation:
    url: str
    title: str = ""
    status: list[str] = field(default_factory=list)
    """Lines on scroll position, tabs, dialogs and whatever covers the page."""
    controls: str = ""
    text: str = ""
    screenshot: bytes | None = None
    tab: str = ""
    document: int = 0
    change_count: int = 0
    passed: list[str] = field(default_factory=list)
    """Brief texts that have come and gone since the last observation."""
    drawn: bool = False
    """Whether a canvas or video is in view, which can change with no trace in the DOM."""

    def looks_like(self, other: "Observation") -> bool:
        def state(seen: Observation) -> tuple[object, ...]:
            return seen.url, seen.status, seen.controls.replace(" focused", ""), seen.text

        # A hover style or a focus ring changes pixels, but is not the page reacting.
        untouched = (self.document, self.change_count) == (other.document, other.change_count) and not self.drawn
        return state(self) == state(other) and (untouched or self.screenshot == other.screenshot)


def observe(browser: Browser) -> Observation | None:
    """Never raises for a page's faults; they go to the journal. None if no page is open."""
    journal = browser.context.journal
    for _ in range(ATTEMPTS):
        if not browser.in_use:
            return None
        try:
            return _look(browser)
        except DialogOpen:
            tab = browser.tab
            return Observation(tab.url, tab.title, [str(tab.dialog), "The page is frozen until you answer."])
        except BrowserLost:
            browser.replace_if_lost()
        except StepTimedOut:
            browser.replace("The page stopped responding")
        except PageChanged:
            continue
        except ActionFailed as error:
            journal.add(events.NotObserved(str(error)))
    if browser.in_use:
        journal.add(events.NotObserved())
    return None


def screenshot(tab: Tab, meanwhile: Callable[[], None] | None = None) -> bytes:
    options = {"format": "jpeg", "quality": JPEG_QUALITY, "optimizeForSpeed": True}
    reply = tab.devtools.send("Page.captureScreenshot", tab.session, **options)
    if meanwhile:
        wait([reply], FRAME_SECONDS)
        meanwhile()
    return base64.b64decode(tab.main.reply_to(reply)["data"])


def _capture(tab: Tab) -> tuple[bytes, list[tuple[View, Json]]]:
    """The screenshot, and what each frame has in view, which is gathered while Chrome draws."""
    answers: list[tuple[View, Json]] = []

    def survey() -> None:
        in_view = [view for view in views(tab) if view.visible.area]
        answers.extend(call_each(in_view, "observe", lambda view: view.from_screen(view.visible)))

    return screenshot(tab, survey), answers


def keep_whole_text(browser: Browser, tab: Tab, is_in_passing: bool = False) -> None:
    """Under older rules, a page that code has only passed through cannot be quoted."""
    context = browser.context
    if not context.keeps_text or tab.is_error_page:
        return
    shown = views(tab)
    pages, is_cut = _layouts(browser, tab, shown)
    if not (context.rules.quotes_by_record or is_in_passing):
        texts = [text for _, text in call_each(shown, "wholeText", WHOLE_TEXT_LIMIT)]
        is_cut = any(len(text) >= WHOLE_TEXT_LIMIT for text in texts)
        flat = ["\n".join(texts), *texts[1:]]
        pages = [replace(page, flat_text=text) for page, text in zip(pages, flat, strict=False)]
    if is_cut:
        context.journal.add(events.PageTooLong(WHOLE_TEXT_LIMIT))
    context.journal.pages += [page for page in pages if page not in context.journal.pages[-len(pages) :]]
    if pages[0].cells and not pages[0].is_json:
        versions = [version_of(page.source, (cell[0] for cell in page.cells)) for page in pages]
        capture = partial(tab.devtools.send, "Page.captureSnapshot", tab.session)
        context.snapshots.take(versions, len(pages[0].cells), capture)


def _layouts(browser: Browser, tab: Tab, shown: list[View]) -> Layouts:
    """A large page takes seconds, so it is read again only after an action or a change."""
    frames = [(view.frame.document, seen.get("lastChange")) for view, seen in call_each(shown, "activity")]
    state = (tab.url, browser.action_began, frames)
    known, layouts = _last_large.pop(tab, (None, None))
    if not layouts or known != state:
        layouts = read_layouts(tab, shown, WHOLE_TEXT_LIMIT)
    if len(layouts[0][0].cells) >= CELLS_OF_A_LARGE_PAGE and all(changed for _, changed in frames):
        _last_large[tab] = state, layouts
    return layouts


def _look(browser: Browser) -> Observation:
    captures: list[tuple[bytes, list[tuple[View, Json]]]] = []
    still_busy = settle(browser, lambda: captures.append(_capture(browser.tab)))
    tab = browser.tab
    tab.check_usable()
    picture, answers = captures[-1] if captures and not still_busy else _capture(tab)
    may_wait = browser.context.rules.waits_for_content and browser.waited_for_content != tab.main.document
    if may_wait and answers[0][1]["isBare"] and is_loading_content(tab):
        still_busy = wait_while_bare(browser)
        tab = browser.tab
        browser.waited_for_content, (picture, answers) = tab.main.document, _capture(tab)
    page = answers[0][1]
    observation = Observation(tab.url, page["title"], screenshot=picture, tab=tab.id, document=tab.main.document)
    if page["contentType"] == pdf.CONTENT_TYPE:
        observation.screenshot, observation.drawn = _once_pdf_is_drawn(tab, picture), True
        observation.status = ["This is a PDF. read_page() gives its text, and search_item_ctrl_f() searches it."]
    else:
        controls = [(view, control) for view, seen in answers for control in seen["controls"]]
        observation.controls = list_controls(browser, controls)
        observation.text = "\n".join(seen["text"] for _, seen in answers if seen["text"])
        observation.change_count = sum(seen["changeCount"] for _, seen in answers)
        observation.passed = [text for view, seen in answers for text in _passed(view.frame, seen["messages"])]
        observation.drawn = any(seen["drawn"] for _, seen in answers)
        observation.status = [_scroll_line([seen for _, seen in answers]), *_cover_lines(page["covers"])]
        if len(observation.text) > TEXT_LIMIT:
            observation.text = f"{observation.text[:TEXT_LIMIT]}… (the rest is in the screenshot and in read_page())"
    observation.status += _tab_lines(browser)
    if still_busy:
        observation.status.append(f"The page has not settled: {still_busy}.")
    if problem := follow_up(browser):
        browser.context.journal.add(events.WentWrongLater(problem))
    try:
        keep_whole_text(browser, tab)
    except StepTimedOut:  # The page has only just answered, so it is large rather than hung.
        browser.context.journal.add(events.NotObserved(NOT_KEPT))
    return observation


def _passed(frame: Frame, messages: list[tuple[int, str]]) -> list[str]:
    known, frame.messages_known = frame.messages_known, max([frame.messages_known, *(number for number, _ in messages)])
    return [text for number, text in messages if text and number > known]


def _once_pdf_is_drawn(tab: Tab, picture: bytes) -> bytes:
    """The viewer gives no sign of being ready, so wait for a steady picture with paper in it."""
    clock, previous = tab.context.clock, b""
    give_up = clock.elapsed + min(LONGEST_WAIT, clock.step_seconds_left - 1)
    while clock.elapsed < give_up and not (picture == previous and pdf.shows_paper(picture)):
        clock.sleep(PDF_POLL_SECONDS)
        previous, picture = picture, screenshot(tab)
    return picture


def _scroll_line(frames: list[Json]) -> str:
    def position(state: Json) -> str:
        sideways = f", {state['right']} px more to the right" if state["right"] > 1 else ""
        below = f"{state['below']} px more below" if state["below"] > 1 else "at the bottom"
        return f"{state['top']} px from the top, {below}{sideways}"

    def moves(state: Json | None) -> bool:
        return bool(state and max(state["top"], state["below"], state["right"]) > 1)

    page, *inner = frames
    places = [("page", page["scroll"]), ("panel", page["panel"]), *(("frame", seen["scroll"]) for seen in inner)]
    positions = [f"{name} {position(state)}" for name, state in places if moves(state)]
    return f"Scroll: {'; '.join(positions) or 'the whole page is in view'}."


def _cover_lines(covers: list[Json]) -> list[str]:
    counts: Counter[str] = Counter()
    for cover in covers:
        counts[one_line(cover["name"], 60)] += cover["count"]
    named = counts.most_common(COVERS_NAMED)
    rest = counts.total() - sum(count for _, count in named)
    lines = [f'{count} control(s) are hidden under "{name}".' for name, count in named]
    return [*lines, f"{rest} more are hidden under other things."] if rest else lines


def _tab_lines(browser: Browser) -> list[str]:
    tabs = browser.connection.tabs
    if len(tabs.open) < 2:
        return []
    titles = [
        f'"{one_line(tab.title, 50)}"{" (this one)" if tab is tabs.current else ""}' for tab in tabs.open[-TABS_NAMED:]
    ]
    earlier = f" and {len(tabs.open) - TABS_NAMED} earlier ones" if len(tabs.open) > TABS_NAMED else ""
    return [f"Tabs: {', '.join(titles)}{earlier}. switch_to(title) changes tab."]
