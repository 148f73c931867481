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
NO_KEY_FOR = re.compile(r"[\x00-\x1f\x7f]")
WORDS = re.compile(r"[a-z]{3}")


def press(browser: Browser, key: str) -> None:
    """Helium's `press`: `ENTER`, `CONTROL + "a"`, or the names that models also write, such as "Enter"."""
    names = [part.strip().upper().replace("_", "") for part in key.split("+")]
    if len(key) > 1 and names[0] in SPELLED and all(name in SPELLED or len(name) == 1 for name in names):
        key = "".join(SPELLED.get(name, name.lower()) for name in names)
    chord = Keys.CONTROL in key or Keys.META in key
    uses_clipboard = (chord and {"c", "v", "x", Keys.INSERT} & set(key.lower())) or (
        Keys.SHIFT in key and Keys.INSERT in key
    )
    if uses_clipboard and not browser.context.rules.has_clipboard:
        raise ActionFailed("The clipboard is not available. Use write() to type text.")
    tab = ready(browser)
    # The driver cannot give a Mac the command that its menu bar would.
    perform = partial(_send_keys, tab, key) if browser.is_users_own or uses_clipboard else _by_driver(browser, tab, key)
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


def select_all(browser: Browser) -> None:
    is_mac = "Mac" in browser.connection.send("Browser.getVersion")["userAgent"]
    _send_keys(browser.tab, (Keys.META if is_mac else Keys.CONTROL) + "a")


def type_text(tab: Tab, text: str, between_keys: Callable[[], None] | None = None) -> None:
    """Type into whatever has the focus."""
    types_every_key = tab.context.rules.types_every_key
    is_typeable = not NO_KEY_FOR.search(text) if types_every_key else text.isascii() and text.isprintable()
    if len(text) > MOST_KEYSTROKES or not is_typeable:
        # A key for the last character tells a page that listens only for keys.
        last = text[-1] if types_every_key and text[-1].isalnum() else ""
        if pasted := text.removesuffix(last):
            tab.send("Input.insertText", text=pasted)
        text = last
        if between_keys:
            between_keys()
    for position, character in enumerate(text, 1):
        key = key_for(character)
        tab.devtools.send("Input.dispatchKeyEvent", tab.session, type="keyDown", text=character, **key)
        released = tab.devtools.send("Input.dispatchKeyEvent", tab.session, type="keyUp", **key)
        # Chrome keeps keys in order. Fields that format or move on as they are typed into take no words.
        if position == len(text) or between_keys or not (tab.context.is_exact and WORDS.search(text)):
            tab.main.reply_to(released)
        if between_keys and position < len(text):
            between_keys()


def delete_selection(tab: Tab) -> None:
    for kind in ("rawKeyDown", "keyUp"):
        tab.send("Input.dispatchKeyEvent", type=kind, key="Backspace", code="Backspace", windowsVirtualKeyCode=8)
