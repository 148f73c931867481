"""Chrome's own account of a page: its accessibility tree, and what hit tests find in view."""

from dataclasses import dataclass
from pathlib import Path

from browser_agent.agent.page import Page
from tests.apps.sweep.inner import devtools

PLACING = Path(__file__).with_name("placing.js").read_text(encoding="utf-8")
INTERACTIVE = {
    "button", "checkbox", "combobox", "link", "menuitem", "menuitemcheckbox", "menuitemradio", "option", "radio",
    "searchbox", "slider", "spinbutton", "switch", "tab", "textbox", "treeitem",
    "ColorWell", "Date", "DateTime", "DisclosureTriangle", "InputTime",
}  # fmt: skip


@dataclass(frozen=True)
class Node:
    id: int
    role: str
    name: str
    is_interactive: bool
    in_view: bool
    area: float
    href: str
    html: str
    holds: frozenset[int]

    def nests_with(self, other: "Node") -> bool:
        return other.id in self.holds or self.id in other.holds


def nodes_of(page: Page, also: set[int], operable: str) -> dict[int, Node]:
    """By backend id: what is interactive by its role or by the selector `operable`, and the nodes in `also`."""
    tree = {
        node["backendDOMNodeId"]: node
        for node in devtools(page, "Accessibility.getFullAXTree")["nodes"]
        if "backendDOMNodeId" in node and not node["ignored"]
    }

    def told(node: int, what: str) -> str:
        return tree.get(node, {}).get(what, {}).get("value", "")

    interactive = {node for node in tree if told(node, "role") in INTERACTIVE} | _matching(page, operable)
    interactive -= _parts_of_native_fields(page)
    ids = sorted(interactive | also)
    return {
        node: Node(
            node,
            told(node, "role"),
            told(node, "name"),
            node in interactive,
            place["inView"],
            place["area"],
            place["href"],
            place["html"],
            frozenset(ids[index] for index in place["holds"]),
        )
        for node, place in zip(ids, _places(page, ids), strict=True)
    }


def _matching(page: Page, selector: str) -> set[int]:
    if not selector:
        return set()
    root = devtools(page, "DOM.getDocument", depth=0)["root"]["nodeId"]
    found = devtools(page, "DOM.querySelectorAll", nodeId=root, selector=selector)["nodeIds"]
    if not found:
        raise LookupError(f"Nothing on the page matches {selector}.")
    return {devtools(page, "DOM.describeNode", nodeId=node)["node"]["backendNodeId"] for node in found}


def _parts_of_native_fields(page: Page) -> set[int]:
    """Such as the month of a date field, which Chrome draws itself."""

    def parts(node: dict, is_inside: bool) -> set[int]:
        is_inside |= node.get("shadowRootType") == "user-agent"
        below = (parts(child, is_inside) for child in node.get("children", []) + node.get("shadowRoots", []))
        return ({node["backendNodeId"]} if is_inside else set()).union(*below)

    return parts(devtools(page, "DOM.getDocument", depth=-1, pierce=True)["root"], False)


def _places(page: Page, ids: list[int]) -> list[dict]:
    frame = devtools(page, "Page.getFrameTree")["frameTree"]["frame"]["id"]
    world = devtools(page, "Page.createIsolatedWorld", frameId=frame, worldName="sweep")["executionContextId"]
    handles = [
        devtools(page, "DOM.resolveNode", backendNodeId=node, executionContextId=world)["object"] for node in ids
    ]
    reply = devtools(
        page,
        "Runtime.callFunctionOn",
        functionDeclaration=PLACING,
        executionContextId=world,
        arguments=[{"objectId": handle["objectId"]} for handle in handles],
        returnByValue=True,
    )
    if "exceptionDetails" in reply:
        raise RuntimeError(reply["result"]["description"])
    return reply["result"]["value"]
