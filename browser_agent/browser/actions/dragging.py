"""Dragging one thing onto another, and files onto a page."""

import math
from collections.abc import Callable
from contextlib import suppress

from browser_agent.browser import events
from browser_agent.browser.actions import pointer, uploads
from browser_agent.browser.actions.pointer import Locate, Spot
from browser_agent.browser.cdp.tab import DialogOpen, PageChanged
from browser_agent.browser.dom.element import Element
from browser_agent.browser.dom.geometry import views
from browser_agent.browser.page.aiming import mark
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.errors import ActionFailed

IsThere = Callable[[], bool]
"""Whether the destination is on the page right now. Some appear only once a drag has begun."""

# Past the distance that any library takes for the shaking of a hand.
LIFTS = (6, 12, 18)
# The share of the view, at its top and its bottom, in which a library may scroll by itself.
EDGE = 0.2
RUN_UP = 60


def drag(browser: Browser, source: Locate, destination: Locate, is_there: IsThere) -> None:
    if not browser.context.rules.drops_on_late_targets:
        target = destination()
        what = pointer.press_on(browser, source)
        browser.unsettled_action = False
        browser.context.journal.add(events.Did("drag", pointer.release_over(browser, lambda: target), what))
        return
    # Found first if it can be, because what is being dragged may be drawn on top of it, or carry its words.
    early = destination() if is_there() else None
    item = source()
    heading = item.call("heading") if isinstance(item, Element) else None
    what = pointer.hold(browser, lambda: _still(item) or source())
    start = browser.pointer
    try:
        _rest(browser)  # Some libraries wait for the button to have been held for a moment.
        if not isinstance(early, tuple):  # To a point the way is straight, since it may be a line that is drawn.
            _lift(browser)
        target = _still(early) or destination()
        if isinstance(target, Element):
            target = Element.described(target.frame, below) if (below := target.call("listHeadedBy")) else target
            _draw_near(browser, target)
        name = pointer.carry_to(browser, target)
        # A list ignores the mouse while its items slide, and may look at it only on a timer.
        x, y = browser.pointer
        _rest(browser)
        _rest(browser, (x + 1, y), (x, y))
    except ActionFailed:
        _put_back(browser, start)
        raise
    finally:
        if browser.button_held:
            pointer.let_go(browser)
    browser.context.journal.add(events.Did("drag", name, what))
    if isinstance(item, Element):
        with suppress(DialogOpen, PageChanged):
            ready(browser)
            if (now := item.call("heading")) != heading:
                browser.context.journal.add(events.Landed(now))


def _rest(browser: Browser, *after: Spot) -> None:
    for spot in after:
        pointer.move(browser, *spot)
    browser.begin_action()
    ready(browser)


def _lift(browser: Browser) -> None:
    """Sideways, which leaves a list in its order, and away from the edges."""
    (x, y), (width, height) = browser.pointer, browser.context.viewport
    across, down = math.copysign(1, width / 2 - x), math.copysign(1, height / 2 - y)
    _rest(browser, *((x + across * lift, y + down) for lift in LIFTS))


def _draw_near(browser: Browser, target: Element) -> None:
    """Scroll a far target to the middle, and stop just short of it: a list makes way once the mouse is over it."""
    before, (x, y), height = target.box, browser.pointer, browser.context.viewport.height
    middle = before.y + before.height / 2
    if EDGE < middle / height < 1 - EDGE:
        return
    target.call("reveal", "center")
    browser.context.journal.view_moved = True
    if (box := target.box).y != before.y:
        short = box.y - RUN_UP if middle > y else box.y + box.height + RUN_UP
        _rest(browser, (x, min(max(short, EDGE * height), (1 - EDGE) * height)))


def _still(target: Element | Spot | None) -> Element | Spot | None:
    """None if the page has redrawn it."""
    with suppress(PageChanged):
        if not isinstance(target, Element) or target.call("isShown"):
            return target
    return None


def _put_back(browser: Browser, start: Spot) -> None:
    with suppress(DialogOpen, PageChanged):
        pointer.move(browser, *start)
        browser.tab.send("Input.cancelDragging")
        _in_each_frame(browser, "holdBackClicks", True)
        pointer.let_go(browser)
        _in_each_frame(browser, "holdBackClicks", False)


def drag_file(browser: Browser, names: object, destination: Locate, is_there: IsThere) -> None:
    paths, tab = uploads.permitted(browser, names), ready(browser)
    data = {"items": [], "files": [uploads.as_chrome_sees_it(browser, path) for path in paths], "dragOperationsMask": 1}

    def send(spot: Spot, *kinds: str) -> None:
        browser.begin_action()
        for kind in kinds:
            tab.send("Input.dispatchDragEvent", type=kind, x=spot[0], y=spot[1], data=data)

    def aim() -> tuple[Spot, str]:
        target = destination()
        found = pointer.aim_for(browser, target, must_be_enabled=True)
        mark(browser, found.box, "drop")
        return (found.x, found.y), pointer.name_of(browser, target)

    if not browser.context.rules.drops_on_late_targets:
        spot, name = aim()
        send(spot, "dragEnter", "dragOver")
    else:
        width, height = browser.context.viewport
        early = aim() if is_there() else None
        spot = early[0] if early else (width / 2, height / 2)
        try:
            send(spot, "dragEnter", "dragOver")
            ready(browser)  # An overlay may now appear, and take the drop in the target's place.
            spot, name = early or aim()
            _in_each_frame(browser, "watchDrag")
            send(spot, "dragOver", "dragOver")  # An element that is new to the drag gets the first as its dragenter.
            if not any(_in_each_frame(browser, "welcomesDrop")):
                raise ActionFailed(f"Nothing was dropped: {name} takes no files. Try attach_file(name, to=target).")
        except ActionFailed:
            with suppress(DialogOpen, PageChanged):
                send((-1, -1), "dragOver", "dragCancel")
            raise
    send(spot, "drop")
    browser.context.journal.add(events.Did("drop", name, uploads.listed(paths)))


def _in_each_frame(browser: Browser, function: str, *arguments: object) -> list[object]:
    answers = []
    for view in views(browser.tab):
        with suppress(PageChanged):
            answers.append(view.frame.call_in("files", function, *arguments))
    return answers
