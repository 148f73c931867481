"""Telling what the run itself typed or chose from what a source says."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import parse_qsl, unquote, unquote_plus, urlsplit

from browser_agent.answers.reading.phrases import Span, plain
from browser_agent.answers.reading.records import Cell, Document, Record, name_of
from browser_agent.answers.reading.values import Value, address_key, value_of
from browser_agent.browser.journal import CellKind, Writing

TYPED = "this run typed, chose or saved it itself"
ECHOED = "it is only your own search or address, repeated by the site"

_QUOTED = r"[\s:\"'=]*"
BEFORE_AN_ECHO = re.compile(
    r"\b((results?|match(es)?|hits?|found|nothing|anything|search(ed|ing)?|look(ed|ing))( \w+)? (for|matching|matches)"
    r"|no \w+( \w+)? (for|matching|matches|match|named|called|containing|with)|no such \w+|(not|n't) find( \w+)?"
    rf"|search|query|you (typed|entered|wrote|said)){_QUOTED}$"
)
AFTER_AN_ECHO = re.compile(
    rf"{_QUOTED}((was |is |could )?not (be )?found|does not exist|did not match|returned|matched)"
)
PIECES = re.compile(r"[\n\t;|]|(?<!\d),|,(?!\d)")
WORDS_OF_A_SENTENCE = 4
WORDS_OF_A_PART = 3
SHORTEST_DISTINCTIVE = 4


@dataclass(eq=False)
class Words:
    """Something that was written, or one piece of it."""

    value: Value
    writing: Writing
    number: int
    """How many writings came before."""
    is_in_path: bool = False


@dataclass
class OwnWords:
    writings: list[Writing]
    documents: list[Document]
    _found: dict[Cell, list[tuple[Span, str]]] = field(default_factory=dict)
    _new: dict[Words, bool] = field(default_factory=dict)

    def objection(self, cell: Cell, span: Span) -> str | None:
        """Why this part of the cell is not the source's own word, if it is not."""
        if cell.kind == CellKind.CHANGED:
            return TYPED
        if cell.kind == CellKind.SEARCH and self._was_asked(cell):
            return ECHOED
        if not cell.record.document.writings or cell.kind == CellKind.ADDRESS:
            return None
        if cell not in self._found:
            self._found[cell] = list(self._own_parts(cell))
        return next((reason for (start, end), reason in self._found[cell] if start < span[1] and span[0] < end), None)

    @cached_property
    def _by_key(self) -> dict[str, list[Words]]:
        found = defaultdict(list)
        for number, writing in enumerate(self.writings):
            for words in self._pieces(writing, number):
                for key in {*words.value.phrase.words, *words.value.facts, words.value.phrase.run_together} - {""}:
                    found[key].append(words)
        return found

    @cached_property
    def _first_linked(self) -> dict[str, int]:
        links = (
            cell for each in reversed(self.documents) for cell in each.whole.cells if cell.kind == CellKind.ADDRESS
        )
        return {unquote(cell.text): cell.record.document.writings for cell in links if "?" in cell.text}

    def _pieces(self, writing: Writing, number: int) -> list[Words]:
        if writing.purpose != "address":
            texts = [writing.text, *(PIECES.split(writing.text) if writing.purpose == "entry" else [])]
            return [Words(value_of(text), writing, number) for text in dict.fromkeys(map(str.strip, texts)) if text]
        address = urlsplit(writing.text)
        if address.query and self._first_linked.get(unquote(writing.text), number + 1) <= number:
            return []
        asked = [Words(value_of(text), writing, number) for _, text in parse_qsl(address.query)]
        return [*asked, Words(value_of(address_key(address.path)[1:]), writing, number, is_in_path=True)]

    def _written_before(self, cell: Cell) -> list[Words]:
        near = dict.fromkeys(words for key in cell.phrase.keys for words in self._by_key.get(key, ()))
        return [words for words in near if words.number < cell.record.document.writings]

    def _was_asked(self, cell: Cell) -> bool:
        """A field that looks like a search box may hold the site's own value, as where an account is edited."""
        asked = [value_of(text) for _, text in parse_qsl(urlsplit(cell.record.document.source).query)]
        written = [words.value for words in self._written_before(cell)]
        return any(value.places_in(cell) or _is_part(cell, value) for value in (*asked, *written))

    def _own_parts(self, cell: Cell) -> Iterator[tuple[Span, str]]:
        whole = (0, len(cell.phrase.text))
        if any(self._was_stored(words, cell) for words in self._ticks_shown_by(cell)):
            yield whole, TYPED
        for words in self._written_before(cell):
            places = words.value.places_in(cell)
            if words.writing.purpose in ("search", "address"):
                yield from ((span, ECHOED) for span in places if self._is_echo(words, cell, span))
                if _only_repeats(cell.record, words):
                    yield whole, ECHOED
            elif places and self._was_stored(words, cell):
                yield from ((span, TYPED) for span in places)
            elif len(cell.phrase.words) >= WORDS_OF_A_PART and _is_part(cell, words.value) and self._is_new(words):
                yield whole, TYPED  # The site has cut it short, or split it up.

    def _ticks_shown_by(self, cell: Cell) -> list[Words]:
        """A box that was ticked is known by its label, beside the box or at the head of a column."""
        names = {name_of(cell.column), name_of(cell.label)} - {""}
        return [
            words
            for name in names
            for words in self._choices.get(name, ())
            if words.number < cell.record.document.writings
        ]

    @cached_property
    def _choices(self) -> dict[str, list[Words]]:
        found: dict[str, list[Words]] = defaultdict(list)
        for number, writing in enumerate(self.writings):
            if writing.purpose == "choice":
                found[name_of(writing.text)] += self._pieces(writing, number)
        return found

    def _is_echo(self, words: Words, cell: Cell, span: Span) -> bool:
        text, document = cell.phrase.text, cell.record.document
        before, after = text[: span[0]], text[span[1] :]
        if _is_in_result(cell) and sum(other.is_read for other in cell.record.cells) > 1:
            return False
        if _is_worded_as_echo(cell, span):
            return True
        if words.is_in_path or _is_in_result(cell) or not _answers(document, words):
            return False
        is_quoted = before.endswith(("'", '"')) and after.startswith(("'", '"'))
        is_sentence = len(cell.phrase.words) - len(words.value.phrase.words) >= WORDS_OF_A_SENTENCE
        return is_quoted or (not is_sentence and self._is_new(words))

    def _was_stored(self, words: Words, cell: Cell) -> bool:
        """Words that the site uses too, such as an option, are ours only in the record that we were editing."""
        if self._is_distinctive(words):
            return True
        document = cell.record.document
        if words.writing.purpose == "entry" and document.source == words.writing.page and self._is_new(words):
            return True
        row = next((each for each in cell.record.outwards() if each.group and each.group.is_table), None)
        near = (row or cell.record).cells
        if not row and (cell.kind in (CellKind.FIELD, CellKind.TICK) or cell.label or not cell.record.group):
            if cell.kind in (CellKind.FIELD, CellKind.TICK) and document.source == words.writing.page:
                return True
            near = [other for other in document.whole.cells if other.kind == CellKind.FIELD or 0 < other.level < 3]
        subjects = {plain(subject) for subject in words.writing.subjects} - {words.value.phrase.text}
        return not cell.is_around and any(self._is_subject(other, subjects, words) for other in near)

    def _is_subject(self, cell: Cell, subjects: set[str], words: Words) -> bool:
        together = (other for other in self._written_before(cell) if other.writing.page == words.writing.page)
        return (cell.phrase.text in subjects and not cell.is_around) or any(
            other.writing.purpose == "entry" and other.value.places_in(cell) and self._is_distinctive(other)
            for other in together
        )

    def _is_distinctive(self, words: Words) -> bool:
        is_typed = words.writing.purpose == "entry"
        return is_typed and len(words.value.phrase.text) >= SHORTEST_DISTINCTIVE and self._is_new(words)

    def _is_new(self, words: Words) -> bool:
        """Whether no source had shown it before, nor a search found it."""
        if words not in self._new:
            longest = "" if words.value.facts else max(words.value.phrase.words, key=len, default="")
            is_search = words.writing.purpose in ("search", "address")
            self._new[words] = not any(
                cell.kind not in (CellKind.CHANGED, CellKind.SEARCH)
                and (document.writings <= words.number or _is_in_result(cell))
                and not all(_is_worded_as_echo(cell, span) for span in words.value.places_in(cell))
                for document in self.documents
                if (is_search or document.writings <= words.number) and longest in document.text
                for cell in document.whole.cells
            )
        return self._new[words]


