"""Showing two long texts so that what differs between them is in view."""

import difflib
import operator
from itertools import takewhile

from browser_agent.core.text import without_self_changing

SHOWN, LEAD = 320, 60


def contrasted(expected: str, seen: str) -> tuple[str, str]:
    """Each in quotes, cut around the first place where they differ by more than a clock does."""
    expected, seen = (" ".join(text.split()) for text in (expected, seen))
    start = 0
    if max(len(expected), len(seen)) > SHOWN:
        ours, theirs = (list(map(without_self_changing, text.split(" "))) for text in (expected, seen))
        same = next(
            (i for i, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b), min(len(ours), len(theirs))
        )
        offset = len(" ".join(expected.split(" ")[:same]))
        offset += sum(1 for _ in takewhile(bool, map(operator.eq, expected[offset:], seen[offset:])))
        start = offset - LEAD if offset > SHOWN - LEAD else 0
    return _excerpt(expected, start), _excerpt(seen, start)


def missing_reading(expected: list[str], seen: list[str]) -> str | None:
    """Words for the first text that code once read and has not read now, if there is one."""
    read_now = set(map(without_self_changing, seen))
    missing = next((text for text in expected if without_self_changing(text) not in read_now), None)
    if missing is None:
        return None
    read_before = set(map(without_self_changing, expected))
    others = [text for text in seen if without_self_changing(text) not in read_before]
    if not others:
        return f"Expected to find {_excerpt(' '.join(missing.split()), 0)}; saw no such text."
    words = missing.split()
    nearest = max(others, key=lambda other: difflib.SequenceMatcher(None, words, other.split()).quick_ratio())
    return "Expected to find {}; saw {}.".format(*contrasted(missing, nearest))


def _excerpt(text: str, start: int) -> str:
    return f'"{"…" * (start > 0)}{text[start : start + SHOWN]}{"…" * (len(text) > start + SHOWN)}"'
