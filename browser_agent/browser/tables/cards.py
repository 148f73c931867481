"""Columns for repeated cards: the fields that stand in the same place, under the page's own word for them."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from browser_agent.browser.tables.columns import Column, as_table
from browser_agent.browser.tables.drawn import Cell, Row, Step
from browser_agent.browser.tables.known_lists import KnownList, known_among
from browser_agent.browser.tables.layout import EMPTY
from browser_agent.browser.tables.limits import check_size
from browser_agent.data.table import Table, unique_names

# Classes that say how a thing looks, or that a build has made up.
ONLY_LOOKS = re.compile(
    r"(tw-|gt-|css-|sc-|jsx-|svelte-|ng-|js-|is-|has-|u-|Mui|_).*|.*[:\[/].*|.*\d.*[a-zA-Z].*|(?!id$)-?[a-z]{1,2}(-.*)?"
    r"|(text|font|bg|border|rounded|shadow|gap|space|col|row|grid|items|justify|align|self|leading|tracking|max|min"
    r"|overflow|line|float|pull|btn|color|opacity|whitespace|shrink|grow|flex(?!-item))(-.*)?"
)
FILLER = re.compile(
    "card|item|product|result|list|entry|tile|flex|block|inline|inner|outer|wrapper|wrap|container|content|body|main"
    "|header|footer|left|right|top|bottom|leading|trailing|small|large|big|tiny|mini|muted|bold|light|dark|gr[ae]y"
    "|red|green|blue|primary|secondary|truncate|ellipsis|relative|absolute|links?|toolbar|text|value|info|meta|details|media"
    "|group|box|middle|center|nowrap|uppercase|italic|underline|root|reference|internal|external|pre|color"
)
BY_TAG = {"time": "time", "relative-time": "time", "button": "button", "address": "address"}
PICTURES = {"img": "image", "svg": "icon"}
WRAPPERS = frozenset({"a", "b", "strong", "em", "i", "span", "font"})
LISTED = frozenset({"a", "li", "span"})
STEPS_NAMING = 3
MOST_COLUMNS = 40

Place = tuple[tuple[str, int], ...]
"""From the card down: each element's kind, and which of its siblings of that kind it is."""


@dataclass
class Slot:
    name: str
    cells: dict[int, list[Cell]] = field(default_factory=lambda: defaultdict(list))
    """By card."""
    marks: Counter[Hashable] = field(default_factory=Counter)


def table_of(cards: list[Row], links: bool, earlier: list[KnownList]) -> Table:
    """`earlier` are the lists of such cards that have been read. Another page of one gets its keys."""
    fields = [row.cells for row in cards if row.cells]
    labels = Counter(label for card in fields for label in {cell.as_labelled[0] for cell in card if cell.as_labelled})
    common = {label for label, count in labels.items() if count > 1 and count * 4 >= len(fields)}
    fields = [[_with_label(cell, common) for cell in card if cell.box != "selects"] for card in fields]
    without_value = {f"{cell.label}:" for card in fields for cell in card if cell.label}
    fields = [[cell for cell in card if cell.label or cell.text not in without_value] for card in fields]
    places = _places(fields)
    keys = [
        [cell.label or place for cell, place in zip(*card, strict=True)] for card in zip(fields, places, strict=True)
    ]
    uses = Counter(key for card in keys for key in dict.fromkeys(card))
    kept = {key for key, _ in uses.most_common(MOST_COLUMNS)}
    slots: dict[Place | str, Slot] = {}
    order: list[Place | str] = []
    others = Slot("other")
    for number, card in enumerate(fields):
        position = 0
        for cell, key, mark in zip(card, keys[number], _marks_of(card), strict=True):
            if key not in kept:
                others.cells[number].append(cell._replace(text=f"{cell.label}: {cell.text}") if cell.label else cell)
                continue
            if key not in slots:
                slots[key] = Slot(cell.label or _name_of(_with_kinds_first(cell, key)))
                order.insert(position, key)
            slots[key].cells[number].append(cell)
            slots[key].marks[mark] += 1
            position = order.index(key) + 1
    check_size(len(fields), len(slots))
    columns = _columns_of([*(slots[key] for key in order), others], len(fields), links, earlier)
    remarks = (
        ['The items have little in common, so their rarer fields are together in "other".'] if others.cells else []
    )
    return as_table(columns, links, remarks)


def _columns_of(slots: list[Slot], length: int, links: bool, earlier: list[KnownList]) -> list[Column]:
    filled = [(slot, [_together(slot.cells.get(number, [])) for number in range(length)]) for slot in slots]
    if not (filled := [(slot, cells) for slot, cells in filled if _says_something(cells, links)]):
        return []
    marks = [slot.marks or Counter([slot.name]) for slot, _ in filled]
    known = known_among(earlier, marks)
    wishes = [slot.name for slot, _ in filled]
    names = known.name(list(zip(wishes if known.order else unique_names(wishes), marks, strict=True)))
    by_name = dict(zip(names, (cells for _, cells in filled), strict=True))
    return [Column(name, by_name.get(name, [EMPTY] * length)) for name in known.order]


def _marks_of(card: list[Cell]) -> list[Hashable]:
    """Unlike a place, a mark does not depend on what the page's other cards hold."""
    seen = Counter[Hashable]()
    marks: list[Hashable] = []
    for cell in card:
        markup = cell.label or tuple((tag, *classes) for tag, classes, _ in _steps_of(cell))
        marks.append((markup, seen[markup]))
        seen[markup] += 1
    return marks


