"""Copying a file from the disk of a Chrome on another machine. A Grid's own service for that is off by default."""

import base64
from pathlib import Path
from typing import Any

from browser_agent.browser.cdp.devtools import DevTools, Json

CHUNK_BYTES = 512 * 1024
NEW_FIELD = "field = Object.assign(document.createElement('input'), {type: 'file'})"


def copy_from_chrome(devtools: DevTools, source: str, target: Path) -> None:
    """Choose the file in a field of a hidden page, then read it from there. This waits, so no handler may call it."""
    page = devtools.send("Target.createTarget", url="about:blank", hidden=True).result()["targetId"]
    try:
        session = devtools.send("Target.attachToTarget", targetId=page, flatten=True).result()["sessionId"]

        def send(method: str, **params: Any) -> Json:
            return devtools.send(method, session, **params).result()

        field = send("Runtime.evaluate", expression=NEW_FIELD)
        send("DOM.setFileInputFiles", files=[source], objectId=field["result"]["objectId"])
        chosen = send("Runtime.evaluate", expression="field.files[0]")
        blob = send("IO.resolveBlob", objectId=chosen["result"]["objectId"])["uuid"]
        with target.open("wb") as file:
            chunk: Json = {"eof": False}
            while not chunk["eof"]:
                chunk = send("IO.read", handle=f"blob:{blob}", size=CHUNK_BYTES)
                file.write(base64.b64decode(chunk["data"]) if chunk.get("base64Encoded") else chunk["data"].encode())
    finally:
        devtools.send("Target.closeTarget", targetId=page)
