"""How Chrome is set up, wherever it runs."""

import base64
import re
from typing import TYPE_CHECKING, Any

from browser_agent.browser.launch.proxy_flags import network_flags
from browser_agent.core.screen import DEFAULT_VIEWPORT, Size
from browser_agent.errors import SetupError
from browser_agent.net.exchanges import Traffic
from browser_agent.net.proxies import Proxies
from browser_agent.net.route import Route
from browser_agent.safety.policy import HostPolicy
from browser_agent.settings import Settings

if TYPE_CHECKING:
    from selenium.webdriver.chrome.options import Options

WINDOW_FRAME_HEIGHT = 140
OWN_FLAGS = {"--user-data-dir": "Use --profile.", "--remote-debugging-pipe": "We reach Chrome over its port."}
ROUTING_FLAGS = re.compile(r"--(proxy-|no-proxy-server|host-(resolver-)?rules)")
DISABLED_FEATURES = (
    *("Translate", "OptimizationHints", "MediaRouter", "AutofillServerCommunication"),
    *("NetworkTimeServiceQuerying", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup"),
)
QUIET_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--no-first-run",
    "--disable-breakpad",
    "--disable-domain-reliability",
    "--disable-search-engine-choice-screen",
    "--disable-dev-shm-usage",
    "--disable-smooth-scrolling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--mute-audio",
)
PREFERENCES = {
    "credentials_enable_service": False,
    "profile.password_manager_enabled": False,
    "autofill.profile_enabled": False,
    # Start on a blank page: the New Tab page is slow to draw, and has links of its own.
    "session.restore_on_startup": 4,
    "session.startup_urls": ["about:blank"],
    "net.network_prediction_options": 2,
}


def check_options(settings: Settings, route: Route) -> None:
    is_replay = settings.replay and not settings.live_site
    is_guarded, takes_proxy = settings.allow or is_replay, not settings.cdp_url and (settings.heal or not is_replay)
    for name in (flag.partition("=")[0] for flag in settings.chrome_arg):
        if not name.startswith("--"):
            raise SetupError(
                f"--chrome-arg takes one of Chrome's flags, as in --chrome-arg=--accept-lang=de, not {name!r}."
            )
        if name in OWN_FLAGS:
            raise SetupError(f"--chrome-arg cannot set {name}. {OWN_FLAGS[name]}")
        if is_guarded and ROUTING_FLAGS.match(name):
            raise SetupError(f"--chrome-arg {name} would get round --allow or --replay. For a proxy, use --proxy.")
    for proxy in _proxies_for_chrome(settings, route.proxies).all:
        if proxy.scheme == "socks5" and proxy.username and takes_proxy:
            raise SetupError(
                f"Chrome cannot sign in to a SOCKS proxy, and {proxy.source} has a login. Use an HTTP one."
            )


def chrome_options(settings: Settings, traffic: Traffic, route: Route) -> "Options":
    from selenium.webdriver.chrome.options import Options

    policy, offline = HostPolicy(settings.allow), traffic == "offline"
    check_options(settings, route)
    extra = list(settings.chrome_arg)
    width, height = Size.parse(settings.viewport) if settings.viewport else DEFAULT_VIEWPORT
    flags = [*QUIET_FLAGS, f"--window-size={width},{height + WINDOW_FRAME_HEIGHT}"]
    flags.append(f"--disable-features={','.join([*DISABLED_FEATURES, *_take_values(extra, '--disable-features')])}")
    if offline:
        flags += ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]
    else:
        proxies = _proxies_for_chrome(settings, route.proxies)
        flags += network_flags(proxies, policy, _take_values(extra, "--host-resolver-rules"))
    # The list behind the CACertificates policy. It is always set, or a profile would go on trusting an earlier run's.
    trusted = [base64.b64encode(certificate).decode() for certificate in route.certificates]
    preferences: dict[str, Any] = PREFERENCES | {"certificates.ca_certificates": trusted}
    if not settings.headed:
        flags.append("--headless=new")
    if traffic != "live":
        # Whether a page is kept there varies, and a recording has to hold every request that a replay may make.
        flags.append("--disable-back-forward-cache")
    if offline or policy.allowed or settings.proxy:
        # WebRTC resolves no names and takes no proxy, so it would get round both.
        preferences["webrtc.ip_handling_policy"] = "disable_non_proxied_udp"
    options = Options()
    options.page_load_strategy = "none"
    options.unhandled_prompt_behavior = "ignore"
    options.add_experimental_option("prefs", preferences)
    for flag in [*flags, *extra]:
        options.add_argument(flag)
    return options


def _take_values(flags: list[str], name: str) -> list[str]:
    """Of a flag that is given twice Chrome reads only the last, so the user's values are joined to ours."""
    values = [flag.partition("=")[2] for flag in flags if flag.startswith(f"{name}=")]
    flags[:] = [flag for flag in flags if not flag.startswith(f"{name}=")]
    return values


def _proxies_for_chrome(settings: Settings, proxies: Proxies) -> Proxies:
    # This machine's variables say nothing of a node's network.
    has_own_way = settings.grid or any(flag.startswith("--proxy-") for flag in settings.chrome_arg)
    return Proxies() if has_own_way and not proxies.is_chosen else proxies
