"""A photo as a value: who wears what, how it is shot, and so what it leaves out."""

from dataclasses import dataclass
from random import Random
from typing import Literal

from cast import SKINS, Item, Pose, Wearer

from benchmarks.guests.costumes import Look, Trait

Flaw = Literal["dim", "blurred", "tilted", "no legs", "no head", "no hand", "no waist", "chest covered"]
Extra = Literal["bag", "visitor's tag", "balloon"]

HIDDEN_BY: dict[Flaw, set[Trait]] = {
    "blurred": {"badge", "pin"},
    "no head": {"headgear"},
    "no hand": {"prop"},
    "no waist": {"badge"},
    "chest covered": {"emblem", "pin"},
}
HAIR_COLOURS = ("#2c2438", "#59361f", "#cd5a26", "#d5d5da", "#e3c16f")
BACKDROPS = ("#a9b4ee", "#ffdf9b", "#b3e1e6", "#b5d9d0", "#f6c3a4", "#fbd9df", "#cbbdeb", "#c9d8a8")
POSES: tuple[Pose, ...] = ("hero", "wave", "stand", "cheer")
EXTRAS: tuple[Extra, ...] = ("bag", "visitor's tag", "balloon")


@dataclass(frozen=True)
class Photo:
    look: Look
    wearer: Wearer
    pose: Pose
    background: Item
    mirrored: bool = False
    extras: tuple[Extra, ...] = ()
    flaw: Flaw | None = None
    sign: tuple[str, ...] = ()
    """Its lines."""
    variation: int = 0
    """Seeds the tilt, the grain and the like."""

    @property
    def hidden(self) -> set[Trait]:
        return HIDDEN_BY.get(self.flaw, set()) & self.look.defining.keys()


def portrait(rng: Random, look: Look) -> Photo:
    """A reference picture."""
    return Photo(look, _wearer(rng), rng.choice(POSES), Item(rng.choice(("burst", "skyline")), rng.choice(BACKDROPS)))


def snapshot(rng: Random, look: Look, flaw: Flaw | None = None, sign: tuple[str, ...] = ()) -> Photo:
    """A guest at the door."""
    return Photo(
        look,
        _wearer(rng),
        "stand" if sign else rng.choice(POSES),
        Item(rng.choice(("porch", "bricks", "skyline")), rng.choice(BACKDROPS)),
        mirrored=rng.random() < 0.5,
        extras=tuple(rng.sample(EXTRAS, rng.randint(0, 2))),
        flaw=flaw,
        sign=sign,
        variation=rng.getrandbits(32),
    )


def _wearer(rng: Random) -> Wearer:
    hair = Item(rng.choice(("short", "long", "bob", "curly")), rng.choice(HAIR_COLOURS))
    return Wearer(rng.choice(SKINS), hair, slim=rng.random() < 0.5)
