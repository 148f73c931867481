"""Stated facts: the finding for each, and whether its evidence bears that finding out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, field_validator

from browser_agent.answers.reading.phrases import plain
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed, SetupError
from browser_agent.identity.caveats import says_list_is_complete
from browser_agent.identity.fact_words import FactWords
from browser_agent.identity.misgivings import Misgivings, by_initial
from browser_agent.identity.subjects import Place
from browser_agent.identity.witnesses import Witnesses

MOST_FACTS = 20
LONGEST_FACT = 1000
ONE_OF_MANY = re.compile(r"member|fellow|author|\b(wrote|published|won|attended|degree|certified)\b")
"""Facts of which a person can have any number, so that one does not rule out another."""


class Finding(BaseModel):
    fact: str
    finding: Literal["confirmed", "contradicted", "unknown"]
    evidence: list[Any] = []

    @field_validator("evidence", mode="before")
    @classmethod
    def _none_is_empty(cls, value: Any) -> Any:
        return [] if value is None else value


@dataclass(frozen=True)
class Doubt:
    """Something that looks wrong, though words alone cannot prove it. The model may stand by its finding."""

    fact: str
    reason: str

    def __str__(self) -> str:
        return f"{_quoted(self.fact)}: {self.reason}"


def stated_facts(facts: Sequence[str]) -> list[str]:
    if len(facts) > MOST_FACTS:
        raise SetupError(f"There are {len(facts)} facts; the limit is {MOST_FACTS}.")
    for number, fact in enumerate(facts, 1):
        if not fact.strip():
            raise SetupError(f"Fact {number} is empty.")
        if len(fact) > LONGEST_FACT:
            raise SetupError(f"Fact {number} has {len(fact):,} characters; the limit is {LONGEST_FACT:,}.")
    return [" ".join(fact.split()) for fact in facts]


def in_stated_order(given: list[Finding], stated: list[str]) -> list[Finding | None]:
    """The model's finding for each stated fact, in the user's own words."""
    by_words: dict[str, Finding] = {}
    for finding in given:
        if _key(finding.fact) not in map(_key, stated):
            raise ActionFailed(
                f"{_quoted(finding.fact)} is not a stated fact. Check only these, word for word: "
                f"{', '.join(map(_quoted, stated))}."
            )
        if by_words.setdefault(_key(finding.fact), finding) != finding:
            raise ActionFailed(f"{_quoted(finding.fact)} has two findings. Give one.")
    found = (by_words.get(_key(fact)) for fact in stated)
    return [each and each.model_copy(update={"fact": fact}) for each, fact in zip(found, stated, strict=True)]


def doubts_about(findings: list[Finding], witnesses: Witnesses) -> list[Doubt]:
    """Raises ActionFailed where the evidence plainly does not bear a finding out."""
    doubts, confirmed_in = [], dict[str, list[Place]]()
    for finding in (finding for finding in findings if finding.finding != "unknown"):
        case = _Case(finding, witnesses)
        if reason := case.doubt():
            doubts.append(Doubt(finding.fact, reason))
        elif finding.finding == "confirmed":
            confirmed_in[finding.fact] = case.theirs
    return doubts + _split_between_namesakes(confirmed_in)


class _Case:
    def __init__(self, finding: Finding, witnesses: Witnesses) -> None:
        self._finding, self._name = finding, witnesses.name
        self._words = FactWords(finding.fact, self._name)
        self._misgivings = Misgivings(self._words, self._name, witnesses.year)
        self._quoted = [(piece, place) for piece in finding.evidence for place in witnesses.places(piece)]
        self.theirs = [place for piece, place in self._quoted if witnesses.is_claimed_entry(piece) or place.naming]

    def doubt(self) -> str | None:
        if not self._quoted:
            raise self._refusal("it has no quote that counts")
        if self._finding.finding == "contradicted":
            return self._doubt_contradiction() if self.theirs else self._doubt_absence()
        if not self.theirs:
            raise self._refusal(
                f"its evidence is not about {self._name.text}. Quote their own row, or words that have their name"
            )
        return self._doubt_confirmation()

    def _doubt_confirmation(self) -> str | None:
        denials = list(map(self._misgivings.denial, self.theirs))
        standing = [place for place, denial in zip(self.theirs, denials, strict=True) if not denial]
        if not standing:
            raise self._refusal(f'the source says "{denials[0]}…"')
        lacking = self._words.lacking_in(*(text for place in standing for text in place.all_that_applies))
        if lacking and any(self._is_a_neighbours(lacking, place) for place in standing):
            raise self._refusal(f"{' '.join(lacking)} is in another's row, not in that of {self._name.text}")
        if lacking:
            return f'the source does not have "{" ".join(lacking)}" with that name.'
        bearing = [place for place in standing if not self._words.lacking_in(*place.all_that_applies)] or standing
        reasons = [self._misgivings.other_person(place) or self._misgivings.other_meaning(place) for place in bearing]
        return reasons[0] if all(reasons) else None

    def _doubt_contradiction(self) -> str | None:
        if all(reasons := [self._misgivings.other_person(place) or by_initial(place) for place in self.theirs]):
            return reasons[0]
        for place in self.theirs if self._words.wanted else ():
            rivals = (row for row in place.namesakes() if self._misgivings.fit(row) >= self._misgivings.fit(place.item))
            if any(not self._words.lacking_in(*(cell.text for cell in row.cells)) for row in rivals):
                return "another row with that name seems to bear the fact out, so this one may be a namesake's."
        if self._words.wanted and all(map(self._repeats_the_fact, self.theirs)):
            return "the quote seems to say the same as the fact."
        if self._words.terms and ONE_OF_MANY.search(self._words.text) and not self._complete_lists():
            texts = [cell.text for place in self.theirs for cell in place.document.whole.cells if cell.is_read]
            if set(self._words.terms) <= set(self._words.lacking_in(*texts)):
                return "the source does not speak of that, and its silence contradicts nothing."
        return None

    def _doubt_absence(self) -> str | None:
        if not (lists := self._complete_lists()):
            raise self._refusal(
                f"its evidence is not about {self._name.text}. Absence from a list contradicts a fact only if you "
                "quote the words that call the list complete"
            )
        for cell in (cell for place in lists for cell in place.document.whole.cells if cell.is_read):
            if cell.record.group and any(not each.is_longer for each in self._name.mentions(cell.text)):
                return f'the page with that list does have the name, in "{one_line(cell.text, 120)}".'
        return None

    def _complete_lists(self) -> list[Place]:
        return [place for piece, place in self._quoted if says_list_is_complete(place.sentences, piece["quote"])]

    def _repeats_the_fact(self, place: Place) -> bool:
        return not (
            self._words.lacking_in(*place.sentences)
            or self._misgivings.denial(place)
            or self._misgivings.other_meaning(place)
        )

    def _is_a_neighbours(self, lacking: list[str], place: Place) -> bool:
        rows = place.item.group.records if place.item and place.item.group and place.item.group.has_rows else []
        strays = [place.strays.cells] if place.strays.are_certain else []
        is_whole_part = lacking in (self._words.terms, self._words.wanted)
        return is_whole_part and any(
            not set(lacking).intersection(self._words.lacking_in(*(cell.text for cell in cells)))
            for cells in (*strays, *(row.cells for row in rows))
        )

    def _refusal(self, reason: str) -> ActionFailed:
        finding = self._finding
        return ActionFailed(
            f'{_quoted(finding.fact)} is not {finding.finding}: {reason}. Failing that, it is "unknown".'
        )


def _split_between_namesakes(confirmed_in: dict[str, list[Place]]) -> list[Doubt]:
    """Two rows of one name may be one speaker's two talks, or two people."""
    doubts = []
    for at, (fact, places) in enumerate(confirmed_in.items()):
        rows = {place.item for place in places if place.item and place.naming and place.naming.cell in place.item.cells}
        for other, earlier in list(confirmed_in.items())[:at]:
            their_rows = {place.item for place in earlier}
            if rows and not rows & their_rows and any(rows.intersection(place.namesakes()) for place in earlier):
                doubts.append(Doubt(fact, f"its row is not that of {_quoted(other)}, so these may be namesakes."))
                break
    return doubts


def _key(fact: str) -> str:
    return plain(fact).strip(" .\"'")


def _quoted(fact: str) -> str:
    return f'"{one_line(fact, 200)}"'
