"""Bringing an element to where the mouse can reach it, or saying what is in the way."""

from dataclasses import dataclass

from browser_agent.browser.dom.element import Element
from browser_agent.browser.dom.geometry import Box, View, view_of
from browser_agent.browser.page.observing import screenshot
from browser_agent.browser.session import Browser
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed
from browser_agent.results import Mark

PATIENCE_SECONDS = 1.5
RETRY_SECONDS = 0.1
# A sticky header or footer is cleared by putting the element somewhere else in the view.
ALIGNMENTS = ("center", "end", "start")
POINTS_TRIED_IN_A_FRAME = 9


@dataclass(frozen=True)
class Aim:
    x: float
    y: float
    box: Box


def aim_at(browser: Browser, element: Element, must_be_enabled: bool = True) -> Aim:
    clock = browser.context.clock
    unfinished, browser.before_next_aim = browser.before_next_aim, None
    if unfinished:
        unfinished(element)
    give_up = clock.elapsed + PATIENCE_SECONDS
    outcome = try_aim(element, must_be_enabled)
    if isinstance(outcome, str) and browser.context.rules.searches_long_lists:
        element.call("closePopupOver")
    while isinstance(outcome, str):
        for alignment in ALIGNMENTS:
            element.call("reveal", alignment)
            browser.context.journal.view_moved = True
            if element.frame.parent:
                # The scroll reaches an outer frame's process, and the browser's hit testing, a moment later.
                clock.sleep(RETRY_SECONDS)
            if isinstance(outcome := try_aim(element, must_be_enabled), Aim):
                return outcome
        if clock.elapsed > give_up:
            element.call("reveal", "center")
            raise ActionFailed(f"The {element} {outcome}")
        clock.sleep(RETRY_SECONDS)
    return outcome


def try_aim(element: Element, must_be_enabled: bool) -> Aim | str:
    """Where to point without scrolling, or the end of a sentence that says why not."""
    reach = element.call("reach", POINTS_TRIED_IN_A_FRAME if element.frame.parent else 1)
    if not reach["shown"]:
        return "is hidden. Open the menu, tab or section that holds it."
    if must_be_enabled and reach["disabled"]:
        return "is disabled. Something else on the page probably has to be done first."
    view, cover = view_of(element.frame), reach["cover"]
    for point in reach["points"]:
        x, y, _, _ = spot = view.to_screen(Box(point[0], point[1], 0, 0))
        if (cover := _cover_of_frames(view, spot)) is None:
            return Aim(x, y, view.to_screen(Box(*reach["box"])))
    if cover:
        return f'is covered by "{one_line(cover, 80)}". Deal with that first: close_popups(), or one of its buttons.'
    return "cannot be reached: it is out of view or takes no clicks."


def _cover_of_frames(view: View, spot: Box) -> str | None:
    frame = view.frame
    while frame.parent:
        x, y, _, _ = view_of(frame.parent).from_screen(spot)
        if (cover := frame.parent.call("coverOfFrame", frame.owner, x, y)) is not None:
            return str(cover)
        frame = frame.parent
    return None


def mark(browser: Browser, box: Box, label: str, hit_nothing: bool = False) -> None:
    """Note for the report where an action is about to land."""
    journal = browser.context.journal
    browser.last_target = box
    if not browser.context.is_in_run or (journal.view_moved and journal.marks):
        return
    if journal.view_moved:
        journal.marked_view, journal.view_moved = screenshot(browser.tab), False
    journal.marks.append(
        Mark(x=box.x, y=box.y, width=box.width, height=box.height, label=label, hit_nothing=hit_nothing)
    )
