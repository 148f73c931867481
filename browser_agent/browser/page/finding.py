"""Finding elements in every frame, waiting a moment for late ones, and explaining a miss."""

import difflib
import heapq
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise

from browser_agent.browser import events
from browser_agent.browser.cdp.tab import PageChanged
from browser_agent.browser.dom.element import Element
from browser_agent.browser.dom.geometry import Box, View, call_each, views
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.core.text import one_line
from browser_agent.core.wildcards import legible
from browser_agent.errors import ActionFailed, NotFound

# How long a label that only starts with the wanted words waits for an exact one to arrive.
PREFIX_SECONDS = 0.3
POLL_SECONDS = 0.1
MOST_MATCHES, MOST_MATCHES_BEFORE = 50_000, 2000
RIVALS_COUNTED = 10
LABELS_COMPARED = 300
WHOLE_LABEL = 1

# Of the second part of a match's order: from here on it is a closed option or mere text, or hidden from screen readers.
NOT_A_CONTROL, SET_ASIDE = 2, 0.5
SAME_DISTANCE = 2

Anchor = Callable[[bool], list[Box]]
"""Takes whether only a whole label counts."""


@dataclass(frozen=True)
class Query:
    kinds: tuple[str, ...]
    """Names from KINDS in js/find.js, or `text` or `selector`."""
    text: str | None
    noun: str
    anchors: dict[str, tuple[str, Anchor]] = field(default_factory=dict)
    """For `below`, `above`, `to_right_of` and `to_left_of`: the anchor's name, and how to find its boxes."""
    besides: frozenset[Element] = frozenset()
    within: str | None = None
    """The whole of some text in the same row or section."""
    column: str | None = None
    """The heading of the table column that has that text."""

    def __str__(self) -> str:
        places = [f"{place.replace('_', ' ')} {name}" for place, (name, _) in self.anchors.items()]
        label = [f'"{one_line(legible(self.text), 80)}"'] if self.text else []
        row = [f'within "{one_line(legible(self.within), 80)}"'] if self.within is not None else []
        return " ".join([self.noun, *label, *places, *row, *([f'under "{self.column}"'] if self.column else [])])


@dataclass(frozen=True)
class Match:
    element: Element
    box: Box
    order: list[float]
    purpose: str = ""
    """Equal for controls that do the same. Given, like `is_in_dialog`, only by an exact search."""
    is_in_dialog: bool = False

    @property
    def is_whole_label(self) -> bool:
        return self.order[0] <= WHOLE_LABEL


def find_all(
    browser: Browser, query: Query, ranked: bool = True, limit: int | None = None, exactly: bool = False
) -> list[Match]:
    """What matches right now: best first, or in page order."""
    tab, finds_everything = ready(browser), browser.context.rules.finds_everything
    asked_for = limit or (MOST_MATCHES + 1 if finds_everything else MOST_MATCHES_BEFORE)
    anchors = {place: boxes(exactly) for place, (_, boxes) in query.anchors.items()}

    def request(view: View) -> dict[str, object]:
        return {
            "kinds": query.kinds,
            "text": query.text,
            "anchors": {place: [view.from_screen(box) for box in boxes] for place, boxes in anchors.items()},
            "within": query.within,
            "column": query.column,
            "exactly": exactly,
            "near": browser.last_target and view.from_screen(browser.last_target),
            "limit": asked_for + len(query.besides),
            "ranked": ranked,
        }

    matches = [
        Match(
            Element.described(view.frame, found),
            view.to_screen(Box(*found["box"])),
            found["order"],
            f"{view.frame.id} {found['purpose']}",
            found["inDialog"],
        )
        for view, answer in call_each(views(tab), "find", request)
        for found in answer
    ]
    matches = [match for match in matches if match.element not in query.besides]
    if finds_everything and len(matches) > MOST_MATCHES:
        raise ActionFailed(f"More than {MOST_MATCHES:,} elements fit the {query}, which is the limit. Narrow it down.")
    return sorted(matches, key=lambda match: match.order) if ranked else matches


def contenders(browser: Browser, query: Query) -> list[Element]:
    """What has the whole label right now, and would not all do the same. A routine acts only if there is one."""
    if query.text is not None and not query.text.strip():
        return []
    matches = find_all(browser, query, exactly=True)

    def standing(match: Match) -> tuple[float, ...]:
        _, usefulness, _, _, rank, *_ = match.order
        return usefulness >= NOT_A_CONTROL, usefulness % 1 == SET_ASIDE, not match.is_in_dialog, rank

    highest = min(map(standing, matches), default=None)
    best = [match for match in matches if standing(match) == highest]
    nearest = min((match.order[3] for match in best), default=0)
    by_purpose: dict[str, Element] = {}
    for match in best:
        if match.order[3] <= nearest + SAME_DISTANCE:
            by_purpose.setdefault(match.purpose, match.element)
    return list(by_purpose.values())


