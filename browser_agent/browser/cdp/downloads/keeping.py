"""Putting a file into the downloads folder, whole or not at all, under a name of its own."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from email.message import Message
from email.utils import collapse_rfc2231_value
from pathlib import Path
from urllib.parse import unquote, urlsplit

from browser_agent.browser.context import RunContext
from browser_agent.browser.run_files import RunFile
from browser_agent.core.file_names import numbered, numbered_as_first_released, safe_name
from browser_agent.net.exchanges import Headers, header


def keep(context: RunContext, folder: Path, name: str, url: str, write: Callable[[Path], object]) -> Path:
    """`write` makes the file at the path that it is given."""
    for private in (folder.parent, folder):
        private.mkdir(mode=0o700, parents=True, exist_ok=True)
    unfinished = folder / f".{uuid.uuid4()}"
    try:
        write(unfinished)
        unfinished.chmod(0o600)
        paths = (folder / each for each in _names_to_try(context, name))
        path = unfinished.replace(next(filter(_claim, paths)))
    finally:
        unfinished.unlink(missing_ok=True)
    context.files.add(RunFile(path, "downloaded", context.secrets.redact(url) if url.startswith("http") else ""))
    return path


def _names_to_try(context: RunContext, name: str) -> Iterator[str]:
    if not context.rules.handles_data:
        return numbered_as_first_released(name)
    # Code opens files by their names, so a site must not take that of a file of the user's.
    taken = {file.path.name for file in context.files.known if file.origin != "downloaded"}
    return (each for each in numbered(safe_name(name)) if each not in taken)


def _claim(path: Path) -> bool:
    """Other threads, and other processes too, may be keeping a file of the same name."""
    with suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)
        return True
    return False


def name_in(url: str, headers: Headers) -> str:
    """The name that a response asks for, or else the end of its address. https://www.rfc-editor.org/rfc/rfc6266"""
    message = Message()
    message["content-disposition"] = header(headers, "content-disposition")
    names = [value for key, value in message.get_params([], "content-disposition") if key == "filename" and value]
    # The library puts `filename*`, which has to win, last.
    name = collapse_rfc2231_value(names[-1]) if names else unquote(urlsplit(url).path.rstrip("/").rpartition("/")[2])
    return name or "download"
