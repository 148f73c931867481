"""The pictures that came with a task, and `look_at` for a part of one."""

import re
import tempfile
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

from browser_agent.browser.context import RunContext
from browser_agent.browser.files.file_reading import as_action
from browser_agent.browser.session import Browser
from browser_agent.browser.verbs.targets import PICTURE, Target
from browser_agent.core import images
from browser_agent.core.files import MEGABYTE, cannot_write
from browser_agent.core.images import Picture
from browser_agent.core.regions import Region, how_to_ask, region_of
from browser_agent.core.screen import Size
from browser_agent.errors import ActionFailed, SetupError

LARGEST_IN_MEMORY = 2 * MEGABYTE
NAME = re.compile(
    r"""(the\ )? (?P<whose>guest|task)? (\ ?s)? \ ?
    (?P<noun>photo(graph)?|image|picture)? \ ?
    (?P<number>\d{1,3})? (\ from\ earlier)?""",
    re.VERBOSE,
)


class Original:
    """A picture's file as it was read. A large one waits in a temporary file that has no name."""

    def __init__(self, data: bytes) -> None:
        self._file = tempfile.SpooledTemporaryFile(LARGEST_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        try:
            self._file.write(data)
        except OSError as error:
            raise SetupError(cannot_write(Path(tempfile.gettempdir()), error)) from error

    def read(self) -> bytes:
        self._file.seek(0)
        return self._file.read()


@dataclass(frozen=True)
class Photo:
    shown: Picture
    original: Original | None = None
    """None for that of an earlier turn which another process took."""

    @property
    def name(self) -> str:
        return self.shown.label.partition(",")[0]


def close_up(
    context: RunContext, name: str, data: bytes, shown: Size, arguments: Sequence[Any], keywords: Mapping[str, Any]
) -> tuple[bytes, str]:
    """The part of a file's picture that a call's arguments ask for, and the words for which part that is."""
    region = region_of(name, arguments, keywords)
    part = as_action(context, lambda: images.part_of(data, name, region, shown))
    enlarged = images.enlarged(part)
    words = "all of it" if region == Region() else str(region)
    if enlarged.size != part.size:
        words += f", enlarged from {part.width}×{part.height} pixels"
    return images.encode(enlarged), words


def looking_at_photos(look_at: Callable[..., None], photos: list[Photo], browser: Browser) -> Callable[..., None]:
    """The verb, which then also takes a photo's label and a box."""

    @wraps(look_at)
    def look(target: Any, *arguments: Any, **keywords: Any) -> None:
        has_box = _has_box(arguments, keywords)
        if photo := _photo_named(target, photos, has_box, browser):
            _show(photo, browser.context, arguments, keywords)
        elif has_box:
            advice = how_to_ask(photos[0].name) if photos else "For a part of the page, use look_at(Point(x, y))."
            raise ActionFailed(f"Only a picture that came with the task, or a gallery's, takes a box. {advice}")
        else:
            look_at(target, *arguments, **keywords)

    return look


def _has_box(arguments: Sequence[Any], keywords: Mapping[str, Any]) -> bool:
    """As against a PDF's page."""
    return len(arguments) > 1 or bool(set(keywords) - {"page"}) or any(isinstance(a, list | tuple) for a in arguments)


def _photo_named(target: Any, photos: list[Photo], has_box: bool, browser: Browser) -> Photo | None:
    if not isinstance(target, str | int) or not (named := NAME.fullmatch(_words(target))) or not any(named.groups()):
        return None
    is_certain = has_box or (named["whose"] and named["noun"])
    # A page may have a "Photo 2" of its own.
    if not is_certain and not (photos and named["noun"] and not _is_on_page(target, browser)):
        return None
    if not photos:
        if _is_on_page(target, browser):
            return None
        raise ActionFailed("No picture came with this task.")
    number = int(named["number"]) if named["number"] else 1 if len(photos) == 1 else 0
    if not 1 <= number <= len(photos):
        raise ActionFailed("Name one of the task's pictures: " + ", ".join(f'"{each.name}"' for each in photos) + ".")
    return photos[number - 1]


def _words(target: str | int) -> str:
    return re.sub(r"[\W_]+", " ", str(target).lower()).strip()


def _is_on_page(target: str | int, browser: Browser) -> bool:
    return browser.in_use and Target(browser, target, PICTURE).is_there()


def _show(photo: Photo, context: RunContext, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> None:
    data = photo.original.read() if photo.original else photo.shown.jpeg
    jpeg, part = close_up(context, photo.name, data, Size(*photo.shown.open().size), arguments, keywords)
    made_from = "" if photo.original else ", from the reduced copy that was kept"
    # With no source, it can never be cited.
    context.journal.pictures.append(Picture(jpeg, f"Close-up of {photo.name}{made_from}: {part}"))
