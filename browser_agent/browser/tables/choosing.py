"""Which of a page's tables is meant."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from browser_agent.browser.actions.pointer import Spot
from browser_agent.browser.cdp.tab import Frame, PageChanged
from browser_agent.browser.dom.element import Element
from browser_agent.browser.dom.geometry import Box, View, note_left_out, views
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.browser.tables.drawn import Reader
from browser_agent.browser.tables.known_lists import LastList
from browser_agent.core.text import one_line
from browser_agent.errors import NotFound

POLL_SECONDS = 0.2
MOST_NAMED = 6
LONGEST_NAME = 40
# Of `Candidate.fit`.
BY_CELL, IN_PART = 3, 4
# By the weights of js/table_finding.js: a table from 2 up, cards to 1, and below these what merely repeats.
LEAST_OF_A_TABLE, LEAST_OF_A_LIST = 2, 0.1
# About that of three cards across half of the page.
LEAST_PROMINENCE = 15_000


@dataclass
class Candidate:
    reader: Reader
    index: int
    kind: str
    weight: float
    prominence: float
    markup: str
    """Of its container and its rows. Lists with the same may be parts of one."""
    goes_on: bool
    """It is like the list that was last read at this address."""
    names: list[str]
    heading: str
    before: str
    headers: list[str]
    holds_text: str | None
    relation: str | None
    """What the target element is to it."""
    is_in_dialog: bool
    is_aside: bool
    is_nested: bool
    number: str = ""
    """Such as "table 2" or "list 1"."""

    @property
    def noun(self) -> str:
        return "table" if self.kind == "table" else "list"

    @property
    def is_table(self) -> bool:
        return self.weight >= LEAST_OF_A_TABLE

    @property
    def is_substantial(self) -> bool:
        return self.is_table or (self.weight >= LEAST_OF_A_LIST and self.prominence >= LEAST_PROMINENCE)

    @property
    def standing(self) -> tuple[bool, bool, bool, float]:
        return self.is_substantial and self.is_in_dialog, self.is_substantial, not self.is_aside, self.prominence

    def fit(self, wanted: str) -> int | None:
        """Lower is better: whole words before a part of them, and a name before a header or a cell."""
        kinds = [[_folded(text) for text in texts] for texts in (self.names, [self.heading, self.before], self.headers)]
        fits = [wanted in texts for texts in kinds] + [self.holds_text == "whole"]
        fits += [any(wanted in text for text in texts) for texts in kinds] + [self.holds_text == "part"]
        return fits.index(True) if any(fits) else None


def choose(browser: Browser, target: Element | Spot | str | None, last: LastList | None) -> tuple[Candidate, list[str]]:
    """The table, with remarks on the choice. A late one is waited for as any target is."""
    clock = browser.context.clock
    give_up = clock.elapsed + min(browser.implicit_wait_secs, max(0, clock.step_seconds_left - 1))
    while True:
        try:
            return _choose_among(_candidates(browser, target, last), target, browser.context.is_exact)
        except NotFound as miss:
            if clock.elapsed >= give_up:
                raise NotFound(browser.context.secrets.redact(str(miss))) from None
        clock.sleep(POLL_SECONDS)


def _folded(text: str) -> str:
    return " ".join(text.lower().split()).strip(" :▲▼↑↓")


def _candidates(browser: Browser, target: Element | Spot | str | None, last: LastList | None) -> list[Candidate]:
    shown = views(ready(browser))
    aimed_frame, aim = _aim(shown, target)
    wanted = target if isinstance(target, str) else None
    found = []
    for frame in (view.frame for view in shown):
        reader = Reader(frame)
        try:
            facts = reader("survey", wanted, aim if frame is aimed_frame else None, last and last.pattern)
            for index, each in enumerate(facts):
                found.append(_seen_from_outside(Candidate(reader, index, **each), aimed_frame, aim))
        except PageChanged:
            if frame.parent is None or frame is aimed_frame:
                raise
            if frame.hung:
                note_left_out(frame)
    secrets = browser.context.secrets
    for each in found:  # Before a name is shortened.
        each.names, each.headers = secrets.redact([each.names, each.headers])
        each.heading = secrets.redact(each.heading)
    if last and (alike := [each for each in found if each.goes_on]):
        rest = max(alike, key=lambda each: each.standing)
        rest.prominence = max(rest.prominence, last.prominence)
    return found


def _aim(shown: list[View], target: Element | Spot | str | None) -> tuple[Frame | None, int | Spot | None]:
    if isinstance(target, Element):
        target.call("isShown")  # Fails if it has left the page.
        return target.frame, target.id
    if not isinstance(target, tuple):
        return None, None
    spot = Box(*target, 1, 1)
    view = next((view for view in reversed(shown) if view.visible.within(spot).area), shown[0])
    return view.frame, view.from_screen(spot)[:2]


def _seen_from_outside(candidate: Candidate, aimed_frame: Frame | None, aim: int | Spot | None) -> Candidate:
    """A table in a frame is where its frame is."""
    frame = candidate.reader.frame
    with suppress(PageChanged):
        while frame.parent:
            is_aimed_here = frame.parent is aimed_frame and isinstance(aim, int)
            is_in_dialog, is_aside, is_held = Reader(frame.parent)(
                "placeOfFrame", frame.owner, aim if is_aimed_here else None
            )
            candidate.is_in_dialog |= is_in_dialog
            candidate.is_aside |= is_aside
            candidate.relation = "holds" if is_held else candidate.relation
            frame = frame.parent
    return candidate


def _choose_among(
    found: list[Candidate], target: Element | Spot | str | None, is_exact: bool
) -> tuple[Candidate, list[str]]:
    listed = [each for each in found if each.is_substantial]
    counts = Counter[str]()
    for each in listed:
        counts[each.noun] += 1
        each.number = f"{each.noun} {counts[each.noun]}"
    if isinstance(target, str):
        return _named(found, listed, target, is_exact)
    if target is not None:
        if not (related := [each for each in found if each.relation]):
            place = f"the {target}" if isinstance(target, Element) else "that point"
            raise NotFound(f"There is no table or list at {place}. {_offer(listed)}")
        closest = max(enumerate(related), key=lambda pair: _closeness(*pair))[1]
        others = _others_than(closest, related) if closest.relation == "holds" else []
        return closest, [_told(closest, others, listed)] if others else []
    main = max(listed, key=lambda each: each.standing, default=None)
    if main is None or (main.is_aside and not main.is_in_dialog):
        raise NotFound(f"This page shows no table{' in its main part' if listed else ' or list'}. {_offer(listed)}")
    others = _others_than(main, found)
    if not others and main.noun == "list" and not (main.names or main.heading):
        return main, ["Read the page's main list."]
    return main, [_told(main, others, listed)] if others or main.noun == "list" else []


def _others_than(chosen: Candidate, found: list[Candidate]) -> list[Candidate]:
    """Those that may have been meant, or hold more of the same."""

    def matters(each: Candidate) -> bool:
        is_large = each.is_substantial and each.weight >= 1 and each.prominence * 4 > chosen.prominence
        # A list may go on in further parts, which are too short to stand out.
        return each.is_table or is_large or (each.markup == chosen.markup and each.weight >= LEAST_OF_A_LIST)

    return [each for each in found if each is not chosen and not each.is_aside and not each.is_nested and matters(each)]


def _told(chosen: Candidate, others: list[Candidate], listed: list[Candidate]) -> str:
    also = f" Also here, to give as the target: {_names(others, listed)}." if others else ""
    return f"Read the {chosen.noun} {_names([chosen], listed)}.{also}"


def _closeness(order: int, candidate: Candidate) -> tuple[bool, bool, int, bool, float]:
    """The innermost table around an element, but the most prominent list: a card's own parts may repeat too."""
    rank = ["heads", "is in", "holds", "is"].index(candidate.relation or "")
    is_innermost = candidate.relation == "is in" and candidate.is_table
    is_first = candidate.relation == "heads" and candidate.is_table
    size = order if is_innermost else -order if is_first else candidate.prominence
    is_named = candidate.relation == "is" and candidate.weight >= LEAST_OF_A_LIST
    return is_named, candidate.is_substantial, rank, is_innermost or is_first, size


