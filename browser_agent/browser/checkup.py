"""Starting Chrome once, to see that it works."""

from browser_agent.browser.context import RunContext
from browser_agent.browser.launch.binaries import find_binaries
from browser_agent.browser.launch.chrome import check_can_start
from browser_agent.browser.page.observing import screenshot
from browser_agent.browser.session import Browser
from browser_agent.core.clock import Clock
from browser_agent.safety.policy import HostPolicy
from browser_agent.safety.redaction import Secrets
from browser_agent.settings import Settings


def try_chrome(settings: Settings, seconds: float) -> str:
    """What was started. Raises if it does not start or cannot take a screenshot."""
    check_can_start(settings)
    browser = Browser(settings, RunContext(Clock(), HostPolicy(), Secrets()))
    browser.context.clock.restart(seconds)
    try:
        screenshot(browser.tab)
        version = browser.connection.chrome.driver.capabilities["browserVersion"]
    finally:
        browser.close()
    return f"version {version}, " + (
        "on the Grid" if settings.grid else "{}, driven by {}".format(*find_binaries(settings))
    )
