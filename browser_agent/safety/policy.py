"""Which addresses a run may reach. Pure rules: nothing here touches the network."""

import ipaddress
import re
import socket
from collections.abc import Iterable
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

DEFAULT_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}
# Cloud metadata services that are not at a link-local address, or that have a well-known name.
METADATA_HOSTS = ("metadata.google.internal", "fd00:ec2::254")


def canonical_host(host: str) -> str:
    """One spelling per host: lower case, punycode, and addresses such as 0x7f.1 in their usual form."""
    host = host.strip("[]").lower().encode("idna").decode().rstrip(".")
    if ":" in host:
        address = ipaddress.IPv6Address(host.partition("%")[0])
        return str(address.ipv4_mapped or address)
    if re.fullmatch(r"(0x[0-9a-f]*|\d+)(\.(0x[0-9a-f]*|\d+)){0,3}", host):
        try:
            return socket.inet_ntoa(socket.inet_aton(host))
        except OSError as error:
            raise ValueError(f"{host} is not an IP address") from error
    return host


def is_link_local(host: str) -> bool:
    try:
        host = canonical_host(host)
        return host in METADATA_HOSTS or ipaddress.ip_address(host).is_link_local
    except ValueError:
        return False


def is_loopback(host: str) -> bool:
    """Also 0.0.0.0, the address that local servers print and people copy."""
    try:
        address = ipaddress.ip_address(canonical_host(host))
    except ValueError:
        return f".{host.lower().rstrip('.')}".endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def host_and_port(url: str) -> tuple[str, int | None]:
    # Browsers read a backslash as a slash; urlsplit would take what follows it for the host.
    parts = urlsplit(url.replace("\\", "/"))
    return canonical_host(parts.hostname or ""), parts.port or DEFAULT_PORTS.get(parts.scheme)


def with_scheme(address: str) -> str:
    """`example.org/a` as a URL. Loopback and bare IP addresses get http, other hosts https."""
    address = address.strip()
    if re.match(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?!\d+([/?#]|$))", address):
        return address
    is_local = re.match(r"(localhost|[\d.]+|\[[0-9a-fA-F:]+\])([:/?#]|$)", address)
    return f"{'http' if is_local else 'https'}://{address}"


@dataclass(frozen=True)
class HostPattern:
    """`example.org`, `example.org:8443`, or `*.example.org` for its subdomains."""

    host: str
    subdomains: bool = False
    port: int | None = None

    @classmethod
    def parse(cls, text: str) -> "HostPattern":
        problem = f"{text!r} is not a host. Write example.org, example.org:8443 or *.example.org"
        match = re.fullmatch(r"(\*\.)?([\w.-]+|\[[0-9a-fA-F:.]+\])(?::(\d{1,5}))?", text.strip())
        if not match or (match[1] and match[3]):
            raise ValueError(problem)
        try:
            return cls(canonical_host(match[2]), bool(match[1]), int(match[3]) if match[3] else None)
        except ValueError as error:
            raise ValueError(problem) from error

    def matches(self, url: str) -> bool:
        try:
            host, port = host_and_port(url)
        except ValueError:
            return False
        host_fits = host.endswith(f".{self.host}") if self.subdomains else host == self.host
        return host_fits and self.port in (None, port)

    def gets_cookies_of(self, domain: str) -> bool:
        """Cookies know no ports, and a domain with a leading dot also covers the hosts below it."""
        bare = domain.lstrip(".")
        covers = domain.startswith(".") and f".{self.host}".endswith(domain)
        return covers or replace(self, port=None).matches(f"https://{bare}")

    @property
    def example_url(self) -> str:
        return f"https://{str(self).replace('*', 'any')}"

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'*.' if self.subdomains else ''}{host}{f':{self.port}' if self.port else ''}"


class HostPolicy:
    def __init__(self, allow: Iterable[str] = ()) -> None:
        self.allowed = [HostPattern.parse(text) for text in allow]

    def refusal(self, url: str) -> str | None:
        """Why a request to this URL may not be made, or None if it may."""
        try:
            if urlsplit(url).scheme not in DEFAULT_PORTS:
                return "only http and https addresses can be opened"
            host, _ = host_and_port(url)
        except ValueError:
            return "it is not a valid address"
        if not host:
            return "it names no host"
        if self.names(url):
            return None
        if is_link_local(host):
            return f"{host} is a link-local address"
        if self.allowed and not any(pattern.matches(url) for pattern in self.allowed):
            return f"{host} is not among the allowed hosts ({', '.join(map(str, self.allowed))})"
        return None

    def names(self, url: str) -> bool:
        """Whether the user allowed this host by its own name, not by a wildcard."""
        return any(pattern.matches(url) for pattern in self.allowed if not pattern.subdomains)

    def resolver_rules(self) -> str:
        """The policy as Chrome's --host-resolver-rules, which also hold for WebSockets and preconnects."""
        if not self.allowed:
            refused = ["169.254.*", "fe8?:*", "fe9?:*", "fea?:*", "feb?:*", "::ffff:a9fe:*", *METADATA_HOSTS]
            return ", ".join(f"MAP {host} ~NOTFOUND" for host in refused)
        # EXCLUDE knows no ports, but the first MAP that fits wins, so a host and port are mapped to themselves.
        rules = [
            f"MAP {pattern} {pattern}"
            if pattern.port
            else f"EXCLUDE {'*.' if pattern.subdomains else ''}{pattern.host}"
            for pattern in self.allowed
        ]
        return ", ".join([*rules, "MAP * ~NOTFOUND"])


def without_login(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
