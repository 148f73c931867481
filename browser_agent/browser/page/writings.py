"""Noting what the run puts into a page, so that it is never taken for something that the site says."""

import re
from contextlib import suppress

from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.dom.element import Element
from browser_agent.browser.journal import Writing
from browser_agent.browser.session import Browser
from browser_agent.errors import ActionFailed

KEYS = re.compile("[\ue000-\ue03d]")


def note_typing(browser: Browser, text: str, field: Element) -> None:
    note(browser, KEYS.sub("\n", text), purpose_of(browser, field))


def note(browser: Browser, text: str, field: Json | None) -> None:
    """`field` is from `purpose_of`. Without it, the text is taken to be stored."""
    field, redact = field or {"purpose": "entry", "subjects": []}, browser.context.secrets.redact
    if text.strip() and field["purpose"] != "secret" and browser.in_use:
        page, subjects = redact(browser.tab.url), tuple(redact(field["subjects"]))
        browser.context.journal.wrote(Writing(redact(text.strip()), field["purpose"], page, subjects))


def purpose_of(browser: Browser, element: Element | None) -> Json | None:
    """Of the focused element, if none is given. None if the page cannot say."""
    with suppress(ActionFailed):
        frame = element.frame if element else browser.tab.main
        found: Json = frame.call_in("purposes", "purposeOf", on=frame.handle_of(element.id) if element else None)
        return found
    return None
