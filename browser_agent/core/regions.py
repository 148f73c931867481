"""The part of a picture that code asks to see."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from browser_agent.errors import ActionFailed

# A box that is aimed at an edge often overshoots it a little.
OVERSHOOT = 0.1


class Region(NamedTuple):
    """In fractions of the picture's width and height."""

    left: float = 0
    top: float = 0
    right: float = 1
    bottom: float = 1

    def __str__(self) -> str:
        return ", ".join(f"{name} {round(edge, 3):g}" for name, edge in self._asdict().items())

    def pixels_in(self, size: tuple[int, int]) -> tuple[int, int, int, int]:
        """At least one."""
        width, height = size
        left, top = min(round(self.left * width), width - 1), min(round(self.top * height), height - 1)
        return left, top, max(round(self.right * width), left + 1), max(round(self.bottom * height), top + 1)


def how_to_ask(name: str) -> str:
    return (
        f'Write look_at("{name}", (left, top, right, bottom)) in fractions of the picture, from 0 to 1: '
        "(0.4, 0.3, 0.6, 0.5) is near its middle."
    )


def region_of(name: str, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Region:
    """From what follows the picture's name in the call."""

    def refusal(reason: str) -> ActionFailed:
        return ActionFailed(f"{reason} {how_to_ask(name)}")

    if unknown := [key for key in keywords if key not in ("box", "region")]:
        raise refusal(f"A box is not given by {', '.join(unknown)}.")
    if not (given := [*arguments, *keywords.values()]):
        return Region()
    edges = given[0] if len(given) == 1 and isinstance(given[0], list | tuple) else given
    if len(edges) != len(Region()) or not all(isinstance(edge, int | float) for edge in edges):
        raise refusal("A box is four numbers.")
    if not all(-OVERSHOOT <= edge <= 1 + OVERSHOOT for edge in edges):
        raise refusal("That lies outside the picture.")
    region = Region(*(min(1, max(0, edge)) for edge in edges))
    if region.left >= region.right or region.top >= region.bottom:
        raise refusal("The box is empty: right must be more than left, and bottom more than top.")
    return region
