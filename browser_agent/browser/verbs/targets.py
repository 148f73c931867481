"""What a verb is aimed at: a label, a predicate or a point."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from browser_agent.browser.actions.pointer import Spot
from browser_agent.browser.dom.element import Element
from browser_agent.browser.page.finding import Query, find
from browser_agent.browser.session import Browser
from browser_agent.browser.verbs.predicates import PagePredicate, WebElement
from browser_agent.errors import ActionFailed

TargetKind = Callable[[str], Query]
"""What a bare string means to a verb."""

CLICKABLE = partial(Query, ("control", "text", "image"), noun="button, link or text")
FIELD = partial(Query, ("field", "combo"), noun="field")
DROPDOWN = partial(Query, ("combo",), noun="dropdown")
FILE_FIELD = partial(Query, ("file",), noun="file field")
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
            return float(self.given[0]), float(self.given[1])
        return self.element()

    def element(self) -> Element:
        given = self.given._predicate if isinstance(self.given, WebElement) else self.given
        if isinstance(given, PagePredicate):
            return given._element()
        if isinstance(given, str) and given.strip():
            return find(self.browser, self.kind(given))
        hint = f"Ref({given})" if isinstance(given, int) else 'a label, Ref(n), or a predicate such as Link("Home")'
        raise ActionFailed(f"{given!r} is not a target. Use {hint}.")

    def outline(self) -> Element:
        element = self.element()
        element.call("reveal", "nearest")
        element.call("outline")
        return element
