"""A clean start for the next test, at half the cost of the new browser context that `reset` opens."""

from contextlib import suppress

from browser_agent.errors import ActionFailed
from tests.support.processes import wait_for


def reset_in_same_tab(agent):
    """Each test's site has an origin of its own. After a test that left anything odd, this is a plain `reset`."""
    browser = agent._equipment.browser
    is_clean = False
    with suppress(ActionFailed):
        is_clean = _is_plain(browser) and _emptied(browser.running, browser.running.tabs.current)
    agent.reset()
    if is_clean:
        browser._needs_fresh_start = False


def _is_plain(browser):
    connection = browser.running
    if not connection or connection.lost or len(connection.tabs.open) != 1:
        return False
    tab = connection.tabs.current
    is_busy = tab.dialog or tab.requests or tab.restless is not None or connection.downloads.under_way
    return not (is_busy or tab.is_error_page or len(tab.frames) > 1 or browser.button_held)


def _emptied(connection, tab):
    origin = tab.send("Runtime.evaluate", expression="location.origin")["result"]["value"]
    # Asked for by the page, this keeps its process.
    tab.send("Runtime.evaluate", expression="location.replace('about:blank')")
    wait_for(lambda: tab.url == "about:blank" or tab.dialog)
    if tab.dialog:
        return False
    tab.send("Page.resetNavigationHistory")
    tab.send("Network.clearBrowserCache")
    tab.send("Storage.clearDataForOrigin", origin=origin, storageTypes="all")
    connection.send("Storage.clearCookies", browserContextId=connection.tabs.browser_context)
    return True
