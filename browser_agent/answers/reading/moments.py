"""The dates and times of day that a text states, however it writes them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time

DAY, EITHER_DAY, MONTH, YEAR, TIME = "day:", "either:", "month:", "#", "time:"
"""What keys start with. `EITHER_DAY` is for 01/02/2024, which has two readings. A year is a number like any other."""

# English, German, French and Spanish, without accents.
MONTH_NAMES = [
    "january jan januar janvier janv enero ene",
    "february feb februar fevrier fevr febrero",
    "march mar marz mars marzo",
    "april apr avril avr abril abr",
    "may mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet juil julio",
    "august aug aout agosto",
    "september sep sept septembre septiembre",
    "october oct oktober okt octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember dez decembre diciembre dic",
]
MONTHS = {name: number for number, names in enumerate(MONTH_NAMES, 1) for name in names.split()}
_MONTH = rf"(?P<m>{'|'.join(MONTHS)})\b\.?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|\.)?"
DATES = [
    re.compile(r"(?<![\d.])(?P<y>\d{4})(?P<mark>[-/.])(?P<m>\d\d?)(?P=mark)(?P<d>\d\d?)(?!\d|\.\d)"),
    re.compile(r"(?P<y>\d{4}) ?[年년] ?(?P<m>\d\d?) ?[月월] ?(?P<d>\d\d?) ?[日일]"),
    re.compile(rf"\b{_MONTH} ?{_DAY},? (?P<y>\d{{4}})\b"),
    re.compile(rf"\b{_DAY}[ -](?:of |de )?{_MONTH}(?:,? (?:de )?(?=\d{{4}})|-)(?P<y>\d{{4}}|\d\d)\b"),
]
YEAR_LAST = re.compile(r"(?<![\d./-])(\d\d?)(?P<mark>[-/.])(\d\d?)(?P=mark)(\d{4}|\d\d)(?!\d|[./-]\d)")
MONTH_ALONE = [re.compile(rf"\b{_MONTH},? (?P<y>\d{{4}})\b"), re.compile(r"^(?P<y>\d{4})-(?P<m>0\d|1[0-2])$")]
_HALF = r" ?(?P<half>[ap])\.?m\b\.?"
# A zone counts only after seconds, since 09:00-17:00 is two times.
_SECONDS = r":(?P<s>\d\d)(?:\.\d+)?(?:[+-]\d\d:?\d\d(?![:\d]))?"
TIMES = [
    re.compile(rf"(?<![\d:+])(?P<h>\d\d?):(?P<m>\d\d)(?:{_SECONDS})?(?!\d)(?:{_HALF}|z\b)?"),
    re.compile(rf"(?<![\w:.])(?P<h>\d\d?)(?P<m>)(?P<s>){_HALF}"),
]
NAMED_TIMES = {"noon": "12:00:00", "midnight": "00:00:00"}
NAMED_TIME = re.compile(rf"\b({'|'.join(NAMED_TIMES)})\b")
MAY_HAVE_DATE = re.compile(r"\d{4}|\d[-/.]\w+[-/.]\d")
MAY_HAVE_TIME = re.compile(rf"\d(?::| ?[ap])|{'|'.join(NAMED_TIMES)}")
LAST_SHORT_YEAR = 68


def dates_in(text: str) -> list[tuple[str, int, int]]:
    """Each date as its day, its month and its year, with its place."""
    if not MAY_HAVE_DATE.search(text):
        return []
    keys = []
    for found in (found for form in DATES for found in form.finditer(text)):
        keys += _keys(DAY, found, (found["y"], found["m"], found["d"]))
    for found in YEAR_LAST.finditer(text):
        first, mark, second, year = found.groups()
        if mark == "." and len(year) == 2 and len(first + second) < 4:
            continue  # A version, such as 1.2.10.
        readings = {(year, second, first)} if mark == "." else {(year, second, first), (year, first, second)}
        possible = [reading for reading in readings if _keys(DAY, found, reading)]
        keys += [key for each in possible for key in _keys(DAY if len(possible) == 1 else EITHER_DAY, found, each)]
    for found in (found for form in MONTH_ALONE for found in form.finditer(text)):
        keys += _keys(DAY, found, (found["y"], found["m"], "1"))[1:]
    return keys


def _keys(kind: str, found: re.Match[str], parts: tuple[str, str, str]) -> list[tuple[str, int, int]]:
    year, month, day = parts
    century = 0 if len(year) == 4 else 2000 if int(year) <= LAST_SHORT_YEAR else 1900
    try:
        written = date(century + int(year), MONTHS.get(month) or int(month), int(day)).isoformat()
    except ValueError:
        return []
    return [(key, *found.span()) for key in (kind + written, MONTH + written[:7], YEAR + written[:4])]


def times_in(text: str) -> Iterator[tuple[str, int, int]]:
    if not MAY_HAVE_TIME.search(text):
        return
    for found in NAMED_TIME.finditer(text):
        yield TIME + NAMED_TIMES[found[0]], *found.span()
    for found in (found for form in TIMES for found in form.finditer(text)):
        hour = int(found["h"])
        if found["half"]:
            hour = hour % 12 + (12 if found["half"] == "p" else 0)
        with suppress(ValueError):
            yield TIME + time(hour, int(found["m"] or 0), int(found["s"] or 0)).isoformat(), *found.span()
