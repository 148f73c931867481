"""Giving a page some of the files that the user named with --file."""

import base64
import io
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

from browser_agent.browser import events
from browser_agent.browser.actions import pointer
from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.cdp.hidden_page import size_on_chromes_disk
from browser_agent.browser.cdp.tab import Frame
from browser_agent.browser.dom.element import Element
from browser_agent.browser.launch.chrome import LocalChrome
from browser_agent.browser.page.finding import POLL_SECONDS, Query, find
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.errors import ActionFailed


class FileField(NamedTuple):
    """By its handle, since a script may have made the field without adding it to the page."""

    frame: Frame
    handle: str

    def ask(self, function: str, *arguments: object) -> Any:
        return self.frame.call_in("files", function, *arguments, on=self.handle)

    def fill(self, files: list[str]) -> None:
        self.frame.send("DOM.setFileInputFiles", files=files, objectId=self.handle)


def attach_file(browser: Browser, names: object, locate: pointer.Locate | None) -> None:
    paths = permitted(browser, names)
    field = _field_for(browser, locate)
    if browser.context.rules.handles_file_dialogs:
        _add(browser, field, paths)
    else:
        browser.begin_action()
        field.fill([as_chrome_sees_it(browser, path) for path in paths])
    field.frame.tab.file_chooser = None
    browser.context.journal.add(events.FileAttached(listed(paths)))


def _field_for(browser: Browser, locate: pointer.Locate | None) -> FileField:
    if locate is None and (chooser := ready(browser).file_chooser):
        return _field_behind(*chooser)
    target = locate() if locate else find(browser, Query(("file",), None, "file field"))
    if isinstance(target, Element) and (found := target.call("fieldWithin")) and found["role"] == "file":
        return FileField(target.frame, target.frame.handle_of(found["id"]))
    if not (locate and browser.context.rules.handles_file_dialogs):
        raise ActionFailed(f"The {target} is not a file field. Click it, then call attach_file(path) without to=.")
    return _open_chooser(browser, locate, target)


def _open_chooser(browser: Browser, locate: pointer.Locate, target: Element | pointer.Spot) -> FileField:
    tab, clock, journal = browser.tab, browser.context.clock, browser.context.journal
    tab.file_chooser, position, name = None, len(journal.events), pointer.name_of(browser, target)
    pointer.click(browser, locate, target=target)
    give_up = clock.elapsed + min(browser.implicit_wait_secs, clock.step_seconds_left - 1)
    while not (chooser := ready(browser).file_chooser):
        if clock.elapsed >= give_up:
            raise ActionFailed(
                f"Nothing was attached: clicking {name} opened no file chooser. "
                "Name the file field or its button, or use drag_file(name, to=target) on a drop area."
            )
        clock.sleep(POLL_SECONDS)
    journal.withdraw(lambda event: isinstance(event, events.FileRequested), since=position)
    return _field_behind(*chooser)


def _field_behind(frame: Frame, node: int | None) -> FileField:
    if node is None:
        frame.tab.file_chooser = None
        raise ActionFailed("The page asks for a folder, or by a dialog that cannot be answered. Nothing was attached.")
    return FileField(frame, frame.handle_of_node(node))


def _add(browser: Browser, field: FileField, paths: list[Path]) -> None:
    facts: Json = field.ask("describe")
    if facts["disabled"]:
        raise ActionFailed("The file field is disabled. Something else on the page probably has to be done first.")
    if facts["wantsFolder"]:
        raise ActionFailed("The field asks for a folder, and only files can be attached.")
    if len(paths) > 1 and not facts["multiple"]:
        raise ActionFailed(f"The field takes one file, not {len(paths)}. Nothing was attached.")
    if not (new := [path for path in paths if str(path) not in facts["held"]]):
        return
    files = [as_chrome_sees_it(browser, path) for path in new]
    if accept := facts["accept"]:
        spare = FileField(field.frame, field.frame.handle_from("files", "spareField"))
        spare.fill(files)
        if refused := spare.ask("notOffered", accept):
            raise ActionFailed(f"The field takes only {accept}, and not {', '.join(refused)}. Nothing was attached.")
    browser.begin_action()
    field.ask("expectFiles", list(map(str, new)))
    field.fill(files)
    if facts["held"]:
        browser.context.journal.add(events.FilesKept(len(facts["held"])))


def listed(paths: list[Path]) -> str:
    return ", ".join(path.name for path in paths)


def permitted(browser: Browser, names: object) -> list[Path]:
    """For one name or a list of them, each file once."""
    if not (isinstance(names, list | tuple) and browser.context.rules.handles_file_dialogs):
        return [_permitted(browser, str(names))]
    if not names:
        raise ActionFailed("The list of files is empty.")
    return list(dict.fromkeys(_permitted(browser, str(name)) for name in names))


def _permitted(browser: Browser, name: str) -> Path:
    allowed = browser.settings.file
    # The name only picks from the list; it is never opened, nor even looked for.
    for path in sorted(allowed, key=lambda path: str(path) != name):
        if name in (str(path), path.name) or Path(name).absolute() == path:
            return path
    offer = f"only {', '.join(path.name for path in allowed)}" if allowed else "no file"
    raise ActionFailed(f"{name} cannot be uploaded: the user has allowed {offer} (--file).")


def as_chrome_sees_it(browser: Browser, path: Path) -> str:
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
