"""What is known of a verb. The vocabulary, the prompt's list, the tools and the debugger's preview derive from it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from browser_agent.browser.session import Browser
from browser_agent.browser.verbs.acting import acting
from browser_agent.browser.verbs.targets import Target, TargetKind
from browser_agent.settings import Settings

Topic = Literal[
    "going",
    "pointing",
    "typing",
    "scrolling",
    "pop-ups",
    "finding",
    "reading",
    "tables",
    "looking",
    "files",
    "checking",
    "searching",
    "uploading",
]
LOOKING_TOPICS = ("finding", "reading", "tables", "looking", "files", "checking", "searching")


@dataclass(frozen=True)
class Lesson:
    """What the prompt says of a verb. Those of one topic share a line: their uses, then their remarks."""

    topic: Topic
    use: str = ""
    remark: str = ""
    applies: Callable[[Settings], bool] = lambda _: True


@dataclass(frozen=True)
class Verb:
    action: Callable[..., Any]
    """Takes the browser, then what the code passes. Its name and docstring are the verb's."""
    lesson: Lesson | None = None
    targets: dict[str, TargetKind] = field(default_factory=dict)
    """The parameters that the action gets as a `Target`. The debugger outlines the first."""
    takes_files: bool = False
    """Whether it can work without a page. Its action then refuses for itself what `no_browser` rules out."""

    @property
    def name(self) -> str:
        return self.action.__name__

    @property
    def only_looks(self) -> bool:
        """Whether it leaves the page as it is, so that a routine needs it only for what it returns."""
        return self.name == "highlight" or bool(self.lesson and self.lesson.topic in LOOKING_TOPICS)

    @cached_property
    def signature(self) -> inspect.Signature:
        whole = inspect.signature(self.action)
        _, *parameters = whole.parameters.values()
        return whole.replace(
            parameters=[p.replace(annotation=Any) if p.name in self.targets else p for p in parameters]
        )

    def bound_to(self, browser: Browser) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            with acting(browser, needs_page=not self.takes_files):
                arguments = self._arguments(browser, args, kwargs)
                with browser.context.witness.calling(self.name, arguments):
                    return self.action(browser, **arguments)

        call.__name__ = call.__qualname__ = self.name
        call.__doc__, call.__dict__["__signature__"] = self.action.__doc__, self.signature
        return call

    def _arguments(self, browser: Browser, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        try:
            given = self.signature.bind(*args, **kwargs).arguments
        except TypeError as error:
            raise TypeError(f"{self.name}({', '.join(self.signature.parameters)}): {error}") from None
        for name in self.targets.keys() & given.keys():
            if not (given[name] is None and self.signature.parameters[name].default is None):
                given[name] = Target(browser, given[name], self.targets[name])
        return given
