"""`--cdp-url`: a Chrome that someone else has started, and that is left running."""

from typing import NoReturn
from urllib.parse import urlsplit

from browser_agent.errors import ActionFailed, SetupError
from browser_agent.net.fetching import root_cause
from browser_agent.net.route import Route
from browser_agent.safety.policy import is_loopback
from browser_agent.settings import Settings

ANSWER_SECONDS = 15
HOW_TO_START = "Start it with --remote-debugging-port=9222 and a --user-data-dir of its own."


def check_fits(settings: Settings) -> None:
    if settings.file and not is_loopback(urlsplit(str(settings.cdp_url)).hostname or ""):
        raise SetupError("--file cannot hold with --cdp-url: a Chrome on another machine cannot read files here.")


class RunningChrome:
    def __init__(self, settings: Settings, route: Route) -> None:
        self._address, self._route = urlsplit(str(settings.cdp_url)), route
        self.place = self._address.netloc.rpartition("@")[2]
        """Without the login or the query, either of which may hold a token."""

    @property
    def driver(self) -> NoReturn:
        raise ActionFailed(
            "There is no Selenium driver with --cdp-url, as it would attach to every tab. Use the verbs."
        )

    def start(self) -> str:
        """The address of its DevTools socket."""
        given = self._address
        if given.scheme.startswith("ws"):
            return given.geturl()
        path = given.path.rstrip("/").removesuffix("/json/version")
        try:
            with self._route.get(given._replace(path=f"{path}/json/version").geturl(), timeout=ANSWER_SECONDS) as reply:
                socket = urlsplit(str(reply.json()["webSocketDebuggerUrl"])) if reply.ok else None
        except (ValueError, LookupError, TypeError):
            socket = None
        except OSError as error:
            cause = root_cause(error)
            raise SetupError(f"No Chrome answers at --cdp-url {self.place} ({cause}). {HOW_TO_START}") from error
        if socket is None:
            raise SetupError(f"--cdp-url {self.place} does not answer as Chrome does. Give its ws:// address instead.")
        # Chrome names the address at which it listens. The one that we reached is known to work.
        scheme, query = given.scheme.replace("http", "ws"), socket.query or given.query
        is_own_view = is_loopback(socket.hostname or "")
        return (
            socket._replace(scheme=scheme, netloc=given.netloc, query=query).geturl()
            if is_own_view
            else socket.geturl()
        )

    def end(self) -> None:
        pass
