"""Looking for thousands of tokens in a recording's bodies, without reading every body for each."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

# An index costs about as much as this many searches, and most recordings need fewer.
SEARCHES_BEFORE_INDEXING = 100
# Of each word, every third piece of four characters is indexed. So any six characters of it hold such a piece.
PIECE, STRIDE = 4, 3
WORD = re.compile(rb"[\w-]{%d,}" % (PIECE + STRIDE - 1))
DIGIT = re.compile(rb"\d")


def _words(text: bytes) -> list[bytes]:
    """Tokens have digits. Leaving the other words out keeps the index small."""
    return [word for word in set(WORD.findall(text)) if DIGIT.search(word)]


class Haystack:
    def __init__(self, texts: Iterable[bytes]) -> None:
        self._positions: dict[bytes, int] = {}
        for position, text in enumerate(texts):
            self._positions.setdefault(text, position)
        self._found: dict[bytes, int | None] = {}

    def __contains__(self, needle: bytes) -> bool:
        return self.first_with(needle) is not None

    def first_with(self, needle: bytes) -> int | None:
        """The position of the first text that has `needle` anywhere in it."""
        if needle not in self._found:
            words = _words(needle) if len(self._found) >= SEARCHES_BEFORE_INDEXING else []
            texts = self._texts_with(max(words, key=len)) if words else self._positions
            self._found[needle] = next((self._positions[text] for text in texts if needle in text), None)
        return self._found[needle]

    def _texts_with(self, part: bytes) -> list[bytes]:
        texts: set[bytes] = set()
        for offset in range(STRIDE):
            # If `part` lies so in a word, all these pieces are indexed for that word. The rarest will do.
            pieces = (part[start : start + PIECE] for start in range(offset, len(part) - PIECE + 1, STRIDE))
            for word in min((self._words_by_piece.get(piece, []) for piece in pieces), key=len):
                if part in word:
                    texts.update(self._texts_by_word[word])
        return sorted(texts, key=self._positions.__getitem__)

    @cached_property
    def _texts_by_word(self) -> dict[bytes, list[bytes]]:
        index = defaultdict(list)
        for text in self._positions:
            for word in _words(text):
                index[word].append(text)
        return index

    @cached_property
    def _words_by_piece(self) -> dict[bytes, list[bytes]]:
        index = defaultdict(list)
        for word in self._texts_by_word:
            for piece in {word[start : start + PIECE] for start in range(0, len(word) - PIECE + 1, STRIDE)}:
                index[piece].append(word)
        return index
