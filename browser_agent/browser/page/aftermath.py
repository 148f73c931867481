"""What a click or a key has led to that only the page's scripts can tell: a refused form, a changed value, a copy."""

from contextlib import suppress

from browser_agent.browser import events
from browser_agent.browser.cdp.tab import DialogOpen, PageChanged
from browser_agent.browser.dom.geometry import View, call_each, views
from browser_agent.browser.page import clipboard, refusals
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.core.text import one_line


def follow_up(browser: Browser) -> str | None:
    """Wait for the last input to take effect, once. Returns what has gone wrong."""
    if (began := browser.input_began) and browser.in_use:
        with suppress(DialogOpen, PageChanged):  # After a dialog, the question is still open.
            shown = views(ready(browser))
            browser.input_began = None
            clipboard.collect_copies(browser, shown)
            _note_toggle(browser)
            refusal = refusals.refusal_of(browser, began, shown) if _judges_forms(browser) else None
            if browser.tab.last_sent > began and not refusal and _judges_forms(browser):
                _note_answer(browser, shown)
            return _late_change(browser) or refusal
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


def _note_answer(browser: Browser, shown: list[View]) -> None:
    """The step may go on to other pages before anyone has seen this one."""
    for _, notices in call_each(shown, "verdicts"):
        for notice in notices:
            browser.context.journal.add(events.SiteAnswered(notice))


def _note_toggle(browser: Browser) -> None:
    """Unless the click has ticked it, as most are meant to. No error, since the page may be asking first."""
    toggled, browser.last_toggled = browser.last_toggled, None
    if toggled and toggled[0].document_is_open:
        toggle, was_checked = toggled
        is_checked = toggle.call("isTicked")
        if is_checked is not None and (was_checked or not is_checked):
            browser.context.journal.add(events.Toggled(str(toggle), was_checked, is_checked))


def _late_change(browser: Browser) -> str | None:
    """Some fields put a number back within its limits only after `write` has read it."""
    written, browser.last_written = browser.last_written, None
    if written:
        field, text = written
        with suppress(PageChanged):
            held = field.call("compareValue", text, True)
            # Emptied or completed, it has been taken up.
            if held["shown"] and not (held["exact"] or held["reformatted"] or held["isCompleted"]):
                return f'The page changed the {field} to "{one_line(held["shown"], 100)}" after you wrote into it.'
    return None


def _judges_forms(browser: Browser) -> bool:
    """A routine has checks of its own for this, which it can also waive."""
    return browser.context.rules.stops_at_refused_submit and not browser.context.is_exact
