"""What happened in the browser since the last observation."""

from collections.abc import Callable
from dataclasses import dataclass, field

from browser_agent.core.images import Picture
from browser_agent.core.text import one_line
from browser_agent.results import Mark

MOST_NOTES = 40
MOST_CONSOLE_ERRORS = 20


@dataclass
class Journal:
    redact: Callable[[str], str] = str
    """Applied before a line is shortened, which could cut a secret in half."""
    notes: list[str] = field(default_factory=list)
    """Lines for the model: what each action did, and what the page did in turn."""
    console_errors: list[str] = field(default_factory=list)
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

    def note(self, line: str) -> None:
        if len(self.notes) < MOST_NOTES:
            self.notes.append(one_line(self.redact(line), 400))

    def event(self, line: str) -> None:
        """Note something that the page did, once however often it does it."""
        self.page_reacted = True
        if one_line(self.redact(line), 400) not in self.notes:
            self.note(line)

    def console_error(self, text: str) -> None:
        if len(self.console_errors) < MOST_CONSOLE_ERRORS:
            self.console_errors.append(one_line(self.redact(text), 500))
