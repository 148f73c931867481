"""The names that one run's code can call."""

from collections.abc import Callable
from typing import Any

from browser_agent.agent.search import Search
from browser_agent.answers.sources import GALLERY
from browser_agent.browser.real_helium import helium_drives
from browser_agent.browser.session import Browser
from browser_agent.core.imports import preload
from browser_agent.errors import ActionFailed
from browser_agent.execution.tools import UserTool

Functions = dict[str, Callable[..., Any]]

# Named here so that a run with no browser can explain them without importing Selenium.
PAGE_VERBS = ("go_to", "go_back", "click", "write", "scroll_down", "read_page", "search_item_ctrl_f", "close_popups")


def page_names(browser: Browser) -> dict[str, Any]:
    if browser.settings.no_browser:
        return dict.fromkeys(PAGE_VERBS, _no_browser)
    preload("browser_agent.browser.verbs.entries")
    from browser_agent.browser.verbs.entries import vocabulary

    return vocabulary(browser)


def other_names(browser: Browser, search: Search, tools: list[UserTool], extra: Functions) -> Functions:
    def look_at(target: Any) -> None:
        if isinstance(target, str) and target.startswith(GALLERY) and "look_at" in extra:
            extra["look_at"](target)
            return
        if browser.settings.no_browser:
            _no_browser()
        from browser_agent.browser.verbs import entries as verbs

        browser.context.journal.pictures.append(verbs.look_at(browser, target))

    searches: Functions = {"web_search": search.web_search, "image_search": search.image_search}
    if browser.settings.no_browser:
        searches = dict.fromkeys(searches, _no_browser)
    return extra | searches | {"look_at": look_at} | {tool.name: _plain(tool, browser) for tool in tools}


def _no_browser(*_args: Any, **_kwargs: Any) -> None:
    raise ActionFailed("There is no browser or search in this run. Answer from the task and its pictures.")


def _plain(tool: UserTool, browser: Browser) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        with helium_drives(browser):
            browser.begin_action(should_change_page=False)
            return tool.function(*args, **kwargs)

    return call
