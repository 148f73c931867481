"""Whom a quoted passage is about, judged by where it stands: its sentence, its row or card, and the headings above."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from urllib.parse import unquote_plus, urlsplit

from browser_agent.answers.own_words import OwnWords
from browser_agent.answers.quotes import Passage
from browser_agent.answers.reading.phrases import Span, plain
from browser_agent.answers.reading.records import Cell, Group, Record
from browser_agent.identity.names import HONORIFICS, Mention, Name
from browser_agent.identity.strays import Strays, strays_among
from browser_agent.identity.words import words_in

SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z])")
ABBREVIATIONS = HONORIFICS | {"jr", "sr", "st", "inc", "ltd", "co", "no"}
PRONOUNS = {"he", "she", "they", "his", "her", "their", "i", "my"}
VERB = re.compile(r"is|was|has|had|will|gave|led|left|wrote|now|\w{3,}(s|ed)")
ABOUT_OTHERS = re.compile(
    r"(my |her |his |their )?(colleagues|collaborators|co-?authors|students)|see also|you m(ay|ight) also like|related"
    r"|.*\b(other|more|related|similar|also) (\w+ )?(people|staff|speakers|profiles|members|team|viewed).*"
)
LONGEST_SEARCH_UPWARDS = 5_000


@dataclass(frozen=True)
class Naming:
    cell: Cell
    mention: Mention


class Place:
    """One passage of a source, with what stands around it."""

    def __init__(self, passage: Passage, name: Name, own_words: OwnWords, named: dict[Group, list[Record]]) -> None:
        """`named` is shared with the other places, so that a long list is searched for the name once."""
        self._passage, self._name, self._own_words, self._named = passage, name, own_words, named
        self.cell = passage[0][0]
        self.document = self.cell.record.document

    @cached_property
    def sentences(self) -> list[str]:
        """Those that it has words of, whole: a quote may have left out a "not"."""
        return [
            sentence
            for cell, (start, end) in self._passage
            if cell not in self.strays.cells
            for sentence, (first, last) in _sentences(cell.text)
            if first < end and start < last
        ]

    @cached_property
    def item(self) -> Record | None:
        """The row or card that it is in."""
        return next((record for record in self.cell.record.outwards() if _is_item(record)), None)

    @cached_property
    def strays(self) -> Strays:
        return strays_among(list(dict.fromkeys(cell for cell, _ in self._passage)), self.item, self._name)

    @cached_property
    def quoted(self) -> list[Cell]:
        return [cell for cell in dict.fromkeys(cell for cell, _ in self._passage) if cell not in self.strays.cells]

    @cached_property
    def beside(self) -> list[Cell]:
        """The other cells of its row or card."""
        others = {*self.quoted, *self.strays.cells}
        return [cell for cell in (self.item.cells if self.item else []) if cell.is_stated and cell not in others]

    @cached_property
    def headings(self) -> list[Cell]:
        """Nearest first, and then the page's title."""
        found, level = [], None
        for cell in self._upwards:
            if cell.level and cell.is_read and (level is None or cell.level < level):
                level = cell.level
                found += [cell] if self._is_over_this(cell) else []
        of_records = (cell for record in self.cell.record.outwards() for cell in reversed(record.headings))
        return [cell for cell in dict.fromkeys([*found, *of_records]) if not cell.is_around]

    @cached_property
    def all_that_applies(self) -> list[str]:
        """A firm's own page of staff names the firm once, at the top or in its address."""
        own = set(self.cell.record.outwards()) if self.item else set()
        cells = (cell for cell in self.document.whole.cells if cell.is_read and cell not in self.strays.cells)
        shared = (cell for cell in cells if cell.is_around or cell.level == 1 or cell.record in own)
        near = (text for cell in (*self.beside, *self.headings, *shared) for text in (cell.text, cell.column))
        labels = (text for cell in self.quoted for text in (cell.column, cell.label))
        return [*self.sentences, *labels, self.document.source, *near]

    @cached_property
    def naming(self) -> Naming | None:
        """Where the source says that this passage is about the claimed person. None if it does not."""
        quoted = self.quoted
        if any(map(self._name.is_in, self.sentences)) and not self._is_in_anothers_item():
            return self._first_naming(quoted)
        if self._opens_with_another_name() or self._is_in_anothers_item():
            return None
        own_column = [Cell(self.cell.column, self.cell.record)]
        titles = [record.title for record in self.cell.record.outwards() if record.title]
        near = [*titles, *quoted, *self.beside, *own_column, *self._fact_sheet(), *self._introduction()]
        return self._first_naming([*near, *self._headings_that_apply()])

    @cached_property
    def is_in_their_section(self) -> bool:
        """Looser than `naming`, for prose about a costume: the text under its headings has the name."""
        if self.naming or self._is_in_anothers_item():
            return bool(self.naming)
        cells, above = self.document.whole.cells, set(self.headings)
        after = takewhile(lambda cell: not cell.level, cells[self._position + 1 :])
        section, run = [self.cell, *after], []
        for cell in self._upwards:
            run.append(cell)
            if cell.level:
                section, run = section + run * (cell in above), []
        own_records = set(self.cell.record.outwards())
        prose = (cell for cell in section + run if cell.record in own_records or not _is_item(cell.record))
        return bool(self._first_naming(cell for cell in prose if not cell.is_around))

    def namesakes(self) -> list[Record]:
        """The other rows of its list that have the name."""
        siblings = self._with_the_name(self.item.group) if self.item and self.item.group else []
        return [record for record in siblings if record is not self.item]

    def _with_the_name(self, group: Group) -> list[Record]:
        if group not in self._named:
            self._named[group] = [record for record in group.records if self._first_naming(record.cells)]
        return self._named[group]

    @cached_property
    def _position(self) -> int:
        return self.document.whole.cells.index(self.cell)

    @cached_property
    def _upwards(self) -> list[Cell]:
        return self.document.whole.cells[max(0, self._position - LONGEST_SEARCH_UPWARDS) : self._position][::-1]

    def _is_over_this(self, heading: Cell) -> bool:
        """The heading of an earlier card ends with that card."""
        return not _is_item(heading.record) or heading.record in self.cell.record.outwards()

    def _first_naming(self, cells: Iterable[Cell]) -> Naming | None:
        """One of the very name, if there is such a one."""
        found = [naming for cell in cells for naming in self._namings(cell)]
        return min(found, key=lambda naming: (naming.mention.is_longer, naming.mention.is_by_initial), default=None)

    def _namings(self, cell: Cell) -> Iterator[Naming]:
        is_title = cell in self.document.whole.headings
        for mention in self._mentions(cell) if cell.is_stated or is_title else ():
            start, end = (len(plain(cell.text[:at] + "x")) - 1 for at in mention.span)
            is_listed = cell.record.group and cell.record.group.has_rows and mention.is_whole_text
            if not (is_listed and mention.is_longer) and not self._own_words.objection(cell, (start, end)):
                yield Naming(cell, mention)

    def _mentions(self, cell: Cell) -> Iterator[Mention]:
        yield from self._name.mentions(cell.text)
        if cell.column and self._name.is_surname(cell.text):
            for given in (each.text for each in cell.record.cells if each.is_stated and each.column != cell.column):
                if self._name.is_split_between(cell.text, given):
                    yield Mention((0, len(cell.text)), f"{given} {cell.text}", is_whole_text=True)

    def _is_in_anothers_item(self) -> bool:
        """Whether its list has an item for the claimed person, and this is a different one."""
        for record in filter(_is_item, self.cell.record.outwards()):
            assert record.group
            own = self._first_naming(record.cells)
            if own and (not record.title or self._name.is_in(record.title.text) or own.mention.is_whole_text):
                return False
            if any(
                self._is_listed_by_name(other) for other in self._with_the_name(record.group) if other is not record
            ):
                return True
        return False

    def _is_listed_by_name(self, record: Record) -> bool:
        shown = [cell for cell in record.cells if cell.is_stated]
        naming = self._first_naming(shown)
        if not naming or _is_fact_about_one(record, naming.cell):
            return False
        if record.title and record.title.level and not (record.group and record.group.has_rows):
            return self._name.is_in(record.title.text)  # Otherwise it is a section, or a talk.
        return naming.mention.is_whole_text or (naming.cell is shown[0] and naming.mention.span[0] == 0)

    def _fact_sheet(self) -> list[Cell]:
        """In a table of one person's facts, the name has a row to itself."""
        rows = self._with_the_name(self.item.group) if self.item and self.item.group else []
        return [cell for row in rows for cell in row.cells if _is_fact_about_one(row, cell) and self._is_name(cell)]

    def _introduction(self) -> list[Cell]:
        """The line before, if it is only the name or this one goes on with "she"; a file's first line; a "Name:"."""
        words = words_in(self.sentences[0]) if self.sentences else []
        goes_on = bool(words) and words[0].key in PRONOUNS
        lines = [cell for cell in takewhile(lambda cell: not cell.level, self._upwards) if cell.is_read]
        lines = [cell for cell in lines if not cell.is_around and self._is_over_this(cell)]
        labelled = [cell for cell in lines if plain(cell.label).rstrip(":") == "name"][:1]
        first = self.document.whole.cells[:1] if not (self.document.whole.headings or self.item) else []
        return [cell for cell in lines[:1] if goes_on] + list(filter(self._is_name, lines[:1] + labelled + first))

    def _headings_that_apply(self) -> list[Cell]:
        """A page of search results is headed by the name, whoever is in its rows."""
        is_search = self._name.is_in(unquote_plus(urlsplit(self.document.source).query))
        if self.cell.is_around or (is_search and self.item):
            return []
        return list(takewhile(lambda cell: not ABOUT_OTHERS.fullmatch(plain(cell.text)), self.headings))

    def _is_name(self, cell: Cell) -> bool:
        return any(mention.is_whole_text for mention in self._name.mentions(cell.text))

    def _opens_with_another_name(self) -> bool:
        """As "Kiln Warden works for…" does, even on Night Heron's own page."""
        words = words_in(self.sentences[0]) if self.sentences else []
        subject = list(takewhile(lambda word: word.is_capitalised, words))
        verb = words[len(subject) : len(subject) + 1]
        is_name = len(subject) > 1 and subject[0].key not in {"the", "a", "an", "in", "at", "since", *PRONOUNS}
        is_theirs = {word.key for word in subject} - HONORIFICS <= set(self._name.keys)
        return is_name and not is_theirs and any(word.gap == " " and VERB.fullmatch(word.text) for word in verb)


def _is_item(record: Record) -> bool:
    return bool(record.group and record.group.is_alike)


def _is_fact_about_one(row: Record, cell: Cell) -> bool:
    """As in "Name | Night Heron", or in a row across the top of such a table."""
    shown = [each for each in row.cells if each.is_read]
    if not (row.group and row.group.has_rows) or row.group.columns:
        return False
    is_across = len(shown) == 1 and row is row.group.records[0] and len(row.group.records[-1].cells) > 1
    return is_across or (len(shown) == 2 and cell is shown[1] and not any(map(str.isdigit, shown[0].text)))


def _sentences(text: str) -> Iterator[tuple[str, Span]]:
    """Each with its place in the plain text, in which quotes are found."""
    place, sentence = 0, ""
    *pieces, last = SENTENCE_END.split(text)
    for piece in [*pieces, None]:
        sentence = f"{sentence} {last if piece is None else piece}".strip()
        ending = words_in(sentence[-12:])[-1:]
        if piece is None or not any(len(word.key) == 1 or word.key in ABBREVIATIONS for word in ending):
            length = len(plain(sentence))
            yield sentence, (place, place + length)
            place, sentence = place + length + 1, ""
