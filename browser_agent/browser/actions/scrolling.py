"""Scrolling the window, panel or frame that holds the content."""

from browser_agent.browser import events
from browser_agent.browser.cdp.tab import Frame
from browser_agent.browser.dom.geometry import Box, children_of, view_of
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.errors import ActionFailed

DIRECTIONS = {"down": ("y", 1), "up": ("y", -1), "right": ("x", 1), "left": ("x", -1)}


def scroll(browser: Browser, direction: str, pixels: float) -> None:
    if not isinstance(pixels, int | float):
        raise ActionFailed(
            f"scroll_{direction} takes a number of pixels. To scroll a certain panel, hover() over it first."
        )
    axis, sign = DIRECTIONS[direction]
    tab, journal = ready(browser), browser.context.journal
    pointer = Box(*browser.pointer, 0, 0) if browser.hovering else None
    browser.begin_action()
    browser.hovering, browser.last_target, journal.view_moved = pointer is not None, None, True
    moved = _scroll_within(tab.main, axis, sign * pixels, pointer)
    if moved is None:
        # Maps, PDF viewers and hand-made scrollers listen for the wheel themselves.
        x, y = browser.pointer if pointer else (side / 2 for side in browser.context.viewport)
        wheel = {"deltaX": 0, "deltaY": 0} | {f"delta{axis.upper()}": sign * pixels}
        tab.send("Input.dispatchMouseEvent", type="mouseWheel", x=x, y=y, **wheel)
    elif not moved:
        journal.add(events.ScrolledToEnd(direction))


def _scroll_within(frame: Frame, axis: str, pixels: float, pointer: Box | None) -> float | None:
    """How far something moved, or None if nothing here can scroll."""
    outcome = None
    for candidate in frame.call("scrollers", axis, pointer and view_of(frame).from_screen(pointer)[:2]):
        if not candidate["isFrame"]:
            moved = frame.call("scroll", candidate["id"], axis, pixels)
        elif inner := next((child for child in children_of(frame) if child.owner == candidate["id"]), None):
            moved = _scroll_within(inner, axis, pixels, pointer)
        else:
            continue
        if moved:
            return float(moved)
        outcome = outcome if moved is None else 0.0
    return outcome
