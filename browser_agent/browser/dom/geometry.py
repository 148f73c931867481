"""Boxes on the screen, and where each frame's content lies on it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from browser_agent.browser.cdp.tab import Frame, PageChanged, Tab

MOST_FRAMES = 40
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
        placed = self.frame.call("frameBox", child.owner)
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
        for child in children_of(view.frame)[:MOST_FRAMES]:
            with suppress(PageChanged):
                inner.append(view.of_child(child))
        for child_view in sorted(filter(None, inner), key=lambda placed: (placed.box.y, placed.box.x)):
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