def _is_in_result(cell: Cell) -> bool:
    return cell.record.group is not None and cell.kind != CellKind.FIELD and not cell.is_around and cell.level != 1


def _is_worded_as_echo(cell: Cell, span: Span) -> bool:
    text = cell.phrase.text
    return bool(BEFORE_AN_ECHO.search(text[max(0, span[0] - 80) : span[0]]) or AFTER_AN_ECHO.match(text, span[1]))


def _answers(document: Document, words: Words) -> bool:
    """Whether this is the page that the search led to."""
    asked = plain(unquote_plus(urlsplit(document.source).query))
    if words.value.phrase.text in asked or document.source == words.writing.page:
        return True
    boxes = (cell for cell in document.whole.cells if cell.kind in (CellKind.SEARCH, CellKind.CHANGED))
    return any(map(words.value.places_in, boxes))


def _is_part(cell: Cell, value: Value) -> bool:
    part, whole = cell.phrase.words, value.phrase
    if cell.phrase.text.endswith("..."):
        part = part[:-1]  # The last word may be cut in half.
    return 0 < len(part) < len(whole.words) and bool(whole.places_of(part))


def _only_repeats(record: Record, words: Words) -> bool:
    """As the row that `select 'Heron', 12` gives."""
    cells = [cell for cell in record.cells if cell.is_read] if record.group and record.group.columns else []
    return bool(cells) and all(_is_part(cell, words.value) for cell in cells)
