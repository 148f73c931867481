"""Selenium's own elements as targets, for plain Python and users' tools."""

import re
import sys
from collections.abc import Iterator
from typing import Any

from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.cdp.tab import Frame, PageChanged
from browser_agent.browser.dom.element import Element
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.errors import ActionFailed, NotFound

# chromedriver names an element by DevTools' own ids. Asking the driver would work only while it is in the right frame.
ELEMENT_ID = re.compile(r"f\.(?P<frame>\w+)\.d\.(?P<loader>\w+)\.e\.(?P<node>\d+)")
STALE = "The Selenium element is stale: it is no longer on the page. Find it again."


def is_selenium_element(given: object) -> bool:
    module = sys.modules.get("selenium.webdriver.remote.webelement")
    return module is not None and isinstance(given, module.WebElement)


def adopt(browser: Browser, given: Any) -> Element:
    if not (ids := ELEMENT_ID.fullmatch(given.id)):
        raise ActionFailed('This chromedriver does not say where its elements are. Use a predicate, such as S("#id").')
    frame = ready(browser).frames.get(ids["frame"])
    if frame is None and any(ids["frame"] in tab.frames for tab in browser.connection.tabs.open):
        raise NotFound("The Selenium element is in another tab. switch_to that tab first.")
    try:
        # Another process numbers its nodes anew, so an old number could name some other element.
        if frame is None or _loader_of(frame) != ids["loader"]:
            raise NotFound(STALE)
        return Element.described(frame, frame.call("describe", frame.adopt(int(ids["node"]))))
    except PageChanged:
        raise NotFound(STALE) from None


def _loader_of(frame: Frame) -> str | None:
    def flattened(tree: Json) -> Iterator[Json]:
        yield tree["frame"]
        for branch in tree.get("childFrames", ()):
            yield from flattened(branch)

    frames = flattened(frame.send("Page.getFrameTree")["frameTree"])
    return next((found["loaderId"] for found in frames if found["id"] == frame.id), None)
