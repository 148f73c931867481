"""A text as the words, numbers and dates in it, each with its place."""

import re
from collections import defaultdict
from functools import lru_cache

from browser_agent.answers.reading.figures import CURRENCIES, NUMBER_START, figures_in, usual_figure
from browser_agent.answers.reading.moments import NAMED_TIME, dates_in, times_in
from browser_agent.core.text import fold

Span = tuple[int, int]

# Scripts without spaces, in which each character counts as a word.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
# 11.5, -5, 14:30 and C++ are one word each.
WORD = re.compile(
    rf"(?:(?<![\w%.)-])-(?=\d))?{_LETTER}+(?:(?<=\d)[.,:](?=\d){_LETTER}+)*(?:(?<=[a-z])[+#]+(?!\w))?"
    rf"|[{_UNSPACED}{CURRENCIES}%<>≤≥]"
)
RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+")
MAY_HAVE_FACTS = re.compile(rf"{NUMBER_START}\d|{NAMED_TIME.pattern}")
MOST_WORDS_RUN_TOGETHER = 6


def plain(text: str) -> str:
    """Without case, accents, typographic marks or extra space. 10³ does not become 103."""
    folded = text.lower() if text.isascii() else fold(RAISED.sub(r" ^\g<0>th ", text))
    return " ".join(folded.split())


class Phrase:
    __slots__ = ("_facts", "_spans", "run_together", "text", "words")

    def __init__(self, text: str) -> None:
        self.text = plain(text)
        self.words: list[str] = WORD.findall(self.text)
        self.run_together = "".join(self.words) if len(self.words) <= MOST_WORDS_RUN_TOGETHER else ""
        """By which "MZ 1234" is "MZ1234". Empty for a longer text."""
        self._spans: list[Span] | None = None
        self._facts: dict[str, list[Span]] | None = None

    @property
    def spans(self) -> list[Span]:
        if self._spans is None:
            self._spans = [found.span() for found in WORD.finditer(self.text)]
        return self._spans

    @property
    def facts(self) -> dict[str, list[Span]]:
        """Its numbers, dates and times, each under a key that is the same however it is written."""
        if self._facts is None:
            self._facts = _facts_in(self.text)
        return self._facts

    @property
    def keys(self) -> list[str]:
        """All by which it can be looked up."""
        return [*self.words, self.run_together, *self.facts] if self.words else [self.text]

    def places_of(self, words: list[str]) -> list[Span]:
        """Where these words stand in a row."""
        own, count = self.words, len(words)
        starts = [at for at, word in enumerate(own) if word == words[0] and own[at : at + count] == words]
        return [(self.spans[at][0], self.spans[at + count - 1][1]) for at in starts]


def _facts_in(text: str) -> dict[str, list[Span]]:
    if usual := usual_figure(text):
        return {usual[0]: [usual[1:]]}
    if not MAY_HAVE_FACTS.search(text):
        return {}
    moments = [*dates_in(text), *times_in(text)]
    # The 5 of "Jan. 5, 2024" is no number by itself.
    inside = {place for _, start, end in moments for place in range(start, end)}
    figures = [] if len(inside) == len(text) else [each for each in figures_in(text) if each[1] not in inside]
    facts = defaultdict(list)
    for key, start, end in moments + figures:
        facts[key].append((start, end))
    return dict(facts)


@lru_cache(maxsize=100_000)
def phrase(text: str) -> Phrase:
    return Phrase(text)
