"""Boxes on the screen, and where each frame's content lies on it."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from browser_agent.browser import events
from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.cdp.tab import Frame, PageChanged, Tab

FRAMES_UNDER_OLDER_RULES = 40
POLL_SECONDS = 0.1
# Left of the step's time for looking again.
MARGIN_SECONDS = 2
SMALLEST_FRAME = 4


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def within(self, other: "Box") -> "Box":
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Box(x, y, max(0, right - x), max(0, bottom - y))

    @property
    def area(self) -> float:
        return self.width * self.height


def screen_of(tab: Tab) -> Box:
    return Box(0, 0, *tab.context.viewport)


@dataclass(frozen=True)
class View:
    """A frame as it is placed on the screen now."""

    frame: Frame
    box: Box
    scale: float
    visible: Box

    @classmethod
    def of_page(cls, tab: Tab) -> "View":
        return cls(tab.main, screen_of(tab), 1, screen_of(tab))

    def to_screen(self, box: Box) -> Box:
        x, y, width, height = (value * self.scale for value in box)
        return Box(self.box.x + x, self.box.y + y, width, height)

    def from_screen(self, box: Box) -> Box:
        return Box(*(value / self.scale for value in (box.x - self.box.x, box.y - self.box.y, box.width, box.height)))

    def of_child(self, child: Frame) -> "View | None":
        return self._placed(child, self.frame.call("frameBox", child.owner))

    def of_children(self) -> list["View"]:
        """Those that are shown and answer. Hidden ones cost no round trip of their own."""
        context = self.frame.tab.context
        children = [other for other in list(self.frame.tab.frames.values()) if other.parent is self.frame]
        if not context.rules.finds_everything:
            children = children_of(self.frame)[:FRAMES_UNDER_OLDER_RULES]
        if not (owners := self.frame.owners_of(children)):
            return []
        places = self.frame.call_each("frameBox", list(owners.values()))
        shown = list(filter(None, map(self._placed, owners, places)))
        for view in shown:
            if view.frame.hung:
                note_left_out(view.frame)
        return [view for view in shown if not view.frame.hung]

    def _placed(self, child: Frame, placed: Json | None) -> "View | None":
        if not placed or min(placed["box"][2:]) < SMALLEST_FRAME:
            return None
        box = self.to_screen(Box(*placed["box"]))
        return View(child, box, self.scale * placed["scale"], box.within(self.visible))


def view_of(frame: Frame) -> View:
    view = view_of(frame.parent).of_child(frame) if frame.parent else View.of_page(frame.tab)
    if view is None:
        raise PageChanged("The frame that held the element is no longer shown.")
    return view


def children_of(frame: Frame) -> list[Frame]:
    return [other for other in list(frame.tab.frames.values()) if other.parent is frame and not other.hung]


def views(tab: Tab) -> list[View]:
    """The page and every frame that is shown in it, in view or not, top first."""

    def descend(view: View) -> Iterator[View]:
        yield view
        inner = []
        with suppress(PageChanged):
            inner = view.of_children()
        for child_view in sorted(inner, key=lambda placed: (placed.box.y, placed.box.x)):
            yield from descend(child_view)

    return list(descend(View.of_page(tab)))


def call_each(shown: list[View], function: str, *arguments: object) -> Iterator[tuple[View, Any]]:
    """Each frame's answer, leaving out inner frames that go away. A callable argument is worked out per view."""
    for view in shown:
        try:
            yield view, view.frame.call(function, *(a(view) if callable(a) else a for a in arguments))
        except PageChanged:
            if view.frame.parent is None:
                raise
            if view.frame.hung:
                note_left_out(view.frame)


def note_left_out(frame: Frame) -> None:
    if frame.tab.context.rules.finds_everything:
        frame.tab.context.journal.add(events.NotObserved(f"The frame at {frame.url} did not answer, and was left out."))


def wait_for_busy_frames(tab: Tab, longest_silence: float) -> bool:
    """Whether one has come back. A frame that has been silent for longer is not waited for again."""
    clock = tab.context.clock
    busy = {frame: frame.busy_since for frame in list(tab.frames.values()) if frame.busy_since}
    give_up = max(busy.values(), default=-math.inf) + longest_silence
    while time.monotonic() < give_up and clock.step_seconds_left > MARGIN_SECONDS:
        if not all(frame.hung for frame in busy):
            return True
        clock.sleep(POLL_SECONDS)
    return False
