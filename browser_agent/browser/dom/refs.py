"""The numbers by which the model names controls. A number is never given to a second element."""

import itertools

from browser_agent.browser.cdp.tab import PageChanged, Tab
from browser_agent.browser.dom.element import Element
from browser_agent.browser.events import Did
from browser_agent.errors import NotFound

MOST_REMEMBERED = 3000


class Refs:
    def __init__(self) -> None:
        self._next = itertools.count(1)
        self._numbers: dict[Element, int] = {}
        self._elements: dict[int, Element] = {}
        self._latest: list[Element] = []
        self.recorded: dict[int, str] = {}
        """On a replay: what each number meant when the reply was written."""

    def number(self, elements: list[Element]) -> list[int]:
        """The numbers for the controls of a new observation."""
        for number, known in list(self._elements.items()):
            if not known.document_is_open or len(self._elements) > MOST_REMEMBERED:
                del self._numbers[known], self._elements[number]
        for element in elements:
            number = self._numbers.get(element) or next(self._next)
            self._numbers[element], self._elements[number] = number, element
        self._latest = elements
        return [self._numbers[element] for element in elements]

    def resolve(self, number: int, tab: Tab) -> Element:
        element = self._elements.get(number)
        if (meant := self.recorded.get(number)) and not (element and self._describe(element) == meant):
            # One control more or less on the way shifts every later number.
            element = next((other for other in self._latest if self._describe(other) == meant), None)
            if element is None:
                raise NotFound(f"Ref({number}) was the {meant}, which is not in view now.")
        if element is None or element.frame.tab is not tab:
            raise NotFound(f"Ref({number}) is not a control of this page. Use a number from the latest observation.")
        try:
            row = element.row and element.call("row")
            now = Element.described(element.frame, element.call("describe") | {"row": row})
        except PageChanged:
            raise NotFound(f"Ref({number}) is stale: the {element} is gone. Use the latest observation.") from None
        if (now.name, now.row) != (element.name, element.row) and not _is_still_the_same(element, now):
            # Lists often reuse one element for different items.
            raise NotFound(
                f"Ref({number}) is stale: it was the {element} and is now the {now}. Use the latest observation."
            )
        tab.context.journal.refs_used[number] = self._describe(element)
        return element

    def _describe(self, element: Element) -> str:
        namesakes = [other for other in self._latest if str(other) == str(element)]
        return f"{element} #{namesakes.index(element) + 1}" if element in namesakes[1:] else str(element)


def _is_still_the_same(then: Element, now: Element) -> bool:
    """A hint beside a bare field may come and go, and typing may turn "Close" into "Close with comment"."""
    context = now.frame.tab.context
    if not context.rules.names_as_seen:
        return False
    done = [event.action for event in context.journal.events if isinstance(event, Did)]
    is_reworded = now.role == "button" and then.row == now.row and then.name.split()[:1] == now.name.split()[:1]
    return (is_reworded and done[-1:] == ["write"]) or bool(now.call("isLoneBareField"))
