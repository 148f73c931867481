"""The size of the page, and the units in which a model names places on it."""

import re
from dataclasses import dataclass
from typing import Annotated, NamedTuple, Self

from pydantic import BeforeValidator

SMALLEST_SIDE, LARGEST_SIDE = 200, 4096


class Size(NamedTuple):
    width: int
    height: int

    @classmethod
    def parse(cls, text: str) -> Self:
        found = re.fullmatch(r"\s*(\d{1,5})\s*[xX×]\s*(\d{1,5})\s*", text)
        if not found or not all(SMALLEST_SIDE <= int(side) <= LARGEST_SIDE for side in found.groups()):
            raise ValueError(f"write a size as 1280x900, with sides of {SMALLEST_SIDE} to {LARGEST_SIDE}")
        return cls(int(found[1]), int(found[2]))

    def scaled(self, factor: float) -> "Size":
        return Size(*(max(1, round(side * min(1, factor))) for side in self))

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


def _as_text(size: object) -> str:
    return str(Size.parse("x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)))


Viewport = Annotated[str, BeforeValidator(_as_text)]
"""A size in a setting or a file: `1280x900`."""

DEFAULT_VIEWPORT = Size(1280, 900)
GRID = Size(1000, 1000)


@dataclass(frozen=True)
class Units:
    """Code counts to `extent` across a page that is `viewport` pixels large."""

    viewport: Size
    extent: Size

    @property
    def are_pixels(self) -> bool:
        return self.viewport == self.extent

    @property
    def pixels_each(self) -> tuple[float, float]:
        return self.viewport.width / self.extent.width, self.viewport.height / self.extent.height

    def to_pixels(self, x: float, y: float) -> tuple[float, float]:
        across, down = self.pixels_each
        return (x, y) if self.are_pixels else (round(x * across), round(y * down))

    def from_pixels(self, x: float, y: float) -> tuple[float, float]:
        across, down = self.pixels_each
        return (x, y) if self.are_pixels else (round(x / across), round(y / down))

    def named(self, x: float, y: float) -> str:
        """A place on the page, as the code would write it."""
        return "({:g}, {:g})".format(*self.from_pixels(x, y))
