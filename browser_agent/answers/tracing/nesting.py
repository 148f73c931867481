"""Values nested in a row: in {"boat": "Heron", "size": {"length": 12}}, the length must be that boat's."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from browser_agent.answers.reading.records import Group
from browser_agent.answers.tracing.index import Index
from browser_agent.answers.tracing.placing import Place
from browser_agent.answers.tracing.rows import Claim, Row
from browser_agent.answers.tracing.searching import Search


@dataclass
class _Part:
    name: Claim
    """The first words of the thing that it is nested in."""
    claims: list[Claim]
    found_in: Group

    @property
    def is_by_headers(self) -> bool:
        """Whether the answer's keys say that it and the name are columns of one table."""
        names = [claim.name for claim in (self.name, *self.claims)]
        return len(self.found_in.columns.intersection(names)) == len(names)


def strays(
    rows: list[Row], places: dict[Claim, Place], index: Index, search: Search, check_clock: Callable[[], None]
) -> Iterator[Claim]:
    """What is nested may be another thing, such as a sister ship. It is not if half of its like share a record."""
    alike = defaultdict(list)
    for row in rows:
        for part in _parts(row, places, index):
            alike[row.path, part.found_in.kind].append(part)
    for parts in alike.values():
        apart = []
        for part in parts:
            check_clock()
            fit = search.best_fit([part.name, *part.claims])
            held = fit.places if fit and part.name in fit.places else {}
            if claims := [claim for claim in part.claims if claim not in held]:
                apart.append((part, claims))
        is_usual = 2 * len(apart) <= len(parts)
        yield from (claim for part, claims in apart if is_usual or part.is_by_headers for claim in claims)


def _parts(row: Row, places: dict[Claim, Place], index: Index) -> Iterator[_Part]:
    if not row.outer:
        return
    names = [claim for claim in row.outer.claims if claim in places] or row.outer.keys
    names = sorted(names, key=lambda claim: claim.value.is_number)
    placed = [claim for claim in row.claims if claim in places]
    is_list_of_values = row.is_list and not row.is_one_thing
    for claims in ([claim] for claim in placed) if is_list_of_values else filter(None, [placed]):
        if names and (group := places[claims[0]].cell.record.group):
            holders = (index.records[number].group for number in index.holders(names[0]))
            if any(other and other.kind == group.kind for other in holders):
                yield _Part(names[0], claims, group)
