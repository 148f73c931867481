"""What a click or a key has led to that only the page's scripts can tell: a refused form, or something copied."""

from contextlib import suppress

from browser_agent.browser.cdp.tab import DialogOpen, PageChanged
from browser_agent.browser.dom.geometry import call_each, views
from browser_agent.browser.page import clipboard, refusals
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser


def follow_up(browser: Browser) -> str | None:
    """Wait for the last input to take effect, once. Returns why a form was refused."""
    if (began := browser.input_began) and browser.in_use:
        with suppress(DialogOpen, PageChanged):  # After a dialog, the question is still open.
            shown = views(ready(browser))
            browser.input_began = None
            clipboard.collect_copies(browser, shown)
            return refusals.refusal_of(browser, began, shown) if _judges_forms(browser) else None
    return None


def follow_up_on_submit(browser: Browser) -> str | None:
    """Other actions are followed up by whatever waits for the page next, so that they cost no wait of their own."""
    if not (browser.input_began and _judges_forms(browser)):
        return None
    tab, began, is_tried = browser.tab, browser.input_began, False
    if not tab.navigation:
        with suppress(DialogOpen, PageChanged):
            is_tried = any(tried for _, tried in call_each(views(tab), "wasSubmitTried"))
    return follow_up(browser) if is_tried or tab.last_sent > began else None


def _judges_forms(browser: Browser) -> bool:
    """A routine has checks of its own for this, which it can also waive."""
    return browser.context.rules.stops_at_refused_submit and not browser.context.is_exact
