"""Which proxy a request takes. Pure rules: nothing here touches the network."""

import ipaddress
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import quote, unquote, urlsplit

from browser_agent.errors import SetupError
from browser_agent.safety.policy import canonical_host, host_and_port, is_loopback

PORTS = {"http": 80, "https": 443, "socks5": 1080}
SOCKS_NAMES = ("socks", "socks5", "socks5h")


@dataclass(frozen=True)
class Proxy:
    source: str
    """The flag or variable that named it."""
    scheme: str
    host: str
    port: int
    username: str = ""
    password: str = field(default="", repr=False)

    @classmethod
    def parse(cls, text: str, source: str) -> Self:
        """No error repeats the text, which may hold a password."""
        scheme, _, rest = text.strip().partition("://") if "://" in text else ("http", "", text.strip())
        scheme = "socks5" if scheme.lower() in SOCKS_NAMES else scheme.lower()
        if scheme not in PORTS:
            raise SetupError(f"{source} names a kind of proxy that cannot be used. Use http://, https:// or socks5://.")
        # Split by hand, since people leave characters such as # and / in a password unescaped.
        login, _, place = rest.rpartition("@")
        username, _, password = login.partition(":")
        try:
            parts = urlsplit(f"//{place}")
            host, port = canonical_host(parts.hostname or ""), parts.port or PORTS[scheme]
        except ValueError:
            host = ""
        if not re.fullmatch(r"[\w.:-]+", host) or parts.path.strip("/"):
            raise SetupError(f"{source} is not a proxy's address. Write it as http://USER:PASSWORD@HOST:PORT.")
        return cls(source, scheme, host, port, unquote(username), unquote(password))

    @property
    def place(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def url(self) -> str:
        """With its login. As in Chrome, it is a SOCKS proxy that resolves names."""
        login = f"{quote(self.username, safe='')}:{quote(self.password, safe='')}@" if self.username else ""
        return f"{self.scheme.replace('socks5', 'socks5h')}://{login}{self.place}"

    def __str__(self) -> str:
        return f"the proxy {self.place} of {self.source}"


@dataclass(frozen=True)
class Proxies:
    http: Proxy | None = None
    https: Proxy | None = None
    exempt: tuple[str, ...] = ()
    """The entries of NO_PROXY."""
    is_chosen: bool = False
    """Whether it is `--proxy`, which takes every request, as against the environment's."""

    @classmethod
    def of(cls, chosen: str | None, variables: Mapping[str, str]) -> Self:
        if chosen:
            proxy = Proxy.parse(chosen, "--proxy")
            return cls(proxy, proxy, is_chosen=True)

        def first_set(*names: str) -> str | None:
            return next((each for name in names for each in (name, name.upper()) if variables.get(each)), None)

        exempt = re.split(r"[\s,;]+", variables.get(first_set("no_proxy") or "", "").lower())
        if "*" in exempt:
            return cls()
        names = (first_set(f"{scheme}_proxy", "all_proxy") for scheme in ("http", "https"))
        http, https = (Proxy.parse(variables[name], name) if name else None for name in names)
        return cls(http, https, tuple(filter(None, (entry.lstrip("*.") for entry in exempt))))

    @property
    def all(self) -> list[Proxy]:
        return list(dict.fromkeys(filter(None, [self.http, self.https])))

    def proxy_for(self, url: str) -> Proxy | None:
        host, port = host_and_port(url)
        if not self.is_chosen and (is_loopback(host) or any(_covers(entry, host, port) for entry in self.exempt)):
            return None
        return self.https if url.lower().startswith(("https", "wss")) else self.http


def is_addresses(entry: str) -> bool:
    with suppress(ValueError):
        return bool(ipaddress.ip_network(entry.strip("[]"), strict=False))
    return False


def _covers(entry: str, host: str, port: int | None) -> bool:
    if is_addresses(entry):
        return is_addresses(host) and ipaddress.ip_address(host) in ipaddress.ip_network(entry.strip("[]"), False)
    return f".{host}".endswith(f".{entry}") or f".{host}:{port}".endswith(f".{entry}")
