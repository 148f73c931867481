"""What a field does with a written value when the mouse goes elsewhere."""

import re
from collections import Counter
from contextlib import suppress
from functools import partial

from browser_agent.browser.actions.fields.long_lists import OptionSearch
from browser_agent.browser.cdp.tab import PageChanged
from browser_agent.browser.dom.element import Element
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed

DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}")


def check_again_later(browser: Browser, field: Element, text: str) -> None:
    is_date = bool(DATE.fullmatch(text))
    browser.last_written = None if is_date else (field, text)
    if is_date or field.role in ("combobox", "spinbutton"):
        browser.before_next_aim = partial(_check_on_leaving, browser, field, text)


def _check_on_leaving(browser: Browser, field: Element, text: str, next_target: Element) -> None:
    """A field may put another date or number, and a dropdown its old choice, just as the form's button is pressed."""
    with suppress(PageChanged):
        shown = field.call("leaveFor", next_target.id if next_target.frame is field.frame else None)
        if shown is None or _is_kept(field, text, shown):
            return
        browser.last_written = None
        browser.begin_action()  # Its list may still be fading out.
        if (
            DATE.fullmatch(text)
            or field.role != "combobox"
            or not (search := OptionSearch(browser, field, text)).open()
        ):
            raise ActionFailed(f'The page changed the {field} to "{one_line(shown, 100)}" when it lost the focus.')
        search.choose()
        ready(browser)


def _is_kept(field: Element, text: str, shown: str) -> bool:
    if DATE.fullmatch(text):
        return _is_same_date(text, shown)
    if field.role == "combobox":
        return text.lower() in shown.lower()
    held = field.call("compareValue", text, True)
    return bool(held["exact"] or held["reformatted"] or held["isCompleted"])


def _is_same_date(written: str, shown: str) -> bool:
    """In whatever order, and with the month as a word or the year in two digits."""
    ours, theirs = (Counter(int(number) % 100 for number in re.findall(r"\d+", date)) for date in (written, shown))
    return (ours - theirs).total() <= any(map(str.isalpha, shown))
