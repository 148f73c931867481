"""The numbers that a text states, however it writes them."""

import re
from collections.abc import Iterator
from decimal import Decimal

CURRENCIES = "$€£¥₹₽₩₺₪"
SCALES = {"k": 3, "thousand": 3, "million": 6, "mn": 6, "billion": 9, "bn": 9}
# After a space, these are more likely metres and bytes.
JOINED_SCALES = {"m": 6, "b": 9}
LONGEST_NUMBER = 40

# Not after a letter, as in "MZ1234", unless the letters name a currency.
NUMBER_START = r"(?:(?<![a-z\d])|(?<=usd|eur|gbp|chf)|(?<=\bkr))(?<!\d[.,:])"
_SIGN = rf"(?P<minus>(?<![\w%.)-])-(?:[{CURRENCIES}] ?)?)?"
_END = r"(?![.,:]?\d)"
RUN = re.compile(rf"{_SIGN}{NUMBER_START}(?P<digits>\d+(?:[.,']\d+)*|(?<!\.)\.\d+)(?P<power>e[+-]?\d{{1,3}}\b)?{_END}")
SPACED = re.compile(rf"{_SIGN}{NUMBER_START}(?P<digits>\d{{1,3}}(?: \d{{3}})+(?:[.,]\d+)?)(?P<power>){_END}")
SUFFIX = re.compile(rf" ?(%|(?:{'|'.join(SCALES)}|(?<! )[{''.join(JOINED_SCALES)}])\b)")
# Each grouping mark, with the decimal marks that go with it. India groups in twos before the last three.
GROUPED = [
    re.compile(rf"([1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:{group}\d\d)+{group}\d{{3}}))(?:{point}(\d+))?")
    for group, point in ((",", r"\."), (r"\.", ","), ("[ ']", "[.,]"))
]
UNGROUPED = re.compile(r"(\d*)(?:[.,](\d+))?")
# Not with three decimals, which may be thousands.
USUAL = re.compile(
    rf"(?:[a-z]+-|(?P<minus>-)?[{CURRENCIES}]?)(?P<whole>[0-9]+|[1-9][0-9]{{0,2}}(?:,[0-9]{{3}})+(?=\.))"
    r"(?:\.(?P<fraction>[0-9]{1,2}|[0-9]{4,}))?"
)
IN_BRACKETS = re.compile(rf"[{CURRENCIES} ]*\([{CURRENCIES} ]*[\d., ]+[{CURRENCIES}% ]*\)")


def figure_key(number: Decimal) -> str:
    written = format(number, "f")
    return "#" + (written.rstrip("0").rstrip(".") if "." in written else written) if number else "#0"


def usual_figure(text: str) -> tuple[str, int, int] | None:
    """The one reading of a cell such as -1,299.50 or INV-0012, many times faster than `figures_in` gives it."""
    if not (found := USUAL.fullmatch(text)):
        return None
    whole, fraction = found["whole"].replace(",", "").lstrip("0"), (found["fraction"] or "").rstrip("0")
    sign = "-" if found["minus"] and (whole or fraction) else ""
    return f"#{sign}{whole or 0}.{fraction}".rstrip("."), 0 if sign else found.start("whole"), len(text)


def figures_in(text: str) -> Iterator[tuple[str, int, int]]:
    """Each reading, with its place. "1,299" has two, since a comma is also a decimal mark."""
    spaced = list(SPACED.finditer(text))
    # In a line of a PDF, "12 299" may be two numbers. A cell with no other words holds one.
    is_one = len(spaced) == 1 and not re.search(r"\d|[a-z]{4}", text[: spaced[0].start()] + text[spaced[0].end() :])
    for found in spaced if is_one else [*spaced, *RUN.finditer(text)]:
        suffix = SUFFIX.match(text, found.end())
        for number in _readings(found["digits"], found["power"] or ""):
            for signed in _signed(number, found, text):
                yield figure_key(signed), *found.span()
                if suffix:
                    power = (SCALES | JOINED_SCALES).get(suffix[1], -2)
                    yield figure_key(signed.scaleb(power)), found.start(), suffix.end()


def _readings(digits: str, power: str) -> set[Decimal]:
    forms = (form.fullmatch(digits) for form in (UNGROUPED, *GROUPED)) if len(digits) <= LONGEST_NUMBER else ()
    return {Decimal(f"0{''.join(filter(str.isdecimal, form[1]))}.{form[2] or 0}{power}") for form in forms if form}


def _signed(number: Decimal, found: re.Match[str], text: str) -> list[Decimal]:
    negative = number.copy_negate()
    if found["minus"]:
        return [negative]
    if text[: found.start()].rstrip(f"{CURRENCIES} ").endswith("(") and text[found.end() :].lstrip("% ").startswith(
        ")"
    ):
        # Accountants' brackets. Around a bare whole number, or among words, they may also be ordinary ones.
        return [negative] if IN_BRACKETS.fullmatch(text) and not text[1:-1].isdigit() else [number, negative]
    return [number]
