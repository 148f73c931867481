"""Key presses."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from selenium.common.exceptions import NoSuchWindowException, UnexpectedAlertPresentException, WebDriverException
from selenium.webdriver.common.keys import Keys

from browser_agent.browser import events
from browser_agent.browser.actions.key_events import MODIFIER_BITS, events_for, key_for
from browser_agent.browser.cdp.tab import DialogOpen, PageChanged, Tab
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.core.clock import in_background
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed

KEY_NAMES = {name: key for name, key in vars(Keys).items() if name.isupper()}
NAMES_OF_KEYS = {key: name for name, key in reversed(KEY_NAMES.items())}
SPELLED = {name.replace("_", ""): key for name, key in KEY_NAMES.items()} | {
    "CTRL": Keys.CONTROL,
    "CMD": Keys.META,
    "ESC": Keys.ESCAPE,
    "DEL": Keys.DELETE,
}
# Longer text goes in as a paste would: a key event costs a round trip to the page.
MOST_KEYSTROKES = 80
WORDS = re.compile(r"[a-z]{3}")


def press(browser: Browser, key: str) -> None:
    """Helium's `press`: `ENTER`, `CONTROL + "a"`, or the names that models also write, such as "Enter"."""
    names = [part.strip().upper().replace("_", "") for part in key.split("+")]
    if len(key) > 1 and names[0] in SPELLED and all(name in SPELLED or len(name) == 1 for name in names):
        key = "".join(SPELLED.get(name, name.lower()) for name in names)
    chord = Keys.CONTROL in key or Keys.META in key
    if (chord and {"c", "v", "x", Keys.INSERT} & set(key.lower())) or (Keys.SHIFT in key and Keys.INSERT in key):
        # The clipboard would carry the user's own data into a page, or a secret to another host.
        raise ActionFailed("The clipboard is not available. Use write() to type text.")
    tab = ready(browser)
    perform = partial(_send_keys, tab, key) if browser.is_users_own else _by_driver(browser, tab, key)
    browser.begin_action()
    browser.context.journal.add(events.Did("press", what="+".join(NAMES_OF_KEYS.get(part, part) for part in key)))
    try:
        with suppress(DialogOpen, UnexpectedAlertPresentException, NoSuchWindowException):
            perform()
    except WebDriverException as error:
        if tab is browser.tab:
            raise ActionFailed(f"The key could not be pressed: {one_line(error.msg, 150)}") from error


def _send_keys(tab: Tab, keys: str) -> None:
    with suppress(PageChanged):  # The key itself closed the tab.
        for event in events_for(keys):
            tab.send("Input.dispatchKeyEvent", **event)


def _by_driver(browser: Browser, tab: Tab, key: str) -> Callable[[], None]:
    driver = browser.driver
    from selenium.webdriver import ActionChains  # Slow, until there is a driver.

    actions, held = ActionChains(driver), []
    for character in key:
        if character in MODIFIER_BITS:
            actions.key_down(character)
            held.append(character)
        else:
            actions.send_keys(character)
    for modifier in held:
        actions.key_up(modifier)
    return lambda: tab.wait(in_background(actions.perform))


def type_text(tab: Tab, text: str) -> None:
    """Type into whatever has the focus."""
    if len(text) > MOST_KEYSTROKES or not (text.isascii() and text.isprintable()):
        tab.send("Input.insertText", text=text)
        return
    for position, character in enumerate(text, 1):
        key = key_for(character)
        tab.devtools.send("Input.dispatchKeyEvent", tab.session, type="keyDown", text=character, **key)
        released = tab.devtools.send("Input.dispatchKeyEvent", tab.session, type="keyUp", **key)
        # Chrome keeps keys in order. Fields that format or move on as they are typed into take no words.
        if position == len(text) or not (tab.context.is_exact and WORDS.search(text)):
            tab.main.reply_to(released)


def delete_selection(tab: Tab) -> None:
    for kind in ("rawKeyDown", "keyUp"):
        tab.send("Input.dispatchKeyEvent", type=kind, key="Backspace", code="Backspace", windowsVirtualKeyCode=8)