def _named(found: list[Candidate], listed: list[Candidate], target: str, is_exact: bool) -> tuple[Candidate, list[str]]:
    wanted = _folded(target)
    fits = [(fit, each) for each in found if wanted and (fit := each.fit(wanted)) is not None]
    numbered = next((each for each in listed if each.number == wanted), None)
    if numbered and not any(_calls_itself(each, wanted) for each in listed):
        return numbered, []
    if is_exact:
        fits = [(fit, each) for fit, each in fits if fit < IN_PART]
    if not fits:
        raise NotFound(f'No table has the name, header or cell "{one_line(target, 80)}". {_offer(listed)}')

    def rank(fit: int, each: Candidate) -> tuple[bool, bool, bool, int, bool, bool]:
        is_on_top = each.is_in_dialog and each.is_substantial
        return (
            fit >= IN_PART,
            each.weight < LEAST_OF_A_LIST,
            not is_on_top,
            fit,
            not each.is_table,
            not each.is_substantial,
        )

    best = min(rank(*fit) for fit in fits)
    tied = [each for fit, each in fits if rank(fit, each) == best]
    if best[3] % IN_PART == BY_CELL:  # A cell's words are also in the cell that holds its table.
        tied = [each for each in tied if each.is_nested and each.is_table] or tied
    else:
        tied = [each for each in tied if not each.is_nested] or tied
    chosen = max(tied, key=lambda each: each.standing)
    if len(tied) == 1:
        return chosen, []
    several = f'"{one_line(target, 80)}" fits {len(tied)} tables'
    if is_exact:
        raise NotFound(f"{several}: {_names(tied, listed)}.")
    others = [each for each in tied if each is not chosen]
    return chosen, [f"{several}. Read {_names([chosen], listed)}, not {_names(others, listed)}."]


