"""`write`: putting a value in a field, and checking that the page holds it."""

import re
from contextlib import suppress

from browser_agent.browser import events
from browser_agent.browser.actions import choosing, keyboard, pointer
from browser_agent.browser.actions.fields import editing, keystrokes, leaving
from browser_agent.browser.actions.fields.keystrokes import ECHO_SECONDS
from browser_agent.browser.actions.fields.long_lists import OptionSearch
from browser_agent.browser.actions.keyboard import NAMES_OF_KEYS
from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.cdp.tab import DialogOpen, PageChanged
from browser_agent.browser.dom.element import Element
from browser_agent.browser.dom.geometry import call_each, views
from browser_agent.browser.page.aiming import aim_at, mark
from browser_agent.browser.page.content.editors import editors_in
from browser_agent.browser.page.settling import ready
from browser_agent.browser.page.writings import note_typing
from browser_agent.browser.session import Browser
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed

# Selenium's key constants, such as ENTER, are these private-use characters.
KEYS = re.compile(r"([\ue000-\ue03d].*)", re.DOTALL)
# Fields that are drawn as pickers, and the form that their value takes.
PICKERS = {
    "date": "YYYY-MM-DD",
    "time": "HH:MM, 24-hour",
    "datetime-local": "YYYY-MM-DDTHH:MM",
    "month": "YYYY-MM",
    "week": "YYYY-Www",
    "color": "#rrggbb",
    "range": "a number",
}
WRONG_VERB = {"checkbox": "click()", "radio": "click()", "file": "attach_file()"}


def focused_field(browser: Browser) -> Element:
    for view, found in call_each(views(ready(browser)), "focused"):
        if found:
            return Element.described(view.frame, found)
    if browser.context.rules.names_as_seen:
        for view, found in call_each(views(browser.tab), "gridCell", None):
            if found:
                return Element.described(view.frame, found)
    raise ActionFailed('No field has the focus. Name one: write(text, into="its label").')


def write(browser: Browser, text: str, target: Element, replace: bool = True) -> None:
    if browser.context.keeps_text:
        note_typing(browser, text, target)
    found = target.call("fieldWithin")
    if not found and browser.context.rules.names_as_seen and _write_in_widget(browser, text, target):
        return
    if not found:
        raise ActionFailed(f"The {target} is not a field. If it opens one, click it first.")
    field = Element.described(target.frame, found)
    if field.role == "select":
        choosing.choose(browser, field, text)
        return
    if found["editor"]:
        _write_in_editor(browser, text, field, Element.described(target.frame, found["editor"]), replace)
        return
    facts = field.facts
    if verb := WRONG_VERB.get(facts["type"]):
        raise ActionFailed(f"The {field} takes no text. Use {verb}.")
    text, keys, *_ = [*KEYS.split(text.replace("\r\n", "\n")), ""]
    if facts["tag"] != "input" and (editors := editors_in(field)):
        editing.write_in_editor(browser, text, field, editors[0], replace)
        if keys:
            keyboard.press(browser, keys)
        return
    if found["isDrawn"] and facts["editable"] and (real := _opened_by_click(browser, field, replace)) != field:
        write(browser, text + keys, real, replace)
        return
    if facts["tag"] == "input" and text.endswith("\n"):
        text, keys = text.rstrip("\n"), keyboard.KEY_NAMES["ENTER"] + keys
    value = browser.context.secrets.fill(text, field.frame.origin)
    mark(browser, aim_at(browser, field).box, "write")
    browser.begin_action(should_change_page=value != facts["text"])
    with suppress(DialogOpen):
        # Some fields become a date picker, or stop being read-only, when they get the focus.
        field.call("focus", False)
        facts = field.facts
        if not facts["editable"]:
            raise ActionFailed(f"The {field} is read-only. Clicking it may open a picker.")
        if value != text and any(secret.is_stand_in for secret in browser.context.secrets.typeable):
            field.call("dropConstraints")
        if facts["type"] in PICKERS:
            _set_picker(field, value, facts)
            browser.context.journal.add(events.Did("write", f"the {field}"))
        elif value or replace:
            # Enter makes Chrome report the change itself, and the page may then take the field away.
            submits = facts["tag"] == "input" and NAMES_OF_KEYS.get(keys[:1]) in ("ENTER", "RETURN")
            if _type(browser, field, text, value, replace) and not submits:
                field.call("commit")
                if value == text and value and replace and not keys and browser.context.rules.checks_fields_again:
                    leaving.check_again_later(browser, field, text)
    if keys:
        with suppress(PageChanged):  # The key then goes where a person's would.
            field.call("focus", False)
        keyboard.press(browser, keys)


def _write_in_widget(browser: Browser, text: str, target: Element) -> bool:
    """Whether it is a dropdown or a grid's cell, which take a value though they hold no field."""
    if target.role == "combobox" and (search := OptionSearch(browser, target, text)).open():
        search.choose()
        return True
    if not (found := target.call("gridCell")):
        return False
    cell = Element.described(target.frame, found)
    pointer.click(browser, lambda: cell, "double-click")
    ready(browser)
    field = target.frame.call("focused")
    if not field and (box := target.frame.call("focusedDropdown")):
        return _write_in_widget(browser, text, Element.described(target.frame, box))
    if not field:
        raise ActionFailed(f"The {cell} does not open for typing.")
    write(
        browser,
        text if KEYS.search(text) else text + keyboard.KEY_NAMES["ENTER"],
        Element.described(target.frame, field),
    )
    return True


