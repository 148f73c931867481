"""An agent's browser: started when it is needed, and replaced when it dies."""

import json
import logging
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from browser_agent.browser import events
from browser_agent.browser.cdp.connection import Chrome, Connection
from browser_agent.browser.cdp.devtools import BrowserLost, CommandFailed, Json
from browser_agent.browser.cdp.downloads.waiting import progress_of
from browser_agent.browser.cdp.tab import PageChanged, Tab
from browser_agent.browser.context import RunContext
from browser_agent.browser.dom.element import Element
from browser_agent.browser.dom.geometry import Box
from browser_agent.browser.dom.refs import Refs
from browser_agent.browser.launch.chrome import LocalChrome
from browser_agent.browser.launch.grid import GridChrome
from browser_agent.browser.launch.profile import open_profile, save_cookies
from browser_agent.browser.launch.running_chrome import RunningChrome
from browser_agent.browser.launch.storage_state import read_storage_state
from browser_agent.browser.scripts import WORLD
from browser_agent.browser.wording import line_for
from browser_agent.core.clock import in_background
from browser_agent.core.screen import Size
from browser_agent.core.text import one_line
from browser_agent.errors import RunEnded, SetupError, StepTimedOut
from browser_agent.net.exchanges import Traffic
from browser_agent.safety.logins import Logins
from browser_agent.settings import Settings

if TYPE_CHECKING:
    from selenium.webdriver.remote.webdriver import WebDriver

MISS_SECONDS = 2.5
USUAL_START_SECONDS = 5