def _calls_itself(candidate: Candidate, wanted: str) -> bool:
    """A page's own "Table 2: Tides" comes before our count."""
    return any(
        re.match(rf"{wanted}\b", _folded(name)) for name in (*candidate.names, candidate.heading, candidate.before)
    )


def _name_of(candidate: Candidate, listed: list[Candidate]) -> str:
    """Words that bring this one and no other, if given as the target."""
    for name in filter(None, (*candidate.names, candidate.heading, *candidate.headers[:8])):
        fit = candidate.fit(_folded(name)) or 0
        rivals = (each for each in listed if each is not candidate and (each.is_table or not candidate.is_table))
        if (
            len(name) <= LONGEST_NAME
            and _folded(name)
            and all((other := each.fit(_folded(name))) is None or other > fit for each in rivals)
        ):
            return f'"{name.strip(" ▲▼↑↓")}"'
    hint = ", ".join(candidate.headers[:3]) or next(iter(candidate.names), candidate.heading)
    name = f'"{candidate.number}"' if candidate.number else "a small list"
    return f"{name} ({one_line(hint, LONGEST_NAME)})" if hint else name


def _names(candidates: list[Candidate], listed: list[Candidate]) -> str:
    more = f" and {len(candidates) - MOST_NAMED} more" if len(candidates) > MOST_NAMED else ""
    return ", ".join(_name_of(each, listed) for each in candidates[:MOST_NAMED]) + more


def _offer(listed: list[Candidate]) -> str:
    if not listed:
        return "Use read_page() for its text."
    likeliest_first = sorted(listed, key=lambda each: (each.is_aside, not each.is_table))
    return f"These can be the target: {_names(likeliest_first, listed)}."
