"""Starting and ending one Chrome on a Selenium Grid."""

import re
import subprocess
import sys
import threading
import time
from concurrent.futures import wait
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from browser_agent.browser.chrome_options import chrome_options
from browser_agent.clock import in_background
from browser_agent.errors import SetupError
from browser_agent.fetching import root_cause
from browser_agent.policy import without_login
from browser_agent.settings import Settings
from browser_agent.text import one_line

if TYPE_CHECKING:
    from selenium.webdriver.remote.webdriver import WebDriver

# A Grid ends a session that sends no WebDriver command for five minutes, and DevTools traffic may not count.
KEEP_ALIVE_SECONDS = 60
QUIT_SECONDS = 1
ASK_AGAIN_SECONDS = 1
# A Grid's queue has a time limit of its own, and it offers a dead node's slots until its next health check.
WORTH_ASKING_AGAIN = re.compile(r"timed out|ConnectException|Connection refused|ClosedChannel", re.IGNORECASE)
# The pipe closes when this process dies, even by SIGKILL. The session would otherwise hold its slot for minutes.
WATCHDOG = """
import sys
if session := sys.stdin.read():
    import requests
    requests.delete(session, timeout=30)
"""


class GridChrome:
    driver: "WebDriver"
    downloads: Path | None = None
    """A node's disk cannot be read from here."""

    def __init__(self, settings: Settings, offline: bool) -> None:
        self._settings, self._offline = settings, offline
        self._grid = str(settings.grid)
        self._name = f"The Grid at {without_login(self._grid)}"
        self._ended = threading.Event()
        self._released = threading.Event()

    def start(self) -> str:
        """Get a session and return the address of its DevTools socket. `end` may be called meanwhile."""
        self.driver = self._wait_for_session()
        in_background(self._hold_session)
        address = self.driver.capabilities.get("se:cdp")
        if not address:
            raise SetupError(f"{self._name} does not pass on DevTools (no `se:cdp` capability).")
        # The Grid may advertise an address inside its own network; the one that we reached is known to work.
        reached = urlsplit(self._grid)
        scheme = reached.scheme.replace("http", "ws")
        return urlsplit(str(address))._replace(scheme=scheme, netloc=reached.netloc).geturl()

    def end(self) -> None:
        self._ended.set()
        if hasattr(self, "driver"):
            self._released.wait(QUIT_SECONDS)

    def _wait_for_session(self) -> "WebDriver":
        from selenium.common.exceptions import WebDriverException
        from selenium.webdriver import Remote
        from selenium.webdriver.remote.client_config import ClientConfig
        from urllib3.exceptions import HTTPError, ReadTimeoutError

        patience, address, login = self._settings.grid_timeout, without_login(self._grid), urlsplit(self._grid)
        username, password = unquote(login.username or ""), unquote(login.password or "")
        deadline = time.monotonic() + patience
        while (seconds_left := deadline - time.monotonic()) > 0:
            # The Grid holds the request in its queue until a slot is free.
            config = ClientConfig(address, username=username, password=password, timeout=int(seconds_left) + 1)
            try:
                return Remote(address, options=chrome_options(self._settings, self._offline), client_config=config)
            except ReadTimeoutError:
                break
            except WebDriverException as error:
                if not WORTH_ASKING_AGAIN.search(str(error.msg)):
                    raise SetupError(f"{self._name} gave no browser: {one_line(error.msg, 250)}") from error
            except (HTTPError, OSError) as error:
                raise SetupError(f"{self._name} cannot be reached ({root_cause(error)}). Check --grid.") from error
            except (KeyError, TypeError, AttributeError) as error:
                raise SetupError(f"{self._name} does not answer as a Selenium Grid does. Check --grid.") from error
            if self._ended.wait(ASK_AGAIN_SECONDS):
                break
        raise SetupError(
            f"{self._name} had no free Chrome for {patience:g} s. Add nodes, or raise BROWSER_AGENT_GRID_TIMEOUT."
        )

    def _hold_session(self) -> None:
        """Keep the session alive until `end`, then give its slot back."""
        with subprocess.Popen(
            [sys.executable, "-P", "-c", WATCHDOG],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as watchdog:
            assert watchdog.stdin
            # Through the pipe, because the address may hold a password and arguments are public.
            watchdog.stdin.write(f"{self._grid}/session/{self.driver.session_id}".encode())
            watchdog.stdin.flush()
            while not self._ended.wait(KEEP_ALIVE_SECONDS):
                in_background(lambda: self.driver.window_handles)
            # A node that has died or hangs cannot answer; the watchdog then tries once more.
            quitting = in_background(self.driver.quit)
            if wait([quitting], KEEP_ALIVE_SECONDS).done and not quitting.exception():
                watchdog.kill()
            self._released.set()
