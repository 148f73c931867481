"""The route and the host policy as Chrome's flags. A proxy resolves names itself, which would get round the policy."""

import base64
import ipaddress
import json

from browser_agent.net.proxies import Proxies, Proxy, is_addresses
from browser_agent.safety.policy import METADATA_HOSTS, HostPattern, HostPolicy, is_loopback

PAC_WORDS = {"http": "PROXY", "https": "HTTPS", "socks5": "SOCKS5"}
# Whatever goes DIRECT is still held to the resolver's rules.
PAC_SCRIPT = """function FindProxyForURL(url, host) {
  const isSecure = /^(https|wss):/.test(url);
  const port = Number((/^\\w+:\\/\\/[^/]*:(\\d+)\\//.exec(url) || [0, isSecure ? 443 : 80])[1]);
  const rule = %s.find((rule) => shExpMatch(host, rule.host) && (rule.port || port) === port);
  return rule ? rule.ways[Number(isSecure)] : "DIRECT";
}"""
# This takes link-local addresses to the proxy as well, so they are named again after it.
LOOPBACK_TOO = ("<-loopback>", "169.254.0.0/16", "fe80::/10")


def network_flags(proxies: Proxies, policy: HostPolicy, more_rules: list[str]) -> list[str]:
    """`more_rules` are the user's own for the resolver."""
    reachable = [f"MAP {proxy.place} {proxy.place}" for proxy in proxies.all] if policy.allowed else []
    rules = ", ".join([*reachable, policy.resolver_rules(), *more_rules])
    return [f"--host-resolver-rules={rules}", *_proxy_flags(proxies, policy)]


def _proxy_flags(proxies: Proxies, policy: HostPolicy) -> list[str]:
    if not proxies.all:
        return ["--no-proxy-server"] if policy.allowed else []
    if not policy.allowed:
        direct = [*(LOOPBACK_TOO if proxies.is_chosen else ()), *map(_bracketed, METADATA_HOSTS)]
        direct += [rule for entry in proxies.exempt for rule in _bypassing(entry)]
    elif proxies.is_chosen and all(is_loopback(pattern.host) for pattern in policy.allowed):
        # Chrome never asks a script about loopback. Nothing but the resolver can refuse a WebSocket.
        direct = ["*", *LOOPBACK_TOO, "ws://*", "wss://*"]
    else:
        script = base64.b64encode(pac_script(proxies, policy).encode()).decode()
        return [f"--proxy-pac-url=data:application/x-ns-proxy-autoconfig;base64,{script}"]
    ways = {"http": proxies.http, "https": proxies.https}
    servers = ";".join(f"{scheme}={proxy.scheme}://{proxy.place}" for scheme, proxy in ways.items() if proxy)
    return [f"--proxy-server={servers}", f"--proxy-bypass-list={';'.join(direct)}"]


def pac_script(proxies: Proxies, policy: HostPolicy) -> str:
    def rule(pattern: HostPattern) -> dict[str, object]:
        urls = (pattern.example_url.replace("https", scheme, 1) for scheme in ("http", "https"))
        host = f"*.{pattern.host}" if pattern.subdomains else pattern.host
        return {"host": host, "port": pattern.port, "ways": [_way(proxies.proxy_for(url)) for url in urls]}

    names = [name for entry in proxies.exempt if not is_addresses(entry) for name in _bypassing(entry)]
    exempt = [{"host": name, "ways": ["DIRECT"] * 2} for name in names]
    return PAC_SCRIPT % json.dumps([*exempt, *map(rule, policy.allowed)])


def _way(proxy: Proxy | None) -> str:
    return f"{PAC_WORDS[proxy.scheme]} {proxy.place}" if proxy else "DIRECT"


def _bypassing(entry: str) -> list[str]:
    return (
        [str(ipaddress.ip_network(entry.strip("[]"), strict=False))] if is_addresses(entry) else [entry, f"*.{entry}"]
    )


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
