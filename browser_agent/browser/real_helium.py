"""Helium itself, for the user's own tools and callbacks. Its one global driver stands for the calling agent's."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

from browser_agent.browser.session import Browser
from browser_agent.errors import ActionFailed

_calling_browser: ContextVar[Browser] = ContextVar("calling_browser")


class CallersDriver:
    """Looked up on each use, so that two agents on two threads need no lock and never see each other's page."""

    def __getattr__(self, name: str) -> Any:
        browser = _calling_browser.get(None)
        if browser is None:
            raise RuntimeError("Helium reaches an agent's browser only from its tools and step callbacks.")
        return getattr(browser.connection.chrome.driver, name)


@contextmanager
def helium_drives(browser: Browser) -> Iterator[None]:
    token = _calling_browser.set(browser)
    try:
        with suppress(ActionFailed):  # The next observation reports a lost browser.
            if browser.in_use and not browser.tab.dialog:
                _ = browser.driver
        if (helium := sys.modules.get("helium")) and helium.get_driver() is None:
            helium.set_driver(CallersDriver())
        yield
    finally:
        _calling_browser.reset(token)


def with_helium(browser: Browser, tool: Callable[..., Any]) -> Callable[..., Any]:
    """A user's tool as a plain function, inside which Helium drives this browser."""

    def call(*args: Any, **kwargs: Any) -> Any:
        with helium_drives(browser):
            browser.begin_action(should_change_page=False)
            return tool(*args, **kwargs)

    return call
