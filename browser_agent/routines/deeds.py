"""What code did, as values: its statements, and each action with what came of it."""

import ast
from dataclasses import dataclass, field
from typing import Any, Literal

from browser_agent.browser.witness import Asked
from browser_agent.routines.glance import Glance

TYPING = frozenset({"write", "select", "attach_file", "tick", "untick"})
VALUES = {"write": "text", "select": "value"}
"""The verbs that enter a value, each with its parameter."""
ENTER_KEYS = "\n\ue006\ue007"
GOING = frozenset({"go_to", "go_back", "refresh"})


@dataclass(frozen=True)
class Lasting:
    """A target that was checked to find one element, and no other."""

    node: ast.expr
    label: str = ""
    row: str = ""
    caveat: str | None = None
    """Why it may not last."""


@dataclass
class Aim:
    """One target of an action."""

    given: object
    role: str = ""
    name: str = ""
    lasting: Lasting | None = None
    is_exact: bool = True
    """Whether a routine could use it as the code gave it."""
    was_ticked: bool | None = None
    """None unless it is a checkbox."""


@dataclass(frozen=True)
class Submission:
    """What a click or the Enter key would send."""

    form: str = ""
    submits: bool = False
    values: str = ""


@dataclass(frozen=True)
class Trouble:
    kind: Literal["server error", "refused", "missing page"]
    seen: str
    url: str | None = None
    """Of a request that the page made in the background."""
    was_sent: bool = False
    """Whether that request sent something, and so may be what the action was for."""

    def __str__(self) -> str:
        expected = {
            "server error": "no server error",
            "refused": "the site to accept it",
            "missing page": "a page",
        }[self.kind]
        return f"Expected {expected}; saw {self.seen}"


@dataclass(eq=False)
class Deed:
    verb: str
    arguments: dict[str, Any]
    before: Glance
    may_submit: bool
    after: Glance = field(default_factory=Glance)
    aims: dict[str, Aim] = field(default_factory=dict)
    """By the name of the parameter."""
    submission: Submission = Submission()
    chosen: str | None = None
    focused: Lasting | None = None
    """The empty field that a `write` with no target went into."""
    requests: list[Asked] = field(default_factory=list)
    """Those to the page's own site."""
    worked: bool = False
    downloaded: bool = False
    trouble: Trouble | None = None

    @property
    def aim(self) -> Aim | None:
        return next(iter(self.aims.values()), None)

    @property
    def entered(self) -> str:
        return str(self.arguments.get(VALUES.get(self.verb, ""), "")).rstrip(ENTER_KEYS)

    @property
    def is_enter(self) -> bool:
        key = str(self.arguments.get("key", ""))
        return (self.verb == "write" and self.may_submit) or key.lower() in ("enter", "return", *ENTER_KEYS)

    @property
    def is_on_button(self) -> bool:
        return self.aim is None or self.aim.role == "button"

    @property
    def is_a_submit(self) -> bool:
        return self.sent or self.submission.submits

    @property
    def sent(self) -> bool:
        """Whether the site was sent something that may have changed it."""
        return any(asked.sends and (self.may_submit or asked.is_for_document) for asked in self.requests)

    @property
    def went_through(self) -> bool:
        return self.sent and not self.trouble

    @property
    def left_the_page(self) -> bool:
        return (self.before.document, self.before.url) != (self.after.document, self.after.url)


@dataclass(eq=False)
class Statement:
    """One that began to run."""

    node: ast.stmt
    deeds: list[Deed] = field(default_factory=list)
    failed: bool = False
    reads: bool = False
    saves: bool = False
    headers: list[list[str]] = field(default_factory=list)
    """Of each table that it read. Empty for cards."""
    found: list[str] = field(default_factory=list)
    """What it read, as a replay compares it."""
    seen_after: Glance | None = None
    """The page at the end of the step, if this was its last statement."""
