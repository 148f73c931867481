"""What a verb is aimed at: a label, a predicate or a point."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from browser_agent.browser.actions.pointer import Spot
from browser_agent.browser.cdp.tab import PageChanged
from browser_agent.browser.dom.element import Element
from browser_agent.browser.dom.geometry import wait_for_busy_frames
from browser_agent.browser.page.finding import Match, Query, find_all, find_to_act_on
from browser_agent.browser.session import Browser
from browser_agent.browser.verbs import selenium_elements
from browser_agent.browser.verbs.predicates import PagePredicate, WebElement
from browser_agent.errors import ActionFailed, NotFound

TargetKind = Callable[[str], Query]
"""What a bare string means to a verb."""

CLICKABLE = partial(Query, ("control", "text", "image"), noun="button, link or text")
FIELD = partial(Query, ("field", "combo"), noun="field")
DROPDOWN = partial(Query, ("combo", "picker"), noun="dropdown")
FILE_FIELD = partial(Query, ("file",), noun="file field")
FILE_FIELD_OR_OPENER = partial(Query, ("file", "control", "text", "image"), noun="file field or button")
PICTURE = partial(Query, ("image", "text"), noun="picture or text")


@dataclass(frozen=True)
class Target:
    browser: Browser
    given: object
    kind: TargetKind

    @property
    def is_point(self) -> bool:
        return isinstance(self.given, tuple) and hasattr(self.given, "x")

    def locate(self) -> Element | Spot:
        if isinstance(self.given, tuple) and len(self.given) == 2:
            spot = self.browser.context.units.to_pixels(float(self.given[0]), float(self.given[1]))
            self.browser.context.witness.aimed(self, spot)
            return spot
        return self.element()

    @property
    def query(self) -> Query | None:
        """None unless it is searched for by what it says."""
        if isinstance(self.given, str):
            return self._meaning_of(self.given)
        return self.given._search if isinstance(self.given, PagePredicate) else None

    def _meaning_of(self, label: str) -> Query:
        query = self.kind(label)
        may_click = self.kind is FILE_FIELD and self.browser.context.rules.handles_file_dialogs
        # A field comes first even when it is hidden, or a link with the same words would be clicked.
        return FILE_FIELD_OR_OPENER(label) if may_click and not self._matches(query) else query

    def _matches(self, query: Query) -> list[Match]:
        with suppress(PageChanged):
            return find_all(self.browser, query, limit=1, exactly=self.browser.context.is_exact)
        return []

    def is_there(self) -> bool:
        """Without waiting. False only if it is searched for, and nothing has its whole label."""
        return (query := self.query) is None or any(match.is_whole_label for match in self._matches(query))

    def element(self) -> Element:
        try:
            element = self._find()
        except NotFound:
            if not wait_for_busy_frames(self.browser.tab, self.browser.settings.step_timeout):
                raise
            element = self._find()
        self.browser.context.witness.aimed(self, element)
        return element

    def _find(self) -> Element:
        given = self.given
        if isinstance(given, WebElement):
            return given._element()
        if isinstance(given, PagePredicate):
            return given._element_to_act_on()
        if isinstance(given, str) and given.strip():
            return find_to_act_on(self.browser, self._meaning_of(given))
        if selenium_elements.is_selenium_element(given):
            return selenium_elements.adopt(self.browser, given)
        hint = f"Ref({given})" if isinstance(given, int) else 'a label, Ref(n), or a predicate such as Link("Home")'
        raise ActionFailed(f"{given!r} is not a target. Use {hint}.")

    def outline(self) -> Element:
        element = self.element()
        element.call("reveal", "nearest")
        element.call("outline")
        return element
