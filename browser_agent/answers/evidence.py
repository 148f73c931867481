"""Checking that each piece of evidence is something that the run really saw."""

import re
import unicodedata
from collections.abc import Collection
from typing import Any
from urllib.parse import unquote_plus, urlsplit

from pydantic import BaseModel, TypeAdapter, ValidationError

from browser_agent.answers.own_words import OwnWords
from browser_agent.answers.quotes import Quote
from browser_agent.answers.sources import Sources
from browser_agent.core.source_names import GALLERY, source_key
from browser_agent.core.text import PLAIN_PUNCTUATION, describe_invalid, name_key, one_line
from browser_agent.errors import ActionFailed

MOST_PIECES = 30
LONGEST_QUOTE = 2000
MARKDOWN_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")


class Evidence(BaseModel):
    source: str
    quote: str | None = ""


EVIDENCE_WORDS = frozenset({"answer", "evidence", "step", *Evidence.model_fields})


def check_evidence(pieces: Any, sources: Sources) -> list[dict[str, Any]]:
    """The pieces, each with the step at which it was seen."""
    try:
        evidence = TypeAdapter(list[Evidence]).validate_python(pieces)
    except ValidationError as error:
        raise ActionFailed(f"evidence must be a list of {{source, quote}} ({describe_invalid(error)}).") from error
    if len(evidence) > MOST_PIECES:
        raise ActionFailed(f"give at most {MOST_PIECES} pieces of evidence.")
    own_words = sources.own_words()
    return [_checked(piece, sources, own_words) for piece in evidence]


def _checked(piece: Evidence, sources: Sources, own_words: OwnWords) -> dict[str, Any]:
    key, source, quote = source_key(piece.source), piece.source.strip(), (piece.quote or "").strip()
    seen = [*sources.pictures, *_with_text(sources)]
    if key.startswith(GALLERY):
        key = source = key if key in seen else next((s for s in seen if name_key(s) == name_key(key)), key)
    if key not in seen:
        names = ", ".join(list(dict.fromkeys(seen))[-8:]) or "nothing yet"
        saved = " What the run saved is no source." if sources.rules.sets_own_words_apart and ":" not in key else ""
        raise ActionFailed(f"this run has not looked at {one_line(source, 200)}. It has looked at: {names}.{saved}")
    if quote:
        quote = MARKDOWN_LINK.sub(r"\1", quote)
        return {"source": source, "quote": quote, "step": _step_of_quote(quote, key, sources, own_words)}
    if key not in sources.pictures:
        raise ActionFailed(f"{source} is a page, so it needs a quote. To cite a picture on it, look_at it first.")
    return {"source": source, "quote": "", "step": sources.pictures[key]}


def _with_text(sources: Sources) -> Collection[str]:
    return sources.by_source if sources.rules.quotes_by_record else sources.texts


def _step_of_quote(quote: str, key: str, sources: Sources, own_words: OwnWords) -> int:
    shown = one_line(quote, 120)
    if len(quote) > LONGEST_QUOTE or not re.search(r"\w", quote):
        raise ActionFailed(f'a quote must have words in it, and at most {LONGEST_QUOTE} characters: "{shown}".')
    if key not in _with_text(sources):
        raise ActionFailed(f"{key} is a picture with no text, so its quote must be empty.")
    if not sources.rules.quotes_by_record:
        return _step_in_flat_text(quote, key, sources)
    wanted = Quote(quote, sources.rules)
    document = wanted.find_in(sources.by_source[key], own_words, key)
    return next((seen.step for seen in sources.in_view.get(key, []) if wanted.is_in(seen.text)), document.step)


def _step_in_flat_text(quote: str, key: str, sources: Sources) -> int:
    pattern, shown = _pattern(quote), one_line(quote, 120)
    if pattern.search(_plain(unquote_plus(urlsplit(key).query))):
        raise ActionFailed(f'"{shown}" is only your own search, repeated by {key}. Quote what a source says.')
    on_page = [seen.step for seen in sources.texts[key] if pattern.search(_plain(seen.text))]
    if not on_page:
        raise ActionFailed(f'"{shown}" is not on {key}. Copy one unbroken passage exactly, or leave this piece out.')
    in_view = (seen.step for seen in sources.in_view.get(key, []) if pattern.search(_plain(seen.text)))
    return next(in_view, on_page[0])


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text.translate(PLAIN_PUNCTUATION)).replace("\u00ad", "").replace("\u200b", "")


def _pattern(quote: str) -> re.Pattern[str]:
    """The quote with any spacing, but not as part of a word or number: "male" is not in "female", nor 1 in 1,299."""
    characters = re.sub(r"\s", "", _plain(quote))
    first, last = characters[0], characters[-1]
    start = "(?<![a-z0-9])" if first.isascii() and first.isalnum() else ""
    end = "(?![a-z0-9])" if last.isascii() and last.isalnum() else ""
    if first.isdigit():
        start += r"(?<!\d[.,])"
    if last.isdigit():
        end += r"(?![.,]\d)"
    return re.compile(start + r"\s*".join(map(re.escape, characters)) + end, re.IGNORECASE)
