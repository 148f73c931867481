"""Native <select> lists. Their pop-up is drawn by the system, where no screenshot or click can reach it."""

from contextlib import suppress

from browser_agent.browser import events
from browser_agent.browser.cdp.tab import DialogOpen
from browser_agent.browser.dom.element import Element
from browser_agent.browser.page.aiming import aim_at, mark
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed

OPTIONS_NAMED = 30


def choose(browser: Browser, select: Element, value: str) -> None:
    _approach(browser, select)
    with suppress(DialogOpen):
        outcome = select.call("choose", value, browser.context.is_exact)
        if outcome["problem"] == "not an option":
            _prod(browser, select)
            outcome = select.call("choose", value, browser.context.is_exact)
        if outcome["problem"]:
            raise ActionFailed(f'"{value}" is {outcome["problem"]} in the {select}. It offers {_options(select)}.')
        browser.context.witness.chose(outcome["chosen"])
        browser.context.journal.add(events.Did("choose", f"the {select}", outcome["chosen"]))


def click_if_native(browser: Browser, element: Element) -> bool:
    """Do what a click would, if the element is a native list or one of its options."""
    if element.role == "select":
        _approach(browser, element)
        _prod(browser, element)
        browser.context.journal.add(events.OptionsOffered(str(element), _options(element)))
        return True
    if element.role == "option" and element.facts["tag"] == "option":
        _approach(browser, element)
        with suppress(DialogOpen):
            if problem := element.call("chooseOption")["problem"]:
                raise ActionFailed(f"The {element} is {problem}.")
        browser.context.journal.add(events.Did("choose option", f"the {element}"))
        return True
    return False


def _approach(browser: Browser, element: Element) -> None:
    mark(browser, aim_at(browser, element).box, "select")
    browser.begin_action()


def _prod(browser: Browser, select: Element) -> None:
    select.call("prod")
    ready(browser)
    browser.begin_action()


def _options(select: Element) -> str:
    return listed(select.facts["options"])


def listed(options: list[str]) -> str:
    more = f" and {len(options) - OPTIONS_NAMED} more" if len(options) > OPTIONS_NAMED else ""
    return ", ".join(f'"{one_line(option, 40)}"' for option in options[:OPTIONS_NAMED]) + more
