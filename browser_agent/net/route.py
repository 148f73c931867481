"""The way out of this machine, for every HTTP client that we use: its proxies, and the authorities that it trusts."""

import ssl
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import urlsplit

from browser_agent.core.imports import preload
from browser_agent.net.certificates import read_certificates, write_bundle
from browser_agent.net.proxies import Proxies
from browser_agent.safety.policy import is_loopback
from browser_agent.settings import Settings, environment

if TYPE_CHECKING:
    import requests


@dataclass(frozen=True)
class Route:
    proxies: Proxies = field(default_factory=Proxies)
    certificates: list[bytes] = field(default_factory=list)
    home: Path = Path()
    encoding: str | None = None
    """That of `.env`."""

    @classmethod
    def of(cls, settings: Settings) -> Self:
        proxies = Proxies.of(settings.proxy, environment(settings.encoding))
        certificates = read_certificates(settings.ca_cert) if settings.ca_cert else []
        return cls(proxies, certificates, settings.home, settings.encoding)

    @cached_property
    def trusted(self) -> str | bool:
        """An HTTP client's `verify`."""
        return str(write_bundle(self.certificates, self.home / "certificates")) if self.certificates else True

    @property
    def is_plain(self) -> bool:
        return not (self.proxies.all or self.certificates)

    @cached_property
    def to_chrome(self) -> "Route":
        """For DevTools and drivers, which `--proxy` is not for. A distant Chrome may need the environment's proxy."""
        return replace(self, proxies=Proxies.of(None, environment(self.encoding))) if self.proxies.is_chosen else self

    def proxy_url(self, url: str) -> str | None:
        if self.proxies.all:
            proxy = self.proxies.proxy_for(url)
            return proxy.url if proxy else None
        # Windows and macOS have settings of their own, which Chrome reads by itself.
        host, scheme = urlsplit(url).hostname or "", urlsplit(url).scheme
        system = None if is_loopback(host) else urllib.request.getproxies().get(scheme)
        return None if not system or urllib.request.proxy_bypass(host) else system

    def as_variables(self, url: str) -> dict[str, str]:
        """For `requests` in another process, to reach this address as we would."""
        way = (
            dict.fromkeys(("http_proxy", "https_proxy"), proxy) if (proxy := self.proxy_url(url)) else {"no_proxy": "*"}
        )
        return way | ({"REQUESTS_CA_BUNDLE": str(self.trusted)} if self.certificates else {})

    def through(self, url: str) -> str:
        """For an error: the proxy that was in the way, if any."""
        proxy = self.proxies.proxy_for(url)
        return f" through {proxy}" if proxy else ""

    @contextmanager
    def get(self, url: str, **options: Any) -> Iterator["requests.Response"]:
        preload("requests")
        import requests
        from requests.adapters import HTTPAdapter

        route = self

        class Routed(HTTPAdapter):
            """Chooses for each redirect anew, and overrules what requests has read from the environment."""

            def send(self, request: Any, **sending: Any) -> requests.Response:  # type: ignore[override]
                request.headers.pop("Proxy-Authorization", None)
                proxy = route.proxy_url(request.url)
                sending["proxies"] = {"all": proxy} if proxy else {}
                return super().send(request, **sending)

        with requests.Session() as session:
            for scheme in ("http://", "https://"):
                session.mount(scheme, Routed())
            with session.get(url, verify=self.trusted, **options) as reply:
                yield reply

    def transport(self, httpx: ModuleType) -> Any:
        """For a client of `httpx` or of its fork. A client that is given one ignores the environment's proxies."""
        route = self

        @cache
        def by_way_of(proxy: str | None, uses_tls: bool) -> Any:
            if not uses_tls:  # Loading the authorities is slow.
                return httpx.HTTPTransport(proxy=proxy, verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
            if isinstance(trusted := route.trusted, bool):
                return httpx.HTTPTransport(proxy=proxy)
            context = ssl.create_default_context(cafile=trusted)
            to_proxy = proxy and httpx.Proxy(proxy, ssl_context=context if proxy.startswith("https") else None)
            return httpx.HTTPTransport(proxy=to_proxy, verify=context)

        class Routed(httpx.BaseTransport):  # type: ignore[name-defined,misc]
            def handle_request(self, request: Any) -> Any:
                proxy = route.proxy_url(url := str(request.url))
                uses_tls = any(address.startswith("https") for address in (url, proxy or ""))
                return by_way_of(proxy, uses_tls).handle_request(request)

        return Routed()
