"""The names that code can use on one browser, and what the prompt says of them."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any

from browser_agent.browser.actions.keyboard import KEY_NAMES
from browser_agent.browser.session import Browser
from browser_agent.browser.verbs.entries import DATA_VERBS, VERBS
from browser_agent.browser.verbs.predicates import PREDICATES, for_browser, point_class
from browser_agent.settings import Settings

TARGET_MAKERS = frozenset({"Point", *(kind.__name__ for kind in PREDICATES)})
"""Calling one of these has no effect on the page."""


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


def Point(x: float = 0, y: float = 0) -> Any:
    """A place in the screenshot, in pixels."""
    return point_class()(x, y)


class Vocabulary:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self.callables: dict[str, Callable[..., Any]] = {name: verb.bound_to(browser) for name, verb in VERBS.items()}
        self.callables |= {kind.__name__: for_browser(kind, browser) for kind in PREDICATES} | {"Point": Point}

    @cached_property
    def names(self) -> dict[str, Any]:
        """What `from helium import *` gives. Helium is slow to import, so this waits until code is about to run."""
        point = Point if self._browser.settings.no_browser else point_class()
        return self.names_without_helium | {"Point": point}

    @cached_property
    def names_without_helium(self) -> dict[str, Any]:
        """`Point` is then a function, which loads Helium when it is called."""
        return {**self.callables, **KEY_NAMES, "Config": Config(self._browser)}


def verb_list(settings: Settings, replaced: Collection[str] = ()) -> str:
    """`replaced` are the names of the user's own tools."""
    taught = (verb for verb in VERBS.values() if not (verb.name in DATA_VERBS and verb.name in replaced))
    lessons = [verb.lesson for verb in taught if verb.lesson and verb.lesson.applies(settings)]
    lines = []
    for topic in dict.fromkeys(lesson.topic for lesson in lessons):
        uses = ", ".join(lesson.use for lesson in lessons if lesson.topic == topic and lesson.use)
        remarks = [lesson.remark for lesson in lessons if lesson.topic == topic and lesson.remark]
        lines.append(" ".join([f"- {uses}.", *remarks]))
    return "\n".join(lines)
