"""Images that the product fetches itself, under the same host policy and tape as Chrome's requests."""

import socket
import time
from importlib.metadata import version
from typing import Protocol
from urllib.parse import urljoin

from browser_agent.core.clock import Clock
from browser_agent.core.files import MEGABYTE
from browser_agent.core.images import MAX_MEGABYTES
from browser_agent.core.imports import preload
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed, SetupError
from browser_agent.net.exchanges import NOT_RECORDED, Request, Response, Tape, header
from browser_agent.net.route import Route
from browser_agent.safety.logins import Logins, split_login
from browser_agent.safety.policy import HostPolicy, host_and_port, is_link_local
from browser_agent.safety.redaction import PLACEHOLDER, Secrets

MAX_REDIRECTS = 8
SILENCE_SECONDS = 15
TOTAL_SECONDS = 60


def user_agent() -> str:
    return f"browser-agent/{version('browser-agent')} (automated vision agent; fetches images and results for its user)"


class Outside(Protocol):
    """All that a request of our own is subject to."""

    clock: Clock
    policy: HostPolicy
    route: Route
    logins: Logins
    secrets: Secrets
    tape: Tape | None


def fetch_image(url: str, outside: Outside) -> bytes:
    policy, tape, logins = outside.policy, outside.tape, Logins(dict(outside.logins.written))
    try:
        url = location = logins.take_from(url, outside.secrets) if PLACEHOLDER.search(split_login(url)[1]) else url
    except ActionFailed as error:
        raise SetupError(f"Cannot fetch {split_login(url)[0]}: {error}") from error
    for _ in range(MAX_REDIRECTS):
        if refusal := policy.refusal(location):
            raise SetupError(f"Cannot fetch {url}: {refusal}.")
        request = Request("GET", location, [("User-Agent", user_agent()), ("Accept", "image/*")])
        response = tape.play(request) if tape else None
        if response is None:
            response = _get(request, outside, logins.login_for(location, outside.secrets))
            if tape:
                tape.keep(request, response)
        if response is NOT_RECORDED:
            raise SetupError(f"Cannot fetch {url}: it is not in the recording.")
        if 300 <= response.status < 400 and (target := header(response.headers, "location")):
            location = urljoin(location, target)
        elif response.status != 200:
            raise SetupError(f"Cannot fetch {url}: the server answered HTTP {response.status}.")
        elif "html" in header(response.headers, "content-type"):
            raise SetupError(f"{url} is an HTML page, not an image. Use the address of the picture itself.")
        else:
            return bytes(response.body)
    raise SetupError(f"Cannot fetch {url}: too many redirects.")


def _get(request: Request, outside: Outside, login: tuple[str, str] | None) -> Response:
    preload("requests")
    import requests

    silence, total = map(outside.clock.stretched, (SILENCE_SECONDS, TOTAL_SECONDS))
    url, deadline = request.url, time.monotonic() + total
    if not outside.policy.names(url) and _resolves_to_link_local(url):
        raise SetupError(f"Cannot fetch {url}: its host has a link-local address.")
    too_large = f"{url} is larger than the limit of {MAX_MEGABYTES} MB."
    try:
        auth = login and tuple(part.encode() for part in login)
        with outside.route.get(
            url, headers=dict(request.headers), auth=auth, timeout=silence, stream=True, allow_redirects=False
        ) as reply:
            if int(reply.headers.get("Content-Length", 0)) > MAX_MEGABYTES * MEGABYTE:
                raise SetupError(too_large)
            body = bytearray()
            for chunk in reply.iter_content(16 * 1024):
                body += chunk
                if len(body) > MAX_MEGABYTES * MEGABYTE:
                    raise SetupError(too_large)
                if time.monotonic() > deadline:
                    raise SetupError(f"Cannot fetch {url}: it took more than {total:.0f} s.")
            return Response(reply.status_code, list(reply.headers.items()), bytes(body))
    except (requests.RequestException, ValueError) as error:
        raise SetupError(f"Cannot fetch {url}{outside.route.through(url)}: {root_cause(error)}.") from error


def _resolves_to_link_local(url: str) -> bool:
    try:
        return any(is_link_local(str(found[4][0])) for found in socket.getaddrinfo(*host_and_port(url)))
    except OSError:
        return False  # The request itself will report it, or a proxy will resolve the name.


def root_cause(error: BaseException) -> str:
    """HTTP clients wrap "Connection refused" in several layers of their own."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return one_line(error, 150) or type(error).__name__
