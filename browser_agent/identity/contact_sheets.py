"""The model's ways into the gallery: labelled contact sheets, one entry at full size, and a part of its picture."""

import math
import textwrap
from collections.abc import Callable
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from browser_agent.agent.photos import close_up
from browser_agent.answers.sources import GALLERY
from browser_agent.browser.context import RunContext
from browser_agent.browser.events import NotesShown
from browser_agent.browser.files.file_reading import as_action
from browser_agent.core import images
from browser_agent.core.files import read_bytes
from browser_agent.core.images import Picture
from browser_agent.core.screen import Size
from browser_agent.core.text import counted
from browser_agent.errors import ActionFailed, SetupError
from browser_agent.identity.gallery import (
    PICTURES_PER_ENTRY,
    REFERENCE_LABEL,
    REFERENCE_SIDE,
    Entry,
    Gallery,
    open_picture,
)

COLUMNS, ROWS = 5, 4
PER_SHEET = COLUMNS * ROWS
CELL, CAPTION, GAP = 290, 44, 10
CAPTION_CHARACTERS = 30


def sheet_count(gallery: Gallery) -> int:
    return math.ceil(len(gallery.entries) / PER_SHEET)


class GalleryViews:
    def __init__(
        self,
        gallery: Gallery,
        context: RunContext,
        look_at_page: Callable[..., None],
        notes_of: Callable[[Entry], str],
    ) -> None:
        self._gallery, self._context, self._look_at_page = gallery, context, look_at_page
        self._notes_of = notes_of

    def gallery_sheet(self, page: int = 1) -> str:
        count = sheet_count(self._gallery)
        if not isinstance(page, int) or not 1 <= page <= count:
            raise ActionFailed(f"The gallery has {count} sheet(s), numbered from 1.")
        first = (page - 1) * PER_SHEET
        entries = self._gallery.entries[first : first + PER_SHEET]
        captions = [f"{number}. {entry.name}" for number, entry in enumerate(entries, first + 1)]
        size = (min(len(entries), COLUMNS) * (CELL + GAP), math.ceil(len(entries) / COLUMNS) * (CELL + CAPTION + GAP))
        sheet, shown = Image.new("RGB", size, "white"), []
        draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(17)
        for index, (entry, caption) in enumerate(zip(entries, captions, strict=True)):
            self._context.clock.check()
            x, y = index % COLUMNS * (CELL + GAP), index // COLUMNS * (CELL + CAPTION + GAP)
            if thumbnail := _thumbnail(entry):
                sheet.paste(thumbnail, (x + (CELL - thumbnail.width) // 2, y + CELL - thumbnail.height))
                shown.append(entry.source)
            else:
                draw.text((x + CELL / 2, y + CELL / 2), "no readable picture", "gray", font, anchor="mm")
            lines = "\n".join(textwrap.wrap(caption, CAPTION_CHARACTERS, max_lines=2, placeholder="..."))
            draw.multiline_text((x + CELL / 2, y + CELL + 4), lines, "black", font, anchor="ma", align="center")
        label = f"Gallery contact sheet {page} of {count}"
        self._context.journal.pictures.append(Picture(images.encode(sheet), label, also_shows=tuple(shown)))
        return f"{label}: {'; '.join(captions)}"

    def look_at(self, target: object, *arguments: Any, **keywords: Any) -> None:
        if self._context.rules.looks_closely:
            target = target.removeprefix(REFERENCE_LABEL) if isinstance(target, str) else target
        elif arguments or keywords:
            raise TypeError("look_at() takes one target.")
        if not (isinstance(target, str) and target.startswith(GALLERY)):
            self._look_at_page(target, *arguments, **keywords)
        elif arguments or keywords:
            self._look_closely(target, *arguments, **keywords)
        else:
            self._look_at_entry(target)

    def _entry(self, source: str) -> Entry:
        if entry := as_action(self._context, lambda: self._gallery.find(source.removeprefix(GALLERY))):
            return entry
        raise ActionFailed(f"There is no {source}. gallery_sheet(1) lists the entries.")

    def _look_closely(self, source: str, /, *arguments: Any, picture: object = 1, **keywords: Any) -> None:
        context, entry = self._context, self._entry(source)
        files = as_action(context, entry.files)[:PICTURES_PER_ENTRY]
        if not isinstance(picture, int) or not 1 <= picture <= len(files):
            raise ActionFailed(f"{entry.source} has {counted(len(files), 'picture')}, numbered from 1.")
        file = files[picture - 1]
        shown = Size(*as_action(context, lambda: open_picture(file, REFERENCE_SIDE)).size)
        data = as_action(context, lambda: read_bytes(file, images.MAX_MEGABYTES))
        jpeg, part = close_up(context, entry.source, data, shown, arguments, keywords)
        which = f" {picture} of {len(files)} (picture=N chooses)" if len(files) > 1 else ""
        label = f"Close-up of reference picture{which}: {part}, source {entry.source}"
        context.journal.pictures.append(Picture(jpeg, label, entry.source))

    def _look_at_entry(self, source: str) -> None:
        journal, entry = self._context.journal, self._entry(source)
        try:
            journal.pictures += entry.pictures()
            notes = self._notes_of(entry) if self._context.rules.handles_data else entry.notes_as_first_released()
        except SetupError as error:
            raise ActionFailed(str(error)) from error
        if notes:
            journal.add(NotesShown(entry.source, notes))
            journal.texts.append((entry.source, notes))


def _thumbnail(entry: Entry) -> Image.Image | None:
    try:
        return next((open_picture(file, CELL) for file in entry.files()), None)
    except SetupError:
        return None
