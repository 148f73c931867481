"""CSV cells that a spreadsheet cannot take for formulas."""

import re

_SIGN = r"[=+\-@＝＋－＠]"
_SKIPPED = r'(?:[^\S\t\r\n]|["\ufeff\x00-\x08\x0e-\x1f])*+'
_NUMBER = r" *[+-] ?[$€£¥]?(?:[0-9][0-9.,]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)? ?[%$€£¥]? *"
_PIECE_END = r"(?:[;\t\r\n]|\Z)"
ANY_SIGN = re.compile(_SIGN)
# A number, and the dashes that stand for none.
HARMLESS = re.compile(rf"{_NUMBER}|-+|\+")
# A list's item, without the marks by which a formula calls a function, a program or another file.
_BULLET = rf" *[-+] [^;\t\r\n(|!\[]*{_PIECE_END}"
FORMULA = re.compile(rf"[\t\r\n]*{_SKIPPED}{_SIGN}")
# A spreadsheet that expects semicolons or tabs also starts a cell after those, and after a line break.
INNER_FORMULA = re.compile(rf"(?:[;\t]|[\r\n](?!{_BULLET}))(?={_SKIPPED}{_SIGN})(?!{_NUMBER}{_PIECE_END})")


def guarded(text: str) -> str:
    """With an apostrophe wherever a formula could start."""
    if not ANY_SIGN.search(text) or HARMLESS.fullmatch(text):
        return text
    inside = INNER_FORMULA.sub(r"\g<0>'", text)
    return f"'{inside}" if FORMULA.match(text) else inside
