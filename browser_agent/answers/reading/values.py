"""A value that is looked for, and where a cell holds it."""

import re
from decimal import Decimal
from functools import lru_cache
from urllib.parse import unquote, urljoin

from browser_agent.answers.reading.figures import CURRENCIES, figure_key
from browser_agent.answers.reading.moments import DAY, EITHER_DAY, MONTH, TIME
from browser_agent.answers.reading.phrases import Phrase, Span, phrase
from browser_agent.answers.reading.records import Cell
from browser_agent.browser.journal import CellKind

ONLY_A_NUMBER = re.compile(rf"[-+({CURRENCIES} ]*(?!0\d)\.?\d[\d.,' ]*(e[+-]?\d+)?[){CURRENCIES}% ]*")
AROUND_A_MOMENT = re.compile(r"\b(t|at|on|utc|gmt|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?)\b|\W")
ADDRESS = re.compile(r"(https?:/)?/\S*|(\.\.?/|\?|mailto:|tel:)\S+")
MIDNIGHT = f"{TIME}00:00:00"
WORDS_LOOKED_UP = 3
ADDRESSES = (CellKind.ADDRESS, CellKind.WRITTEN_ADDRESS)


def address_key(address: str) -> str:
    """Its last part, which is the same whether it is written whole or relative to its page."""
    return "@" + unquote(address).rstrip("/").rpartition("/")[2].rpartition("?")[2]


class Value:
    def __init__(self, given: str | int | float) -> None:
        self.phrase = text = phrase(str(given))
        self.address = given.strip() if isinstance(given, str) and ADDRESS.fullmatch(given.strip()) else ""
        self.facts: list[str] = []
        """The keys of the number or date that it is, any of which will do."""
        self.time = ""
        """The key of the time of day that goes with its date."""
        self.is_number = not isinstance(given, str) or bool(ONLY_A_NUMBER.fullmatch(text.text) and _figures(text))
        if not isinstance(given, str):
            self.facts = [figure_key(Decimal(repr(given)))]
        elif self.is_number:
            self.facts = _figures(text)
        elif text.facts:
            self._read_as_moment(text)

    def _read_as_moment(self, text: Phrase) -> None:
        def of(*kinds: str) -> list[str]:
            return [key for key in text.facts if key.startswith(kinds)]

        days, times = of(DAY, EITHER_DAY) or of(MONTH), of(TIME)
        spans = {span for key in days + times for span in text.facts[key]}
        rest = "".join(" " if any(a <= at < b for a, b in spans) else letter for at, letter in enumerate(text.text))
        if len(spans) > bool(days) + bool(times) or AROUND_A_MOMENT.sub("", rest):
            return
        self.facts = [key.replace(EITHER_DAY, DAY) for key in days] or times
        self.facts += [key.replace(DAY, EITHER_DAY) for key in of(DAY)]
        self.time = times[0] if days and times else ""

    @property
    def lookups(self) -> list[list[str]]:
        """A record that holds it has all the keys of one of these."""
        text, keys = self.phrase, [[key] for key in self.facts]
        if self.is_number:
            return keys
        keys.append(sorted(dict.fromkeys(text.words), key=len)[-WORDS_LOOKED_UP:] or [text.text])
        if len(text.words) > 1 and text.run_together:
            keys.append([text.run_together])
        return [*keys, [address_key(self.address)]] if self.address else keys

    def places_in(self, cell: Cell) -> list[Span]:
        held, own = phrase(cell.text), self.phrase
        if cell.kind in ADDRESSES and (self.address or cell.kind == CellKind.ADDRESS):
            return [(0, len(held.text))] if self.is_address(cell.text, cell.record.document.source) else []
        if held.text == own.text:
            return [(0, len(held.text))]
        if self.is_number:
            places = self._facts_in(held)
            return [] if places and _other_units(own.text, held.text) else places
        if self.facts and (places := self._facts_in(held)):
            times = [key for key in held.facts if key.startswith(TIME)]
            return places if not self.time or self.time in (times or [MIDNIGHT]) else []
        if not own.words or (own.words[0] not in held.words and own.run_together != held.run_together):
            return []
        return held.places_of(own.words) or (
            [(0, len(held.text))] if own.run_together == held.run_together != "" else []
        )

    def _facts_in(self, held: Phrase) -> list[Span]:
        return [span for key in self.facts for span in held.facts.get(key, ())]

    def is_address(self, address: str, page: str) -> bool:
        try:
            whole = urljoin(page, self.address)
        except ValueError:
            return False
        return bool(self.address) and unquote(whole).rstrip("/") == unquote(address).rstrip("/")


def _figures(text: Phrase) -> list[str]:
    """None if it is several numbers, as a telephone's is."""
    digits = [at for at, letter in enumerate(text.text) if letter.isdigit()]
    is_one = all(start <= digits[0] and digits[-1] < end for spans in text.facts.values() for start, end in spans)
    return list(text.facts) if is_one and all(key.startswith("#") for key in text.facts) else []


def _other_units(own: str, held: str) -> bool:
    """$5 is not €5, nor 5%."""
    ours, theirs = (set(text).intersection(CURRENCIES + "%") for text in (own, held))
    return bool(ours and theirs and not ours & theirs)


@lru_cache(maxsize=100_000, typed=True)
def value_of(given: str | int | float) -> Value:
    return Value(given)
