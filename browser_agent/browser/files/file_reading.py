"""Finding the file that code names, and giving its text or a picture of it."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from browser_agent.browser import events
from browser_agent.browser.context import RunContext
from browser_agent.browser.page.content.parts import part_of
from browser_agent.browser.page.settling import finish_downloads, ready
from browser_agent.browser.run_files import RunFile
from browser_agent.browser.session import Browser
from browser_agent.core import images
from browser_agent.core.images import Picture
from browser_agent.core.text import one_line
from browser_agent.data.reading import Document, picture_in, text_in
from browser_agent.errors import ActionFailed, NotFound, SetupError

DATA_FILE = re.compile(r"\.(csv|tsv|xlsx?|xlsm|ods|jsonl?|ndjson|txt|pdf)$|^\*$", re.IGNORECASE)
PICTURE_FILE = re.compile(r"\.(pdf|png|jpe?g|webp|gif|avif|heic|bmp|tiff?)$", re.IGNORECASE)
POLL_SECONDS = 0.1

Value = TypeVar("Value")


def is_file_name(browser: Browser, target: object) -> bool:
    """As against the words by which a table on the page is known."""
    is_text = isinstance(target, str) and bool(DATA_FILE.search(target) or browser.context.files.named(target))
    return is_text or isinstance(target, Path)


def is_picture_file(browser: Browser, target: object, is_on_page: Callable[[], bool]) -> bool:
    """A page may call a picture by its file's name too."""
    if not isinstance(target, str) or browser.context.files.named(target):
        return isinstance(target, str | Path)
    return bool(PICTURE_FILE.search(target)) and ("*" in target or not browser.in_use or not is_on_page())


def file_named(browser: Browser, name: object) -> RunFile:
    """It may be one that the last action is still downloading."""
    context, files = browser.context, browser.context.files
    if not isinstance(name, str | Path):
        raise ActionFailed(f"{one_line(repr(name), 60)} is not the name of a file.")
    give_up = context.clock.elapsed + (browser.implicit_wait_secs if browser.in_use else 0)
    while True:
        file = files.named(str(name), from_earlier_runs=not context.is_exact)
        if browser.in_use and not (file and file.origin != "downloaded" and "*" not in str(name)):
            ready(browser)
            finish_downloads(browser)
            file = files.named(str(name), from_earlier_runs=not context.is_exact)
        if file or context.clock.elapsed >= give_up:
            break
        context.clock.sleep(POLL_SECONDS)
    if not file:
        others = f"These can: {files.listed()}." if files.known else "Nothing has been downloaded or given."
        raise NotFound(f"There is no file {one_line(name, 100)} that can be opened. {others}")
    if "*" not in str(name) and (newer := files.newer_namesake(file)):
        tell_remarks(context, [f"This was the first {file.name}. The latest download of that name is {newer.name}."])
    return file


def text_of(browser: Browser, file: RunFile, part: int) -> str:
    context, encoding = browser.context, browser.settings.encoding
    document = as_action(context, lambda: _document(file.path, encoding, _version_of(file.path)))
    text = context.secrets.redact(document.text)
    if context.keeps_text:
        context.journal.texts += [(source, text) for source in file.sources]
    tell_remarks(context, document.remarks)
    if not text.strip():
        raise ActionFailed(f"{file.name} has no text.")
    return part_of(context, text, part, file.name, lambda number: f"read_file({file.name!r}, {number})")


def picture_of(browser: Browser, file: RunFile, page: int) -> Picture:
    if not isinstance(page, int):
        raise ActionFailed("page= takes a whole number, from 1.")
    image, pages = as_action(browser.context, lambda: picture_in(file.path, page))
    what = f"Page {page} of {pages}" if pages > 1 else "The file that you asked to see"
    return Picture(
        images.encode(image), f"{what}, source {file.name}", next(iter(file.sources), None), tuple(file.sources[1:])
    )


def as_action(context: RunContext, work: Callable[[], Value]) -> Value:
    """Within the run's limits, and with a bad file being the step's failure and not the run's."""
    try:
        return context.clock.call(work)
    except SetupError as error:
        raise ActionFailed(str(error)) from error


def tell_remarks(context: RunContext, remarks: list[str]) -> None:
    for remark in remarks:
        context.journal.add(events.RemarkOnData(remark))


def _version_of(path: Path) -> tuple[int, int] | None:
    facts = path.stat() if path.exists() else None
    return facts and (facts.st_mtime_ns, facts.st_size)


@lru_cache(maxsize=1)
def _document(path: Path, encoding: str | None, _version: object) -> Document:
    """A file is read part after part."""
    return text_in(path, encoding)
