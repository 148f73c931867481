"""The name in a claim, and the places at which a text has it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile, pairwise, takewhile
from string import digits

from browser_agent.answers.reading.phrases import Span, plain
from browser_agent.core.text import name_key
from browser_agent.identity.words import HYPHENS, UNSPACED, Word, spelt_out, words_in

WITHIN_A_NAME = re.compile(r"[\s_.'\u2019\u00ad\u200b\u2010\u2011-]{0,3}")
END_OF_A_NAME = re.compile(r"[,;:(\[/|\n]|\s[\u2013\u2014-]\s")
OPENERS = {"a", "an", "the", "i", "am", "m", "im", "this", "is", "my", "name"}
HONORIFICS = {"dr", "doctor", "prof", "professor", "mr", "mrs", "ms", "mx", "miss", "sir", "dame", "rev", "hon"}
LEAD_INS = {
    *("and", "as", "at", "by", "for", "from", "on", "since", "to", "today", "when", "while", "why", "with"),
    *("dear", "featuring", "hear", "join", "meet", "thanks", "welcome", "speaker", "speakers", "author"),
    *("chair", "chief", "ceo", "cto", "director", "engineer", "executive", "founder", "officer", "president"),
}
"""Words that may have a capital before a name, and are no part of it."""
DEGREES = {"phd", "md", "msc", "bsc", "mba", "obe", "mbe", "esq"}
LETTERS = re.compile(r"(?![IVX]+$)[A-Z]{2,5}")
GENERATIONS = {"jr", "junior", "sr", "snr", "jnr", "senior", "ii", "iii", "iv"}
PARTICLES = {"of", "the", "de", "del", "da", "di", "du", "la", "le", "van", "von", "der", "den", "bin", "al"}


@dataclass(frozen=True)
class Mention:
    span: Span
    in_full: str
    """With the capitalised words that adjoin it, which may make it another person's name."""
    is_longer: bool = False
    is_whole_text: bool = False
    """Whether the text has nothing beside `in_full`."""
    is_by_initial: bool = False


class Name:
    """ "Dr Night Heron, a listed speaker" is Night Heron, who may be listed as "Heron, Night" or "Night B. Heron"."""

    def __init__(self, claim: str) -> None:
        words = _name_in(unicodedata.normalize("NFC", claim))
        self.text = " ".join(word.text for word in words) or claim
        self.keys = [word.key for word in words]
        without_initials = [key for at, key in enumerate(self.keys) if len(key) > 1 or at in (0, len(words) - 1)]
        self._spellings = {"".join(self.keys), "".join(without_initials), name_key(spelt_out(self.text))}
        self._surnames = {key for word in words[-1:] for key in (word.key, name_key(spelt_out(word.text)))}
        self._middle_initials = [word.key for word in words[1:-1] if word.is_initial]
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
        if not self.keys or not self._may_be_in(text):
            return
        if UNSPACED.search(self.text):
            spaced = r"[\s・·]*".join(map(re.escape, self.text.replace(" ", "")))
            yield from (Mention(m.span(), m[0], is_whole_text=m[0] == text) for m in re.finditer(spaced, text))
            return
        words = words_in(text)
        if len(self.keys) > 1 and self.keys[-1].isalpha():
            # An author's name carries the number of their institute.
            words = [
                replace(word, key=self.keys[-1]) if word.key.rstrip(digits) == self.keys[-1] else word for word in words
            ]
        in_two_letters = [] if text.isascii() else [replace(w, key=name_key(spelt_out(w.text))) for w in words]
        for first in range(len(words)):
            in_full = self._end_from(words, first) or self._end_from(in_two_letters, first)
            end = in_full or self._end_by_initial(words, first)
            if end and not self._is_of_another_generation(words, end):
                yield replace(self._mention(text, words, first, end), is_by_initial=not in_full)

    def is_surname(self, text: str) -> bool:
        return len(self.keys) > 1 and name_key(text).endswith(self.keys[-1]) and not self.is_in(text)

    def is_split_between(self, surname: str, given_names: str) -> bool:
        """As in a list with a column for each."""
        return bool(given_names) and any(
            each.is_whole_text and not each.is_longer for each in self.mentions(f"{given_names} {surname}")
        )

    def sharing_its_initial(self, text: str) -> str | None:
        """ "Nora Heron", who may be the "N. Heron" of that text."""
        for given, surname in pairwise(words_in(text) if self.keys[-1] in name_key(text) else []):
            is_like = surname.key == self.keys[-1] and surname.gap == " " and given.key[0] == self.keys[0][0]
            if (
                is_like
                and given.text.istitle()
                and not given.is_initial
                and not self.is_in(f"{given.text} {surname.text}")
            ):
                return f"{given.text} {surname.text}"
        return None

    def _may_be_in(self, text: str) -> bool:
        forms = map(name_key, [text] if text.isascii() else [text, spelt_out(text)])
        return any(surname in form for form in forms for surname in self._surnames)

    def _end_by_initial(self, words: list[Word], first: int) -> int | None:
        """ "N. Heron", "Heron, N. B." and "Heron NB", as authors are listed."""
        word, following = words[first], words[first + 1 : first + 5]
        if len(self.keys) < 2 or not following or not word.is_capitalised:
            return None
        before = words[first - 1] if first else None
        if before and before.is_initial and word.gap.strip() in ("", "."):
            return None
        if word.is_initial and word.key == self.keys[0][0]:
            rest = list(dropwhile(lambda each: each.is_initial, following))
            is_theirs = rest and rest[0].key == self.keys[-1] and rest[0].gap in (". ", ".", " ")
            is_plain_word = word.key in ("a", "i") and "." not in following[0].gap
            return first + 2 + len(following) - len(rest) if is_theirs and not is_plain_word else None
        initials = following[0]
        if (
            word.key != self.keys[-1]
            or initials.gap not in (" ", ", ")
            or (before and before.is_capitalised and word.gap == " ")
        ):
            return None
        is_theirs = initials.text.isupper() and len(initials.key) <= 2 and initials.key[0] == self.keys[0][0]
        return first + 2 if is_theirs else None

    def _end_from(self, words: list[Word], first: int) -> int | None:
        spelt, without_initials, has_comma = "", "", False
        for at, word in enumerate(words[first : first + len(self.keys) + 4], first):
            if at > first and not WITHIN_A_NAME.fullmatch(word.gap) and plain(word.gap) not in self._own_gaps:
                if has_comma or word.gap.strip() != "," or spelt != self.keys[-1]:
                    return None
                has_comma = True
            if has_comma and word.key in HONORIFICS and word.key not in self.keys:
                continue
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
        # Capitals after a name that is not in capitals are a title, as in "Night Heron FRS".
        after = [word for word in words[end:stop] if words[end - 1].text.isupper() or not LETTERS.fullmatch(word.text)]
        added = {word.key for word in words[start:first]} - LEAD_INS | {word.key for word in after}
        initials = [word.key for word in words[first + 1 : end - 1] if word.is_initial]
        has_other_initial = bool(initials and self._middle_initials) and initials[0] != self._middle_initials[0]
        is_longer = bool(added - self._in_claim - HONORIFICS - DEGREES - OPENERS) or has_other_initial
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
