"""`look_at`: one picture or element of the page, at full size."""

import base64
from contextlib import suppress

from browser_agent.browser.cdp.tab import PageChanged
from browser_agent.browser.dom.element import Element
from browser_agent.browser.dom.geometry import Box, screen_of
from browser_agent.browser.page.observing import keep_whole_text
from browser_agent.browser.page.settling import settle
from browser_agent.browser.session import Browser
from browser_agent.core import images
from browser_agent.core.images import Picture
from browser_agent.errors import SetupError

MARGIN = 8
LARGEST_ZOOM = 3
AROUND_A_POINT = 400


def picture_of(browser: Browser, target: Element | tuple[float, float]) -> Picture:
    tab = browser.tab
    keep_whole_text(browser, tab)

    def picture(jpeg: bytes, what: str, source: str = "") -> Picture:
        source = browser.context.secrets.redact(source or tab.url)
        return Picture(jpeg, f"{what}, source {source}", source, (tab.url,))

    if not isinstance(target, Element):
        x, y = target
        box = Box(x - AROUND_A_POINT / 2, y - AROUND_A_POINT / 2, AROUND_A_POINT, AROUND_A_POINT)
        return picture(
            _capture(browser, box.within(screen_of(tab))), f"The page around {browser.context.units.named(x, y)}"
        )
    label = f"The {target.role} that you asked to see"
    # A lazily loaded picture is not fetched until it nears the view.
    target.call("reveal", "nearest")
    browser.context.journal.view_moved = True
    browser.begin_action(should_change_page=False)
    settle(browser)
    if source := target.call("pictureSource"):
        # The file itself can be far larger than the page draws it.
        with suppress(PageChanged, SetupError):
            file = target.frame.send("Page.getResourceContent", frameId=target.frame.id, url=source)
            data = base64.b64decode(file["content"]) if file["base64Encoded"] else b""
            return picture(images.encode(images.decode(data, source)), label, source)
    x, y, width, height = target.box
    box = Box(x - MARGIN, y - MARGIN, width + 2 * MARGIN, height + 2 * MARGIN)
    return picture(_capture(browser, box), label, source)


def _capture(browser: Browser, box: Box) -> bytes:
    tab = browser.tab
    scrolled = tab.send("Page.getLayoutMetrics")["cssVisualViewport"]
    scale = min(LARGEST_ZOOM, images.LONGEST_SIDE / max(box.width, box.height))
    clip = box._replace(x=max(0, box.x + scrolled["pageX"]), y=max(0, box.y + scrolled["pageY"]))._asdict()
    beyond = box.within(screen_of(tab)).area < 0.9 * box.area
    reply = tab.send(
        "Page.captureScreenshot", format="jpeg", clip=clip | {"scale": scale}, captureBeyondViewport=beyond
    )
    return base64.b64decode(reply["data"])
