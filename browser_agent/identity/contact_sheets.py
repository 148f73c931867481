"""The model's ways into the gallery: labelled contact sheets, and one entry at full size."""

import math
import textwrap
from collections.abc import Callable

from PIL import Image, ImageDraw, ImageFont

from browser_agent.answers.sources import GALLERY
from browser_agent.browser.context import RunContext
from browser_agent.browser.events import NotesShown
from browser_agent.core import images
from browser_agent.core.images import Picture
from browser_agent.errors import ActionFailed, SetupError
from browser_agent.identity.gallery import Entry, Gallery, open_picture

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
        look_at_page: Callable[[object], None],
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

    def look_at(self, target: object) -> None:
        if isinstance(target, str) and target.startswith(GALLERY):
            self._look_at_entry(target)
        else:
            self._look_at_page(target)

    def _look_at_entry(self, source: str) -> None:
        journal = self._context.journal
        try:
            entry = self._gallery.find(source.removeprefix(GALLERY))
            if entry is None:
                raise ActionFailed(f"There is no {source}. gallery_sheet(1) lists the entries.")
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
