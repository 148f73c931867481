"""A text as words that keep their capitals and their places, by which names are told from other words."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from browser_agent.answers.reading.phrases import Span
from browser_agent.core.text import name_key

WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])+")
UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
HYPHENS = ("-", "\u2010", "\u2011")
IN_TWO_LETTERS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})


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

    @property
    def is_initial(self) -> bool:
        return len(self.key) == 1 and self.is_capitalised


def words_in(text: str) -> list[Word]:
    words, end = [], 0
    for found in WORD.finditer(text):
        words.append(Word(found[0], name_key(found[0]), *found.span(), text[end : found.start()]))
        end = found.end()
    return words


def spelt_out(text: str) -> str:
    """ "Jörg" as "joerg"."""
    return unicodedata.normalize("NFC", text).lower().translate(IN_TWO_LETTERS)


def proper_names(text: str) -> Iterator[Span]:
    """Runs of two capitalised words or more: people, but also firms and posts."""
    run: list[Word] = []
    for word in [*words_in(text), None]:
        is_joined = word and run and (word.gap in (" ", *HYPHENS) or (run[-1].is_initial and word.gap == ". "))
        if not (word and word.is_capitalised and is_joined):
            if len(run) > 1:
                yield run[0].start, run[-1].end
            run = []
        run += [word] if word and word.is_capitalised else []