def _opened_by_click(browser: Browser, field: Element, replace: bool) -> Element:
    """The real field that a drawn one gives way to, or itself, emptied if need be, where it takes the keys."""
    if field.frame.call("focused") != field.call("describe"):
        pointer.click(browser, lambda: field)
    try:
        focused = focused_field(browser)
    except ActionFailed:
        raise ActionFailed(f"The {field} takes no typing, even after a click.") from None
    if focused == field and replace and (held := field.facts["text"]):
        keyboard.press(browser, "End")
        for _ in held:
            keyboard.delete_selection(field.frame.tab)
    return focused


def _write_in_editor(browser: Browser, text: str, field: Element, editor: Element, replace: bool) -> None:
    if replace or not field.call("catchesKeys"):
        pointer.click(browser, lambda: editor)
        field = focused_field(browser)
    if not field.call("catchesKeys"):
        write(browser, text, field, replace)
        return
    text, keys, *_ = [*KEYS.split(text), ""]
    if replace:
        keyboard.select_all(browser)
    browser.begin_action()
    if text:
        field.call("replaceSelection", browser.context.secrets.fill(text, field.frame.origin))
    elif replace:
        keyboard.delete_selection(field.frame.tab)
    browser.context.journal.add(events.Did("write in editor", f"the {editor}"))
    if keys:
        keyboard.press(browser, keys)


def _set_picker(field: Element, value: str, facts: Json) -> None:
    kind = facts["type"]
    value = {"color": value.lower(), "datetime-local": value.replace(" ", "T")}.get(kind, value)
    if not field.call("accepts", value):
        form = field.call("compareValue", value, True)["range"] or PICKERS[kind]
        raise ActionFailed(f'The {field} does not take "{value}". Write it as {form}.')
    field.call("setValue", value)
    field.call("commit")
    if not (held := field.call("compareValue", value, True))["exact"]:
        raise ActionFailed(f'The page changed the {field} to "{held["shown"]}".')


def _type_into_boxes(browser: Browser, field: Element, code: str) -> bool:
    """A code with one box for each digit, where the page moves the focus on."""
    for position, digit in enumerate(code):
        box = focused_field(browser)
        if box.frame is not field.frame or (position and box.facts["text"]):
            raise ActionFailed(f"The {field} takes one digit, and the page does not move on to an empty box.")
        keyboard.type_text(field.frame.tab, digit)
        browser.context.clock.sleep(ECHO_SECONDS)
    browser.context.journal.add(events.Did("write", f"the {field} and the boxes after it"))
    return False


def _type(browser: Browser, field: Element, text: str, value: str, replace: bool) -> bool:
    """Whether the field is still there."""
    tab, journal = field.frame.tab, browser.context.journal
    if not field.call("focus", replace):
        raise ActionFailed(f"The {field} does not take the focus. Click it first, then write() without into=.")
    if replace:
        field.call("unmask")
        # A page that redraws the field on focus has dropped the selection.
        field.call("focus", True)
    types_every_key = browser.context.rules.types_every_key
    if not value:
        keyboard.delete_selection(tab)
    elif types_every_key:
        keystrokes.strike_keys(browser, field, text, value)
    elif value == text:
        keyboard.type_text(tab, value)
    elif value.isdigit() and field.call("compareValue", value, True)["maxLength"] == 1:
        return _type_into_boxes(browser, field, value)
    else:
        field.call("insertSecret", value, text)
    try:
        browser.context.clock.sleep(ECHO_SECONDS)
        held = field.call("compareValue", value, replace)
        if types_every_key and value and keystrokes.went_to_other_fields(browser, field, value):
            return False
        too_long = held["isCutShort"]
        # Nothing was typed elsewhere, so the focus has only taken keys away.
        held["focusMoved"] &= not types_every_key or too_long
        if replace and not (held["exact"] or held["reformatted"] or held["focusMoved"] or too_long):
            # Keystrokes can outrun a page that redraws after each one; one insertion cannot.
            field.call("focus", True)
            field.call("replaceSelection", value)
            browser.context.clock.sleep(ECHO_SECONDS)
            held = field.call("compareValue", value, replace)
        if replace and "\n\n" in value and value == text:
            field.call("mendBlankLines", value)
    except PageChanged:
        journal.add(events.FieldReplaced(str(field)))
        return False
    if held["exact"]:
        journal.add(events.Did("write", f"the {field}"))
    elif held["reformatted"] or held["focusMoved"]:
        journal.add(events.FieldReformatted(str(field), held["shown"], bool(held["focusMoved"])))
    else:
        limit = f"It takes at most {held['maxLength']} characters." if too_long else "The page did not accept it."
        raise ActionFailed(f'The {field} holds "{one_line(held["shown"], 100)}", not what you wrote. {limit}')
    return True
