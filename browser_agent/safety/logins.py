"""HTTP authentication: the login part of an address, kept for that origin alone."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from browser_agent.errors import ActionFailed
from browser_agent.safety.one_time_codes import is_one_time
from browser_agent.safety.policy import HostPattern, host_and_port
from browser_agent.safety.redaction import PLACEHOLDER, Secrets

LOGIN_PART = re.compile(r"(https?://)([^/?#\\]*)@", re.IGNORECASE)


def split_login(url: str) -> tuple[str, str]:
    """The address without its login part, and that part."""
    found = LOGIN_PART.match(url)
    return (found[1] + url[found.end() :], found[2]) if found else (url, "")


def with_login(url: str, login: str) -> str:
    return url.replace("://", f"://{login}@", 1) if login else url


def revealed(url: str, secrets: Secrets) -> str:
    """A stored address with its secrets back in it. Those of its login stay placeholders until a site asks."""
    bare, login = split_login(url)
    return with_login(secrets.reveal(bare, bare), login)


@dataclass
class Logins:
    written: dict[str, str] = field(default_factory=dict)
    """By origin, as the address had them: with placeholders."""
    _in_chrome: set[str] = field(default_factory=set)
    """Chrome goes on sending these origins their login without asking us."""

    def take_from(self, url: str, secrets: Secrets) -> str:
        """The address without its login, which now holds for its origin."""
        bare, login = split_login(url)
        if login:
            values = {secret.name: secret.value for secret in secrets.typeable}
            for name in PLACEHOLDER.findall(unquote(login)):
                if name not in values:
                    raise ActionFailed(f"There is no secret {name}. It needs --secret {name}@HOST.")
                if is_one_time(values[name]):
                    raise ActionFailed(f"{name} is a one-time code, and HTTP authentication is sent many times.")
            secrets.fill_login(login, bare)
            if (origin := _origin(bare)) in self._in_chrome and self.written[origin] != login:
                raise ActionFailed(f"The browser is signed in to {origin} already, and cannot change its login.")
            self.written[origin] = login
        return bare

    def has_one_for(self, url: str) -> bool:
        return _origin(url) in self.written

    def login_for(self, url: str, secrets: Secrets) -> tuple[str, str] | None:
        login = self.written.get(_origin(url))
        return secrets.fill_login(login, url) if login else None

    def note_answer(self, url: str, was_refused: bool) -> None:
        (self._in_chrome.discard if was_refused else self._in_chrome.add)(_origin(url))

    def forget_answers(self) -> None:
        self._in_chrome.clear()

    @property
    def storable(self) -> dict[str, str]:
        """Those that have their password in a secret."""
        return {at: login for at, login in self.written.items() if PLACEHOLDER.fullmatch(login.split(":", 1)[-1])}

    def restore(self, stored: dict[str, str], secrets: Secrets) -> None:
        """Those whose secrets have been granted again."""
        for origin, login in stored.items():
            with suppress(ActionFailed):
                self.take_from(with_login(origin, login), secrets)

    def put_into(self, url: str) -> str:
        return with_login(url, self.storable.get(_origin(url), "")) if url.startswith("http") else url


def _origin(url: str) -> str:
    host, port = host_and_port(url)
    return f"{urlsplit(url).scheme}://{HostPattern(host, port=port)}"
