"""What a run knows of the lists that it has read, so that their later pages are read alike.

Alone, a page that lacks a field would give its key to the next field, and a last page of one item would be no list.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import chain, count
from typing import NamedTuple
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.session import Browser
from browser_agent.browser.witness import Witness

PAGE_NUMBER = re.compile(r"(/(page|p)[/_-]?\d+|/index)?(\.\w+)?/?$")


class LastList(NamedTuple):
    pattern: Json
    """For js/table_items.js."""
    prominence: float
    """Of its fullest page, if it was the main list."""


@dataclass
class KnownList:
    names: dict[Hashable, str] = field(default_factory=dict)
    """The column of each mark. A mark is what tells a field from the others of its card, on any page."""
    order: list[str] = field(default_factory=list)

    def shared_with(self, columns: list[Counter[Hashable]]) -> int:
        """How many of these columns it has, or 0 if they are those of some other list."""
        shared = sum(not marks.keys().isdisjoint(self.names) for marks in columns)
        return shared if shared * 2 >= len(columns) and shared * 3 > len(self.order) else 0

    def name(self, columns: list[tuple[str, Counter[Hashable]]]) -> list[str]:
        """Each column comes with the name that it would like, and how often each mark is in it."""
        votes = Counter[tuple[int, str]]()
        for index, (_, marks) in enumerate(columns):
            for mark in marks.keys() & self.names.keys():
                votes[index, self.names[mark]] += marks[mark]
        given: dict[int, str] = {}
        for index, name in sorted(votes, key=lambda pair: (-votes[pair], pair)):
            if index not in given and name not in given.values():
                given[index] = name
        for index, (wish, marks) in enumerate(columns):
            if index not in given:
                choices = chain([wish], (f"{wish} {number}" for number in count(2)))
                given[index] = next(name for name in choices if name not in self.order)
                self.order.append(given[index])
            self.names = dict.fromkeys(marks, given[index]) | self.names
        return [given[index] for index in range(len(columns))]


@dataclass
class ListsRead:
    """On one host."""

    by_item: dict[str, list[KnownList]] = field(default_factory=lambda: defaultdict(list))
    by_path: dict[str, LastList] = field(default_factory=dict)


# A witness lasts for one run, so the keys of a run never depend on the runs before it.
_BY_RUN: WeakKeyDictionary[Witness, dict[str, ListsRead]] = WeakKeyDictionary()


def lists_read(browser: Browser) -> tuple[ListsRead, str]:
    """With the path that the open page shares with the other pages of its list."""
    address = urlsplit(browser.tab.url)
    hosts = _BY_RUN.setdefault(browser.context.witness, defaultdict(ListsRead))
    return hosts[address.netloc], PAGE_NUMBER.sub("", address.path)


def known_among(lists: list[KnownList], columns: list[Counter[Hashable]]) -> KnownList:
    """The one that has these columns. If none has, a new one is added."""
    known = max(lists, key=lambda each: each.shared_with(columns), default=None)
    if known is None or not known.shared_with(columns):
        lists.append(known := KnownList())
    return known
