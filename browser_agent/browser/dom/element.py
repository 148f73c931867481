"""An element that has been found."""

from dataclasses import dataclass, field, replace
from typing import Any

from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.cdp.tab import Frame, PageChanged
from browser_agent.browser.dom.geometry import Box, view_of
from browser_agent.core.text import one_line

LONGEST_NAME, LONGEST_ROW = 70, 32


@dataclass(frozen=True)
class Element:
    frame: Frame
    document: int
    id: int
    role: str = field(compare=False)
    name: str = field(compare=False)
    row: str = field(default="", compare=False)
    """The words around it, where other controls have the same name."""
    icon: str = field(default="", compare=False)

    @classmethod
    def described(cls, frame: Frame, description: Json) -> "Element":
        row, icon = (one_line(description.get(part, ""), LONGEST_ROW) for part in ("row", "icon"))
        return cls(frame, frame.document, description["id"], description["role"], description["name"], row, icon)

    def in_its_row(self) -> "Element":
        return replace(self, row=one_line(self.call("row"), LONGEST_ROW))

    @property
    def document_is_open(self) -> bool:
        return self.frame.document == self.document and self.frame.id in self.frame.tab.frames

    def call(self, function: str, *arguments: Any) -> Any:
        return self._open_frame().call(function, self.id, *arguments)

    def call_unredacted(self, function: str, *arguments: Any) -> Any:
        """For a value that is only compared, and never shown."""
        return self._open_frame().call_unredacted(function, self.id, *arguments)

    def _open_frame(self) -> Frame:
        # Ids start again in each document, so an old one could name another element.
        if not self.document_is_open:
            raise PageChanged(f"The {self} was on a page that is no longer open.")
        return self.frame

    @property
    def facts(self) -> Json:
        return dict(self.call("facts"))

    @property
    def box(self) -> Box:
        return view_of(self.frame).to_screen(Box(*self.facts["box"]))

    def __str__(self) -> str:
        name = one_line(self.name, LONGEST_NAME)
        if name != self.name and self.role == "checkbox" and self.frame.tab.context.rules.names_as_seen:
            # As in "Select this row for an action: …", where only the end tells them apart.
            name = f"{self.name[: LONGEST_NAME // 4]}…{self.name[-LONGEST_NAME * 3 // 4 :]}"
        named = f'{self.role} "{name}"' if name else self.role
        named += f" (icon: {self.icon})" if self.icon else ""
        return f'{named} in "{self.row}"' if self.row else named
