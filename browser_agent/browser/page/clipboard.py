"""A clipboard of the agent's own. The system's would carry the user's data into a page."""

from contextlib import suppress

from browser_agent.browser import events
from browser_agent.browser.cdp.tab import PageChanged
from browser_agent.browser.dom.geometry import View, call_each
from browser_agent.browser.session import Browser


def collect_copies(browser: Browser, shown: list[View]) -> None:
    context = browser.context
    for view in shown:
        with suppress(PageChanged):
            use = view.frame.call_unredacted("clipboardUse")
            copied: dict[str, str] = use["copied"] or {}
            # A paste would take a secret to a host that may not have it.
            if use["wasSecret"] or context.secrets.redact(copied) != copied:
                browser.clipboard = {}
                view.frame.call("fillClipboard", {})
                context.journal.add(events.SecretNotCopied())
            elif copied:
                browser.clipboard = copied
                context.journal.add(events.Copied(copied.get("text/plain", "")))
            if use["wasEmpty"]:
                context.journal.add(events.NothingToPaste())


def hand_out(browser: Browser, shown: list[View]) -> None:
    list(call_each(shown, "fillClipboard", browser.clipboard))
