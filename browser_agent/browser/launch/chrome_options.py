"""How Chrome is set up, wherever it runs."""

from typing import TYPE_CHECKING, Any

from browser_agent.net.exchanges import Traffic
from browser_agent.safety.policy import HostPolicy
from browser_agent.settings import Settings

if TYPE_CHECKING:
    from selenium.webdriver.chrome.options import Options

WIDTH, HEIGHT = 1280, 900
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
    "--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,"
    "NetworkTimeServiceQuerying,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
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


def chrome_options(settings: Settings, traffic: Traffic) -> "Options":
    from selenium.webdriver.chrome.options import Options

    policy, offline = HostPolicy(settings.allow), traffic == "offline"
    rules = "MAP * ~NOTFOUND" if offline else policy.resolver_rules()
    flags = [*QUIET_FLAGS, f"--window-size={WIDTH},{HEIGHT + 140}", f"--host-resolver-rules={rules}"]
    preferences: dict[str, Any] = dict(PREFERENCES)
    if not settings.headed:
        flags.append("--headless=new")
    if traffic != "live":
        # Whether a page is kept there varies, and a recording has to hold every request that a replay may make.
        flags.append("--disable-back-forward-cache")
    if offline or policy.allowed:
        # A proxy resolves names itself, and WebRTC resolves none; either would get round the rules.
        flags.append("--no-proxy-server")
        preferences["webrtc.ip_handling_policy"] = "disable_non_proxied_udp"
    options = Options()
    options.page_load_strategy = "none"
    options.unhandled_prompt_behavior = "ignore"
    options.add_experimental_option("prefs", preferences)
    for flag in flags:
        options.add_argument(flag)
    return options
