"""How the browser tells a routine, or what is learning one, of each thing that code does."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from browser_agent.data.table import Table


@dataclass(eq=False)
class Asked:
    """A request for a page or by a page's script. Its end is filled in when it comes."""

    method: str
    url: str
    is_for_tab: bool
    is_for_document: bool
    status: int = 0
    failure: str = ""

    @property
    def sends(self) -> bool:
        return self.method not in ("GET", "HEAD", "OPTIONS")


class Witness:
    """Takes no notice. The types of elements and targets lie above this module."""

    def page_needed(self) -> None:
        """A verb or a predicate is about to use the page."""

    def calling(self, name: str, arguments: dict[str, Any]) -> AbstractContextManager[None]:
        """Around a verb, or a method such as `Alert.accept`."""
        return nullcontext()

    def aimed(self, target: Any, found: Any) -> None:
        """A verb's target is this element or point, and has not been touched yet."""

    def focused(self, field: Any) -> None:
        """Text is about to go into this element, which no target names."""

    def numbered(self, number: int, element: Any) -> None:
        """`Ref(number)` is this element."""

    def read_words_of(self, predicate: Any, element: Any) -> None: ...

    def read_rows(self, table: Table) -> None: ...

    def chose(self, option: str) -> None: ...

    def requested(self, asked: Asked) -> None:
        """Called on the thread that reads from Chrome."""
