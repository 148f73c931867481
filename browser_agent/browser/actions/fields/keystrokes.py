"""Typing into a field key by key, and seeing where the keys went."""

from contextlib import suppress
from urllib.parse import urlsplit

from browser_agent.browser import events
from browser_agent.browser.actions import keyboard
from browser_agent.browser.actions.key_events import key_for
from browser_agent.browser.cdp.tab import PageChanged
from browser_agent.browser.dom.element import Element
from browser_agent.browser.session import Browser
from browser_agent.errors import ActionFailed

# A framework can take a frame or two to put its own value back, or to move the focus.
ECHO_SECONDS = 0.03
WIDEST_BOX = 60


def strike_keys(browser: Browser, field: Element, text: str, value: str) -> None:
    """`value` is `text` with its secrets filled in."""
    tab, clock = field.frame.tab, browser.context.clock
    # A field that is too short may be the first of several boxes.
    is_small = field.call("compareValue", value, True)["isCutShort"] or field.facts["box"][2] < WIDEST_BOX
    pause = ECHO_SECONDS if is_small else 0
    field.call("watchTyping", None if value == text else text)
    if value == text:
        keyboard.type_text(tab, value, (lambda: clock.sleep(pause)) if pause else None)
        return
    with suppress(PageChanged):  # The last key may have sent the form.
        _strike_secret(browser, field, text, value, pause)


def _strike_secret(browser: Browser, field: Element, text: str, value: str, pause: float) -> None:
    tab, clock = field.frame.tab, browser.context.clock
    if len(value) > keyboard.MOST_KEYSTROKES or keyboard.NO_KEY_FOR.search(value):
        field.call("insertSecret", value, text)
        return
    keys = [key_for(character) for character in value]
    if browser.context.tape and not pause:
        # A page that reports each key would put the secret's beginnings into the recording.
        field.frame.call("typeWithinDocument", keys, 0, True)
        clock.sleep(ECHO_SECONDS)
        if (held := field.call("compareValue", value, False))["exact"] or held["reformatted"]:
            return
        field.call("focus", True)

    def between_keys() -> None:
        clock.sleep(pause)
        if tab.navigation or browser.tab is not tab or not _is_alone_on_its_host(field):
            raise ActionFailed(f"The page changed while {text} was typed, so the rest was held back.")

    tab.typed_secrets[value] = text
    if _is_alone_on_its_host(field):
        keyboard.type_text(tab, value, between_keys)
    else:
        field.frame.call("typeWithinDocument", keys, pause * 1000, False)


def _is_alone_on_its_host(field: Element) -> bool:
    """Whether no frame of another host is there to take the focus, and with it the keys."""
    others = [frame for frame in list(field.frame.tab.frames.values()) if frame is not field.frame]
    host = urlsplit(field.frame.origin).hostname
    return field.document_is_open and all(urlsplit(frame.url).hostname == host for frame in others)


def went_to_other_fields(browser: Browser, field: Element, value: str) -> bool:
    spread = field.frame.call("typingSpread", value)
    others = [Element.described(field.frame, other) for other in spread["others"]]
    if others and not spread["isMeant"]:
        raise ActionFailed(
            f"The page moved the focus as you typed, so part of the text went into the {others[0]} "
            f"and not the {field}. Check both, and write again."
        )
    if others:
        where = f"the {field} and the boxes after it" if field.facts["text"] else f"the {others[-1]}"
        browser.context.journal.add(events.Did("write", where))
    return bool(others)
