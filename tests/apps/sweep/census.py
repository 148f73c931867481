"""Compares the controls of an observation with Chrome's accessibility tree, at each scroll position."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from browser_agent.agent.page import Page
from browser_agent.errors import ActionFailed
from tests.apps.sweep import inner
from tests.apps.sweep.driving import Line, lines_of
from tests.apps.sweep.plan import Scene
from tests.apps.sweep.tree import Node, nodes_of

FAULTS = ("missed", "twice", "unseen", "nameless", "alike", "misnamed", "misleading", "unsettled")
MISSED, TWICE, UNSEEN, NAMELESS, ALIKE, MISNAMED, MISLEADING, UNSETTLED = FAULTS
SCROLL_PIXELS = 700
MOST_POSITIONS = 4
"""Further down, a long list only repeats itself. The last position is its end."""
VERB_FOR_ROLE = {
    **dict.fromkeys(("textbox", "searchbox", "spinbutton", "slider", "code editor"), "write"),
    **dict.fromkeys(("select", "combobox"), "select"),
    "file": "attach_file",
}

Fault = tuple[str, str, Node]
Listed = dict[Line, Node]


@dataclass(frozen=True)
class Finding:
    kind: str
    scene: Scene
    detail: str
    subject: str
    """An element's HTML in brief, or else the scene."""


@dataclass
class Census:
    positions: int = 0
    controls: int = 0
    over_the_limit: int = 0
    """Controls that an observation only counts. They are compared all the same."""
    findings: list[Finding] = field(default_factory=list)

    def take(self, page: Page, scene: Scene) -> None:
        found: dict[tuple[str, int], Finding] = {}
        for position in range(1, MOST_POSITIONS + 1):
            observation = page.observe()
            if left_out := re.search(r"^\((\d+) more in view", observation, re.MULTILINE):
                self.over_the_limit += int(left_out[1])
                observation = inner.observe_uncapped(page)
            if busy := re.search(r"^The page has not settled.*", observation, re.MULTILINE):
                found.setdefault((UNSETTLED, 0), Finding(UNSETTLED, scene, busy[0], str(scene)))
            lines = lines_of(observation)
            self.positions += 1
            self.controls += len(lines)
            for kind, detail, node in _faults(page, lines, scene.operable):
                found.setdefault((kind, node.id), Finding(kind, scene, detail, node.html))
            if scene.code or "px more below" not in observation:  # Scrolling would close what the code opened.
                break
            page.scroll_down(SCROLL_PIXELS if position < MOST_POSITIONS - 1 else 10**6)
        self.findings += found.values()


def _faults(page: Page, lines: list[Line], operable: str) -> Iterator[Fault]:
    ids = {line: node for line in lines if (node := inner.node_of(page, page.Ref(line.number)))}
    by_name = dict(_found_by_name(page, list(ids)))
    nodes = nodes_of(page, {*ids.values(), *(node for node in by_name.values() if isinstance(node, int))}, operable)
    listed = {line: nodes[node] for line, node in ids.items()}
    yield from _missed(listed, nodes)
    yield from _twice(listed)
    yield from _badly_named(listed)
    for line, found in by_name.items():
        call, node = f"{VERB_FOR_ROLE.get(line.role, 'click')}({line.name!r})", listed[line]
        if isinstance(found, str):
            yield MISLEADING, f"{line.text}: {call} fails: {found}", node
        elif not _do_the_same(node, nodes[found]):
            yield MISLEADING, f"{line.text}: {call} finds {nodes[found].html}", node


def _found_by_name(page: Page, lines: list[Line]) -> Iterator[tuple[Line, int | str]]:
    """For each name that is listed once: the node that a verb finds by it, or why it finds none."""
    counts = Counter(line.name.casefold() for line in lines)
    patience, page.Config.implicit_wait_secs = page.Config.implicit_wait_secs, 0
    try:
        for line in lines:
            if line.name and counts[line.name.casefold()] == 1 and "…" not in line.name:
                try:
                    if node := inner.node_of(page, line.name, VERB_FOR_ROLE.get(line.role, "click")):
                        yield line, node
                except ActionFailed as error:
                    yield line, str(error)
    finally:
        page.Config.implicit_wait_secs = patience


def _do_the_same(one: Node, other: Node) -> bool:
    return one == other or one.nests_with(other) or bool(one.href and one.href == other.href)


def _missed(listed: Listed, nodes: dict[int, Node]) -> Iterator[Fault]:
    def stands_for(ours: Node, node: Node) -> bool:
        is_its_wrapper = node.id in ours.holds and not ours.is_interactive
        leads_there_too = bool(node.href) and ours.href == node.href
        return (
            ours == node or leads_there_too or is_its_wrapper or (ours.nests_with(node) and _fill_one_place(ours, node))
        )

    for node in nodes.values():
        if node.is_interactive and node.in_view and not any(stands_for(ours, node) for ours in listed.values()):
            yield MISSED, f'Chrome has {node.role or "an element"} "{node.name}"', node


def _fill_one_place(one: Node, other: Node) -> bool:
    return min(one.area, other.area) > max(one.area, other.area) / 2


def _twice(listed: Listed) -> Iterator[Fault]:
    for (line, node), (other_line, other) in combinations(listed.items(), 2):
        if node == other or (node.nests_with(other) and (line.name == other_line.name or _fill_one_place(node, other))):
            yield TWICE, f"{line.text} | {other_line.text}", other


def _badly_named(listed: Listed) -> Iterator[Fault]:
    first_with_text: dict[str, Node] = {}
    for line, node in listed.items():
        if not node.in_view and not node.role:
            yield UNSEEN, f"{line.text}: neither in the tree nor under the pointer", node
        if not _do_the_same(first_with_text.setdefault(line.text, node), node):
            yield ALIKE, line.text, node
        ours, chromes = _letters(max(line.name.split("…"), key=len)), _letters(node.name)
        if chromes and not (ours and (ours in chromes or chromes in ours)):
            yield MISNAMED, f'{line.text}: Chrome says "{node.name}"', node
        elif not line.name and _says_only_its_role(line):
            yield NAMELESS, line.text, node


def _says_only_its_role(line: Line) -> bool:
    """A row, a value or a hint in brackets gives the model something to go by."""
    return not re.search(r'["(]', line.text)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
