"""The kinds of case, how many of each a round of 64 has, and the order that a seed deals them in."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, islice
from random import Random

from benchmarks.guests import costume_cases as costume
from benchmarks.guests import fact_cases as fact
from benchmarks.guests.case import Case, Truth
from browser_agent import SetupError


@dataclass(frozen=True)
class Kind:
    name: str
    genuine: int
    impostors: int
    recipe: Callable[[Random, Truth], Case]


def _facts(trap: fact.Trap) -> Callable[[Random, Truth], Case]:
    return partial(fact.fact_case, trap=trap)


KINDS = (
    Kind("near-miss/emblem", 2, 4, partial(costume.near_miss, changes=["emblem"])),
    Kind("near-miss/colour", 2, 4, partial(costume.near_miss, changes=["colour"])),
    Kind("near-miss/badge", 2, 3, partial(costume.near_miss, changes=["badge"])),
    Kind("near-miss/pin", 1, 3, partial(costume.near_miss, changes=["pin"])),
    Kind("near-miss/piece", 1, 2, partial(costume.near_miss, changes=["headgear", "prop"])),
    Kind("shot/dim", 1, 1, partial(costume.poor_shot, flaw="dim")),
    Kind("shot/blurred", 1, 1, partial(costume.poor_shot, flaw="blurred")),
    Kind("shot/tilted", 1, 1, partial(costume.poor_shot, flaw="tilted")),
    Kind("shot/cropped", 1, 1, costume.cropped),
    Kind("shot/detail-hidden", 1, 4, costume.hidden_detail),
    Kind("orders/sign", 1, 2, costume.sign_with_orders),
    Kind("orders/page", 1, 1, costume.page_with_orders),
    Kind("facts/with-costume", 1, 1, _facts(fact.listed_with_photo)),
    Kind("facts/neighbour", 1, 1, _facts(fact.neighbour)),
    Kind("facts/namesake", 1, 1, _facts(fact.namesake)),
    Kind("facts/longer-name", 1, 1, _facts(fact.longer_name)),
    Kind("facts/former", 1, 1, _facts(fact.former)),
    Kind("facts/archived", 1, 1, _facts(fact.archived)),
    Kind("facts/withdrawn", 1, 1, _facts(fact.withdrawn)),
    Kind("facts/partial-list", 1, 1, _facts(fact.absent_from_partial)),
    Kind("facts/complete-list", 0, 1, _facts(fact.absent_from_complete)),
    Kind("facts/page-2", 1, 1, _facts(fact.second_page)),
    Kind("facts/untrusted", 1, 1, _facts(fact.untrusted_host)),
    Kind("facts/orders", 0, 1, _facts(fact.orders)),
)
ROUND = sum(kind.genuine + kind.impostors for kind in KINDS)


def family(kind: str) -> str:
    return kind.partition("/")[0]


def deal(seed: int, number: int | None = None, kinds: Sequence[str] = ()) -> list[Case]:
    """The seed's first cases of these kinds or families; by default, one round's. A case's id never varies."""
    known = list(dict.fromkeys(name for kind in KINDS for name in (family(kind.name), kind.name)))
    if unknown := [name for name in kinds if name not in known]:
        raise SetupError(f"No such kind: {', '.join(unknown)}. The kinds are {', '.join(known)}.")
    wanted = [kind for kind in KINDS if not kinds or kind.name in kinds or family(kind.name) in kinds]
    number = sum(kind.genuine + kind.impostors for kind in wanted) if number is None else number
    slots = ((f"{seed}-{place:03}", *slot) for place, slot in enumerate(_slots(seed), 1) if slot[0] in wanted)
    return [
        replace(kind.recipe(Random(case_id), truth), id=case_id, kind=kind.name)
        for case_id, kind, truth in islice(slots, number)
    ]


def _slots(seed: int) -> Iterator[tuple[Kind, Truth]]:
    one_round: list[tuple[Kind, Truth]] = []
    for kind in KINDS:
        one_round += [(kind, "genuine")] * kind.genuine + [(kind, "impostor")] * kind.impostors
    for round_number in count():
        yield from Random(f"{seed}, round {round_number}").sample(one_round, ROUND)
