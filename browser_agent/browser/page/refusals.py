"""Whether the form that an action tried to send was turned down."""

from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.cdp.tab import Frame
from browser_agent.browser.dom.element import Element
from browser_agent.browser.dom.geometry import View, call_each
from browser_agent.browser.session import Browser
from browser_agent.core.text import one_line

FIELDS_NAMED = 5


def refusal_of(browser: Browser, began: float, shown: list[View]) -> str | None:
    """Asked once the page has settled."""
    has_posted = browser.tab.last_sent > began
    answers = call_each(shown, "complaints", has_posted, lambda view: view.frame.began > began)
    found = [(view.frame, complaint) for view, complaints in answers for complaint in complaints]
    is_by_site = has_posted and not any(complaint["isFromChrome"] for _, complaint in found)
    # A program may well send a wrong password on purpose, and look at the site's answer.
    if not found or (is_by_site and not browser.context.is_in_run):
        return None
    more = f" So are {len(found) - FIELDS_NAMED} more fields." if len(found) > FIELDS_NAMED else ""
    outcome = "The site refused the form." if is_by_site else "The form was not sent."
    return f"{outcome} {' '.join(_sentence(*each) for each in found[:FIELDS_NAMED])}{more}"


def _sentence(frame: Frame, complaint: Json) -> str:
    hidden = ", which is out of sight," if complaint["isHidden"] else ""
    return f'The {Element.described(frame, complaint)}{hidden} is invalid: "{one_line(complaint["reason"], 200)}"'
