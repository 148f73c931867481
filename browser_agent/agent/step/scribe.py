"""For checking an answer: noting what code chooses and presses, and each page that it reads on its way."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urljoin

from browser_agent.browser.actions.keyboard import SPELLED
from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.dom.element import Element
from browser_agent.browser.journal import Writing
from browser_agent.browser.page.observing import keep_whole_text
from browser_agent.browser.page.settling import ready
from browser_agent.browser.page.writings import KEYS, note, purpose_of
from browser_agent.browser.session import Browser
from browser_agent.browser.witness import Asked, Witness
from browser_agent.data.table import Table
from browser_agent.errors import ActionFailed
from browser_agent.safety.policy import with_scheme

READING = ("find_all", "PagePredicate._fact", "WebElement.get_attribute")
CHOOSABLE = ("checkbox", "radio", "switch", "option")
# Reading a thousand values off a page that stands still must not keep it a thousand times.
SHORTEST_PAUSE, PAUSE_PER_SECOND_TAKEN = 0.1, 5


class Scribe(Witness):
    """It stands before the run's own witness, which is told of everything as ever."""

    def __init__(self, browser: Browser, other: Witness) -> None:
        self._browser, self._context, self._other = browser, browser.context, other
        self._verb = ""
        self._field: Json | None = None
        self._keys_pressed = ""
        self._kept: tuple[object, ...] = ()
        self._kept_until = 0.0
        self._has_begun = False
        """False until code uses the page. The start page's address is the user's."""

    @contextmanager
    def calling(self, name: str, arguments: dict[str, Any]) -> Iterator[None]:
        outer, self._verb = self._verb, name
        with self._other.calling(name, arguments):
            try:
                self._before(name, arguments)
                yield
                self._after(name, arguments)
            finally:
                self._verb = outer

    def _before(self, name: str, arguments: dict[str, Any]) -> None:
        if name != "press" and self._keys_pressed:
            note(self._browser, self._keys_pressed, self._field)
            self._keys_pressed = ""
        if name == "press":
            self._before_key(str(arguments["key"]))
        elif name == "go_to" and self._has_begun:
            self._note_address(str(arguments["url"]))

    def _after(self, name: str, arguments: dict[str, Any]) -> None:
        if name == "wait_until":
            self._kept = ()
        elif name in READING:
            self._keep_page()
        elif name == "press":
            self._after_key(str(arguments["key"]))

    def _after_key(self, key: str) -> None:
        """An arrow or a letter chooses in a list, and the space bar ticks a box."""
        field, before = purpose_of(self._browser, None), self._field
        if field and before and before["chosen"] and "TAB" not in key.upper() and key != SPELLED["TAB"]:
            note(self._browser, field["chosen"], field)

    def _before_key(self, key: str) -> None:
        self._keep_page(only_if_new=True)
        field, names = purpose_of(self._browser, None), [part.strip().upper() for part in key.split("+")]
        is_chord = bool(KEYS.search(key)) or (len(key) > 1 and names[0].replace("_", "") in SPELLED)
        if self._keys_pressed and (is_chord and names != ["SPACE"]):
            note(self._browser, self._keys_pressed, self._field)
            self._keys_pressed = ""
        if is_chord and len(key) > 1 and key[-1] in "vV":
            note(self._browser, self._browser.clipboard.get("text/plain", ""), field)
        elif not is_chord or names == ["SPACE"]:
            self._keys_pressed += " " if is_chord else key
        self._field = field

    def _note_address(self, address: str) -> None:
        is_relative = self._browser.in_use and address.startswith(("/", "./", "../", "#", "?"))
        with suppress(ValueError):
            url = urljoin(self._browser.tab.url, address) if is_relative else with_scheme(address)
            self._context.journal.wrote(Writing(self._context.secrets.redact(url), "address"))

    def aimed(self, target: Any, found: Any) -> None:
        self._other.aimed(target, found)
        if not isinstance(found, Element):
            return
        if self._verb in ("write", "select") or (self._verb == "click" and found.role in (*CHOOSABLE, "combobox")):
            self._keep_page(only_if_new=True)  # What it shows until now is the site's.
            field = purpose_of(self._browser, found)
            if found.role in CHOOSABLE:
                note(self._browser, found.name, field and field | {"purpose": "choice"})
            self._field = field

    def focused(self, field: Any) -> None:
        self._other.focused(field)
        self._keep_page(only_if_new=True)

    def chose(self, option: str) -> None:
        self._other.chose(option)
        field = self._field if self._verb == "select" else purpose_of(self._browser, None)
        note(self._browser, option, (field or {"subjects": []}) | {"purpose": "choice"})

    def _keep_page(self, only_if_new: bool = False) -> None:
        browser, clock = self._browser, self._context.clock
        with suppress(ActionFailed):  # The verb itself will say what is wrong with the page.
            tab = ready(browser)
            state = (tab.main.document, tab.url, browser.action_began)
            if only_if_new and state[:2] == self._kept[:2]:
                return
            if state != self._kept or clock.elapsed > self._kept_until:
                began = clock.elapsed
                keep_whole_text(browser, tab, is_in_passing=True)
                pause = max(SHORTEST_PAUSE, PAUSE_PER_SECOND_TAKEN * (clock.elapsed - began))
                self._kept, self._kept_until = state, clock.elapsed + pause

    def page_needed(self) -> None:
        self._has_begun = True
        self._other.page_needed()

    def numbered(self, number: int, element: Any) -> None:
        self._other.numbered(number, element)

    def read_words_of(self, predicate: Any, element: Any) -> None:
        self._other.read_words_of(predicate, element)

    def read_rows(self, table: Table) -> None:
        self._other.read_rows(table)

    def requested(self, asked: Asked) -> None:
        self._other.requested(asked)
