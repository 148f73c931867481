"""An agent's browser: started when it is needed, and replaced when it dies."""

import time
from concurrent.futures import Future
from functools import cache
from typing import TYPE_CHECKING

from browser_agent.browser import events
from browser_agent.browser.cdp.connection import Connection
from browser_agent.browser.cdp.devtools import BrowserLost, CommandFailed, Json
from browser_agent.browser.cdp.tab import PageChanged, Tab
from browser_agent.browser.context import RunContext
from browser_agent.browser.dom.geometry import Box
from browser_agent.browser.dom.refs import Refs
from browser_agent.browser.launch.chrome import LocalChrome
from browser_agent.browser.launch.grid import GridChrome
from browser_agent.browser.launch.profile import open_profile, save_cookies
from browser_agent.core.clock import in_background
from browser_agent.core.text import one_line
from browser_agent.errors import RunEnded, SetupError
from browser_agent.net.exchanges import Traffic
from browser_agent.settings import Settings

if TYPE_CHECKING:
    from selenium.webdriver.remote.webdriver import WebDriver

MISS_SECONDS = 2.5
USUAL_START_SECONDS = 5


class Browser:
    def __init__(self, settings: Settings, context: RunContext, traffic: Traffic = "live") -> None:
        self.settings, self.context = settings, context
        self._traffic = traffic
        self._chrome: LocalChrome | GridChrome | None = None
        self._starting: Future[Connection] | None = None
        self._needs_fresh_start = False
        self.cookies_to_restore: list[Json] = open_profile(settings.profile) if settings.profile else []
        self.losses = 0
        self._forget_actions()

    def _forget_actions(self) -> None:
        self.in_use = False
        """Whether anything has needed a page yet. Until then there is nothing to observe."""
        self.was_used_directly = False
        """Whether plain Python has acted on the page since the last run."""
        self.refs = Refs()
        self.action_began = 0.0
        self.unsettled_action = False
        self.last_target: Box | None = None
        self.pointer = (0.0, 0.0)
        self.hovering = False
        self.button_held = False
        self.implicit_wait_secs = MISS_SECONDS

    def warm_up(self) -> None:
        """Start Chrome in the background, if it is not running."""
        if self._starting is None:
            try:
                self._chrome = chrome = (GridChrome if self.settings.grid else LocalChrome)(
                    self.settings, self._traffic
                )
            except OSError as error:
                raise SetupError(f"Cannot make Chrome's temporary folder: {error.strerror or error}.") from error
            self._starting = in_background(lambda: Connection(chrome, self.context))

    @property
    def running(self) -> Connection | None:
        started = self._starting and self._starting.done() and not self._starting.exception()
        return self._starting.result() if self._starting and started else None

    @property
    def connection(self) -> Connection:
        if reason := self.replace_if_lost():
            raise BrowserLost(f"{reason}.")
        running = self.running
        if not running or self._needs_fresh_start or self.cookies_to_restore:
            with self.context.clock.outside_step():
                running = self._get_ready()
        self.in_use = True
        return running

    @property
    def tab(self) -> Tab:
        connection = self.connection
        while (tab := connection.tabs.current) is None:
            connection.open_tab()
        return tab

    @property
    def driver(self) -> "WebDriver":
        """Selenium's driver, switched to the tab that the agent is in."""
        from selenium.common.exceptions import WebDriverException
        from urllib3.exceptions import HTTPError

        tab, driver = self.tab, self.connection.chrome.driver
        try:
            self.context.clock.call(lambda: driver.switch_to.window(tab.id))
        except HTTPError as error:
            self.replace("Chrome's driver stopped")
            raise BrowserLost("Chrome's driver stopped.") from error
        except WebDriverException as error:
            raise PageChanged(f"The tab went away ({one_line(error.msg, 100)}). Look at the page again.") from error
        return driver

    def begin_action(self, should_change_page: bool = True) -> None:
        self.action_began, self.unsettled_action, self.hovering = time.monotonic(), True, False
        self.context.journal.acted |= should_change_page

    def let_person_choose_files(self, allowed: bool) -> None:
        self.connection.devtools.send("Page.setInterceptFileChooserDialog", self.tab.session, enabled=not allowed)

    def replace_if_lost(self) -> str | None:
        reason = self.running.lost if self.running else None
        if reason:
            self.replace(reason)
        return reason

    def replace(self, reason: str) -> None:
        """Give up a dead or hanging Chrome. The next use starts another."""
        tab = self.running.tabs.current if self.running else None
        url = tab.url if tab and tab.url != "about:blank" else None
        self._end()
        self.losses += 1
        self.in_use = False
        self.cookies_to_restore = open_profile(self.settings.profile) if self.settings.profile else []
        self.context.journal.add(events.BrowserReplaced(reason, url, keeps_logins=bool(self.settings.profile)))
        self.warm_up()

    def reset(self) -> None:
        """Forget tabs, cookies and storage, but keep Chrome warm."""
        if self.settings.profile or (self.running and self.running.lost):
            self.close()
        self._needs_fresh_start = self._starting is not None
        self.cookies_to_restore = open_profile(self.settings.profile) if self.settings.profile else []
        self._forget_actions()
        self.context.take_journal()

    def close(self) -> None:
        try:
            if self.settings.profile and (running := self.running) and (cookies := running.cookies()) is not None:
                running.let_chrome_save_its_profile()
                if not self.cookies_to_restore:
                    save_cookies(self.settings.profile, cookies)
        finally:
            self._end()
            self.in_use = False

    def _get_ready(self) -> Connection:
        self.warm_up()
        try:
            connection = self._wait_for_start()
            if self._needs_fresh_start:
                connection.start_afresh()
            if self.cookies_to_restore:
                connection.add_cookies(self.cookies_to_restore)
        except (BrowserLost, CommandFailed) as error:
            self.replace("Chrome stopped")
            raise BrowserLost("Chrome stopped.") from error
        except SetupError as error:
            self._end()
            self.losses += 1
            raise RunEnded("failed", str(error)) from error
        self._needs_fresh_start, self.cookies_to_restore = False, []
        return connection

    def _wait_for_start(self) -> Connection:
        assert self._starting
        clock = self.context.clock
        began = clock.elapsed

        @cache
        def say_so() -> None:
            self.context.notify(f"Waiting up to {self.settings.grid_timeout:g} s for a free Chrome on the Grid.")

        def meanwhile() -> None:
            if self.settings.grid and clock.elapsed - began > USUAL_START_SECONDS:
                say_so()

        return clock.wait(self._starting, meanwhile)

    def _end(self) -> None:
        running, chrome = self.running, self._chrome
        self._starting, self._chrome, self._needs_fresh_start = None, None, False
        if running:
            running.devtools.close()
        if chrome:
            chrome.end()
