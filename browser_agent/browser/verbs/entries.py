"""Helium's page verbs under Helium's names and signatures, for one browser."""

from collections.abc import Callable
from functools import partial
from typing import Any

import helium

from browser_agent.browser.actions import (
    dialogs,
    dropdowns,
    keyboard,
    navigation,
    pointer,
    scrolling,
    typing_in,
    uploads,
)
from browser_agent.browser.actions.popups import close_popups
from browser_agent.browser.actions.searching import search
from browser_agent.browser.dom.element import Element
from browser_agent.browser.page.finding import Query, find
from browser_agent.browser.page.looking import picture_of
from browser_agent.browser.page.reading import read_page
from browser_agent.browser.session import Browser
from browser_agent.browser.verbs.predicates import PREDICATES, Alert, PagePredicate, Predicate, WebElement, Window
from browser_agent.core.images import Picture
from browser_agent.errors import ActionFailed, NotFound

# What a bare string means to each kind of verb.
CLICKABLE = partial(Query, ("control", "text", "image"), noun="button, link or text")
FIELD = partial(Query, ("field", "combo"), noun="field")
DROPDOWN = partial(Query, ("combo",), noun="dropdown")
FILE_FIELD = partial(Query, ("file",), noun="file field")
PICTURE = partial(Query, ("image", "text"), noun="picture or text")

Meaning = Callable[[str], Query]


