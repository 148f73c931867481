"""One running Chrome, with everything that listens to it."""

from concurrent.futures import wait
from typing import Any

from browser_agent.browser.cdp.devtools import DevTools, Json
from browser_agent.browser.cdp.downloads import Downloads
from browser_agent.browser.cdp.interception import Interception
from browser_agent.browser.cdp.sockets import Sockets
from browser_agent.browser.cdp.tabs import Tabs
from browser_agent.browser.cdp.traffic import watch_traffic
from browser_agent.browser.context import RunContext
from browser_agent.browser.launch.chrome import LocalChrome
from browser_agent.browser.launch.grid import GridChrome
from browser_agent.core.clock import in_background
from browser_agent.core.imports import preload

FLUSH_SECONDS = 2
SAVING_SECONDS = 10
COOKIE_FIELDS = ("name", "value", "domain", "path", "secure", "httpOnly", "sameSite", "expires", "partitionKey")


class Connection:
    def __init__(self, chrome: LocalChrome | GridChrome, context: RunContext) -> None:
        """Starts Chrome, so it is called in the background."""
        preload("selenium.webdriver.chrome.service", "selenium.webdriver.chrome.options", "urllib3")
        self.chrome, self._context = chrome, context
        self.devtools = DevTools(chrome.start())
        self.tabs = Tabs(self.devtools, context)
        watch_traffic(self.tabs)
        self.sockets = Sockets(self.devtools, self.tabs, context)
        self.downloads = Downloads(self.devtools, context, chrome.downloads, isinstance(chrome, GridChrome))
        self._interception = Interception(self.devtools, self.tabs, context)
        self._interception.start()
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
        self.send("Target.createTarget", url="about:blank", browserContextId=self.tabs.browser_context)

    def start_afresh(self) -> None:
        """Drop every tab, cookie and stored value by moving to a new browser context."""
        used_context, used_tabs = self.tabs.browser_context, self.tabs.forget_all()
        self.tabs.browser_context = self.send("Target.createBrowserContext")["browserContextId"]
        self.sockets.forget_all()
        self._interception.start()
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

    def let_chrome_save_its_profile(self) -> None:
        """The driver waits for Chrome's process to end. The DevTools socket closes before web storage is written."""
        wait([in_background(self.chrome.driver.quit)], SAVING_SECONDS)
