"""How one model is shown pictures: how many, how large, and in which units it points at a screenshot."""

import math
from dataclasses import dataclass, replace

from PIL import Image, ImageDraw, ImageFont

from browser_agent.core import images
from browser_agent.core.images import Picture, Screenshot
from browser_agent.core.screen import GRID, Size, Units
from browser_agent.model import families
from browser_agent.model.transcript import Message, Part, pictures_in

SHRINKING, SMALLEST_SCALE = 0.7, 0.3
NUMBER_HEIGHT = 36
NO_ROOM = "(No screenshot: your server takes one picture a request. Go by the text.)"


@dataclass
class Sight:
    model: str
    coordinates: str = "auto"
    """The setting."""
    most_pictures: int | None = None
    scale: float = 1

    def units(self, viewport: Size) -> Units:
        sent = self._size_sent(viewport)
        known = {"auto": families.extent_of(self.model, sent), "pixels": sent, "grid": GRID}
        return Units(viewport, known.get(self.coordinates) or Size.parse(self.coordinates))

    def send_fewer(self, sent: list[Message], limit: int | None) -> bool:
        """False if there can be no fewer."""
        count = len(pictures_in(sent))
        most = min(limit or count, count - 1)
        self.most_pictures = most if most > 0 else self.most_pictures
        return most > 0

    def send_smaller(self, sent: list[Message]) -> bool:
        can_shrink = bool(pictures_in(sent)) and self.scale * SHRINKING >= SMALLEST_SCALE
        self.scale *= SHRINKING if can_shrink else 1
        return can_shrink

    def fit(self, messages: list[Message]) -> list[Message]:
        swaps = self._to_keep_the_limit(pictures_in(messages))

        def fitted(part: Part) -> Part | None:
            part_or_none = swaps.get(id(part), part)
            return self.shown(part_or_none) if isinstance(part_or_none, Picture) else part_or_none

        return [(role, list(filter(None, map(fitted, parts)))) for role, parts in messages]

    def shown(self, picture: Picture) -> Picture:
        is_screenshot = isinstance(picture, Screenshot)
        if not is_screenshot and self.scale == 1:
            return picture
        image = picture.open()
        size = Size(*image.size)
        wanted = self._size_sent(size) if is_screenshot else size.scaled(self.scale)
        if wanted != size:
            picture = replace(picture, jpeg=images.encode(image.resize(wanted, Image.Resampling.LANCZOS)))
        return (
            replace(picture, label=f"{picture.label}, {units_in_words(self.units(size))}") if is_screenshot else picture
        )

    def _size_sent(self, screenshot: Size) -> Size:
        return families.size_to_send(self.model, screenshot).scaled(self.scale)

    def _to_keep_the_limit(self, pictures: list[Picture]) -> dict[int, Part | None]:
        """What takes the place of which picture. Those that an answer may rest on are joined, never left out."""
        if self.most_pictures is None or len(pictures) <= self.most_pictures:
            return {}
        screenshots = [picture for picture in pictures if isinstance(picture, Screenshot)]
        others = [picture for picture in pictures if not isinstance(picture, Screenshot)]
        swaps: dict[int, Part | None] = {id(earlier): None for earlier in screenshots[:-1]}
        room = self.most_pictures - len(screenshots[-1:])
        if others and not room:
            swaps[id(screenshots[-1])], room = NO_ROOM, 1
        if len(others) > room:
            joined = others[room - 1 :]
            swaps |= {id(picture): f"({picture.label} is on the sheet below.)" for picture in joined}
            swaps[id(joined[-1])] = _sheet_of(joined)
        return swaps


def units_in_words(units: Units) -> str:
    if units.extent == GRID and not units.are_pixels:
        return "with Point's x (across) and y (down) each from 0 to 1000"
    return f"{units.extent.width}×{units.extent.height}"


def _sheet_of(pictures: list[Picture]) -> Picture:
    columns = math.ceil(math.sqrt(len(pictures)))
    cell = images.LONGEST_SIDE // columns
    sheet = Image.new("RGB", (columns * cell, math.ceil(len(pictures) / columns) * cell), "white")
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(NUMBER_HEIGHT - 8)
    for index, picture in enumerate(pictures):
        x, y, image = index % columns * cell, index // columns * cell, picture.open()
        image.thumbnail((cell - 4, cell - NUMBER_HEIGHT))
        sheet.paste(image, (x, y + NUMBER_HEIGHT))
        draw.text((x + 4, y + 2), str(index + 1), "black", font)
    labels = "; ".join(f"({number}) {picture.label}" for number, picture in enumerate(pictures, 1))
    return Picture(images.encode(sheet), f"One sheet of numbered pictures. {labels}")
