"""Work that needs a page, but none that the agent sees. All of it waits, so no event handler may call it."""

import base64
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from browser_agent.browser import scripts
from browser_agent.browser.cdp.devtools import CommandFailed, DevTools, Json

CHUNK_BYTES = 512 * 1024
NEW_FIELD = "field = Object.assign(document.createElement('input'), {type: 'file'})"
BLANK_PAGE = {"responseCode": 200, "responseHeaders": [{"name": "Content-Type", "value": "text/html"}], "body": ""}

Send = Callable[..., Json]


@contextmanager
def _hidden_page(devtools: DevTools, browser_context: str | None = None) -> Iterator[tuple[Send, str]]:
    made = devtools.send("Target.createTarget", url="about:blank", hidden=True, browserContextId=browser_context)
    page = made.result()["targetId"]
    devtools.hidden_pages.add(page)
    try:
        session = devtools.send("Target.attachToTarget", targetId=page, flatten=True).result()["sessionId"]
        yield lambda method, **params: devtools.send(method, session, **params).result(), session
    finally:
        devtools.send("Target.closeTarget", targetId=page)


def pieces_of_file(devtools: DevTools, source: str) -> Iterator[bytes]:
    """A file on a disk that only Chrome can see. A Grid's own service for that is off by default."""
    with _hidden_page(devtools) as (send, _):
        field = send("Runtime.evaluate", expression=NEW_FIELD)
        send("DOM.setFileInputFiles", files=[source], objectId=field["result"]["objectId"])
        chosen = send("Runtime.evaluate", expression="field.files[0]")
        blob = send("IO.resolveBlob", objectId=chosen["result"]["objectId"])["uuid"]
        yield from pieces_of_stream(send, f"blob:{blob}")


def pieces_of_stream(send: Send, handle: str) -> Iterator[bytes]:
    chunk: Json = {"eof": False}
    while not chunk["eof"]:
        chunk = send("IO.read", handle=handle, size=CHUNK_BYTES)
        yield bytes_of(chunk, "data")


def bytes_of(reply: Json, field: str) -> bytes:
    return base64.b64decode(reply[field]) if reply.get("base64Encoded") else str(reply[field]).encode()


def size_on_chromes_disk(devtools: DevTools, path: str) -> int:
    """0 for a file that Chrome cannot see."""
    with _hidden_page(devtools) as (send, _):
        field = send("Runtime.evaluate", expression=NEW_FIELD)
        send("DOM.setFileInputFiles", files=[path], objectId=field["result"]["objectId"])
        return int(send("Runtime.evaluate", expression="field.files[0]?.size ?? 0")["result"]["value"])


def fill_storage(devtools: DevTools, browser_context: str | None, origins: list[dict[str, Any]]) -> None:
    """Each origin gets a blank page of ours, so that its site hears nothing of this."""
    with _hidden_page(devtools, browser_context) as (send, session):

        def answer(event: Json, sender: str | None) -> None:
            if sender == session:
                devtools.send("Fetch.fulfillRequest", session, requestId=event["requestId"], **BLANK_PAGE)

        with devtools.listening("Fetch.requestPaused", answer):
            send("Network.enable")
            send("Network.setBypassServiceWorker", bypass=True)
            send("Fetch.enable")
            for origin in origins:
                if problem := send("Page.navigate", url=origin["origin"]).get("errorText"):
                    raise CommandFailed(f"{origin['origin']}: {problem}")
                script = scripts.in_page_world("storage", origin)
                if failure := send("Runtime.evaluate", expression=script, awaitPromise=True).get("exceptionDetails"):
                    cause = failure.get("exception", {}).get("description", failure["text"]).partition("\n")[0]
                    raise CommandFailed(f"{origin['origin']}: {cause}")
