"""Starting and ending one Chrome on this machine, through Selenium."""

import json
import os
import shutil
import sys
import threading
import urllib.request
from concurrent.futures import wait
from pathlib import Path
from typing import TYPE_CHECKING

from browser_agent.browser.context import RunContext
from browser_agent.browser.launch import binaries
from browser_agent.browser.launch.chrome_options import check_options, chrome_options
from browser_agent.browser.launch.last_words import SANDBOX_REMEDY, last_words
from browser_agent.browser.launch.local_driver import DRIVER_SECONDS, start_driver
from browser_agent.browser.launch.running_chrome import RunningChrome
from browser_agent.core.clock import in_background
from browser_agent.core.process_group import GroupWithFolder
from browser_agent.core.text import one_line
from browser_agent.errors import SetupError
from browser_agent.net.exchanges import Traffic
from browser_agent.net.fetching import root_cause
from browser_agent.net.route import Route
from browser_agent.settings import Settings

if TYPE_CHECKING:
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.remote.webdriver import WebDriver

WRONG_VERSION = "only supports Chrome version"
VERSION_REMEDY = "Install the chromedriver of Chrome's version, or name it in BROWSER_AGENT_CHROMEDRIVER."

_have_failed: set[str] = set()
"""Chromes that this process tries last."""


def check_can_start(settings: Settings, route: Route) -> None:
    """The checks that cost nothing, made before any model call."""
    check_options(settings, route)
    if settings.cdp_url:
        RunningChrome(settings, route.to_chrome).check_fits()
    if settings.grid or settings.cdp_url:
        return
    if settings.headed and sys.platform == "linux" and not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")):
        raise SetupError("--headed needs a display, and DISPLAY is not set. Leave it out, or use `xvfb-run`.")
    binaries.find_binaries(settings)


class _DidNotStart(Exception):
    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause)
        self.remedy = remedy


class LocalChrome:
    driver: "WebDriver"
    programs: tuple[str, str]
    """Chrome and its driver."""
    is_local = True

    def __init__(self, settings: Settings, traffic: Traffic, context: RunContext) -> None:
        self._settings, self._traffic, self._context = settings, traffic, context
        self._service: Service | None = None
        self._processes: GroupWithFolder | None = None
        self._has_ended, self._lock = False, threading.RLock()

    @property
    def downloads(self) -> str:
        assert self._processes
        return str(self._processes.folder / "downloads")

    def readable_copy(self, path: Path) -> Path:
        """A snap cannot read most of the disk."""
        if not (self._processes and binaries.is_snap(self.programs[0])):
            return path
        folder = self._processes.folder / "uploads" / os.urandom(4).hex()
        folder.mkdir(parents=True)
        return Path(shutil.copy(path, folder))

    def start(self) -> str:
        """Start Chrome and return the address of its DevTools socket. `end` may be called meanwhile."""
        failures: dict[str, _DidNotStart] = {}
        for chrome in sorted(binaries.find_chromes(self._settings), key=_have_failed.__contains__):
            try:
                address = self._start_with_any_driver(chrome)
            except _DidNotStart as failure:
                failures[chrome] = failure
                continue
            for other, why in failures.items():
                _have_failed.add(other)
                self._context.notify(f"{other} did not start ({why}), so {chrome} is used.")
            return address
        causes = "; ".join(f"{chrome}: {why}" for chrome, why in failures.items())
        remedies = dict.fromkeys(failure.remedy for failure in failures.values())
        raise SetupError(f"Chrome did not start ({causes}). {' '.join(remedies)}".strip())

    def end(self) -> None:
        if sys.platform == "win32" and hasattr(self, "driver"):
            wait([in_background(self.driver.quit)], timeout=2)
        with self._lock:
            self._has_ended = True
            self._end_processes()

    def _end_processes(self) -> None:
        if self._processes:
            self._processes.end()
        service, self._service = self._service, None
        if process := getattr(service, "process", None):
            process.kill()
            process.communicate()

    def _start_with_any_driver(self, chrome: str) -> str:
        mismatch = None
        for driver in binaries.drivers_for(chrome, self._settings):
            try:
                return self._start(chrome, driver)
            except _DidNotStart as failure:
                if failure.remedy != VERSION_REMEDY or self._settings.chromedriver:
                    raise
                mismatch = failure
        try:
            driver = binaries.managed(chrome)[1]
        except SetupError as error:
            raise mismatch or _DidNotStart(str(error)) from error
        return self._start(chrome, driver)

    def _start(self, chrome: str, driver: str) -> str:
        from selenium.common.exceptions import WebDriverException
        from selenium.webdriver.chrome.service import Service
        from urllib3.exceptions import HTTPError

        options = chrome_options(self._settings, self._traffic, self._context.route)
        processes = self._new_processes(chrome)
        options.binary_location, self.programs = chrome, (chrome, driver)
        options.add_argument(f"--user-data-dir={self._settings.profile or processes.folder / 'profile'}")
        if sys.platform != "win32" and os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        self._service = Service(driver, env=processes.environment, popen_kw=processes.popen_options)
        try:
            self.driver = start_driver(self._service, options, self._settings.step_timeout)
            port = self.driver.capabilities["goog:chromeOptions"]["debuggerAddress"].rpartition(":")[2]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"http://127.0.0.1:{port}/json/version", timeout=DRIVER_SECONDS) as reply:
                return str(json.load(reply)["webSocketDebuggerUrl"])
        except (WebDriverException, HTTPError, OSError) as error:
            said = one_line(error.msg, 250) if isinstance(error, WebDriverException) else root_cause(error)
            raise self._explained(said, chrome, options.arguments) from error

    def _new_processes(self, chrome: str) -> GroupWithFolder:
        with self._lock:
            self._end_processes()
            if self._has_ended:
                raise SetupError("Chrome was closed while it started.")
            try:
                self._processes = GroupWithFolder(binaries.snap_folder() if binaries.is_snap(chrome) else None)
            except OSError as error:
                raise SetupError(f"Cannot make Chrome's temporary folder: {error.strerror or error}.") from error
            return self._processes

    def _explained(self, said: str, chrome: str, flags: list[str]) -> _DidNotStart:
        if WRONG_VERSION in said:
            return _DidNotStart(said, VERSION_REMEDY)
        if own := last_words(chrome, flags, self._new_processes(chrome)):
            return _DidNotStart(own, SANDBOX_REMEDY if "sandbox" in own.lower() else "")
        remedy = "Check that Chrome and chromedriver have the same version, and that this user can run them."
        return _DidNotStart(said, "Is another Chrome using the profile?" if self._settings.profile else remedy)
