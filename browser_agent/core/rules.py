"""Behaviour that a recorded step depends on. Each step is replayed under the rules that it was recorded with.

To change what a verb returns or refuses, or which answers go back to the model: add a field whose default is the old
behaviour, and a new last set of rules that changes it. Never edit a set that has been released.
"""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Rules:
    number: int = 1
    prefers_python_block: bool = False
    """Whether a reply's ```python block is its code even after a plain fenced one."""
    deepest_answer: int = 250
    reads_links_in_drawings: bool = False
    """Whether `read_page` gives the address of a link inside an SVG."""
    can_give_up: bool = False
    finds_within_rows: bool = False
    """Whether predicates take `within`."""
    keeps_logins_apart: bool = False
    """Whether the login in an address answers the site's challenge, as against staying part of the address."""
    starts_past_dialogs: bool = False
    """Whether opening a start page dismisses a dialog that an earlier task left open."""


_FIRST = Rules()
_SECOND = replace(_FIRST, number=2, prefers_python_block=True, deepest_answer=64, reads_links_in_drawings=True)
_THIRD = replace(_SECOND, number=3, can_give_up=True, finds_within_rows=True)
_FOURTH = replace(_THIRD, number=4, keeps_logins_apart=True, starts_past_dialogs=True)

RULES = {rules.number: rules for rules in (_FIRST, _SECOND, _THIRD, _FOURTH)}
CURRENT_RULES = RULES[max(RULES)]
