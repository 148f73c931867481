"""`agent.page`: the model's vocabulary, for plain Python."""

from typing import Any

from PIL import Image

from browser_agent.agent.equipment import Equipment
from browser_agent.agent.step.looking import Lookout
from browser_agent.browser.verbs.acting import acting
from browser_agent.model.transcript import Entry


class Page:
    """Every verb, predicate and key is an attribute. Each call waits for the page, and raises `ActionFailed`."""

    def __init__(self, equipment: Equipment) -> None:
        self._browser, self._vocabulary = equipment.browser, equipment.vocabulary
        self._lookout = Lookout(equipment.browser)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._vocabulary.names:
            raise AttributeError(f"There is no verb, predicate or key named {name!r}.", name=name, obj=self)
        return self._vocabulary.names[name]

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._vocabulary.names})

    def look_at(self, target: Any, page: int = 1) -> Image.Image:
        """One picture or element at full size, an enlargement around a `Point`, or a file's picture or PDF page."""
        self._vocabulary.names["look_at"](target, page)
        return self._browser.context.journal.pictures.pop().open()

    def observe(self) -> str:
        """What a model would be told now: what the actions since the last call caused, and the numbered controls."""
        entry = Entry()
        with acting(self._browser):
            self._lookout.look(entry)
        return "\n".join(entry.lines())
