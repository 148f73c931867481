"""Keys as DevTools events, for typing, and for a Chrome that has no driver to press them."""

import unicodedata

from selenium.webdriver.common.keys import Keys

from browser_agent.browser.cdp.devtools import Json

MODIFIER_BITS = {Keys.ALT: 1, Keys.CONTROL: 2, Keys.META: 4, Keys.SHIFT: 8}
SHIFT_BIT = MODIFIER_BITS[Keys.SHIFT]
UNSHIFTED = dict(zip('~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./", strict=True))
SHIFTED = {plain: shifted for shifted, plain in UNSHIFTED.items()}
PUNCTUATION_KEYS = {
    " ": ("Space", 32),
    ";": ("Semicolon", 186),
    "=": ("Equal", 187),
    ",": ("Comma", 188),
    "-": ("Minus", 189),
    ".": ("Period", 190),
    "/": ("Slash", 191),
    "`": ("Backquote", 192),
    "[": ("BracketLeft", 219),
    "\\": ("Backslash", 220),
    "]": ("BracketRight", 221),
    "'": ("Quote", 222),
}
EXTRA_KEY: Json = {"code": "IntlBackslash", "windowsVirtualKeyCode": 226}
NAMED_KEYS = {
    **dict.fromkeys((Keys.ENTER, Keys.RETURN, "\n"), ("Enter", 13)),
    **dict.fromkeys((Keys.TAB, "\t"), ("Tab", 9)),
    Keys.BACKSPACE: ("Backspace", 8),
    Keys.SHIFT: ("Shift", 16),
    Keys.CONTROL: ("Control", 17),
    Keys.ALT: ("Alt", 18),
    Keys.PAUSE: ("Pause", 19),
    Keys.ESCAPE: ("Escape", 27),
    Keys.PAGE_UP: ("PageUp", 33),
    Keys.PAGE_DOWN: ("PageDown", 34),
    Keys.END: ("End", 35),
    Keys.HOME: ("Home", 36),
    Keys.LEFT: ("ArrowLeft", 37),
    Keys.UP: ("ArrowUp", 38),
    Keys.RIGHT: ("ArrowRight", 39),
    Keys.DOWN: ("ArrowDown", 40),
    Keys.INSERT: ("Insert", 45),
    Keys.DELETE: ("Delete", 46),
    Keys.META: ("Meta", 91),
    **{getattr(Keys, f"F{number}"): (f"F{number}", 111 + number) for number in range(1, 13)},
}
# Selenium's constants from SEMICOLON to DIVIDE are consecutive.
CHARACTERS = {Keys.SPACE: " "} | {chr(ord(Keys.SEMICOLON) + i): typed for i, typed in enumerate(";=0123456789*+,-./")}
# On a Mac it is the menu bar, which DevTools bypasses, that turns these keys into commands.
MAC_COMMANDS = {"a": "selectAll", "z": "undo", "Z": "redo", "c": "copy", "x": "cut", "v": "paste"}


def key_for(character: str) -> Json:
    """As a US keyboard reports it. Pages filter what is typed by these numbers."""
    if not character.isascii():
        # An accented letter is on its plain one's key. Any other gets the key that US keyboards lack.
        letter = unicodedata.normalize("NFD", character)[0]
        stand_in = (
            key_for(letter) if letter.isascii() else EXTRA_KEY | {"modifiers": SHIFT_BIT if character.isupper() else 0}
        )
        return stand_in | {"key": character}
    plain = UNSHIFTED.get(character, character.lower())
    group = "Digit" if plain.isdigit() else "Key"
    name, number = PUNCTUATION_KEYS.get(plain) or (group + plain.upper(), ord(plain.upper()))
    modifiers = SHIFT_BIT * (plain != character)
    return {"key": character, "code": name, "windowsVirtualKeyCode": number, "modifiers": modifiers}


def events_for(keys: str) -> list[Json]:
    """A modifier stays down until the end."""
    presses: list[Json] = []
    releases: list[Json] = []
    held = 0
    for key in keys:
        before, held = held, held | MODIFIER_BITS.get(key, 0)
        described, text = _described(CHARACTERS.get(key, key), held)
        command = MAC_COMMANDS.get(described["key"]) if held & MODIFIER_BITS[Keys.META] else None
        presses.append({"type": "keyDown", "text": text, "commands": command and [command], **described})
        if key in MODIFIER_BITS:
            releases.insert(0, {"type": "keyUp", **described, "modifiers": before})
        else:
            presses.append({"type": "keyUp", **described})
    return presses + releases


def _described(key: str, held: int) -> tuple[Json, str | None]:
    """And what it types."""
    if key in NAMED_KEYS:
        name, number = NAMED_KEYS[key]
        code = f"{name}Left" if key in MODIFIER_BITS else name
        described: Json = {"key": name, "code": code, "windowsVirtualKeyCode": number, "modifiers": held}
        return described, "\r" if name == "Enter" else None
    key = SHIFTED.get(key, key.upper()) if held & SHIFT_BIT else key
    described = key_for(key)
    is_typed = key.isprintable() and not held & ~SHIFT_BIT
    return described | {"modifiers": described.get("modifiers", 0) | held}, key if is_typed else None
