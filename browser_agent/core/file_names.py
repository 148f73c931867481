"""Names for files that a site or the model chose: they keep their letters, and can do no harm."""

import itertools
import re
import unicodedata
from collections.abc import Iterator
from pathlib import PurePath

# File systems allow 255. The rest is room for a number.
LONGEST_BYTES = 240
FORBIDDEN = frozenset('/\\:*?"<>|')
# Of the invisible characters, only those that spell: the joiners of Persian, Indic scripts and emoji, and flags' tags.
SPELLING = re.compile("[\u200c\u200d\U000e0020-\U000e007f]")
ENDING = re.compile(r"(\.tar)?\.\w{1,12}$", re.IGNORECASE)
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)


def safe_name(name: str) -> str:
    """One visible file's name on any system. A long one is shortened before its ending."""
    cleaned = unicodedata.normalize("NFC", "".join(map(_harmless, name)))
    stem, ending = _split(" ".join(cleaned.split()).rstrip(". "))
    stem = stem.lstrip(". ") or "unnamed"
    stem = f"_{stem}" if WINDOWS_DEVICE.match(stem) else stem
    room = LONGEST_BYTES - len(ending.encode())
    if len(stem.encode()) > room:
        stem = _shortened(stem, room)
    return stem + ending


def numbered(name: str) -> Iterator[str]:
    """`a.tar.gz`, `a (2).tar.gz`, and so on."""
    stem, ending = _split(name)
    return itertools.chain([name], (f"{stem} ({number}){ending}" for number in itertools.count(2)))


def numbered_as_first_released(name: str) -> Iterator[str]:
    """For older recordings and routines, whose users may look for a download under the name that it had."""
    path = PurePath(re.sub(r"[^\w .()+-]", "_", name).strip(". ") or "download")
    numbers = itertools.chain([""], (f" ({number})" for number in itertools.count(2)))
    return (f"{path.stem[:60]}{number}{path.suffix[:10]}" for number in numbers)


def _harmless(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" and not SPELLING.match(character):
        return ""
    return "_" if character in FORBIDDEN or category in ("Cc", "Cs") else character


def _split(name: str) -> tuple[str, str]:
    ending = ENDING.search(name)
    return (name[: ending.start()], ending[0]) if ending else (name, "")


def _shortened(stem: str, room: int) -> str:
    """A letter is not parted from its marks."""
    end = fitting = len(stem.encode()[:room].decode(errors="ignore"))
    while end and unicodedata.category(stem[end]).startswith("M"):
        end -= 1
    return stem[: end or fitting].rstrip(". ")
