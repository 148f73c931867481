"""Starting Chrome once, to see that it works."""

from browser_agent.browser.context import RunContext
from browser_agent.browser.launch.chrome import LocalChrome, check_can_start
from browser_agent.browser.page.observing import screenshot
from browser_agent.browser.session import Browser
from browser_agent.core.clock import Clock
from browser_agent.net.route import Route
from browser_agent.safety.policy import HostPolicy
from browser_agent.safety.redaction import Secrets
from browser_agent.settings import Settings


def try_chrome(settings: Settings, seconds: float) -> str:
    """What was started. Raises if it does not start or cannot take a screenshot."""
    notices: list[str] = []
    context = RunContext(Clock(), HostPolicy(), Secrets(), Route.of(settings), notify=notices.append)
    check_can_start(settings, context.route)
    browser = Browser(settings, context)
    context.clock.restart(seconds)
    try:
        screenshot(browser.tab)
        chrome, version = browser.connection.chrome, browser.connection.send("Browser.getVersion")["product"]
    finally:
        browser.close()
    place = "on the Grid" if settings.grid else "already running"
    how = "{}, driven by {}".format(*chrome.programs) if isinstance(chrome, LocalChrome) else place
    return ". ".join([f"version {version.rpartition('/')[2]}, {how}", *notices])
