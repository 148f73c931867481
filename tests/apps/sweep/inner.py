"""All that the sweep takes from inside the package. The rest goes through `agent.page`."""

from typing import Any
from unittest.mock import patch

from browser_agent.agent.page import Page
from browser_agent.browser.page import observing
from browser_agent.browser.verbs import targets
from browser_agent.browser.verbs.acting import acting

KINDS = {
    "click": targets.CLICKABLE,
    "write": targets.FIELD,
    "select": targets.DROPDOWN,
    "attach_file": targets.FILE_FIELD,
}


def devtools(page: Page, method: str, **params: Any) -> dict[str, Any]:
    with acting(page._browser):
        return page._browser.tab.send(method, **params)


def node_of(page: Page, target: object, verb: str = "click") -> int | None:
    """The backend node that the verb would act on. None if it is in an inner frame, which has a tree of its own."""
    with acting(page._browser):
        element = targets.Target(page._browser, target, KINDS[verb]).element()
        if element.frame.parent:
            return None
        return element.frame.send("DOM.describeNode", objectId=element.frame.handle_of(element.id))["node"][
            "backendNodeId"
        ]


def observe_uncapped(page: Page) -> str:
    with patch.object(observing, "CONTROLS_LIMIT", 10**9):
        return page.observe()
