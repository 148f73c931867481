"""Starting and ending one Chrome through Selenium, on this machine or on a Grid."""

import json
import os
import sys
import threading
import urllib.request
from concurrent.futures import wait
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from browser_agent.browser.binaries import find_binaries
from browser_agent.browser.process_group import ProcessGroup
from browser_agent.clock import in_background
from browser_agent.errors import SetupError
from browser_agent.fetching import root_cause
from browser_agent.policy import HostPolicy, without_login
from browser_agent.settings import Settings
from browser_agent.text import one_line

if TYPE_CHECKING:
    from selenium.webdriver.chrome.options import Options
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.remote.webdriver import WebDriver

WIDTH, HEIGHT = 1280, 900
DRIVER_SECONDS = 60
# A Grid ends a session that sends no WebDriver command for five minutes, and DevTools traffic may not count.
KEEP_ALIVE_SECONDS = 60
QUIET_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--no-first-run",
    "--disable-breakpad",
    "--disable-domain-reliability",
    "--disable-search-engine-choice-screen",
    "--disable-dev-shm-usage",
    "--disable-smooth-scrolling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--mute-audio",
    # A page restored from this cache sends none of the events by which its frames and requests are followed.
    "--disable-back-forward-cache",
    "--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,"
    "NetworkTimeServiceQuerying,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
)
PREFERENCES = {
    "credentials_enable_service": False,
    "profile.password_manager_enabled": False,
    "autofill.profile_enabled": False,
    "net.network_prediction_options": 2,
}


def check_can_start(settings: Settings) -> None:
    """The checks that cost nothing, made before any model call."""
    if settings.grid:
        return
    if settings.headed and sys.platform == "linux" and not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")):
        raise SetupError("--headed needs a display, and DISPLAY is not set. Leave it out, or use `xvfb-run`.")
    find_binaries(settings)


class Chrome:
    driver: "WebDriver"

    def __init__(self, settings: Settings, offline: bool) -> None:
        self._settings = settings
        self._offline = offline
        self._ended = threading.Event()
        self._service: Service | None = None
        self.processes = None if settings.grid else ProcessGroup()

    def start(self) -> str:
        """Start Chrome and return the address of its DevTools socket. `end` may be called meanwhile."""
        from selenium.common.exceptions import WebDriverException
        from urllib3.exceptions import HTTPError

        try:
            return self._start_here(self.processes) if self.processes else self._start_on_grid(str(self._settings.grid))
        except (WebDriverException, HTTPError, OSError) as error:
            cause = one_line(error.msg, 250) if isinstance(error, WebDriverException) else root_cause(error)
            if self._settings.grid:
                raise SetupError(
                    f"The Grid at {without_login(self._settings.grid)} gave no browser: {cause}"
                ) from error
            hint = "Is another Chrome using the profile?" if self._settings.profile else "Run `browser-agent doctor`."
            raise SetupError(f"Chrome did not start: {cause} {hint}") from error

    def end(self) -> None:
        self._ended.set()
        if hasattr(self, "driver") and (not self.processes or sys.platform == "win32"):
            wait([in_background(self.driver.quit)], timeout=2)
        if self.processes:
            self.processes.end()
        if self._service and (process := getattr(self._service, "process", None)):
            process.kill()
            process.communicate()

    def _start_here(self, processes: ProcessGroup) -> str:
        from selenium.webdriver.chrome.service import Service

        options = self._options()
        options.binary_location, driver_path = find_binaries(self._settings)
        options.add_argument(f"--user-data-dir={self._settings.profile or processes.folder / 'profile'}")
        if sys.platform != "win32" and os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        self._service = Service(driver_path, env=processes.environment, popen_kw=processes.popen_options)
        self._service.start()
        self._connect(self._service.service_url, options, DRIVER_SECONDS)
        port = self.driver.capabilities["goog:chromeOptions"]["debuggerAddress"].rpartition(":")[2]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{port}/json/version", timeout=DRIVER_SECONDS) as reply:
            return str(json.load(reply)["webSocketDebuggerUrl"])

    def _start_on_grid(self, grid: str) -> str:
        # The Grid holds the request in its queue until a slot is free.
        self._connect(grid, self._options(), self._settings.grid_timeout)
        if self._ended.is_set():
            self.driver.quit()
        address = self.driver.capabilities.get("se:cdp")
        if not address:
            raise SetupError(f"The Grid at {without_login(grid)} does not pass on DevTools (no `se:cdp` capability).")
        in_background(self._keep_alive)
        # The Grid may advertise an address inside its own network; the one that we reached is known to work.
        reached = urlsplit(grid)
        return (
            urlsplit(str(address))._replace(scheme=reached.scheme.replace("http", "ws"), netloc=reached.netloc).geturl()
        )

    def _connect(self, server: str, options: "Options", seconds: float) -> None:
        from selenium.webdriver import Proxy, Remote
        from selenium.webdriver.remote.client_config import ClientConfig

        direct: dict[str, Any] = {"proxy": Proxy({"proxyType": "direct"})} if self.processes else {}
        config = ClientConfig(server, timeout=int(seconds) + 1, **direct)
        self.driver = Remote(server, options=options, client_config=config)

    def _keep_alive(self) -> None:
        from selenium.common.exceptions import WebDriverException

        while not self._ended.wait(KEEP_ALIVE_SECONDS):
            with suppress(WebDriverException):
                _ = self.driver.window_handles

    def _options(self) -> "Options":
        from selenium.webdriver.chrome.options import Options

        policy = HostPolicy(self._settings.allow)
        rules = "MAP * ~NOTFOUND" if self._offline else policy.resolver_rules()
        flags = [*QUIET_FLAGS, f"--window-size={WIDTH},{HEIGHT + 140}", f"--host-resolver-rules={rules}"]
        preferences: dict[str, Any] = dict(PREFERENCES)
        if not self._settings.headed:
            flags.append("--headless=new")
        if self._offline or policy.allowed:
            # A proxy resolves names itself, and WebRTC resolves none; either would get round the rules.
            flags.append("--no-proxy-server")
            preferences["webrtc.ip_handling_policy"] = "disable_non_proxied_udp"
        options = Options()
        options.page_load_strategy = "none"
        options.unhandled_prompt_behavior = "ignore"
        options.add_experimental_option("prefs", preferences)
        for flag in flags:
            options.add_argument(flag)
        return options
