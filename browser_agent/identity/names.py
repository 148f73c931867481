"""The name in a claim, and the places at which a text has it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from browser_agent.answers.reading.phrases import Span, plain
from browser_agent.core.text import name_key

WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])+")
UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
WITHIN_A_NAME = re.compile(r"[\s_.'\u2019\u00ad\u200b\u2010\u2011-]{0,3}")
END_OF_A_NAME = re.compile(r"[,;:(\[/|\n]|\s[\u2013\u2014-]\s")
HYPHENS = ("-", "\u2010", "\u2011")
OPENERS = {"a", "an", "the", "i", "am", "m", "im", "this", "is", "my", "name"}
HONORIFICS = {"dr", "doctor", "prof", "professor", "mr", "mrs", "ms", "mx", "miss", "sir", "dame", "rev", "hon"}
DEGREES = {"phd", "md", "msc", "bsc", "mba", "obe", "mbe", "esq"}
GENERATIONS = {"jr", "junior", "sr", "snr", "jnr", "senior", "ii", "iii", "iv"}
PARTICLES = {"of", "the", "de", "del", "da", "di", "du", "la", "le", "van", "von", "der", "den", "bin", "al"}


@dataclass(frozen=True)
class Word:
    text: str
    key: str
    start: int
    end: int
    gap: str
    """What stands between it and the word before."""

    @property
    def is_capitalised(self) -> bool:
        return self.text[0].isupper()


@dataclass(frozen=True)
class Mention:
    span: Span
    in_full: str
    """With the capitalised words that adjoin it, which may make it another person's name."""
    is_longer: bool = False
    is_whole_text: bool = False
    """Whether the text has nothing beside `in_full`."""


def words_in(text: str) -> list[Word]:
    words, end = [], 0
    for found in WORD.finditer(text):
        words.append(Word(found[0], name_key(found[0]), *found.span(), text[end : found.start()]))
        end = found.end()
    return words


class Name:
    """ "Dr Night Heron, a listed speaker" is Night Heron, who may be listed as "Heron, Night" or "Night B. Heron"."""

    def __init__(self, claim: str) -> None:
        words = _name_in(unicodedata.normalize("NFC", claim))
        self.text = " ".join(word.text for word in words) or claim
        self.keys = [word.key for word in words]
        without_initials = [key for at, key in enumerate(self.keys) if len(key) > 1 or at in (0, len(words) - 1)]
        self._spellings = {"".join(self.keys), "".join(without_initials)}
        if self.text.islower():
            self._spellings.add("".join(self.keys) + "s")  # A role, such as "a steward".
        self._surname_first = "".join([*self.keys[-1:], *self.keys[:-1]])
        self._in_claim = {word.key for word in words_in(claim)}
        self._particulars = {word.key for word in words_in(claim) if word.is_capitalised} - {*self.keys, *OPENERS}
        self._own_gaps = {plain(word.gap) for word in words[1:]} - {""}
        self._generation = _generation_set_apart(claim)

    def is_in(self, text: str) -> bool:
        return any(self.mentions(text))

    def particulars_in(self, text: str) -> int:
        """How much of what else the claim says, as in "Night Heron, of Oslo", the text has."""
        return len(self._particulars.intersection(word.key for word in words_in(text)))

    def mentions(self, text: str) -> Iterator[Mention]:
        if not self.keys or self.keys[0] not in name_key(text):
            return
        if UNSPACED.search(self.text):
            spaced = r"[\s・·]*".join(map(re.escape, self.text.replace(" ", "")))
            yield from (Mention(m.span(), m[0], is_whole_text=m[0] == text) for m in re.finditer(spaced, text))
            return
        words = words_in(text)
        for first in range(len(words)):
            if (end := self._end_from(words, first)) and not self._is_of_another_generation(words, end):
                yield self._mention(text, words, first, end)

    def _end_from(self, words: list[Word], first: int) -> int | None:
        spelt, without_initials, has_comma = "", "", False
        for at, word in enumerate(words[first : first + len(self.keys) + 3], first):
            if at > first and not WITHIN_A_NAME.fullmatch(word.gap) and plain(word.gap) not in self._own_gaps:
                if has_comma or word.gap.strip() != "," or spelt != self.keys[-1]:
                    return None
                has_comma = True
            spelt += word.key
            without_initials += word.key if at == first or len(word.key) > 1 or not word.is_capitalised else ""
            is_reversed = spelt == self._surname_first and (has_comma or words[first].text.isupper())
            if is_reversed or (not has_comma and self._spellings & {spelt, without_initials}):
                return at + 1
        return None

    def _is_of_another_generation(self, words: list[Word], end: int) -> bool:
        if self._generation and self._generation not in (word.key for word in words[end - 1 :]):
            return True
        suffix, following = words[end : end + 1], words[end + 1 : end + 2]
        if not suffix or suffix[0].key not in GENERATIONS - self._in_claim or suffix[0].gap.strip() not in ("", ","):
            return False
        is_job_title = suffix[0].key in ("junior", "senior") and any(not word.gap.strip() for word in following)
        return suffix[0].is_capitalised and not is_job_title

    def _mention(self, text: str, words: list[Word], first: int, end: int) -> Mention:
        start, stop = first, end
        while start and words[start].gap in (" ", *HYPHENS) and words[start - 1].is_capitalised:
            start -= 1
        while stop < len(words) and words[stop].gap in (" ", *HYPHENS) and words[stop].is_capitalised:
            stop += 1
        added = {word.key for word in (*words[start:first], *words[end:stop])}
        is_longer = bool(added - self._in_claim - HONORIFICS - DEGREES - OPENERS)
        in_full = text[words[start].start : words[stop - 1].end]
        is_whole = all(word.key in HONORIFICS | DEGREES for word in (*words[:start], *words[stop:]))
        return Mention((words[first].start, words[end - 1].end), in_full, is_longer, is_whole)


def _generation_set_apart(claim: str) -> str | None:
    """The "Jr." of "Night Heron, Jr.", who is not the Night Heron of a listing."""
    last = words_in(claim)[-1:]
    is_apart = last and last[0].is_capitalised and last[0].gap.strip() in (",", "(", ")")
    return last[0].key if is_apart and last[0].key in GENERATIONS else None


def _name_in(claim: str) -> list[Word]:
    parts = [words for part in END_OF_A_NAME.split(claim) if (words := words_in(part))]
    if not parts:
        return []
    words = parts[0]
    if len(parts) > 1 and len(words) == len(parts[1]) == 1 and "," in claim and parts[1][0].is_capitalised:
        return [*parts[1], *words]  # As a guest list has it: "Heron, Night".
    while len(words) > 1 and words[0].key in OPENERS:
        words = words[1:]
    # "Doctor Strange" is not "Strange".
    while len(words) > 2 and words[0].key in HONORIFICS:
        words = words[1:]
    start = next((at for at, word in enumerate(words) if word.is_capitalised), None)
    if start is None or (start == 0 and len(words) <= 3 and not any(word.is_capitalised for word in words[1:])):
        return words
    name = list(takewhile(lambda word: not word.text.islower(), words[start:]))
    if len(name) == 1:
        name = list(takewhile(lambda w: not w.text.islower() or w.key in PARTICLES or w.gap != " ", words[start:]))
    while name[-1].key in PARTICLES and len(name) > 1:
        name.pop()
    return name
