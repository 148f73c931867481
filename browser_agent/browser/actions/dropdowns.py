"""`select`, for every kind of dropdown: native, a field with suggestions, or one that the page draws itself."""

from dataclasses import replace

from browser_agent.browser.actions import choosing, pointer, typing_in
from browser_agent.browser.dom.element import Element
from browser_agent.browser.page.finding import Query, find_all, find_to_act_on
from browser_agent.browser.session import Browser
from browser_agent.errors import NotFound


def select(browser: Browser, box: Element, value: str) -> None:
    field = box.call("fieldWithin")
    is_native = field and field["role"] == "select"
    if is_native and (widget := box.call("drawnDropdown")):
        _click_option(browser, Element.described(box.frame, widget), value)
    elif is_native:
        choosing.choose(browser, Element.described(box.frame, field), value)
    elif box.facts["options"]:
        typing_in.write(browser, value, box)
    else:
        _click_option(browser, box, value)


def _click_option(browser: Browser, box: Element, value: str) -> None:
    expanded = box.call_unredacted("attribute", "aria-expanded")
    is_open = expanded == "true" if expanded else box.call_unredacted("attribute", "role") == "listbox"
    wanted = Query(("option", "text"), value, "option")
    # The same words elsewhere on the page are not an option. Those of a closed list appear only when it opens.
    shown = [match.element for match in find_all(browser, wanted, ranked=False)]
    own = [element for element in shown if element.frame is box.frame and element.call("isOptionOf", box.id)]
    elsewhere = frozenset(shown) - frozenset(own)

    def option(query: Query) -> Element:
        found = find_to_act_on(browser, query)
        browser.context.witness.chose(found.name)
        return found

    if not (is_open or own):
        pointer.click(browser, lambda: box)
    try:
        pointer.click(browser, lambda: option(replace(wanted, besides=elsewhere)))
    except NotFound as error:
        names = [match.element.name for match in find_all(browser, Query(("choice",), None, "option"), ranked=False)]
        offer = f"It shows {choosing.listed(names)}." if names else "Check the screenshot."
        raise NotFound(f'"{value}" is not an option in the {box}. {offer}') from error
