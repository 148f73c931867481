"""Which values of an answer no source holds. Start here."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from browser_agent.answers.own_words import OwnWords
from browser_agent.answers.reading.records import Document, Record, name_of
from browser_agent.answers.tracing.copies import copied
from browser_agent.answers.tracing.fitting import Fit, Fitter, list_key
from browser_agent.answers.tracing.index import Index
from browser_agent.answers.tracing.joining import Joiner
from browser_agent.answers.tracing.mappings import keyed
from browser_agent.answers.tracing.nesting import strays
from browser_agent.answers.tracing.placing import Place
from browser_agent.answers.tracing.rows import Claim, Row, rows_of
from browser_agent.answers.tracing.searching import Search

NOWHERE = "is in no source"
APART = "does not stand with the rest of its row"
SAID = {"true": True, "yes": True, "1": True, "[x]": True, "false": False, "no": False, "0": False, "[ ]": False}


@dataclass(frozen=True)
class Unsupported:
    pointer: str
    value: Any
    reason: str


@dataclass
class Trace:
    unsupported: list[Unsupported]
    """In the answer's order."""
    samples: list[Place]
    """For each source that held values, the first."""


def trace(
    answer: Any, documents: list[Document], own_words: OwnWords, check_clock: Callable[[], None] = lambda: None
) -> Trace:
    rows = rows_of(answer)
    if places := copied(rows, documents, own_words, check_clock):
        return Trace([], _samples(places))
    return _Tracer(rows, documents, own_words, check_clock).trace()


def _samples(places: dict[Claim, Place]) -> list[Place]:
    samples: dict[str, Place] = {}
    for claim in sorted(places, key=lambda claim: (not places[claim].cell.is_read, claim.order)):
        samples.setdefault(places[claim].cell.record.document.source, places[claim])
    return [*samples.values()]


