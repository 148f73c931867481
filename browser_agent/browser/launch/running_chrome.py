"""`--cdp-url`: a Chrome that someone else has started, and that is left running."""

from contextlib import suppress
from typing import NoReturn
from urllib.parse import urlsplit

from browser_agent.errors import ActionFailed, ChromeIsGone, SetupError
from browser_agent.net.fetching import root_cause
from browser_agent.net.route import Route
from browser_agent.safety.policy import is_loopback
from browser_agent.settings import Settings

ANSWER_SECONDS = 15
HOW_TO_START = "Start it with --remote-debugging-port=9222 and a --user-data-dir of its own."


class RunningChrome:
    def __init__(self, settings: Settings, route: Route) -> None:
        self._settings, self._route, self._address = settings, route, urlsplit(str(settings.cdp_url))
        self._name = f"--cdp-url {self._address.netloc.rpartition('@')[2]}"
        """Without the login or the query, either of which may hold a token."""
        self.is_local = is_loopback(self._address.hostname or "")

    @property
    def driver(self) -> NoReturn:
        raise ActionFailed("There is no Selenium driver with --cdp-url: it would attach to every tab. Use the verbs.")

    def check_fits(self) -> None:
        """A hosted Chrome is not asked, since its host may start a browser for the question."""
        if self._settings.file and not self.is_local:
            raise SetupError("--file cannot hold with --cdp-url: a Chrome on another machine cannot read files here.")
        if self.is_local and self._address.scheme.startswith("http"):
            _, user_agent = self._introduction()
            if self._settings.headed and "Headless" in user_agent:
                raise SetupError(f"--headed cannot hold with {self._name}: that Chrome is headless.")

    def start(self) -> str:
        """The address of its DevTools socket."""
        given = self._address
        if given.scheme.startswith("ws"):
            return given.geturl()
        socket = urlsplit(self._introduction()[0])
        if is_loopback(socket.hostname or ""):  # That is where Chrome listens. The address that we reached works.
            scheme = given.scheme.replace("http", "ws")
            socket = socket._replace(scheme=scheme, netloc=given.netloc, query=socket.query or given.query)
        return socket.geturl()

    def end(self) -> None:
        """It is left running."""

    def _introduction(self) -> tuple[str, str]:
        """Its socket's address, and its user agent."""
        path = f"{self._address.path.rstrip('/').removesuffix('/json/version')}/json/version"
        try:
            with (
                self._route.get(self._address._replace(path=path).geturl(), timeout=ANSWER_SECONDS) as reply,
                suppress(ValueError, LookupError, TypeError),
            ):
                return str(reply.json()["webSocketDebuggerUrl"]), str(reply.json().get("User-Agent"))
        except OSError as error:
            raise ChromeIsGone(f"No Chrome answers at {self._name} ({root_cause(error)}). {HOW_TO_START}") from error
        raise SetupError(f"{self._name} does not answer as Chrome does. Give its ws:// address instead.")
