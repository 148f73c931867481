"""Finding a target that lasts for an element, and checking that it finds that element and no other."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.cdp.tab import DialogOpen, PageChanged
from browser_agent.browser.dom.element import Element
from browser_agent.browser.dom.geometry import Box, views
from browser_agent.browser.page.finding import Query, contenders
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.browser.verbs.predicates import Ref
from browser_agent.browser.verbs.targets import CLICKABLE, Target, TargetKind
from browser_agent.core.wildcards import ANY, NUMBER
from browser_agent.routines.deeds import Aim, Lasting
from browser_agent.routines.learning.templates import PART, SLOT, Templates, as_node, has_input, slot

# In the order of preference, by the kinds of js/find.js.
MAKERS = {
    "checkbox": "CheckBox",
    "radio": "RadioButton",
    "field": "TextField",
    "combo": "ComboBox",
    "button": "Button",
    "link": "Link",
    "image": "Image",
    "text": "Text",
    "selector": "S",
}
MOST_TRIED = 120
LABELS_TRIED = 8
SEPARATOR = re.compile(r"\s*[-–—·|:,(\[#/]\s*")
BY_POSITION = "Only its position finds this target, so a change to the page can put another there."
PART_OF_BUTTON = "An input's value stood in this button's name. If that was chance, write the name out."
BY_NUMBER = "This target's name holds a number that the task does not give, and that may change."


@dataclass(frozen=True)
class Candidate:
    kind: str | None
    """A key of MAKERS, or None for a bare label."""
    label: str | None
    within: str | None = None
    caveat: str | None = None
    column: str | None = None
    """The heading of the table column that `within` is in."""


class Namer:
    def __init__(self, browser: Browser, templates: Templates) -> None:
        self._browser, self.templates = browser, templates
        self.files = browser.context.files
        self.refs: dict[int, Lasting] = {}
        self._named: dict[int, Element] = {}

    def aim(self, target: Target, found: Element | tuple[float, float]) -> Aim:
        aim = Aim(target.given, is_exact=False)
        with suppress(PageChanged, DialogOpen):
            element = found if isinstance(found, Element) else self._at(*found)
            if element is None:
                return aim
            portrait = element.call("portrait")
            aim.role, aim.name, aim.was_ticked = element.role, element.name, portrait["checked"]
            known = self.refs.get(target.given._number) if isinstance(target.given, Ref) else None
            aim.lasting = known or self._first_that_fits(element, self._candidates(portrait), target.kind)
            query = target.query
            aim.is_exact = self._finds(query, element) if query else not isinstance(target.given, Ref | tuple)
        return aim

    def number(self, number: int, element: Element) -> None:
        with suppress(PageChanged, DialogOpen):
            if self._named.get(number) != element:
                self._named[number] = element
                if lasting := self._first_that_fits(element, self._candidates(element.call("portrait")), CLICKABLE):
                    self.refs[number] = lasting

    def empty_field(self, field: Element) -> Lasting | None:
        """Writing into it by name does the same as typing where the focus is."""
        with suppress(PageChanged, DialogOpen):
            portrait = field.call("portrait")
            if "field" in portrait["kinds"] and not field.facts["text"] and not field.call("catchesKeys"):
                lasting = self._first_that_fits(field, self._candidates(portrait), CLICKABLE)
                return lasting if lasting and not lasting.caveat else None
        return None

    def note_read(self, predicate: object, element: Element) -> None:
        """Words that are read must not be what the element is found by."""
        if not isinstance(predicate, Ref):
            return
        with suppress(PageChanged, DialogOpen):
            portrait = element.call("portrait")
            if not {"field", "combo"} & set(portrait["kinds"]):
                candidates = (c for c in self._candidates(portrait) if c.kind and _ignores_own_words(c))
                if lasting := self._first_that_fits(element, candidates, CLICKABLE):
                    self.refs[predicate._number] = lasting

    def _at(self, x: float, y: float) -> Element | None:
        for view in reversed(views(ready(self._browser))):
            if view.visible.within(Box(x, y, 1, 1)).area:
                found = view.frame.call("meantByPoint", *view.from_screen(Box(x, y, 0, 0))[:2])
                return Element.described(view.frame, found) if found else None
        return None

    def _first_that_fits(self, element: Element, candidates: Iterator[Candidate], bare: TargetKind) -> Lasting | None:
        every = list(dict.fromkeys(candidates))
        for candidate in [*islice(every, MOST_TRIED), *every[MOST_TRIED:][-1:]]:
            label, within = (t and self.templates.filled(t) for t in (candidate.label, candidate.within))
            query = Query((candidate.kind,), label, "target") if candidate.kind else bare(label or "")
            if self._finds(replace(query, within=within, column=candidate.column), element):
                return Lasting(_as_call(candidate), label or "", within or "", candidate.caveat)
        return None

    def _finds(self, query: Query, element: Element) -> bool:
        found = contenders(self._browser, query)
        return len(found) == 1 and found[0].frame is element.frame and element.call("doesTheSame", found[0].id)

    def _candidates(self, portrait: Json) -> Iterator[Candidate]:
        """Best first. An input's value may also stand in another column of another record's row."""
        columns = {
            slot(name): heading for words, heading in portrait["columns"] if (name := self.templates.input_named(words))
        }
        for candidate in self._in_any_column(portrait):
            if candidate.within in columns:
                yield replace(candidate, column=columns[candidate.within])
            yield candidate

    def _in_any_column(self, portrait: Json) -> Iterator[Candidate]:
        templates = self.templates
        kind = next((kind for kind in MAKERS if kind in portrait["kinds"]), None)
        kinds: list[str | None] = [kind] if kind else [None, "text"] if portrait["role"] else ["text"]
        if "file" in portrait["kinds"]:
            kinds = [None]
        names = [name for name in portrait["names"][:3] if "{{" not in name]
        rows = [slot(name) for name in map(templates.input_named, portrait["rowWords"]) if name]
        by_input = list(self._by_input(portrait, kinds, names, rows))
        fixed = [label for name in names for label in self._fixed_labels(name, portrait)]
        yield from by_input
        for row in rows:
            # A link that has a name of its own in each row is named after that row's data.
            is_data = kind == "link" and portrait["peers"] and not set(names) & set(portrait["peers"])
            yield from (Candidate(each, label, row) for label in fixed for each in kinds if each and not is_data)
            if kind:
                yield Candidate(kind, None, row)
            yield from (Candidate("selector", selector, row) for selector in portrait["selectorsInRow"])
        scopes = self._scopes(portrait["labels"])
        named = [Candidate(each, label) for label in fixed for each in kinds]
        yield from named
        for scope in scopes:
            yield from (replace(each, within=scope) for each in [*by_input, *named] if each.kind and not each.within)
        # A widget with no name outlasts its ids: by the label beside it, or as the search box of an open list.
        if by_role := portrait["roleSelector"]:
            for scope in scopes[:2]:
                yield from ([Candidate(kind, None, scope)] if kind else [])
                yield Candidate("selector", by_role, scope)
            if portrait["hasFocus"] and portrait["role"] == "searchbox":
                yield Candidate("selector", by_role)
        yield from (
            Candidate("selector", selector) for selector in portrait["selectors"] if "=" in selector or "#" in selector
        )
        for scope in scopes[:3]:
            if kind:
                yield Candidate(kind, None, scope)
            yield from (Candidate("selector", selector, scope) for selector in portrait["selectors"][:4])
        yield from (Candidate("selector", selector) for selector in portrait["selectors"])
        yield from (Candidate(each, name, caveat=BY_NUMBER) for name in names if name not in fixed for each in kinds)
        yield Candidate("selector", portrait["path"], caveat=BY_POSITION)

    def _by_input(
        self, portrait: Json, kinds: list[str | None], names: list[str], rows: list[str]
    ) -> Iterator[Candidate]:
        templates, peers = self.templates, portrait["peers"]
        is_link_like = not {"button", "field", "combo", "checkbox", "radio"} & set(portrait["kinds"])
        for name in names:
            if whole := templates.input_named(name):
                yield from (Candidate(kind, slot(whole)) for kind in kinds)
        for whole in filter(None, map(templates.input_named, portrait["pieces"] if is_link_like else [])):
            yield Candidate("text", slot(whole))
        for name in names:
            template = templates.of_label(name, any_case=is_link_like and bool(portrait["rowWords"]))
            if not has_input(template) or SLOT.fullmatch(template):
                continue
            start, *_, end = PART.split(template)
            core = template[len(start) : len(template) - len(end)]
            is_end_fixed = not re.search(r"\w", end) or any(peer.endswith(end) for peer in peers)
            is_start_fixed = not (peers and start[-1:] == " ") or any(peer.startswith(start) for peer in peers)
            labels: list[tuple[str, str | None]] = []
            if rows and not is_end_fixed:
                labels.append((f"{start}{core}{ANY}", rows[0]))
            if is_link_like and not is_end_fixed and not start and (gap := SEPARATOR.match(end)):
                labels.append((f"{core}{gap[0]}{ANY}", None))
            elif is_link_like and peers and not (is_start_fixed and is_end_fixed):
                labels.append((f"{start if is_start_fixed else ANY}{core}{end if is_end_fixed else ANY}", None))
            labels.append((templates.with_any_number(template), None))
            caveat = PART_OF_BUTTON if "button" in portrait["kinds"] and not portrait["rowWords"] else None
            yield from (
                Candidate(kind, label, row, caveat) for label, row in labels for kind in kinds if kind or not row
            )

    def _fixed_labels(self, name: str, portrait: Json) -> Iterator[str]:
        if has_input(self.templates.of_label(name)):
            return
        general = self.templates.with_any_number(name)
        if general != name and portrait["withoutBadge"]:
            yield portrait["withoutBadge"]
        if general.replace(NUMBER, "").strip("#() "):
            yield general

    def _scopes(self, labels: list[str]) -> list[str]:
        templates = self.templates
        general = {label: templates.of_label(label) for label in labels if "{{" not in label}
        lasting = [label for label, template in general.items() if templates.with_any_number(template) == template]
        lasting.sort(key=lambda label: not (has_input(general[label]) or templates.is_in_task(label)))
        return [general[label] for label in lasting[:LABELS_TRIED]]


def _ignores_own_words(candidate: Candidate) -> bool:
    return candidate.kind == "selector" or candidate.label is None or has_input(candidate.label)


def _as_call(candidate: Candidate) -> ast.expr:
    label = [as_node(candidate.label)] if candidate.label is not None else []
    if candidate.kind is None:
        return label[0]
    row = as_node(candidate.within or "")
    row = ast.Dict([ast.Constant(candidate.column)], [row]) if candidate.column else row
    within = [ast.keyword("within", row)] if candidate.within else []
    return ast.Call(ast.Name(MAKERS[candidate.kind]), label, within)