class _Tracer:
    def __init__(
        self, rows: list[Row], documents: list[Document], own_words: OwnWords, check_clock: Callable[[], None]
    ) -> None:
        self._rows, self._check_clock = rows, check_clock
        self._index = Index(documents, rows, check_clock)
        self._fitter = Fitter(self._index, own_words)
        self._search = Search(self._index, self._fitter, Joiner(documents, self._index, self._fitter))
        self._fits: dict[Row, Fit] = {}
        self._places: dict[Claim, Place] = {}

    def trace(self) -> Trace:
        things = []
        for row in self._rows:
            if row.is_one_thing and len(row.claims) > 1:
                things.append(row)
            else:
                self._trace_facts(row)
        self._fit(things)
        if lists := self._lists_of_things(things):
            self._fitter.keep_apart(lists)
            self._fit([row for row in things if row in self._fits and _draws_on(self._fits[row], lists)])
        self._drop_what_is_not_common(things)
        for row in filter(self._fits.__contains__, things):
            self._places |= {claim: places[0] for claim, places in self._fits[row].places.items()}
        for key, claims in keyed(self._rows, self._index):
            self._hold_to_key(key, claims)
        for claim in list(strays(self._rows, self._places, self._index, self._search, self._check_clock)):
            del self._places[claim]
        missing = [claim for row in self._rows for claim in row.claims if claim not in self._places]
        missing += [claim for row, fit in self._fits.items() for claim in row.switches if _is_denied(claim, fit.record)]
        missing.sort(key=lambda claim: claim.order)
        return Trace(
            [Unsupported(each.pointer, each.given, self._reason(each)) for each in missing], _samples(self._places)
        )

    def _fit(self, rows: list[Row]) -> None:
        for row in rows:
            self._check_clock()
            self._fits.pop(row, None)
            if fit := self._search.best_fit(row.claims):
                self._fits[row] = fit

    def _hold_to_key(self, key: Claim, claims: list[Claim]) -> None:
        self._check_clock()
        fit = self._search.best_fit([key, *claims])
        for claim in claims:
            if not (fit and key in fit.places and claim in fit.places):
                self._places.pop(claim, None)

    def _trace_facts(self, row: Row) -> None:
        """Each value may come from anywhere, unless the dict is plainly one of a table's rows."""
        for claim in row.claims:
            self._check_clock()
            if alone := self._search.best_fit([Claim(claim.pointer, claim.given, "", claim.value, claim.order)]):
                self._places[claim] = next(iter(alone.places.values()))[0]
        if len(row.claims) < 2 or not row.claims[0].name:
            return
        if (fit := self._search.best_fit(row.claims)) and len(fit.own) > 0:
            self._fits[row] = fit
            for claim in row.claims:
                if claim in fit.places:
                    self._places[claim] = fit.places[claim][0]
                elif claim in self._places and self._belongs_to(fit, claim, row):
                    del self._places[claim]

    def _belongs_to(self, fit: Fit, claim: Claim, row: Row) -> bool:
        group = fit.record.group
        if not group or group.turned_from:
            return False
        if (named := self._index.named_columns(group)).issuperset([claim.name]):
            return len(named.intersection(other.name for other in row.claims)) > 1
        # Most of a row, and one more column of it from another row.
        holders = [self._index.records[number] for number in self._index.holders(claim)]
        rows = [record for record in holders if record.group and not record.group.turned_from]
        columns = {cell.column for record in rows for cell in record.cells if claim.value.places_in(cell)}
        is_only_there = bool(rows) and all(record.group and record.group.kind == group.kind for record in rows)
        is_stated = any(not record.group and self._fitter.fit([claim], record).own for record in holders)
        used = {fit.places[other][0].cell.column for other in fit.own}
        return 2 * len(fit.own) > len(row.claims) and is_only_there and not is_stated and not columns & used

    def _lists_of_things(self, rows: list[Row]) -> set[tuple[str, str]]:
        """A list whose item has been a whole row of the answer is not one thing's facts."""
        sizes = Counter(row.place for row in rows)
        whole: Counter[tuple[tuple[str, str], str]] = Counter()
        lists = set()
        for row, fit in ((row, self._fits[row]) for row in rows if row in self._fits):
            group = fit.record.group
            if group and not group.is_table and len(fit.own) > 1 and len(fit.places) == len(row.claims):
                whole[list_key(fit.record), row.place] += 1
                if group.is_alike or whole[list_key(fit.record), row.place] > max(1, sizes[row.place] / 2):
                    lists.add(list_key(fit.record))
        return lists

    def _drop_what_is_not_common(self, rows: list[Row]) -> None:
        """Words from elsewhere on the page count for a table's rows only if they are given for most of them."""
        tables = defaultdict(list)
        for row in filter(self._fits.__contains__, rows):
            tables[row.place, self._fits[row].record.group].append(row)
        for together in tables.values():
            given = Counter((claim.field, claim.value) for row in together for claim in row.claims)
            for fit in map(self._fits.__getitem__, together):
                # A card that leads to its thing's own page may stand on the page of another thing.
                is_doubtful = len(together) == 1 and fit.is_joined
                for claim in fit.borrowed:
                    count = given[claim.field, claim.value]
                    is_for_all = 1 < count == len(together)
                    is_rare = is_doubtful or 2 * count <= len(together)
                    if not is_for_all and (is_rare or self._is_a_neighbours(claim, fit.record)):
                        del fit.places[claim]

    def _is_a_neighbours(self, claim: Claim, record: Record) -> bool:
        others = (self._index.records[number] for number in self._index.holders(claim))
        return any(other.group is record.group and other is not record for other in others)

    def _reason(self, claim: Claim) -> str:
        alone = Claim(claim.pointer, claim.given, "", claim.value, claim.order)
        if objection := self._fitter.objections.get(claim):
            return f"is no evidence: {objection}"
        if isinstance(claim.given, bool) or self._search.best_fit([alone]):
            return APART
        return f"is no evidence: {self._fitter.objections[alone]}" if alone in self._fitter.objections else NOWHERE


def _draws_on(fit: Fit, lists: set[tuple[str, str]]) -> bool:
    holders = set(fit.record.outwards())
    cells = (place.cell for places in fit.places.values() for place in places)
    return any(each not in holders and list_key(each) in lists for cell in cells for each in cell.record.outwards())


def _is_denied(switch: Claim, record: Record) -> bool:
    """A boolean is the model's reading, unless a column of its name says yes or no."""
    cells = [cell for cell in record.cells if switch.name and name_of(cell.column) == switch.name and cell.is_read]
    return len(cells) == 1 and SAID.get(cells[0].phrase.text, switch.given) != switch.given
