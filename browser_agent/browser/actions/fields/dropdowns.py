"""`select`, for every kind of dropdown: native, a field with suggestions, or one that the page draws itself."""

import re
from dataclasses import replace
from functools import partial

from browser_agent.browser.actions import choosing, pointer
from browser_agent.browser.actions.fields import typing_in
from browser_agent.browser.actions.fields.long_lists import OptionSearch
from browser_agent.browser.dom.element import Element
from browser_agent.browser.page.finding import Query, find_all, find_to_act_on
from browser_agent.browser.session import Browser
from browser_agent.errors import NotFound

LEVELS = re.compile(" [/>] ")


def select(browser: Browser, box: Element, value: str) -> None:
    field = box.call("fieldWithin")
    is_native = field and field["role"] == "select"
    searches = browser.context.rules.searches_long_lists
    if (is_native or searches) and (widget := box.call("drawnDropdown")):
        _choose_drawn(browser, Element.described(box.frame, widget), value)
    elif is_native:
        choosing.choose(browser, Element.described(box.frame, field), value)
    elif box.facts["options"]:
        typing_in.write(browser, value, box)
    else:
        _choose_drawn(browser, box, value)


def _choose_drawn(browser: Browser, box: Element, value: str) -> None:
    if not browser.context.rules.searches_long_lists:
        _click_option(browser, box, value, *_shown_options(browser, box, value))
        return
    search, (is_open, elsewhere) = OptionSearch(browser, box, value), _shown_options(browser, box, value)
    offer = search.offer() if is_open or search.open() else None
    levels = LEVELS.split(value)
    if offer and not offer["fits"] and len(levels) > 1 and levels[0] in offer["names"]:
        _follow_path(browser, box, levels)
    elif offer:
        search.choose()
    else:
        _click_option(browser, box, value, True, elsewhere)


def _follow_path(browser: Browser, box: Element, levels: list[str]) -> None:
    """In a cascading list, each choice opens the next."""
    for level in levels:
        pointer.click(browser, partial(find_to_act_on, browser, Query(("choice",), level, f"option of the {box}")))


def _shown_options(browser: Browser, box: Element, value: str) -> tuple[bool, frozenset[Element]]:
    """Whether its list is open, and what has the option's words elsewhere on the page."""
    expanded = box.call_unredacted("attribute", "aria-expanded")
    is_open = expanded == "true" if expanded else box.call_unredacted("attribute", "role") == "listbox"
    # The same words elsewhere on the page are not an option. Those of a closed list appear only when it opens.
    shown = [match.element for match in find_all(browser, _option(value), ranked=False)]
    own = [element for element in shown if element.frame is box.frame and element.call("isOptionOf", box.id)]
    # Some leave their attribute at "true" once they have closed.
    if is_open and browser.context.rules.searches_long_lists:
        is_open = box.call("offerOf", value) is not None
    return is_open or bool(own), frozenset(shown) - frozenset(own)


def _option(value: str) -> Query:
    return Query(("option", "text"), value, "option")


def _click_option(browser: Browser, box: Element, value: str, is_open: bool, elsewhere: frozenset[Element]) -> None:
    """For a list that nothing marks as one, the option is whatever has come to show its words."""

    def option(query: Query) -> Element:
        found = find_to_act_on(browser, query)
        browser.context.witness.chose(found.name)
        return found

    if not is_open:
        pointer.click(browser, lambda: box)
    try:
        pointer.click(browser, lambda: option(replace(_option(value), besides=elsewhere)))
    except NotFound as error:
        names = [match.element.name for match in find_all(browser, Query(("choice",), None, "option"), ranked=False)]
        offer = f"It shows {choosing.listed(names)}." if names else "Check the screenshot."
        raise NotFound(f'"{value}" is not an option in the {box}. {offer}') from error
