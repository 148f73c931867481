"""One running Chrome, with everything that listens to it."""

from collections.abc import Callable
from concurrent.futures import wait
from functools import partial
from typing import Any

from browser_agent.browser.cdp.devtools import CommandFailed, DevTools, Json
from browser_agent.browser.cdp.downloads.following import Downloads
from browser_agent.browser.cdp.downloads.pdfs import Pdfs
from browser_agent.browser.cdp.downloads.waiting import Waiting
from browser_agent.browser.cdp.guest import Guest
from browser_agent.browser.cdp.hidden_page import fill_storage
from browser_agent.browser.cdp.interception import Interception
from browser_agent.browser.cdp.sockets.following import Sockets
from browser_agent.browser.cdp.tabs import Tabs
from browser_agent.browser.cdp.traffic import watch_traffic
from browser_agent.browser.context import RunContext
from browser_agent.browser.events import Event
from browser_agent.browser.launch.chrome import LocalChrome
from browser_agent.browser.launch.grid import GridChrome
from browser_agent.browser.launch.running_chrome import RunningChrome
from browser_agent.browser.launch.storage_state import StorageState
from browser_agent.core.clock import in_background
from browser_agent.core.imports import preload
from browser_agent.errors import SetupError

FLUSH_SECONDS = 2
SAVING_SECONDS = 10
COOKIE_FIELDS = ("name", "value", "domain", "path", "secure", "httpOnly", "sameSite", "expires", "partitionKey")

Chrome = LocalChrome | GridChrome | RunningChrome


class Connection:
    def __init__(self, chrome: Chrome, context: RunContext, on_lost_download: Callable[[Event], None]) -> None:
        """Starts Chrome, so it is called in the background."""
        preload("selenium.webdriver.chrome.service", "selenium.webdriver.chrome.options", "urllib3")
        self.chrome, self._context = chrome, context
        self.devtools = DevTools(chrome.start(), context.route)
        self._guest = Guest(self.devtools, context) if isinstance(chrome, RunningChrome) else None
        self.tabs = Tabs(self.devtools, context, self._guest)
        watch_traffic(self.tabs, on_lost_download)
        self.sockets = Sockets(self.devtools, self.tabs, context)
        staging = None if isinstance(chrome, RunningChrome) else chrome.downloads
        self.downloads = Downloads(self.devtools, self.tabs, context, staging, chrome.is_local, on_lost_download)
        self.waiting = Waiting(self.downloads, self.tabs, context.clock)
        pdfs = Pdfs(self.tabs, context, self.downloads)
        self.interception = Interception(
            self.devtools, self.tabs, context, self.downloads, pdfs, is_guest=bool(self._guest)
        )
        self.interception.start()
        self.downloads.enable(None)
        self.tabs.follow()

    @property
    def lost(self) -> str | None:
        if not self.devtools.connected:
            return "Chrome stopped"
        return self.tabs.current.lost if self.tabs.current else None

    def send(self, method: str, **params: Any) -> Json:
        return self._context.clock.wait(self.devtools.send(method, **params))

    def open_tab(self) -> None:
        if self._guest:
            self._guest.open_tab()
        else:
            self.send("Target.createTarget", url="about:blank", browserContextId=self.tabs.browser_context)

    def start_afresh(self) -> None:
        """Drop every tab, cookie and stored value by moving to a new browser context."""
        used_context, used_tabs = self.tabs.browser_context, self.tabs.forget_all()
        self.tabs.browser_context = self.send("Target.createBrowserContext")["browserContextId"]
        self.sockets.forget_all()
        self.interception.start()
        self.downloads.enable(self.tabs.browser_context)
        self.open_tab()
        if used_context:
            self.send("Target.disposeBrowserContext", browserContextId=used_context)
        else:
            wait([self.devtools.send("Target.closeTarget", targetId=tab.id) for tab in used_tabs], FLUSH_SECONDS)

    def cookies(self) -> list[Json] | None:
        """None if Chrome does not answer. This ignores the run's clock, which may already have stopped."""
        reply = self.devtools.send("Storage.getCookies", browserContextId=self.tabs.browser_context)
        if not wait([reply], FLUSH_SECONDS).done or reply.exception():
            return None
        cookies = reply.result()["cookies"]
        return [{name: cookie[name] for name in COOKIE_FIELDS if name in cookie} for cookie in cookies]

    def add_cookies(self, cookies: list[Json]) -> None:
        self.send("Storage.setCookies", cookies=cookies, browserContextId=self.tabs.browser_context)

    def add_state(self, state: StorageState, with_cookies: bool) -> list[str]:
        """Returns the names of the cookies that Chrome refused."""
        origins, refused = [origin.model_dump() for origin in state.origins], []
        for cookie in state.cookies if with_cookies else []:
            try:
                self.add_cookies([cookie.for_chrome()])
            except CommandFailed:
                refused.append(cookie.name)
        try:
            if origins:
                self._context.clock.call(partial(fill_storage, self.devtools, self.tabs.browser_context, origins))
        except CommandFailed as error:
            raise SetupError(f"Chrome did not take the --storage-state ({error}).") from error
        return refused

    def let_chrome_save_its_profile(self) -> None:
        """The driver waits for Chrome's process to end. The DevTools socket closes before web storage is written."""
        wait([in_background(self.chrome.driver.quit)], SAVING_SECONDS)

    def close(self) -> None:
        if self._guest:
            self.tabs.forget_all()
            self._guest.close_tabs()
        self.devtools.close()
