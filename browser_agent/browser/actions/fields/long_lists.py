"""Finding an option in a drawn list, which may fetch its options as one types, or draw only the rows in view."""

from contextlib import suppress

from browser_agent.browser import events
from browser_agent.browser.actions import keyboard, pointer
from browser_agent.browser.actions.choosing import listed
from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.cdp.tab import DialogOpen, PageChanged
from browser_agent.browser.dom.element import Element
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.errors import ActionFailed, NotFound

# Left of the step's time when the search of a very long list is given up.
MARGIN_SECONDS = 2


class OptionSearch:
    def __init__(self, browser: Browser, box: Element, value: str) -> None:
        self._browser, self._box, self._value = browser, box, value
        self._seen: dict[str, None] = {}
        self._starting_so: dict[str, None] = {}
        """The options that only begin with the wanted words."""

    def offer(self) -> Json | None:
        """None while no list is open."""
        ready(self._browser)
        offer: Json | None = self._box.call("offerOf", self._value)
        if offer:
            self._seen |= dict.fromkeys(offer["names"])
            self._starting_so |= dict.fromkeys(fit["name"] for fit in offer["fits"] if not fit["isWhole"])
        return offer

    def open(self) -> bool:
        """Whether there is then a list that can be searched."""
        if not ((offer := self.offer()) and offer["names"]):
            self._click(lambda: self._box)
        return self.offer() is not None

    def _click(self, locate: pointer.Locate) -> None:
        """Told as part of the choice."""
        journal = self._browser.context.journal
        position = len(journal.events)
        pointer.click(self._browser, locate)
        journal.withdraw(lambda event: isinstance(event, events.Did), since=position)

    def choose(self) -> None:
        context = self._browser.context
        fits = self._whole_fits()
        if not fits and self._box.call("showsAsChosen", self._value):
            self._finish(self._value)
            return
        if not fits and len(self._starting_so) == 1 and not context.is_exact:
            fits = OptionSearch(self._browser, self._box, next(iter(self._starting_so)))._whole_fits()
        if not fits:
            several = len(self._starting_so) > 1
            problem, names = (
                ("the start of several options", self._starting_so) if several else ("not an option", self._seen)
            )
            likeliest_first = sorted(names, key=lambda name: self._value.lower() not in name.lower())
            offer = f"It shows {listed(likeliest_first)}." if names else "It shows none."
            raise NotFound(f'"{self._value}" is {problem} in the {self._box}. {offer}')
        if len(fits) > 1 and context.is_exact:
            raise NotFound(f'"{self._value}" is the name of several options in the {self._box}.')
        if len(fits) > 1:
            context.journal.add(events.SeveralFit(self._value, len(fits)))
        context.witness.chose(fits[0]["name"])
        if not fits[0]["isChosen"]:
            self._click(lambda: self._located(fits[0]))
        self._finish(fits[0]["name"])

    def _finish(self, name: str) -> None:
        journal = self._browser.context.journal
        position = len(journal.events)
        with suppress(DialogOpen, PageChanged):  # The choice may have sent the form.
            ready(self._browser)
            if self._box.call("lacksChoice", name):
                raise ActionFailed(f'The {self._box} did not take "{name}", though it was clicked.')
            if self._box.call("closeList"):
                self._browser.begin_action()
        journal.add(events.Did("choose", f"the {self._box}", name), position)

    def _located(self, fit: Json) -> Element:
        """Anew each time, since such a list reuses and redraws its rows."""
        offer = self._box.call("offerOf", fit["name"])
        if not (offer and offer["fits"]):
            raise NotFound(f'The option "{fit["name"]}" has left the {self._box}. Look at the page again.')
        return Element.described(self._box.frame, offer["fits"][0])

    def _whole_fits(self) -> list[Json]:
        offer = self.offer()
        if offer is None or (fits := _whole(offer)):
            return fits if offer else []
        if offer["search"]:
            field = Element.described(self._box.frame, offer["search"])
            self._search_for(field, self._value)
            if (fits := self._scroll_through()) or self._starting_so:
                return fits
            # The site may search by other words than those that it shows.
            self._search_for(field, "")
        return self._scroll_through()

    def _search_for(self, field: Element, words: str) -> None:
        self._browser.begin_action()
        field.call("focus", True)
        if words:
            keyboard.type_text(field.frame.tab, words)
        else:
            keyboard.delete_selection(field.frame.tab)

    def _scroll_through(self) -> list[Json]:
        offer, is_first = self.offer(), True
        while offer and not _whole(offer) and offer["scrolls"]:
            if self._browser.context.clock.step_seconds_left < MARGIN_SECONDS:
                raise ActionFailed(
                    f'"{self._value}" is not among the first {len(self._seen):,} options of the {self._box}, '
                    "and there was no time for the rest. Hover over the list, and scroll to it."
                )
            known = len(self._seen)
            moved = self._box.call("turnList", is_first) or is_first
            offer, is_first = self.offer(), False
            if not moved and len(self._seen) == known:
                self._browser.begin_action()  # Its end may have set the next options loading.
                offer = self.offer()
                if len(self._seen) == known:
                    break
        return _whole(offer) if offer else []


def _whole(offer: Json) -> list[Json]:
    return [fit for fit in offer["fits"] if fit["isWhole"]]
