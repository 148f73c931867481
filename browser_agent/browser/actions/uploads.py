"""Giving a page one of the files that the user named with --file."""

import base64
import io
import zipfile
from pathlib import Path

from browser_agent.browser import events
from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.cdp.hidden_page import size_on_chromes_disk
from browser_agent.browser.dom.element import Element
from browser_agent.browser.launch.chrome import LocalChrome
from browser_agent.browser.page.aiming import aim_at, mark
from browser_agent.browser.page.finding import Query, find
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.errors import ActionFailed


def attach_file(browser: Browser, name: str, target: Element | None) -> None:
    path, tab = _permitted(browser, name), ready(browser)
    if target is None and tab.file_chooser:
        # By its node, since a script may have made the field without adding it to the page.
        frame, node = tab.file_chooser
        field: Json = {"backendNodeId": node}
    else:
        target = target or find(browser, Query(("file",), None, "file field"))
        found = target.call("fieldWithin")
        if not found or found["role"] != "file":
            raise ActionFailed(f"The {target} is not a file field. Click it, then call attach_file(path) without to=.")
        frame, field = target.frame, {"objectId": target.frame.handle_of(found["id"])}
    browser.begin_action()
    frame.send("DOM.setFileInputFiles", files=[_as_chrome_sees_it(browser, path)], **field)
    tab.file_chooser = None
    browser.context.journal.add(events.FileAttached(path.name))


def drag_file(browser: Browser, name: str, target: Element) -> None:
    path, aim = _permitted(browser, name), aim_at(browser, target)
    mark(browser, aim.box, "drop")
    browser.begin_action()
    data = {"items": [], "files": [_as_chrome_sees_it(browser, path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        browser.tab.send("Input.dispatchDragEvent", type=kind, x=aim.x, y=aim.y, data=data)
    browser.context.journal.add(events.Did("drop", f"the {target}", path.name))


def _permitted(browser: Browser, name: str) -> Path:
    permitted = browser.settings.file
    # The name only picks from the list; it is never opened, nor even looked for.
    for path in sorted(permitted, key=lambda path: str(path) != name):
        if name in (str(path), path.name) or Path(name).absolute() == path:
            return path
    offer = f"only {', '.join(path.name for path in permitted)}" if permitted else "no file"
    raise ActionFailed(f"{name} cannot be uploaded: the user has allowed {offer} (--file).")


def _as_chrome_sees_it(browser: Browser, path: Path) -> str:
    chrome, devtools = browser.connection.chrome, browser.connection.devtools
    if isinstance(chrome, LocalChrome):
        return str(chrome.readable_copy(path))
    if browser.is_users_own:
        # Chrome would upload an empty file without a word.
        if browser.context.clock.call(lambda: size_on_chromes_disk(devtools, str(path))) != path.stat().st_size:
            raise ActionFailed(f"{path.name} cannot be uploaded: this Chrome cannot read {path}.")
        return str(path)
    archive, driver = io.BytesIO(), browser.driver
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.write(path, path.name)
    upload = {"file": base64.b64encode(archive.getvalue()).decode()}
    return str(browser.context.clock.call(lambda: driver.execute("uploadFile", upload))["value"])
