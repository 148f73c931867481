"""A page as cells and rows, which is what an answer is checked against."""

import json
from dataclasses import replace

from browser_agent.browser.cdp.tab import PageChanged, Tab
from browser_agent.browser.dom.geometry import View
from browser_agent.browser.journal import PageRead


def read_layouts(tab: Tab, shown: list[View], limit: int) -> tuple[list[PageRead], bool]:
    """A frame's words are on the page that shows it, and at the frame's own address. Also whether any was cut."""
    pages, is_cut, redact = [], False, tab.context.secrets.redact
    for view in shown:
        try:
            # Redacted once it is decoded, since JSON writes some of a secret's characters another way.
            found = json.loads(view.frame.call_unredacted("wholeText", limit, True))
        except PageChanged:
            if not view.frame.parent:
                raise
            continue
        cells, items = (tuple(map(tuple, part)) for part in (redact(found["cells"]), found["items"]))
        source = view.frame.url if view.frame.parent else tab.url
        pages.append(PageRead(redact(source), redact(found["title"]), cells, items, found["isJson"]))
        is_cut |= found["isCut"]
    whole, *frames = pages
    for frame in (frame for frame in frames if not frame.source.startswith("data:")):
        cells_before, lists_before = len(whole.cells), 1 + max((item[2] for item in whole.items), default=0)
        moved = [(a + cells_before, b + cells_before, n + lists_before, kind, t) for a, b, n, kind, t in frame.items]
        framed = (*whole.frames, (cells_before, frame.source))
        whole = replace(whole, cells=whole.cells + frame.cells, items=(*whole.items, *moved), frames=framed)
    return [whole, *frames], is_cut
