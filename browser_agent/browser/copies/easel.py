"""A page of our own on which snapshots are drawn, with no scripts and no network."""

import base64
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from PIL import Image, ImageChops

from browser_agent.browser import scripts
from browser_agent.browser.cdp.devtools import DevTools, Json
from browser_agent.browser.cdp.hidden_page import Send
from browser_agent.browser.context import RunContext
from browser_agent.browser.copies.archive import parts_of
from browser_agent.browser.snapshots import Snapshot
from browser_agent.core.images import HIGHLIGHT
from browser_agent.core.screen import Size
from browser_agent.errors import ActionFailed
from browser_agent.safety.redaction import Secrets

SHARPNESS = 1.5
"""The picture's pixels for each of the page's."""
GAP, GAP_COLOUR = 12, "#8a8f98"


class Stretch(NamedTuple):
    """Some of a page's text in a row, with what tells it from the same words elsewhere."""

    before: str
    pieces: list[tuple[str, bool]]
    """Each with whether it is to be highlighted."""
    after: str


class Easel:
    def __init__(self, send: Send, viewport: Size, secrets: Secrets) -> None:
        self._send, self._secrets = send, secrets
        self._shown: Snapshot | None = None
        send("Emulation.setDeviceMetricsOverride", **viewport._asdict(), deviceScaleFactor=SHARPNESS, mobile=False)
        send("Runtime.evaluate", expression=f"void (globalThis.easel = {scripts.link('copy_easel')})")

    def picture(self, snapshot: Snapshot, stretch: Stretch) -> Image.Image | None:
        """None if the words are not on it, or cannot be brought into sight."""
        if snapshot is not self._shown:
            self._shown = None
            words = self._call("show", parts_of(snapshot.mhtml, self._secrets))
            if self._secrets.redact(words) != words:  # One that is spread over several elements is still there.
                return None
            self._shown = snapshot
        strips = []
        for number in range(self._call("mark", stretch._asdict(), HIGHLIGHT)):
            if not (shot := self._call("aim", number)):
                return None
            strips.append(self._capture(shot["clip"]))
            if shot["hasMarks"] and not _has_highlight(strips[-1]):
                return None
        return _stacked(strips) if strips else None

    def _capture(self, clip: Json) -> Image.Image:
        reply = self._send("Page.captureScreenshot", format="png", optimizeForSpeed=True, clip=clip | {"scale": 1})
        return Image.open(io.BytesIO(base64.b64decode(reply["data"]))).convert("RGB")

    def _call(self, function: str, *arguments: object) -> Any:
        expression = f"easel.{function}(...JSON.parse({json.dumps(json.dumps(arguments))}))"
        reply = self._send("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        if failure := reply.get("exceptionDetails"):
            raise ActionFailed(failure.get("exception", {}).get("description", failure["text"]).partition("\n")[0])
        return reply["result"].get("value")


@contextmanager
def easel_in(devtools: DevTools, context: RunContext) -> Iterator[Easel]:
    """Chrome draws no hidden page, so this one has a window, in a browser context that no tab of the run shares."""

    def send(method: str, session: str | None = None, **params: object) -> Json:
        return context.clock.wait(devtools.send(method, session, **params))

    own = send("Target.createBrowserContext", disposeOnDetach=True)["browserContextId"]
    devtools.hidden_contexts.add(own)
    try:
        page = send("Target.createTarget", url="about:blank", browserContextId=own, background=True)["targetId"]
        session = send("Target.attachToTarget", targetId=page, flatten=True)["sessionId"]
        yield Easel(partial(send, session=session), context.viewport, context.secrets)
    finally:
        devtools.send("Target.disposeBrowserContext", browserContextId=own)


def _has_highlight(image: Image.Image) -> bool:
    distance = ImageChops.difference(image, Image.new("RGB", image.size, HIGHLIGHT)).convert("L")
    return any(distance.histogram()[:8])


def _stacked(strips: list[Image.Image]) -> Image.Image:
    """A bar between two says that they are not next to each other on the page."""
    size = max(strip.width for strip in strips), sum(strip.height + GAP for strip in strips) - GAP
    picture, top = Image.new("RGB", size, GAP_COLOUR), 0
    for strip in strips:
        picture.paste(strip, (0, top))
        top += strip.height + GAP
    return picture