class Config:
    """Helium's `Config`. It is the one object on which generated code may set an attribute."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser

    @property
    def implicit_wait_secs(self) -> float:
        return self._browser.implicit_wait_secs

    @implicit_wait_secs.setter
    def implicit_wait_secs(self, seconds: float) -> None:
        self._browser.implicit_wait_secs = float(seconds)


class Verbs:
    """Every public method is a name in the model's code."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser

    def go_to(self, url: str) -> None:
        navigation.go_to(self._browser, str(url))

    def go_back(self) -> None:
        navigation.go_back(self._browser)

    def refresh(self) -> None:
        navigation.refresh(self._browser)

    def switch_to(self, window: Any) -> None:
        if isinstance(window, str):
            window = type("Window", (Window,), {"_browser": self._browser})(window)
        if not isinstance(window, Window):
            raise ActionFailed("switch_to takes a tab's title or a Window. Frames need no switching.")
        navigation.switch_to(self._browser, window._tab())

    def click(self, element: Any) -> None:
        pointer.click(self._browser, self._locator(element))

    def doubleclick(self, element: Any) -> None:
        pointer.click(self._browser, self._locator(element), "double-click")

    def rightclick(self, element: Any) -> None:
        pointer.click(self._browser, self._locator(element), "right-click")

    def hover(self, element: Any) -> None:
        pointer.hover(self._browser, self._locator(element))

    def drag(self, element: Any, to: Any) -> None:
        pointer.drag(self._browser, self._locator(element), self._locator(to))

    def press_mouse_on(self, element: Any) -> None:
        pointer.press_on(self._browser, self._locator(element))

    def release_mouse_over(self, element: Any) -> None:
        pointer.release_over(self._browser, self._locator(element))

    def write(self, text: Any, into: Any = None) -> None:
        if isinstance(into, Alert) or (into is None and dialogs.open_dialog(self._browser)):
            dialogs.type_into_prompt(self._browser, str(text))
        elif into is None:
            typing_in.write(self._browser, str(text), typing_in.focused_field(self._browser), replace=False)
        elif isinstance(into, helium.Point):
            self.click(into)
            typing_in.write(self._browser, str(text), typing_in.focused_field(self._browser))
        else:
            typing_in.write(self._browser, str(text), self._element(into, FIELD))

    def press(self, key: str) -> None:
        keyboard.press(self._browser, str(key))

    def select(self, combo_box: Any, value: Any) -> None:
        dropdowns.select(self._browser, self._element(combo_box, DROPDOWN), str(value))

    def attach_file(self, file_path: str, to: Any = None) -> None:
        uploads.attach_file(self._browser, str(file_path), None if to is None else self._element(to, FILE_FIELD))

    def drag_file(self, file_path: str, to: Any) -> None:
        uploads.drag_file(self._browser, str(file_path), self._element(to, CLICKABLE))

    def scroll_down(self, num_pixels: float = 100) -> None:
        scrolling.scroll(self._browser, "down", num_pixels)

    def scroll_up(self, num_pixels: float = 100) -> None:
        scrolling.scroll(self._browser, "up", num_pixels)

    def scroll_right(self, num_pixels: float = 100) -> None:
        scrolling.scroll(self._browser, "right", num_pixels)

    def scroll_left(self, num_pixels: float = 100) -> None:
        scrolling.scroll(self._browser, "left", num_pixels)

    def find_all(self, predicate: Any) -> list[Any]:
        if not isinstance(predicate, Predicate):
            raise ActionFailed('find_all takes a predicate, such as Link(), Text("Price") or S(".row").')
        return list(predicate._all())

    def wait_until(self, condition_fn: Callable[[], Any], timeout_secs: float = 10, interval_secs: float = 0.5) -> None:
        if not callable(condition_fn):
            raise ActionFailed('wait_until takes a function: wait_until(Text("Done").exists), with no () after exists.')
        clock = self._browser.context.clock
        give_up = clock.elapsed + timeout_secs
        while not condition_fn():
            if clock.elapsed >= give_up:
                raise NotFound(f"The condition was still false after {timeout_secs:g} s.")
            clock.sleep(min(interval_secs, 0.2))

    def highlight(self, element: Any) -> None:
        found = self._element(element, CLICKABLE)
        found.call("reveal", "nearest")
        found.call("outline")

    def search_item_ctrl_f(self, text: str, nth_result: int = 1) -> str:
        return search(self._browser, str(text), nth_result)

    def close_popups(self) -> str:
        return close_popups(self._browser)

    def read_page(self, page: int = 1) -> str:
        return read_page(self._browser, page)

    def _locator(self, target: object, meaning: Meaning = CLICKABLE) -> pointer.Locate:
        if isinstance(target, tuple) and len(target) == 2:
            return lambda: (float(target[0]), float(target[1]))
        return lambda: self._element(target, meaning)

    def _element(self, target: object, meaning: Meaning) -> Element:
        if isinstance(target, WebElement):
            target = target._predicate
        if isinstance(target, PagePredicate):
            return target._element()
        if isinstance(target, str) and target.strip():
            return find(self._browser, meaning(target))
        hint = f"Ref({target})" if isinstance(target, int) else 'a label, Ref(n), or a predicate such as Link("Home")'
        raise ActionFailed(f"{target!r} is not a target. Use {hint}.")


def vocabulary(browser: Browser) -> dict[str, Any]:
    """The names that `from helium import *` gives generated code."""
    verbs = Verbs(browser)
    names: dict[str, Any] = {name: getattr(verbs, name) for name in vars(Verbs) if not name.startswith("_")}
    names |= {kind.__name__: type(kind.__name__, (kind,), {"_browser": browser}) for kind in PREDICATES}
    names |= {name: key for name, key in vars(helium).items() if name in keyboard.KEY_NAMES}
    return names | {"Point": helium.Point, "Config": Config(browser)}


def look_at(browser: Browser, target: object) -> Picture:
    return picture_of(browser, Verbs(browser)._locator(target, PICTURE)())


def outline(browser: Browser, verb: str, target: object) -> Element | None:
    """Outline what a verb would act on, if that can be told at once."""
    meaning = {"write": FIELD, "select": DROPDOWN, "look_at": PICTURE, "attach_file": FILE_FIELD}.get(verb, CLICKABLE)
    patience, browser.implicit_wait_secs = browser.implicit_wait_secs, 0
    try:
        element = Verbs(browser)._element(target, meaning)
        element.call("reveal", "nearest")
        element.call("outline")
        return element
    except ActionFailed:
        return None
    finally:
        browser.implicit_wait_secs = patience
