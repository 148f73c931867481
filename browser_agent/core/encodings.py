"""From the bytes of a file that a user or a site made, to its text."""

import codecs
import math
from typing import NamedTuple

from browser_agent.core.imports import preload
from browser_agent.errors import SetupError

USUAL_NAMES = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}


class Decoded(NamedTuple):
    text: str
    remark: str | None
    """Names the encoding, unless it is UTF-8."""


def decode_text(data: bytes, name: str, encoding: str | None = None) -> Decoded:
    """UTF-8, UTF-16 with its byte order mark, or else `encoding`, which is Windows-1252 by default."""
    preload("charset_normalizer")
    from charset_normalizer import from_bytes

    allowed = ["utf_8", "utf_16", _usual_spelling(encoding) if encoding else "cp1252"]
    # With no threshold, an encoding is ruled out only by bytes that it lacks, never because the text looks odd.
    matches = from_bytes(data, cp_isolation=allowed, threshold=math.inf, preemptive_behaviour=False)
    # The library ranks by how much a text looks like prose, and so can put garbled Windows-1252 before valid UTF-8.
    match = min(matches, key=lambda each: ("\0" in str(each), "utf_8" not in each.could_be_from_charset), default=None)
    if match is None:
        if allowed[-1] == "utf-8":
            raise SetupError(f"{name} is not UTF-8 text. Save the file with the UTF-8 encoding.")
        raise SetupError(
            f"{name} is not text in UTF-8, UTF-16 or {encoding or 'Windows-1252'}. "
            "Name its encoding with --encoding, or save it as UTF-8."
        )
    text = str(match)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise SetupError(
            f"{name}, line {line}: a NUL character, which is not text. PowerShell's >> leaves these, and so does "
            "UTF-16 with no byte order mark. Save the file with the UTF-8 encoding."
        )
    if "utf_8" in match.could_be_from_charset:
        return Decoded(text, None)
    remark = f"{name} is not UTF-8, and was read as {USUAL_NAMES.get(match.encoding, encoding)}."
    is_assumed = match.encoding == "cp1252" and not encoding
    return Decoded(text, f"{remark} If letters look wrong, it needs a run with --encoding." if is_assumed else remark)


def _usual_spelling(encoding: str) -> str:
    """`.env` is read before the settings are checked, so the name may be anything."""
    try:
        return codecs.lookup(encoding).name
    except (LookupError, TypeError, ValueError):
        raise SetupError(f"--encoding must name one that Python knows, such as cp1251, not {encoding!r}.") from None
