"""Starting and ending one Chrome on this machine, through Selenium."""

import json
import os
import sys
import urllib.request
from concurrent.futures import wait
from typing import TYPE_CHECKING

from browser_agent.browser.launch.binaries import find_binaries
from browser_agent.browser.launch.chrome_options import chrome_options
from browser_agent.browser.launch.local_driver import DRIVER_SECONDS, start_driver
from browser_agent.core.clock import in_background
from browser_agent.core.process_group import GroupWithFolder
from browser_agent.core.text import one_line
from browser_agent.errors import SetupError
from browser_agent.net.exchanges import Traffic
from browser_agent.net.fetching import root_cause
from browser_agent.settings import Settings

if TYPE_CHECKING:
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.remote.webdriver import WebDriver


def check_can_start(settings: Settings) -> None:
    """The checks that cost nothing, made before any model call."""
    if settings.grid:
        return
    if settings.headed and sys.platform == "linux" and not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")):
        raise SetupError("--headed needs a display, and DISPLAY is not set. Leave it out, or use `xvfb-run`.")
    find_binaries(settings)


class LocalChrome:
    driver: "WebDriver"

    def __init__(self, settings: Settings, traffic: Traffic) -> None:
        self._settings, self._traffic = settings, traffic
        self._service: Service | None = None
        self._processes = GroupWithFolder()
        self.downloads = str(self._processes.folder / "downloads")

    def start(self) -> str:
        """Start Chrome and return the address of its DevTools socket. `end` may be called meanwhile."""
        from selenium.common.exceptions import WebDriverException
        from urllib3.exceptions import HTTPError

        try:
            self._start_driver()
            port = self.driver.capabilities["goog:chromeOptions"]["debuggerAddress"].rpartition(":")[2]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"http://127.0.0.1:{port}/json/version", timeout=DRIVER_SECONDS) as reply:
                return str(json.load(reply)["webSocketDebuggerUrl"])
        except (WebDriverException, HTTPError, OSError) as error:
            cause = one_line(error.msg, 250) if isinstance(error, WebDriverException) else root_cause(error)
            remedy = "Check that Chrome and chromedriver have the same version, and that this user can run them."
            hint = "Is another Chrome using the profile?" if self._settings.profile else remedy
            raise SetupError(f"Chrome did not start ({cause}). {hint}") from error

    def end(self) -> None:
        if sys.platform == "win32" and hasattr(self, "driver"):
            wait([in_background(self.driver.quit)], timeout=2)
        self._processes.end()
        if process := getattr(self._service, "process", None):
            process.kill()
            process.communicate()

    def _start_driver(self) -> None:
        from selenium.webdriver.chrome.service import Service

        processes, options = self._processes, chrome_options(self._settings, self._traffic)
        options.binary_location, driver_path = find_binaries(self._settings)
        options.add_argument(f"--user-data-dir={self._settings.profile or processes.folder / 'profile'}")
        if sys.platform != "win32" and os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        self._service = Service(driver_path, env=processes.environment, popen_kw=processes.popen_options)
        self.driver = start_driver(self._service, options)
