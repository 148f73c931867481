"""Helium's predicates (`Text`, `Link`, `Button`, …), answered by our finder.

Generated code holds these objects, and can read every name on them that has no leading underscore.
"""

import copy
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, ClassVar, Concatenate, ParamSpec, Self, TypeVar

from browser_agent.browser.actions import dialogs, pointer
from browser_agent.browser.actions.fields import typing_in
from browser_agent.browser.cdp.tab import PageChanged, Tab
from browser_agent.browser.dom.element import Element
from browser_agent.browser.dom.geometry import Box
from browser_agent.browser.page.content.editors import whole_text_of
from browser_agent.browser.page.finding import Query, find, find_all, find_to_act_on
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.browser.verbs.acting import acting
from browser_agent.browser.verbs.selenium_elements import adopt, is_selenium_element
from browser_agent.core.imports import preload
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed, NotFound

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
Owner = TypeVar("Owner", bound="Predicate | WebElement")


def _uses_page(
    method: Callable[Concatenate[Owner, Arguments], Value],
) -> Callable[Concatenate[Owner, Arguments], Value]:
    @wraps(method)
    def call(self: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        with acting(self._browser), self._browser.context.witness.calling(method.__qualname__, {"self": self}):
            return method(self, *args, **kwargs)

    return call


def for_browser(kind: type, browser: Browser) -> type:
    return type(kind.__name__, (kind,), {"_browser": browser, "__doc__": kind.__doc__})


def point_class() -> Any:
    """Helium's own, so that a point can be handed to real Helium inside a user's tool."""
    preload("helium")
    import helium

    return helium.Point


class Predicate:
    _browser: ClassVar[Browser]
    """Set by `for_browser`."""

    @_uses_page
    def exists(self) -> bool:
        found = self._is_there()
        if found:
            self._browser.context.journal.found.append(repr(self))
        return found

    def _is_there(self) -> bool:
        return bool(self._all())

    def _all(self) -> list[Self]:
        raise NotImplementedError


class PagePredicate(Predicate):
    _kinds: ClassVar[tuple[str, ...]]
    _noun: ClassVar[str]
    _bound: Element | None = None

    def _describe(self, text: object, below: Any, to_right_of: Any, above: Any, to_left_of: Any, within: Any) -> None:
        if within is not None and not self._browser.context.rules.finds_within_rows:
            raise TypeError(f"{type(self).__name__}() got an unexpected keyword argument 'within'")
        column = None
        if isinstance(within, dict) and len(within) == 1:
            ((column, within),) = within.items()
        if not isinstance(within, str | int | None):
            raise ActionFailed(f"within takes the words of a row or a section, not {within!r}.")
        places = {"below": below, "to_right_of": to_right_of, "above": above, "to_left_of": to_left_of}
        anchors = {place: self._anchor(anchor) for place, anchor in places.items() if anchor is not None}
        self._query = Query(
            self._kinds,
            None if text is None else str(text),
            self._noun,
            anchors,
            within=None if within is None else str(within),
            column=column and str(column),
        )

    def _anchor(self, anchor: object) -> tuple[str, Any]:
        if isinstance(anchor, str):
            return f'"{anchor}"', partial(_boxes, self._browser, Query(("text",), anchor, "text"))
        if is_selenium_element(anchor):
            return "the Selenium element", lambda _: [adopt(self._browser, anchor).box]
        if not isinstance(anchor, PagePredicate):
            raise ActionFailed(f"A relative position takes a text or an element, not {anchor!r}.")
        return repr(anchor), anchor._boxes

    def _boxes(self, exactly: bool) -> list[Box]:
        return [self._bound.box] if self._bound else _boxes(self._browser, self._query, exactly)

    @property
    def _search(self) -> Query | None:
        return None if self._bound else self._query

    def _element_to_act_on(self) -> Element:
        return find_to_act_on(self._browser, self._search) if self._search else self._element()

    def _element(self) -> Element:
        return self._bound or find(self._browser, self._query)

    def _all(self) -> list[Self]:
        try:
            if self._bound:
                return [self] if self._bound.call("isShown") else []
            return [self._bind(match.element) for match in find_all(self._browser, self._query, ranked=False)]
        except PageChanged:
            return []

    def _is_there(self) -> bool:
        if self._search is None:
            return super()._is_there()
        try:
            return bool(find_all(self._browser, self._search, ranked=False, limit=1))
        except PageChanged:
            return False

    def _bind(self, element: Element) -> Self:
        bound = copy.copy(self)
        bound._bound = element
        return bound

    @_uses_page
    def _box(self) -> Box:
        box, units = self._element().box, self._browser.context.units
        return Box(*units.from_pixels(box.x, box.y), *units.from_pixels(box.width, box.height))

    @_uses_page
    def _fact(self, name: str) -> Any:
        element = self._element()
        facts = element.facts
        fact = facts[name]
        if name == "text":
            fact = whole_text_of(element, fact) if facts["mayHoldEditor"] else fact
            self._browser.context.witness.read_words_of(self, element)
        if isinstance(fact, str):
            self._browser.context.journal.found.append(fact)
        return fact

    def __repr__(self) -> str:
        return f"<{self._bound or self._query}>"

    @property
    def x(self) -> int:
        return round(self._box().x)

    @property
    def y(self) -> int:
        return round(self._box().y)

    @property
    def width(self) -> int:
        return round(self._box().width)

    @property
    def height(self) -> int:
        return round(self._box().height)

    @property
    def top_left(self) -> Any:
        return point_class()(self.x, self.y)

    @property
    def value(self) -> str:
        return str(self._fact("text"))

    @property
    def href(self) -> str | None:
        return self._fact("href")  # type: ignore[no-any-return]

    @property
    def options(self) -> list[str]:
        return list(self._fact("options"))

    @property
    @_uses_page
    def web_element(self) -> "WebElement":
        return WebElement(self._bind(self._element()), self._search)

    def is_enabled(self) -> bool:
        return bool(self._fact("enabled"))

    def is_editable(self) -> bool:
        return bool(self._fact("editable"))

    def is_checked(self) -> bool:
        return bool(self._fact("checked"))

    is_selected = is_checked


def _boxes(browser: Browser, query: Query, exactly: bool) -> list[Box]:
    matches = find_all(browser, query, exactly=exactly or query.text in browser.context.inputs)
    # "Row 1" must not also stand for "Row 10".
    return [match.box for match in matches if match.order[0] == matches[0].order[0]]


class WebElement:
    """The part of Selenium's WebElement that models expect, with none of its reach into the driver or the disk."""

    def __init__(self, predicate: PagePredicate, found_by: Query | None = None) -> None:
        self._predicate, self._browser, self._found_by = predicate, predicate._browser, found_by

    def _element(self) -> Element:
        if self._found_by and self._browser.context.is_exact:
            return find_to_act_on(self._browser, self._found_by)
        return self._predicate._element()

    @property
    def text(self) -> str:
        return self._predicate.value

    @property
    def tag_name(self) -> str:
        return str(self._predicate._fact("tag"))

    @_uses_page
    def get_attribute(self, name: str) -> str | None:
        element = self._predicate._element()
        value: str | None = element.call("attribute", str(name))
        return whole_text_of(element, value) if value is not None and name in ("value", "innerText") else value

    def is_displayed(self) -> bool:
        return self._predicate.exists()

    def is_enabled(self) -> bool:
        return self._predicate.is_enabled()

    def is_selected(self) -> bool:
        return self._predicate.is_checked()

    @_uses_page
    def click(self) -> None:
        pointer.click(self._browser, self._element)

    @_uses_page
    def clear(self) -> None:
        typing_in.write(self._browser, "", self._element())

    @_uses_page
    def send_keys(self, *value: str) -> None:
        typing_in.write(self._browser, "".join(value), self._element(), replace=False)


class ByText(PagePredicate):
    def __init__(
        self,
        text: Any = None,
        below: Any = None,
        to_right_of: Any = None,
        above: Any = None,
        to_left_of: Any = None,
        *,
        within: Any = None,
    ) -> None:
        self._describe(text, below, to_right_of, above, to_left_of, within)


class ByLabel(PagePredicate):
    def __init__(
        self,
        label: Any = None,
        below: Any = None,
        to_right_of: Any = None,
        above: Any = None,
        to_left_of: Any = None,
        *,
        within: Any = None,
    ) -> None:
        self._describe(label, below, to_right_of, above, to_left_of, within)


class Text(ByText):
    """A target: text on the page. Like every target it has .exists() and .value."""

    _kinds, _noun = ("text",), "text"


class Link(ByText):
    """A target: a link. It also has .href."""

    _kinds, _noun = ("link",), "link"


class ListItem(ByText):
    """A target: an item of a list."""

    _kinds, _noun = ("item",), "list item"


class Button(ByText):
    """A target: a button."""

    _kinds, _noun = ("button",), "button"


class TextField(ByLabel):
    """A target: a field for text."""

    _kinds, _noun = ("field",), "text field"


class ComboBox(ByLabel):
    """A target: a dropdown. It also has .options."""

    _kinds, _noun = ("combo",), "dropdown"


class CheckBox(ByLabel):
    """A target: a checkbox. It also has .is_checked()."""

    _kinds, _noun = ("checkbox",), "checkbox"


class RadioButton(ByLabel):
    """A target: a radio button. It also has .is_selected()."""

    _kinds, _noun = ("radio",), "radio button"


class Image(PagePredicate):
    """A target: a picture."""

    _kinds, _noun = ("image",), "image"

    def __init__(
        self,
        alt: Any = None,
        below: Any = None,
        to_right_of: Any = None,
        above: Any = None,
        to_left_of: Any = None,
        *,
        within: Any = None,
    ) -> None:
        self._describe(alt, below, to_right_of, above, to_left_of, within)


class S(PagePredicate):
    """A target: what a CSS selector finds."""

    _kinds, _noun = ("selector",), "element for the selector"

    def __init__(
        self,
        selector: str,
        below: Any = None,
        to_right_of: Any = None,
        above: Any = None,
        to_left_of: Any = None,
        *,
        within: Any = None,
    ) -> None:
        self._describe(selector, below, to_right_of, above, to_left_of, within)


class Ref(PagePredicate):
    """A target: a numbered control of the latest observation."""

    def __init__(self, n: int) -> None:
        self._number = int(n)

    def _element(self) -> Element:
        element = self._browser.refs.resolve(self._number, ready(self._browser))
        self._browser.context.witness.numbered(self._number, element)
        return element

    @property
    def _search(self) -> None:
        return None

    def _boxes(self, exactly: bool) -> list[Box]:
        return [self._element().box]

    def _all(self) -> list[Self]:
        try:
            return [self] if self._element().call("isShown") else []
        except NotFound:
            return []

    def __repr__(self) -> str:
        return f"Ref({self._number})"


class Window(Predicate):
    """A tab, for switch_to."""

    def __init__(self, title: str | None = None) -> None:
        self._title = title
        self._bound: Tab | None = None

    def _all(self) -> list[Self]:
        current, wanted = ready(self._browser), (self._title or "").lower()
        tabs = [tab for tab in self._browser.connection.tabs.open if self._bound in (None, tab)]
        fitting = [tab for tab in tabs if tab.title.lower().startswith(wanted)]
        windows = []
        for tab in sorted(fitting, key=lambda tab: (tab.title.lower() != wanted, (tab is current) == bool(wanted))):
            windows.append(copy.copy(self))
            windows[-1]._bound = tab
        return windows

    def _tab(self) -> Tab:
        for window in self._all():
            assert window._bound
            return window._bound
        titles = ", ".join(f'"{one_line(tab.title, 50)}"' for tab in self._browser.connection.tabs.open)
        raise NotFound(f'No tab has the title "{self._title}". The tabs are {titles}.')

    @property
    @_uses_page
    def title(self) -> str:
        return self._tab().title

    @property
    @_uses_page
    def handle(self) -> str:
        return self._tab().id

    def __repr__(self) -> str:
        return f"Window({self.title if self._bound else self._title!r})"


class Alert(Predicate):
    """The open JavaScript dialog. It has .text, .accept() and .dismiss()."""

    def __init__(self, search_text: str | None = None) -> None:
        self._search_text = search_text or ""

    def _all(self) -> list[Self]:
        return [self] if dialogs.open_dialog(self._browser, self._search_text) else []

    @property
    @_uses_page
    def text(self) -> str:
        return dialogs.require_dialog(self._browser, self._search_text).message

    @_uses_page
    def accept(self) -> None:
        dialogs.answer(self._browser, self._search_text, accept=True)

    @_uses_page
    def dismiss(self) -> None:
        dialogs.answer(self._browser, self._search_text, accept=False)

    def __repr__(self) -> str:
        return f"Alert({self._search_text!r})"


PREDICATES = (Text, Link, ListItem, Button, Image, TextField, ComboBox, CheckBox, RadioButton, S, Ref, Window, Alert)
