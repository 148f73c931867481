"""A workbook's cell as a spreadsheet displays it. openpyxl gives the value and the format, and does not apply one."""

import calendar
import datetime
import operator
import re
from decimal import ROUND_HALF_UP, Decimal, localcontext

TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|am/pm|general|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL)
CONDITION = re.compile(r"\[(<=|>=|<|>|=)(-?\d+(?:\.\d+)?)\]")
COMPARE = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq}
DIGITS = ("0", "#", "?")
# The built-in dates that each computer shows in its own way: the file does not say what the user saw.
REGIONAL_DATE = re.compile(r"mm-dd-yy$|m/d/yy h:mm$|\[\$-(F800|x-sysdate)\]", re.IGNORECASE)
ENGLISH = re.compile(r"\[\$-([0-9a-f]*09|en\b.*)\]", re.IGNORECASE)


class UnknownFormat(Exception):
    pass


def is_regional_date(value: object, code: str) -> bool:
    return isinstance(value, datetime.date) and bool(REGIONAL_DATE.match(code))


def displayed(value: object, code: str) -> str | None:
    """None where the format adds nothing to the plain value. Raises UnknownFormat rather than guess."""
    if isinstance(value, bool):
        return str(value).upper()
    sections: list[list[str]] = [[]]
    for token in TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    if isinstance(value, int | float):
        # A spreadsheet shows 15 digits, which is what hides the error of 0.1 + 0.2.
        return _number(Decimal(value if isinstance(value, int) else f"{value:.15g}"), sections).strip()
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta) and not is_regional_date(value, code):
        return _moment(value, sections[0]).strip()
    return None


def _literal(token: str) -> str:
    if token.startswith("[$"):  # A currency, and a locale.
        return token[2:-1].partition("-")[0]
    if token[0] in '"\\':
        return token[1:].removesuffix('"') if token[0] == '"' else token[1:]
    if token[0] in "[_*":  # Colours, conditions and padding.
        return ""
    if token.isascii() and token.isalpha():
        raise UnknownFormat
    return token


def _number(value: Decimal, sections: list[list[str]]) -> str:
    tokens, value = _section_for(value, sections)
    if any(token.lower() in ("general", "@") for token in tokens):
        return "".join(f"{value:f}" if token.lower() in ("general", "@") else _literal(token) for token in tokens)
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole, fraction = tokens[:point], tokens[point + 1 :]
    last_digit = max((place for place, token in enumerate(tokens) if token in DIGITS), default=len(tokens))
    if "/" in tokens or "," in tokens[last_digit:]:  # Fractions, and amounts in thousands.
        raise UnknownFormat
    with localcontext(rounding=ROUND_HALF_UP):
        shown = f"{abs(value) * 100 ** tokens.count('%'):.{sum(token in DIGITS for token in fraction)}f}"
    before, _, after = shown.partition(".")
    sign = "-" if value < 0 and Decimal(shown) else ""
    return sign + _whole_part(before, whole) + ("." + _fraction_part(after, fraction) if "." in tokens else "")


def _section_for(value: Decimal, sections: list[list[str]]) -> tuple[list[str], Decimal]:
    """Up to three: for positive numbers, negative ones and zero, unless they have conditions of their own."""
    sections = [tokens for tokens in sections[:3] if "@" not in tokens] or sections[:1]
    conditions = [CONDITION.search("".join(tokens)) for tokens in sections]
    if any(conditions):
        for tokens, condition in zip(sections, conditions, strict=True):
            if not condition or COMPARE[condition[1]](value, Decimal(condition[2])):
                return tokens, value
        raise UnknownFormat
    if value < 0 and len(sections) > 1:
        return sections[1], -value
    return sections[2 if value == 0 and len(sections) > 2 else 0], value


def _whole_part(digits: str, tokens: list[str]) -> str:
    places = [place for place, token in enumerate(tokens) if token in DIGITS]
    digits = digits.lstrip("0").zfill(tokens.count("0"))
    if "," in tokens:
        digits = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", digits)
    pieces = ["" if token in (*DIGITS, ",") else _literal(token) for token in tokens]
    # From the right, one digit to a place, as in 000-00-0000. The first place takes what is left.
    for place in reversed(places):
        cut = 0 if place == places[0] else -1
        digits, pieces[place] = digits[:cut], digits[cut:]
    return "".join(pieces)


def _fraction_part(digits: str, tokens: list[str]) -> str:
    left = iter(digits.rstrip("0").ljust(tokens.count("0"), "0"))
    return "".join(next(left, "") if token in DIGITS else _literal(token) for token in tokens)


def _moment(value: datetime.date | datetime.time | datetime.timedelta, tokens: list[str]) -> str:
    codes = [token.lower() for token in tokens]
    parts = _clock_parts(value, "am/pm" in codes)
    if isinstance(value, datetime.date):
        is_english = all(ENGLISH.match(token) for token in tokens if token.startswith("[$-"))
        parts |= _date_parts(value) | (_names(value) if is_english else {})
    units = [(place, code.strip("[]")[0]) for place, code in enumerate(codes) if re.fullmatch(r"\[?[ymdhs]+\]?", code)]
    for index, (place, unit) in enumerate(units):
        # An m is the minute after an hour or before a second, and the month anywhere else.
        is_minute = (index and units[index - 1][1] == "h") or [unit for _, unit in units[index + 1 :]][:1] == ["s"]
        if unit == "m" and is_minute:
            codes[place] = codes[place].replace("m", "n")
    if "0" in codes or any(codes[place] not in parts for place, _ in units):
        raise UnknownFormat
    return "".join(parts.get(code) or _literal(token) for code, token in zip(codes, tokens, strict=True))


def _clock_parts(value: datetime.date | datetime.time | datetime.timedelta, twelve_hours: bool) -> dict[str, str]:
    if isinstance(value, datetime.timedelta):
        if value < datetime.timedelta():
            raise UnknownFormat
        minutes, second = divmod(round(value.total_seconds()), 60)
        hours, minute = divmod(minutes, 60)
    else:
        hours, minute, second = (getattr(value, name, 0) for name in ("hour", "minute", "second"))
    hour = (hours % 12 or 12) if twelve_hours else hours % 24
    parts = {"am/pm": "AM" if hours % 24 < 12 else "PM", "[h]": str(hours), "[hh]": f"{hours:02}"}
    for code, number in {"h": hour, "n": minute, "s": second}.items():
        parts |= {code: str(number), code * 2: f"{number:02}"}
    return parts


def _date_parts(date: datetime.date) -> dict[str, str]:
    year = {"yyyy": f"{date.year:04}", "yy": f"{date:%y}"}
    return year | {"mm": f"{date:%m}", "m": str(date.month), "dd": f"{date:%d}", "d": str(date.day)}


def _names(date: datetime.date) -> dict[str, str]:
    month, day = calendar.month_name[date.month], calendar.day_name[date.weekday()]
    return {"mmmm": month, "mmm": month[:3], "dddd": day, "ddd": day[:3]}