class Browser:
    def __init__(self, settings: Settings, context: RunContext, traffic: Traffic = "live") -> None:
        self.settings, self.context = settings, context
        self._traffic = traffic
        self._chrome: Chrome | None = None
        self._starting: Future[Connection] | None = None
        self._needs_fresh_start = False
        self.cookies_to_restore: list[Json] = open_profile(settings.profile) if settings.profile else []
        self._state = read_storage_state(settings.storage_state, settings.encoding) if settings.storage_state else None
        self._needs_state = self._state is not None
        self.has_conversations_cookies = False
        """Whether `cookies_to_restore` are all that an earlier turn left, which may have signed out."""
        self.losses = 0
        self._lost_downloads: list[events.Event] = []
        self._forget_actions()

    def _forget_actions(self) -> None:
        self.in_use = False
        """Whether anything has needed a page yet. Until then there is nothing to observe."""
        self.was_used_directly = False
        """Whether plain Python has acted on the page since the last run."""
        self.refs = Refs()
        self.waited_for_content = 0
        """The document that has had its extra time for showing nothing."""
        self.before_next_aim: Callable[[Element], None] | None = None
        """Left by an action whose result shows only when the mouse goes elsewhere."""
        self.clipboard: dict[str, str] = {}
        """By media type."""
        self.input_began: float | None = None
        """Set while a click, a key or the like has yet to be followed up."""
        self.last_toggled: tuple[Element, bool] | None = None
        """With whether it was checked before."""
        self.last_written: tuple[Element, str] | None = None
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
            self._chrome = chrome = self._new_chrome()
            self._starting = in_background(lambda: Connection(chrome, self.context, self._note_lost_download))

    def _new_chrome(self) -> Chrome:
        if self.is_users_own:
            return RunningChrome(self.settings, self.context.route.to_chrome)
        if self.settings.grid:
            return GridChrome(self.settings, self._traffic, self.context.route)
        return LocalChrome(self.settings, self._traffic, self.context)

    @property
    def is_users_own(self) -> bool:
        """Its cookies are then neither read nor set."""
        return self.settings.cdp_url is not None

    def resize(self, viewport: Size) -> None:
        if viewport != self.context.viewport:
            self.context.viewport = viewport
            if running := self.running:
                running.tabs.resize()

    @property
    def running(self) -> Connection | None:
        started = self._starting and self._starting.done() and not self._starting.exception()
        return self._starting.result() if self._starting and started else None

    @property
    def connection(self) -> Connection:
        if reason := self.replace_if_lost():
            raise BrowserLost(f"{reason}.")
        running = self.running
        if not running or self._needs_fresh_start or self._needs_state or self.cookies_to_restore:
            with self.context.clock.outside_step():
                running = self._get_ready()
        self.in_use = True
        return running

    @property
    def tab(self) -> Tab:
        connection = self.connection
        while (tab := connection.tabs.current) is None:
            try:
                connection.open_tab()
            except SetupError as error:
                self._end()
                raise RunEnded("failed", str(error)) from error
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
        self.context.snapshots.wait(self.context.clock)
        self.action_began, self.unsettled_action, self.hovering = time.monotonic(), True, False
        self.context.journal.acted |= should_change_page
        if (running := self.running) and (tab := running.tabs.current):
            tab.note_action()

    def stop_loading(self) -> None:
        """A page that never comes would hold up every command of the next run."""
        if (running := self.running) and (tab := running.tabs.current) and tab.navigation:
            tab.stop_loading()

    def wait_for_downloads(self, settings: Settings) -> None:
        """For one more step's time. Under the default limit, that starts again whenever bytes come."""
        if not ((running := self.running) and (awaited := running.waiting.awaited)):
            return
        for each in awaited:
            self._tell_user(f"Waiting. {line_for(progress_of(each), self.context.secrets)}")
        with suppress(StepTimedOut), self.context.clock.limit(settings.step_timeout, settings.is_step_timeout_default):
            running.waiting.wait()

    def give_up_downloads(self, why: str) -> list[events.Event]:
        if not (running := self.running):
            return []
        last_action = self.action_began if self.context.is_in_run else None
        lost = running.waiting.give_up("Chrome stopped" if not running.devtools.connected else why, last_action)
        for event in lost:
            self._note_lost_download(event)
        return lost

    def take_lost_downloads(self) -> list[events.Event]:
        lost, self._lost_downloads = self._lost_downloads, []
        return lost

    def _note_lost_download(self, event: events.Event) -> None:
        if self.context.is_in_run:
            self._lost_downloads.append(event)
        else:
            self._tell_user(line_for(event, self.context.secrets))

    def _tell_user(self, text: str) -> None:
        """Plain Python has no result and no progress to be told through."""
        (self.context.notify if self.context.is_in_run else logging.getLogger("browser_agent").warning)(text)

    def _finish_downloads(self, why: str) -> None:
        # On the way out of a `with` block, Ctrl-C is still being handled.
        is_exiting = isinstance(sys.exception(), KeyboardInterrupt)
        try:
            if not (is_exiting or self.context.is_in_run):
                self.wait_for_downloads(self.settings)
        finally:
            self.give_up_downloads(why)

    def let_person_choose_files(self, allowed: bool) -> None:
        """And use the system's clipboard, also on the pages that they go on to."""
        devtools, session = self.connection.devtools, self.tab.session
        devtools.send("Page.setInterceptFileChooserDialog", session, enabled=not allowed)
        # Such scripts run in order, so the last one holds.
        script = f"globalThis.isPersonsTurn = {json.dumps(allowed)}"
        for each in self.connection.tabs.sessions:
            devtools.send(
                "Page.addScriptToEvaluateOnNewDocument", each, source=script, worldName=WORLD, runImmediately=True
            )

    def replace_if_lost(self) -> str | None:
        reason = self.running.lost if self.running else None
        if reason:
            self.replace(reason)
        return reason

    def replace(self, reason: str) -> None:
        """Give up a dead or hanging Chrome. The next use starts another."""
        tab = self.running.tabs.current if self.running else None
        url = tab.url if tab and tab.url != "about:blank" else None
        lost_downloads = self.give_up_downloads("the browser was replaced")
        self._end()
        self.losses += 1
        self.in_use = False
        self.cookies_to_restore = open_profile(self.settings.profile) if self.settings.profile else []
        keeps_logins = bool(self.settings.profile or self._state or self.is_users_own)
        self.context.journal.add(events.BrowserReplaced(reason, url, keeps_logins))
        for event in lost_downloads:
            self.context.journal.add(event)
        self.warm_up()

    def reset(self) -> None:
        """Forget tabs, cookies and storage, but keep Chrome warm."""
        self._finish_downloads("the browser was reset")
        if self.settings.profile or self.is_users_own or (self.running and self.running.lost):
            self.close()
        self._needs_fresh_start = self._starting is not None
        self.cookies_to_restore = open_profile(self.settings.profile) if self.settings.profile else []
        self._needs_state = self._state is not None
        self._forget_actions()
        self.context.logins = Logins()
        self.context.take_journal()

    def close(self) -> None:
        try:
            self._finish_downloads("the browser was closed")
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
            self._sign_in(connection)
        except (BrowserLost, CommandFailed) as error:
            self.replace("Chrome stopped")
            raise BrowserLost("Chrome stopped.") from error
        except SetupError as error:
            self._end()
            self.losses += 1
            raise RunEnded("failed", str(error)) from error
        self._needs_fresh_start, self._needs_state, self.cookies_to_restore = False, False, []
        return connection

    def _sign_in(self, connection: Connection) -> None:
        """A storage state is newer than a profile's cookies, and older than a conversation's."""
        if self.cookies_to_restore and self.settings.profile:
            connection.add_cookies(self.cookies_to_restore)
        if self._state and self._needs_state:
            refused = connection.add_state(self._state, with_cookies=not self.has_conversations_cookies)
            if losses := [*self._state.losses, *(f"the cookie {name}, which Chrome refuses" for name in refused)]:
                self.context.notify(f"Not taken from {self.settings.storage_state}: {', '.join(losses)}.")
        self.has_conversations_cookies = False
        if self.cookies_to_restore and not self.settings.profile:
            connection.add_cookies(self.cookies_to_restore)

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
        running, starting, chrome = self.running, self._starting, self._chrome
        self._starting, self._chrome, self._needs_fresh_start = None, None, False
        self._needs_state = self._state is not None
        if running:
            running.close()
        elif starting:
            starting.add_done_callback(lambda late: None if late.exception() else late.result().devtools.close())
        if chrome:
            chrome.end()
