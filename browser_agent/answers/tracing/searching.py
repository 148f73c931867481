"""Finding the record that a row fits best."""

from collections.abc import Iterator
from itertools import islice

from browser_agent.answers.tracing.fitting import Fit, Fitter
from browser_agent.answers.tracing.index import Index
from browser_agent.answers.tracing.joining import Joiner
from browser_agent.answers.tracing.rows import Claim

RAREST_TRIED = 4
MOST_SORTED = 500
# These bound the work for a row that fits nowhere. Records that have every value's words are all tried.
MOST_NEAR_MISSES = 40


class Search:
    def __init__(self, index: Index, fitter: Fitter, joiner: Joiner) -> None:
        self._index, self._fitter, self._joiner = index, fitter, joiner
        self._outside_tables = {
            number
            for number, record in enumerate(index.records)
            if not (record.group and record.group.is_table and not record.headings)
        }
        parents = {record.parent for record in index.records}
        self._outer = {number for number in self._outside_tables if index.records[number] in parents}
        self._inner: dict[int, set[int]] = {}

    def best_fit(self, claims: list[Claim]) -> Fit | None:
        """None if no record holds any of them."""
        best: Fit | None = None
        tried: set[int] = set()
        for numbers, most_own in self._candidates(claims):
            for number in numbers:
                stands_alone = number not in self._outside_tables
                if best and stands_alone and len(best.own) > most_own:
                    break
                if number in tried:
                    continue
                tried.add(number)
                fit = self._fitter.fit(claims, self._index.records[number])
                if len(fit.places) < len(claims):
                    self._joiner.complete(fit, claims)
                if fit.places and (not best or fit.merit > best.merit):
                    best = fit
                if best and len(best.places) == len(claims):
                    return best
                if stands_alone and len(fit.own) >= most_own and not self._joiner.is_of_use:
                    break  # No other of these can do better.
        return best

    def _candidates(self, claims: list[Claim]) -> Iterator[tuple[Iterator[int], int]]:
        """Sets of records, the likeliest first, each with the most values that one of them can hold."""
        strict = [self._index.holders(claim, in_its_column=True) for claim in claims]
        if whole := set.intersection(*sorted(strict, key=len)) if len(strict) > 1 else strict[0]:
            yield _inner_first(whole), len(claims)
        loose = [self._index.holders(claim) for claim in claims]
        for holders in (strict, loose):
            # A page has the words of all its items, and would hide the item that has most of the values.
            yield from _near_misses(list(map(self._without_outer, holders)))
            yield from _near_misses([each & self._outer for each in holders])

    def _without_outer(self, numbers: set[int]) -> set[int]:
        if id(numbers) not in self._inner:  # The index keeps each set for as long as this.
            self._inner[id(numbers)] = numbers if numbers.isdisjoint(self._outer) else numbers - self._outer
        return self._inner[id(numbers)]


def _near_misses(holders: list[set[int]]) -> Iterator[tuple[Iterator[int], int]]:
    """From each of the rarest values, the records that hold it and as many of the others as can be."""
    sets = sorted(filter(None, holders), key=len)
    for seed in sets[:RAREST_TRIED]:
        common, count = seed, 0
        for other in sets:
            if narrower := common if other is common else common & other:
                common, count = narrower, count + 1
        yield islice(_inner_first(common), MOST_NEAR_MISSES), count
        if count == len(sets):
            return


def _inner_first(numbers: set[int]) -> Iterator[int]:
    return iter(sorted(numbers) if len(numbers) <= MOST_SORTED else numbers)
