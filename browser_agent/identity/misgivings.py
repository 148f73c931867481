"""Reasons why one passage that has a person's name may still not show a fact about them."""

import re
from itertools import dropwhile, islice

from browser_agent.answers.reading.phrases import plain
from browser_agent.answers.reading.records import Cell, Record, name_of
from browser_agent.core.text import one_line
from browser_agent.identity.appositions import said_of_others
from browser_agent.identity.caveats import EARLIER, Caveats
from browser_agent.identity.fact_words import FactWords
from browser_agent.identity.names import Name
from browser_agent.identity.subjects import Place
from browser_agent.identity.words import words_in

WORDS_OF_A_STATUS = 6
WORDS_OF_A_LIKENESS = 2
TITLE_COLUMN = re.compile(r"(talk|session|paper|lecture|workshop)( title)?|topic")
TITLE = re.compile(r"(why|how|what|when|never|don't|stop) \S+ \S")
ATTACHED = re.compile(
    r"(supervisor|advis[eo]r|mentor|assistant|line manager|reports to|referee|(invited|nominated) by):?"
    r"|testimonials|what (our )?(clients|customers) say"
)


class Misgivings:
    def __init__(self, words: FactWords, name: Name, year: int) -> None:
        self._words, self._name, self._caveats = words, name, Caveats(words, year)

    def denial(self, place: Place) -> str | None:
        in_words = self._caveats.plain_denial(place.sentences + _texts_beside(place))
        return in_words or self._caveats.denial_by_header([*place.quoted, *place.beside])

    def other_person(self, place: Place) -> str | None:
        mention = place.naming and place.naming.mention
        if mention and mention.is_longer and not self._is_name_and_post(mention.in_full):
            return f'the source has "{mention.in_full}", who may be someone else.'
        if mention and mention.is_by_initial:
            for cell in (cell for cell in place.document.whole.cells if cell.is_read):
                if rival := self._name.sharing_its_initial(cell.text):
                    return f'"{mention.in_full}" may be {rival}, whom the source also has.'
        is_outdone = any(self.fit(row) > self.fit(place.item) for row in place.namesakes())
        return "another row with that name fits the claim better, so this may be a namesake's." if is_outdone else None

    def _is_name_and_post(self, text: str) -> bool:
        added = [word.key for word in words_in(text) if word.key not in self._name.keys]
        return all(len(key) > 1 and self._words.has(key) for key in added)

    def fit(self, row: Record | None) -> int:
        return self._name.particulars_in(" ".join(cell.text for cell in row.cells)) if row else 0

    def other_meaning(self, place: Place) -> str | None:
        checks = (
            self._warning,
            self._longer_term,
            self._said_of_another,
            self._attached_to_another,
            self._fits_a_neighbour,
            self._beside_the_point,
        )
        return next(filter(None, (check(place) for check in checks)), None)

    def _warning(self, place: Place) -> str | None:
        cells, caveats = [*place.quoted, *place.beside], self._caveats
        statuses = [text for text in _texts_beside(place) if len(text.split()) <= WORDS_OF_A_STATUS]
        above = [cell.text for cell in place.headings]
        harmless = {cell.text for cell in (*cells, *place.headings) if _is_a_talks_title(cell)}
        if any(map(caveats.says_it_of_now, place.sentences)):
            harmless |= {text for text in above if EARLIER.search(plain(text))}
        texts = [text for text in (*place.sentences, *statuses, *above) if text not in harmless]
        word = next(filter(None, map(caveats.warning_in, texts)), None) or caveats.ended_by_header(cells)
        own = list(filter(self._name.is_in, place.sentences)) or place.sentences
        word = word or caveats.falling_short([*own, place.naming.cell.column if place.naming else "", *above[:1]])
        return word and f'the source has "{word}" in or near the quote.'

    def _longer_term(self, place: Place) -> str | None:
        texts, above = [*place.sentences, *_texts_beside(place)], [cell.text for cell in place.headings[:1]]
        longer = (place.item and self._words.longer_name_among(texts)) or self._words.lesser_post_among(texts + above)
        return f'the source has "{one_line(longer, 120)}", which is more than the fact says.' if longer else None

    def _attached_to_another(self, place: Place) -> str | None:
        """The supervisor in a student's row is no student, unless the words after their name say so."""
        if not place.naming or not (label := _attachment(place.naming.cell, place)) or self._words.is_touched_by(label):
            return None
        cell = place.naming.cell
        from_name = islice(
            dropwhile(lambda each: each is not cell, cell.record.cells), 1 + place.naming.mention.is_whole_text
        )
        lacking = self._words.lacking_in(*(each.text for each in from_name if each.column == cell.column))
        is_stated = self._words.wanted and not lacking
        return None if is_stated else f'the name stands under "{label}", in what may be another\'s entry.'

    def _fits_a_neighbour(self, place: Place) -> str | None:
        """With no capitals to go by, the fact's words may all be in the next row."""
        rows = place.item.group.records if place.item and place.item.group and not self._words.terms else []
        own = self._words.shared_with(*place.all_that_applies)
        for cells in (place.strays.cells, *(row.cells for row in rows)):
            texts = [cell.text for cell in cells if cell.is_read]
            if len(self._words.shared_with(*texts) - own) >= WORDS_OF_A_LIKENESS:
                return f'its words are in another entry: "{one_line(" | ".join(texts), 120)}".'
        return None

    def _said_of_another(self, place: Place) -> str | None:
        shares = [share for each in place.sentences for share in said_of_others(each, self._name, self._words)]
        whole = rest = " | ".join([*place.sentences, *_texts_beside(place)])
        for other, share in shares:
            rest = rest.replace(share, "|")
            if self._words.lacking_in(rest) != self._words.lacking_in(whole):
                return f"the source seems to say that of {other}."
        return None

    def _beside_the_point(self, place: Place) -> str | None:
        """Not all that stands under a person's name shows that they are, say, a speaker."""
        if self._words.wanted or not place.naming or place.naming.cell in (*place.quoted, *place.beside):
            return None
        is_touched = any(map(self._words.is_touched_by, place.all_that_applies))
        return None if is_touched else "the quote has neither the name nor any word of the fact."


def _texts_beside(place: Place) -> list[str]:
    return [cell.text for cell in place.beside]


def _attachment(cell: Cell, place: Place) -> str | None:
    if name_of(cell.column) == "manager" and any(name_of(each.column) == "name" for each in cell.record.cells):
        return cell.column
    above = [each.text for each in (*place.quoted, *place.headings) if each.level][:1]
    return next((text for text in (cell.column, cell.label, *above) if ATTACHED.fullmatch(plain(text))), None)


def _is_a_talks_title(cell: Cell) -> bool:
    """ "Why we no longer use lamps" denies nothing about its speaker."""
    text, is_in_column = plain(cell.text), bool(TITLE_COLUMN.fullmatch(plain(cell.column)))
    return bool(TITLE.match(text) and (cell.level or is_in_column)) or (is_in_column and text.startswith("not all "))


def by_initial(place: Place) -> str | None:
    mention = place.naming and place.naming.mention
    return f'"{mention.in_full}" may be someone else.' if mention and mention.is_by_initial else None
