"""What a sweep of one app is made of. Code is written as a model would write it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from tests.apps.app import App, Row

NEW = 0
"""The id, in `Changes`, of rows that are added."""
REFUSAL = "a refusal"

Changes = dict[tuple[str, int], Row | list[Row] | None]
"""By table and id: the fields that change, None for a deleted row, or under NEW a list of rows' fields."""


@dataclass(frozen=True)
class Scene:
    """A page whose controls are counted, after `code` has opened some menu or dialog on it."""

    path: str
    code: str = ""
    operable: str = ""
    """A selector for what can be clicked or dragged there, though the accessibility tree does not say so."""
    quick: bool = False

    def __str__(self) -> str:
        return f"{self.path} after {self.code}" if self.code else self.path


@dataclass(frozen=True)
class Trial:
    name: str
    path: str
    code: str
    expected: Any
    """`Changes` to the app's data, and no others; or what `read` gives; or the value that the code puts in `answer`.

    It may be a function of the data before. REFUSAL says that a verb should fail, and the data stay as it was.
    """
    read: Callable[[Any, str], object] | None = None
    """For what `data()` lacks. It is given the app, and the address that the browser ends at."""
    quick: bool = False


@dataclass(frozen=True)
class Plan:
    app: Callable[[], App]
    scenes: list[Scene]
    trials: list[Trial]
    sign_in: str = ""

    def only(self, wanted: Callable[[Scene | Trial], bool]) -> "Plan":
        return replace(self, scenes=list(filter(wanted, self.scenes)), trials=list(filter(wanted, self.trials)))