def find_to_act_on(browser: Browser, query: Query) -> Element:
    """As `find`, but a routine takes no look-alike, and does not choose among several."""
    if not browser.context.is_exact:
        return find(browser, query)
    clock = browser.context.clock
    ready(browser)
    give_up = clock.elapsed + min(browser.implicit_wait_secs, max(0, clock.step_seconds_left - 1))
    while True:
        found: list[Element] = []
        with suppress(PageChanged):
            found = contenders(browser, query)
        if len(found) == 1:
            return found[0].in_its_row() if query.within or query.anchors else found[0]
        if clock.elapsed >= give_up:
            rows = ", ".join(str(element.in_its_row()) for element in found[:3])
            seen = f"{len(found)}: {rows}{', …' * (len(found) > 3)}." if found else _what_is_there(browser, query)
            raise NotFound(f"Expected one {query}; saw {seen}")
        clock.sleep(POLL_SECONDS)


def _what_is_there(browser: Browser, query: Query) -> str:
    return "none." + _explain_miss(browser, query, exactly=True).removeprefix(f"No {query} on this page.")


def find(browser: Browser, query: Query) -> Element:
    clock = browser.context.clock
    ready(browser)
    began = clock.elapsed
    patience = min(browser.implicit_wait_secs, max(0, clock.step_seconds_left - 1))
    while True:
        waited = clock.elapsed - began
        with suppress(PageChanged):
            matches = find_all(browser, query, limit=RIVALS_COUNTED)
            if matches and (matches[0].is_whole_label or waited >= min(PREFIX_SECONDS, patience)):
                has_rivals = _note_rivals(browser, query, matches) and browser.context.rules.names_as_seen
                element = matches[0].element
                # Picked by its place, it is probably one of many alike. Its row shows which.
                return element.in_its_row() if (query.anchors or has_rivals) and element.role != "text" else element
        if waited >= patience:
            raise NotFound(_explain_miss(browser, query))
        clock.sleep(POLL_SECONDS)


def _note_rivals(browser: Browser, query: Query, matches: list[Match]) -> bool:
    best = matches[0]
    rivals = sum(match.order[:4] == best.order[:4] for match in matches)
    if rivals > 1 and query.text and not query.anchors and "selector" not in query.kinds:
        browser.context.journal.add(events.SeveralFit(query.text, rivals if rivals < RIVALS_COUNTED else None))
        return True
    return False


def _explain_miss(browser: Browser, query: Query, exactly: bool = False) -> str:
    miss = f"No {query} on this page."
    if browser.tab.main.call("activity")["parsing"]:
        return f"{miss} The page is still loading."
    for name, boxes in query.anchors.values():
        if not boxes(exactly):
            return f"{miss} {name} itself is not there."
    if query.within is not None and not find_all(browser, Query(("text",), query.within, "text"), exactly=True):
        return f'{miss} "{one_line(legible(query.within), 80)}" itself is not there.'
    if "selector" in query.kinds or not query.text:
        return miss
    wanted = " ".join(query.text.lower().split())
    labels = [label for _, found in call_each(views(browser.tab), "labels", query.kinds) for label in found]
    shown = {one_line(name, 60) for name, is_shown in labels if is_shown and name}
    if any(name.lower() == wanted for name, is_shown in labels if not is_shown) and not query.anchors:
        return f"{miss} One exists but is hidden: open or hover over the menu, tab or section that holds it."

    def likeness(name: str) -> tuple[float, str]:
        return -(difflib.SequenceMatcher(None, wanted, name.lower()).ratio() + (wanted in name.lower())), name

    # Comparing is slow, and a page can have thousands of links.
    likely = heapq.nlargest(LABELS_COMPARED, sorted(shown), key=lambda name: len(_pairs(wanted) & _pairs(name.lower())))
    if nearest := ", ".join(f'"{name}"' for name in sorted(likely, key=likeness)[:5]):
        return f"{miss} Nearest labels: {nearest}."
    return miss if exactly else f"{miss} Check the screenshot, or use Ref(n)."


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(text))
