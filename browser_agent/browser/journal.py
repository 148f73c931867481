"""What happened in the browser since the last observation."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal

from browser_agent.browser.events import Event, Reaction
from browser_agent.core.images import Picture
from browser_agent.core.text import one_line
from browser_agent.data.table import Table
from browser_agent.results import Mark

MOST_CONSOLE_ERRORS = 20
PICTURES_AT_ONCE = 4


class CellKind(IntEnum):
    """js/cells.js has the same numbers."""

    TEXT = 0
    LABEL = 1
    FIELD = 2
    """What the site has put in a field."""
    CHANGED = 3
    """What a field holds since the agent has changed it."""
    SEARCH = 4
    """What a search box holds."""
    TICK = 5
    CAPTION = 6
    ADDRESS = 7
    """Where a link leads, or a picture comes from."""
    UNSEEN = 8
    """Such as the exact time behind "3 days ago"."""
    WRITTEN_ADDRESS = 9
    REPEATED = 10
    """A table's cell again, in a later row that it reaches down into."""


@dataclass(frozen=True)
class PageRead:
    """A page as js/cells.js gives it."""

    source: str
    title: str
    cells: tuple[tuple[str, int, str, int, int], ...]
    items: tuple[tuple[int, int, int, str, int], ...]
    is_json: bool
    flat_text: str | None = None
    """What quotes are checked against under older rules."""
    frames: tuple[tuple[int, str], ...] = ()
    """The cell at which each frame's words begin, and the frame's address."""


@dataclass(frozen=True)
class Writing:
    """Something that the run typed or chose, or an address that it opened."""

    text: str
    purpose: Literal["entry", "choice", "search", "address"]
    """A site may store an entry or a choice. It only looks up the others."""
    page: str = ""
    subjects: tuple[str, ...] = ()
    """What names the thing that was being edited."""


@dataclass
class Journal:
    redact: Callable[[str], str] = str
    """Applied before a line is shortened, which could cut a secret in half."""
    events: list[Event] = field(default_factory=list)
    acted: bool = False
    """Whether something was done that should change the page."""
    page_reacted: bool = False
    marks: list[Mark] = field(default_factory=list)
    marked_view: bytes | None = None
    """The screenshot that `marks` refer to, if it is not the last observation's."""
    view_moved: bool = False
    """Whether the page has scrolled or changed since that screenshot."""
    found: list[str] = field(default_factory=list)
    """Text that the code looked for and found, which a replay must find again."""
    refs_used: dict[int, str] = field(default_factory=dict)
    pictures: list[Picture] = field(default_factory=list)
    texts: list[tuple[str, str]] = field(default_factory=list)
    """The source and whole text of each file or PDF that was read, when evidence is being kept."""
    tables: list[tuple[str, Table]] = field(default_factory=list)
    """Likewise the source and rows of each table."""
    pages: list[PageRead] = field(default_factory=list)
    writings: list[tuple[Writing, tuple[int, int, int]]] = field(default_factory=list)
    """Each with how many texts, tables and pages had been read before it."""
    _reactions: set[Event] = field(default_factory=set)
    _console_errors: list[str] = field(default_factory=list)
    _console_error_count: int = 0
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def add(self, event: Event, position: int | None = None) -> None:
        """Any thread may call this."""
        with self._lock:
            if isinstance(event, Reaction):
                self.page_reacted = True
                if event in self._reactions:
                    return
                self._reactions.add(event)
            self.events.insert(len(self.events) if position is None else position, event)

    def wrote(self, writing: Writing) -> None:
        self.writings.append((writing, (len(self.texts), len(self.tables), len(self.pages))))

    def withdraw(self, is_unwanted: Callable[[Event], bool], since: int = 0) -> list[Event]:
        """Take out the events that the caller will report itself."""
        with self._lock:
            withdrawn = list(filter(is_unwanted, self.events[since:]))
            self.events[since:] = [event for event in self.events[since:] if not is_unwanted(event)]
            self._reactions.difference_update(withdrawn)
        return withdrawn

    def console_error(self, text: str) -> None:
        self._console_error_count += 1
        if len(self._console_errors) < MOST_CONSOLE_ERRORS:
            self._console_errors.append(one_line(self.redact(text), 500))

    @property
    def console_errors(self) -> list[str]:
        left_out = self._console_error_count - len(self._console_errors)
        return [*self._console_errors, f"({left_out:,} more are not listed.)"] if left_out else self._console_errors
