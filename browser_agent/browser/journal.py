"""What happened in the browser since the last observation."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from browser_agent.browser.events import Event, Reaction
from browser_agent.core.images import Picture
from browser_agent.core.text import one_line
from browser_agent.data.table import Table
from browser_agent.results import Mark

MOST_CONSOLE_ERRORS = 20
PICTURES_AT_ONCE = 4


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
    """The address and whole text of each page that was read, when evidence is being kept."""
    tables: list[tuple[str, Table]] = field(default_factory=list)
    """Likewise the source and rows of each table."""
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
