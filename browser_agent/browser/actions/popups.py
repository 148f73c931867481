"""`close_popups`: clearing what covers a page without agreeing to anything."""

from contextlib import suppress

from browser_agent.browser import events
from browser_agent.browser.actions import keyboard, pointer
from browser_agent.browser.cdp.devtools import BrowserLost, Json
from browser_agent.browser.cdp.tab import DialogOpen, PageChanged
from browser_agent.browser.dom.element import Element
from browser_agent.browser.dom.geometry import children_of
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed

MOST_POPUPS = 6
WAYS_IN_ORDER = ("reject", "untick", "save", "close", "manage", "acknowledge")


def close_popups(browser: Browser) -> str:
    reports: list[str] = []
    handled: set[Element] = set()
    tried: dict[Element, list[Element]] = {}
    journal, declines_more = browser.context.journal, browser.context.rules.declines_more_consent_walls
    for _ in range(MOST_POPUPS):
        main = ready(browser).main
        popups = {Element.described(main, found | {"role": "pop-up"}): found for found in main.call("popups")}
        popup = next((popup for popup in popups if popup not in handled), None)
        if popup is None:
            break
        position = len(journal.events)
        how = _close(browser, popup, popups[popup], tried.setdefault(popup, []) if declines_more else [])
        journal.withdraw(lambda event: isinstance(event, events.Did), since=position)
        if how:
            handled.add(popup)
            reports.append(f'Closed "{one_line(popup.name, 60)}" {how}.')
    else:
        if declines_more and ready(browser).main.call("popups"):
            reports.append(f"Stopped after {MOST_POPUPS} pop-ups, and more are open.")
    return " ".join(reports) or "There was no pop-up to close."


def _close(browser: Browser, popup: Element, found: Json, pressed: list[Element]) -> str | None:
    """How the pop-up was closed, or None if it only made way for another. Adds to `pressed`, and repeats none of it."""
    known = {other["id"] for other in popup.frame.call("popups")}
    while way_out := next((way for way in _ways_out(popup, found) if way[1] not in pressed), None):
        way, button = way_out
        pressed.append(button)
        try:
            pointer.click(browser, lambda: button)  # noqa: B023 (it is called before the loop goes on)
        except (BrowserLost, DialogOpen):
            raise
        except ActionFailed:
            continue
        if _is_gone(browser, popup) or (browser.context.rules.declines_more_consent_walls and _has_shrunk(popup)):
            return f"with its {button}{_after(pressed[:-1])}"
        if way == "manage" and any(other["id"] not in known for other in popup.frame.call("popups")):
            return None
    keyboard.press(browser, keyboard.KEY_NAMES["ESCAPE"])
    if _is_gone(browser, popup):
        return f"with Escape{_after(pressed)}"
    popup.call("hidePopup")
    browser.begin_action()
    return f"by hiding it{_after(pressed) or ', without answering it'}"


def _after(tried: list[Element]) -> str:
    return f", after trying its {' and '.join(map(str, tried))}" if tried else ""


def _ways_out(popup: Element, found: Json) -> list[tuple[str, Element]]:
    ways = [(way["way"], Element.described(popup.frame, way)) for way in popup.call("waysOut", found["isConsent"])]
    for frame in children_of(popup.frame):
        with suppress(PageChanged):
            if frame.owner in found["frames"]:
                inner = frame.call("waysOut", None, found["isConsent"])
                ways += [(way["way"], Element.described(frame, way)) for way in inner]
    return sorted(ways, key=lambda way: WAYS_IN_ORDER.index(way[0]))


def _has_shrunk(popup: Element) -> bool:
    """Whether all that is left of it is the icon that opens it again."""
    return not any(other["id"] == popup.id for other in popup.frame.call("popups"))


def _is_gone(browser: Browser, popup: Element) -> bool:
    ready(browser)
    try:
        return not popup.call("isShown")
    except PageChanged:
        return True
