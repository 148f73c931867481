"""Text shaped for a one-line message or a capped observation."""

import re
import unicodedata

from pydantic import ValidationError

PLAIN_PUNCTUATION = str.maketrans("‘’‚′“”„«»‐‑‒–—−", '\'\'\'\'"""""------')
# Letters that Unicode does not split into a plain letter and an accent.
PLAIN_LETTERS = str.maketrans({**dict(zip("øłđðħŧı", "olddhti", strict=True)), "æ": "ae", "œ": "oe", "þ": "th"})
SELF_CHANGING = re.compile(
    r"\d{1,2}:\d\d(:\d\d(\.\d+)?)?|\b1\d{9}(\d{3})?\b|\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
)
UNSEEN = re.compile("[\u0300-\u036f\u05b0-\u05bd\u0640\u064b-\u0652\u0670\u00ad\u200b-\u200f\u2060\ufe0f\ufeff]")


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… [{len(text) - limit:,} more characters]"


def one_line(text: object, limit: int = 300) -> str:
    line = " ".join(str(text).split())
    return line if len(line) <= limit else f"{line[:limit]}…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def well_formed(text: str) -> str:
    """Replace lone surrogates, which pages and models can produce and UTF-8 cannot hold."""
    return text.encode("utf-8", "replace").decode()


def describe_invalid(error: ValidationError) -> str:
    problems = [(".".join(map(str, e["loc"])), e["msg"].removeprefix("Value error, ")) for e in error.errors()]
    return "; ".join(f"{place}: {problem}" if place else problem for place, problem in problems[:5])


def fold(text: str) -> str:
    """Text for comparing: without case, accents, invisible characters or typographic quotes and dashes."""
    return UNSEEN.sub("", unicodedata.normalize("NFKD", text.translate(PLAIN_PUNCTUATION))).casefold()


def without_self_changing(text: str) -> str:
    """Times of day, timestamps and UUIDs differ from one run to the next by themselves."""
    return SELF_CHANGING.sub("", text)


def printable(text: str) -> str:
    """Text that cannot move a terminal's cursor or change its state."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", well_formed(text))


def words_of(name: str) -> list[str]:
    return [word for word in re.split(r"[\s_.,'\"()-]+", fold(name).translate(PLAIN_LETTERS)) if word]


def name_key(name: str) -> str:
    return "".join(words_of(name))
