"""Starting and ending one Chrome on a Selenium Grid."""

import threading
from concurrent.futures import wait
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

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
QUIT_SECONDS = 2


class GridChrome:
    driver: "WebDriver"
    downloads: Path | None = None
    """A node's disk cannot be read from here."""

    def __init__(self, settings: Settings, offline: bool) -> None:
        self._settings, self._offline = settings, offline
        self._ended = threading.Event()

    def start(self) -> str:
        """Get a session and return the address of its DevTools socket. `end` may be called meanwhile."""
        from selenium.common.exceptions import WebDriverException
        from selenium.webdriver import Remote
        from selenium.webdriver.remote.client_config import ClientConfig
        from urllib3.exceptions import HTTPError

        grid = str(self._settings.grid)
        # The Grid holds the request in its queue until a slot is free.
        config = ClientConfig(grid, timeout=int(self._settings.grid_timeout) + 1)
        try:
            self.driver = Remote(grid, options=chrome_options(self._settings, self._offline), client_config=config)
        except (WebDriverException, HTTPError, OSError) as error:
            cause = one_line(error.msg, 250) if isinstance(error, WebDriverException) else root_cause(error)
            raise SetupError(f"The Grid at {without_login(grid)} gave no browser: {cause}") from error
        if self._ended.is_set():
            self.driver.quit()
        address = self.driver.capabilities.get("se:cdp")
        if not address:
            raise SetupError(f"The Grid at {without_login(grid)} does not pass on DevTools (no `se:cdp` capability).")
        in_background(self._keep_alive)
        # The Grid may advertise an address inside its own network; the one that we reached is known to work.
        reached = urlsplit(grid)
        scheme = reached.scheme.replace("http", "ws")
        return urlsplit(str(address))._replace(scheme=scheme, netloc=reached.netloc).geturl()

    def end(self) -> None:
        self._ended.set()
        if hasattr(self, "driver"):
            wait([in_background(self.driver.quit)], QUIT_SECONDS)

    def _keep_alive(self) -> None:
        from selenium.common.exceptions import WebDriverException

        while not self._ended.wait(KEEP_ALIVE_SECONDS):
            with suppress(WebDriverException):
                _ = self.driver.window_handles