def _with_label(cell: Cell, common: set[str]) -> Cell:
    if cell.as_labelled and cell.as_labelled[0] in common:
        return cell._replace(label=cell.as_labelled[0], text=cell.as_labelled[1])
    return cell


def _steps_of(cell: Cell) -> list[Step]:
    """Without a last bare link or emphasis, which only some cards may have."""
    steps = list(cell.path or [])
    while (
        len(steps) > 1
        and not steps[-1][1]
        and (steps[-1][0] == "ins" or (steps[-1][0] in WRAPPERS and not steps[-1][2]))
    ):
        steps.pop()
    return steps


def _places(cards: list[list[Cell]]) -> list[list[Place]]:
    """Worked out a level at a time, since what tells siblings apart shows only over all the cards."""
    paths = [[[] if cell.label else _steps_of(cell) for cell in card] for card in cards]
    places: list[list[Place]] = [[() for _ in card] for card in cards]
    for depth in range(max((len(path) for card in paths for path in card), default=0)):
        # For each place and kind of child: the children that each element in that place has.
        families: dict[tuple[Place, str], dict[tuple[int, ...], dict[int, Step]]] = defaultdict(
            lambda: defaultdict(dict)
        )
        members = []
        uses = Counter(name for card in paths for path in card if depth < len(path) for name in path[depth][1])
        # Of an element's classes, one that others have too says what it is. The rest say what state it is in.
        merit = {name: (bool(_meaning_of(name)), count) for name, count in uses.items()}
        for number, card in enumerate(paths):
            for index, path in enumerate(card):
                if depth < len(path):
                    tag, classes, order = path[depth]
                    family = (
                        places[number][index],
                        "h" if tag == "h" else max(classes, key=merit.__getitem__, default=tag),
                    )
                    parent = (number, *(step[2] for step in path[:depth]))
                    families[family][parent][order] = path[depth]
                    members.append((number, index, family, parent, order))
        told_apart = {family: _told_apart(family[1], parents) for family, parents in families.items()}
        for number, index, family, parent, order in members:
            places[number][index] += (told_apart[family][parent][order],)
    return places


def _told_apart(
    kind: str, parents: dict[tuple[int, ...], dict[int, Step]]
) -> dict[tuple[int, ...], dict[int, tuple[str, int]]]:
    """Siblings of one kind differ by their other classes or their order, unless they are a list, as of tags."""
    broods = [[" ".join(classes) for _, classes, _ in children.values()] for children in parents.values()]
    differ_by_class = any(len(set(brood)) > 1 for brood in broods)
    tags = {tag for children in parents.values() for tag, _, _ in children.values()}
    is_list = tags <= LISTED and len(set(map(len, broods))) > 1 and (kind != "span" or max(map(len, broods)) > 3)
    if is_list and differ_by_class:
        is_list = not all(len(set(brood)) == len(brood) for brood in broods) or bool(
            re.search("tag|label|badge|chip", kind)
        )
    result = {}
    for (parent, children), brood in zip(parents.items(), broods, strict=True):
        seen = Counter[str]()
        result[parent] = dict.fromkeys(children, (kind, 0))
        for order, classes in zip(children, brood, strict=True):
            if not is_list:
                name = classes if differ_by_class else kind
                result[parent][order] = name, seen[name]
                seen[name] += 1
    return result


def _with_kinds_first(cell: Cell, place: Place | str) -> list[Step]:
    kinds = {step[0] for step in place}
    return [
        (tag, sorted(classes, key=lambda name: name not in kinds), order) for tag, classes, order in cell.path or []
    ]


def _name_of(path: list[Step]) -> str:
    if path and path[-1][0] in ("del", "s"):
        return f"old {_name_of(path[:-1])}"
    if path and path[-1][0] in PICTURES:
        return PICTURES[path[-1][0]]
    heading = next((depth for depth, (tag, _, _) in enumerate(path) if tag == "h"), None)
    if heading is not None:
        return next(filter(None, (_meaning_of(name) for step in path[heading + 1 :] for name in step[1])), "title")
    for tag, classes, _ in reversed(path[-STEPS_NAMING:]):
        # The plainest, since the others mostly name the component.
        if name := min(
            filter(None, map(_meaning_of, classes)), key=lambda words: words.count(" "), default=BY_TAG.get(tag)
        ):
            return name
    return "text"


def _meaning_of(class_name: str) -> str:
    """`product-card__price--sale` and `Card_price__x7Yz2` both mean "price"."""
    name = re.sub(r"^[A-Z][A-Za-z]*_([A-Za-z]+)__[\w-]+$", r"\1", class_name).partition("--")[0].rpartition("__")[2]
    if ONLY_LOOKS.fullmatch(name):
        return ""
    words = re.sub(r"([a-z])([A-Z])", r"\1 \2", name).lower().replace("-", " ").replace("_", " ").split()
    return " ".join(word for word in words if not FILLER.fullmatch(word))


def _together(cells: list[Cell]) -> Cell:
    if len(cells) < 2:
        return cells[0] if cells else EMPTY
    return Cell(
        ", ".join(cell.text for cell in cells if cell.text), next((cell.link for cell in cells if cell.link), "")
    )


def _says_something(cells: list[Cell], links: bool) -> bool:
    if all(cell.box and cell.text == "unchecked" for cell in cells):
        return False
    return any(cell.text or (links and cell.link) for cell in cells)
