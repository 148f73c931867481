"""Starting and ending one Chrome on a Selenium Grid."""

import os
import re
import secrets
import subprocess
import sys
import threading
import time
from concurrent.futures import wait
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from browser_agent.browser.launch.chrome_options import chrome_options
from browser_agent.core.clock import in_background
from browser_agent.core.imports import preload
from browser_agent.core.text import one_line
from browser_agent.errors import SetupError
from browser_agent.net.exchanges import Traffic
from browser_agent.net.fetching import root_cause
from browser_agent.net.route import Route
from browser_agent.safety.policy import without_login
from browser_agent.settings import Settings

if TYPE_CHECKING:
    from selenium.webdriver.remote.webdriver import WebDriver

# A Grid ends a session that sends no WebDriver command for five minutes, and DevTools traffic may not count.
KEEP_ALIVE_SECONDS = 60
QUIT_SECONDS = 1
ASK_AGAIN_SECONDS = 1
# A Grid's queue has a time limit of its own, and it offers a dead node's slots until its next health check.
WORTH_ASKING_AGAIN = re.compile(r"timed out|ConnectException|Connection refused|ClosedChannel", re.IGNORECASE)
# The pipe closes when this process dies, even by SIGKILL. The session would otherwise hold its slot for minutes.
# A Grid drops a queued request whose sender is gone, but not one that it has begun on: that one is found by its name.
WATCHDOG = """
import sys, time
grid, name, *sessions = sys.stdin.read().splitlines()
import requests
deadline = time.monotonic() + 30
while not sessions and time.monotonic() < deadline:
    time.sleep(1)
    nodes = requests.get(f"{grid}/status", timeout=30).json()["value"].get("nodes", [])
    running = [slot["session"] for node in nodes for slot in node["slots"] if slot.get("session")]
    sessions = [each["sessionId"] for each in running if each["capabilities"].get("se:name") == name]
for session in sessions:
    requests.delete(f"{grid}/session/{session}", timeout=30)
"""


class SessionWatchdog:
    """A process that ends one session, unless it is dismissed first."""

    def __init__(self, grid: str, route: Route) -> None:
        self.session_name = f"browser-agent {secrets.token_hex(6)}"
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", WATCHDOG],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                env=os.environ | route.as_variables(grid),
                start_new_session=True,
            )
        except OSError as error:
            raise SetupError(f"Cannot start {sys.executable} to watch over the Grid session: {error}") from error
        # Through the pipe, because the address may hold a password and arguments are public.
        self.tell(f"{grid}\n{self.session_name}")

    def tell(self, line: str) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.write(f"{line}\n".encode())

    def let_loose(self) -> None:
        in_background(self._process.communicate)

    def dismiss(self) -> None:
        self._process.kill()
        self._process.communicate()


class GridChrome:
    driver: "WebDriver"
    is_local = False

    def __init__(self, settings: Settings, traffic: Traffic, route: Route) -> None:
        self._settings, self._traffic, self._route = settings, traffic, route
        self._grid = str(settings.grid)
        self._name = f"The Grid at {without_login(self._grid)}"
        self._ended = threading.Event()
        self._released = threading.Event()

    @property
    def downloads(self) -> str:
        """A folder on the node, inside the profile that its driver removes with the session."""
        return f"{self.driver.capabilities['chrome']['userDataDir']}/browser-agent-downloads"

    def start(self) -> str:
        """Get a session and return the address of its DevTools socket. `end` may be called meanwhile."""
        preload("selenium.webdriver.remote.webdriver")
        watchdog = SessionWatchdog(self._grid, self._route.to_chrome)
        try:
            self.driver = self._wait_for_session(watchdog.session_name)
        except TimeoutError:
            watchdog.let_loose()  # The Grid may have just begun on the request.
            remedy = "Add nodes, or raise BROWSER_AGENT_GRID_TIMEOUT."
            raise SetupError(
                f"{self._name} had no free Chrome for {self._settings.grid_timeout:g} s. {remedy}"
            ) from None
        except BaseException:
            watchdog.dismiss()
            raise
        watchdog.tell(str(self.driver.session_id))
        in_background(lambda: self._hold_session(watchdog))
        address = self.driver.capabilities.get("se:cdp")
        if not address or "chrome" not in self.driver.capabilities:
            raise SetupError(f"{self._name} does not pass on Chrome's DevTools (capabilities `se:cdp` and `chrome`).")
        # The Grid may advertise an address inside its own network; the one that we reached is known to work.
        reached = urlsplit(self._grid)
        scheme = reached.scheme.replace("http", "ws")
        return urlsplit(str(address))._replace(scheme=scheme, netloc=reached.netloc).geturl()

    def end(self) -> None:
        self._ended.set()
        if hasattr(self, "driver"):
            self._released.wait(QUIT_SECONDS)

    def _wait_for_session(self, name: str) -> "WebDriver":
        # Packages, not their `exceptions` modules: importing those first can deadlock with another thread's imports.
        import urllib3
        from selenium.common import WebDriverException
        from selenium.webdriver import Proxy, Remote
        from selenium.webdriver.remote.client_config import ClientConfig

        options = chrome_options(self._settings, self._traffic, self._route)
        options.set_capability("se:name", name)
        address, login = without_login(self._grid), urlsplit(self._grid)
        username, password = unquote(login.username or ""), unquote(login.password or "")
        url = self._route.to_chrome.proxy_url(address)
        proxy = Proxy({"proxyType": "manual", "httpProxy": url, "sslProxy": url} if url else {"proxyType": "direct"})
        trusted = str(self._route.trusted) if self._route.certificates else None
        configured = partial(ClientConfig, address, proxy=proxy, ca_certs=trusted, username=username, password=password)
        deadline = time.monotonic() + self._settings.grid_timeout
        while (seconds_left := deadline - time.monotonic()) > 0:
            # The Grid holds the request in its queue until a slot is free.
            config = configured(timeout=int(seconds_left) + 1)
            try:
                driver = Remote(address, options=options, client_config=config)
                config.timeout = max(config.timeout, int(self._settings.step_timeout))
                return driver
            except urllib3.exceptions.ReadTimeoutError:
                break
            except WebDriverException as error:
                if not WORTH_ASKING_AGAIN.search(str(error.msg)):
                    raise SetupError(f"{self._name} gave no browser: {one_line(error.msg, 250)}") from error
            except (urllib3.exceptions.HTTPError, OSError) as error:
                raise SetupError(f"{self._name} cannot be reached ({root_cause(error)}). Check --grid.") from error
            except (KeyError, TypeError, AttributeError) as error:
                raise SetupError(f"{self._name} does not answer as a Selenium Grid does. Check --grid.") from error
            if self._ended.wait(ASK_AGAIN_SECONDS):
                break
        raise TimeoutError

    def _hold_session(self, watchdog: SessionWatchdog) -> None:
        """Keep the session alive until `end`, then give its slot back."""
        while not self._ended.wait(KEEP_ALIVE_SECONDS):
            in_background(lambda: self.driver.window_handles)
        quitting = in_background(self.driver.quit)
        if wait([quitting], KEEP_ALIVE_SECONDS).done and not quitting.exception():
            watchdog.dismiss()
        else:
            watchdog.let_loose()
        self._released.set()
