"""The whole text of editors that draw only the lines in view."""

from dataclasses import dataclass

from browser_agent.browser import scripts
from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.cdp.tab import Frame
from browser_agent.browser.dom.element import Element
from browser_agent.browser.dom.geometry import View, call_each
from browser_agent.errors import ActionFailed

UNREADABLE = "draws only the lines in view, and its whole text could not be read"


@dataclass(frozen=True)
class Editor:
    frame: Frame
    id: int
    library: str
    """A name from js/editors.js, or "" for an editor that is only seen to leave lines out."""
    drawn: str
    """What it adds to the text of the element that it was found in, unless it is that element."""

    def text_unredacted(self) -> str | None:
        match self.library:
            case "monaco":
                text = self.frame.call_unredacted("copyAll", self.id)
            case "":
                text = self.frame.call_unredacted("readByScrolling", self.id)
            case _:
                text = self._ask_library("text")
        return text if isinstance(text, str) else None

    def show_line(self, line: int, lines: int) -> None:
        match self.library:
            case "monaco":
                self.frame.call("walkToLine", self.id, line)
            case "":
                self.frame.call("scrollToShare", self.id, line / lines)
            case _:
                self._ask_library("showLine", line)

    def _ask_library(self, request: str, line: int = 0) -> object:
        """None if this release of it keeps its object elsewhere."""
        node: Json = self.frame.send("DOM.describeNode", objectId=self.frame.handle_of(self.id))["node"]
        in_page_world = self.frame.send("DOM.resolveNode", backendNodeId=node["backendNodeId"])["object"]
        reply = self.frame.send(
            "Runtime.callFunctionOn",
            functionDeclaration=f"function (...values) {{ return {scripts.link('editor_api')}.ask(this, ...values) }}",
            objectId=in_page_world["objectId"],
            arguments=[{"value": value} for value in (self.library, request, line)],
            returnByValue=True,
        )
        return reply["result"].get("value")


def editors_in(element: Element) -> list[Editor]:
    if not element.frame.tab.context.rules.reads_what_fields_hold:
        return []
    return [Editor(element.frame, **found) for found in element.call_unredacted("editorsIn")]


def whole_text_of(element: Element, drawn: str) -> str:
    """`drawn` is the element's text as the page has it now."""
    redact = element.frame.tab.context.secrets.redact
    for editor in editors_in(element):
        if (text := editor.text_unredacted()) is None:
            raise ActionFailed(f"The editor of the {element} {UNREADABLE}. Scroll through it instead.")
        drawn = drawn.replace(redact(editor.drawn), redact(text), 1) if editor.drawn else redact(text)
    return drawn


def fetch_editors(shown: list[View]) -> list[Editor]:
    """Hand the page scripts each editor's whole text, for them to read and search in place of the drawn lines."""
    if not shown[0].frame.tab.context.rules.reads_what_fields_hold:
        return []
    editors = [Editor(view.frame, **found) for view, each in call_each(shown, "editorsIn", None) for found in each]
    for editor in editors:
        editor.frame.call("keepWholeText", editor.id, editor.text_unredacted())
    return editors
