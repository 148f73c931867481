"""Runs a plan's code through `agent.page`, and reads observations."""

import ast
import re
from dataclasses import dataclass

from browser_agent.agent.page import Page
from browser_agent.errors import ActionFailed, NotFound

CONTROL = re.compile(r'^\[(\d+)\] ((code editor|\S+)(?: "(.*?)"(?= |$))?.*)$', re.MULTILINE)


@dataclass(frozen=True)
class Line:
    """A control, as an observation lists it."""

    number: int
    text: str
    role: str
    name: str


def lines_of(observation: str) -> list[Line]:
    controls = observation.partition("Controls in view:")[2].partition("\nText in view:")[0]
    return [Line(int(number), *words) for number, *words in CONTROL.findall(controls)]


def run(page: Page, code: str) -> dict[str, object]:
    """Returns its variables. Beside the verbs it has `listed(pattern)`, the Ref of the first control line that matches."""

    def listed(pattern: str) -> object:
        for line in lines_of(page.observe()):
            if re.search(pattern, line.text):
                return page.Ref(line.number)
        raise NotFound(f"The observation lists no control like {pattern!r}.")

    names = {name: getattr(page, name) for name in dir(page) if not name.startswith("_")} | {"listed": listed}
    for statement in ast.parse(code).body:
        source = ast.unparse(statement)
        try:
            exec(source, names)
        except ActionFailed as error:
            raise ActionFailed(f"{source}: {error}") from error
    return names


def visit(page: Page, url: str) -> None:
    """Leaves the last page, even one that asks about unsaved changes."""
    try:
        page.go_to(url)
    except ActionFailed:
        if not page.Alert().exists():
            raise
    if page.Alert().exists():
        page.Alert().accept()
        page.go_to(url)


def notes_and_address(page: Page) -> tuple[str, str]:
    """What the model would be told of the actions since the last observation, and where they have led."""
    notes, _, rest = page.observe().partition("URL: ")
    return " ".join(notes.split()), rest.partition("\n")[0]
