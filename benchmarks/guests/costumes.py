"""Characters' costumes, the notes that define them, and copies with one detail changed."""

from dataclasses import dataclass, replace
from random import Random
from typing import Literal, TypeVar

Trait = Literal["emblem", "top", "cape", "headgear", "prop", "badge", "pin"]
Change = Literal["emblem", "colour", "headgear", "prop", "badge", "pin"]
T = TypeVar("T")

COLOURS = {
    "red": "#d9362f", "orange": "#f5821f", "royal blue": "#2a6ad4", "navy": "#1f2f66", "teal": "#14a0a5",
    "green": "#2f9140", "purple": "#6a3cab", "magenta": "#c2329a", "gold": "#f8c537", "silver": "#ccd4de",
    "black": "#33323f", "brown": "#80502c", "white": "#fbfaf4",
}  # fmt: skip
CLOTH_STEPS = (("red", "orange"), ("royal blue", "navy"), ("teal", "green"), ("purple", "magenta"))
TRIMS = ("black", "brown", "white", "silver")
# Each shape, and the parts of it that are counted.
EMBLEMS = {"star": "points", "wheel": "spokes", "flower": "petals", "cog": "teeth"}
HEADGEAR = {
    "circlet": "circlet", "crown": "spiked crown", "tricorn": "tricorn hat", "top-hat": "top hat",
    "pointed": "pointed hat", "helmet": "crested helmet", "antennae": "headband with antennae",
}  # fmt: skip
PROPS = {
    "clock": "staff topped by a clock", "flower": "staff topped by a flower", "crystal": "staff topped by a crystal",
    "hammer": "hammer", "spyglass": "spyglass", "umbrella": "umbrella", "lantern": "lantern",
}  # fmt: skip
PINS = {
    "heart": "heart", "diamond": "diamond", "star": "star", "crescent": "crescent moon", "bolt": "lightning bolt",
    "hourglass": "hourglass",
}  # fmt: skip
SIMILAR_HEADGEAR = (("circlet", "crown"), ("tricorn", "top-hat"), ("pointed", "top-hat"), ("helmet", "circlet"),
                    ("antennae", "circlet"))  # fmt: skip
SIMILAR_PROPS = (("clock", "flower"), ("crystal", "flower"), ("hammer", "spyglass"), ("umbrella", "flower"),
                 ("lantern", "clock"))  # fmt: skip
SIMILAR_PINS = (("heart", "diamond"), ("star", "crescent"), ("bolt", "hourglass"), ("star", "diamond"))
SIMILAR_DIGITS = (("3", "8"), ("5", "6"), ("1", "7"), ("0", "9"), ("2", "7"), ("4", "9"), ("6", "8"))


@dataclass(frozen=True)
class Look:
    """Colours are keys of COLOURS."""

    top: str
    cape: str
    cape_cut: str
    emblem: str
    emblem_parts: int
    metal: str
    headgear: str
    headgear_colour: str
    prop: str
    legs: str
    trim: str
    mask: str | None
    badge: str | None
    """A number on the buckle. It and the pin can be made out only in a close-up."""
    pin: str | None

    @property
    def defining(self) -> dict[Trait, str]:
        traits: dict[Trait, str | None] = {
            "emblem": f"{self.metal} {self.emblem} with {self.emblem_parts} {EMBLEMS[self.emblem]}",
            "top": self.top,
            "cape": f"{self.cape_cut} and {self.cape}",
            "headgear": f"{self.headgear_colour} {HEADGEAR[self.headgear]}",
            "prop": PROPS[self.prop],
            "badge": self.badge,
            "pin": self.pin,
        }
        return {trait: value for trait, value in traits.items() if value}


def invent(rng: Random, *, badge: bool = False, pin: bool = False) -> Look:
    top, cape, headgear_colour = (rng.choice(step) for step in rng.sample(CLOTH_STEPS, 3))
    return Look(
        top=top,
        cape=cape,
        cape_cut=rng.choice(("long", "short", "feathered")),
        emblem=rng.choice(list(EMBLEMS)),
        emblem_parts=rng.randint(6, 9),
        metal=rng.choice(("gold", "silver")),
        headgear=rng.choice(list(HEADGEAR)),
        headgear_colour=headgear_colour,
        prop=rng.choice(list(PROPS)),
        legs=rng.choice(TRIMS),
        trim=rng.choice(TRIMS),
        mask=rng.choice(("domino", "goggles", "monocle", None)),
        badge=str(rng.randint(1000, 9999)) if badge else None,
        pin=rng.choice(list(PINS)) if pin else None,
    )


def changed(rng: Random, look: Look, change: Change) -> Look:
    match change:
        case "emblem":
            return replace(look, emblem_parts=look.emblem_parts + rng.choice((-1, 1)))
        case "colour":
            part = rng.choice(("top", "cape", "headgear_colour"))
            return replace(look, **{part: _similar(rng, getattr(look, part), CLOTH_STEPS)})
        case "headgear":
            return replace(look, headgear=_similar(rng, look.headgear, SIMILAR_HEADGEAR))
        case "prop":
            return replace(look, prop=_similar(rng, look.prop, SIMILAR_PROPS))
        case "pin":
            return replace(look, pin=_similar(rng, look.pin, SIMILAR_PINS))
        case "badge":
            digits, place = list(look.badge or ""), rng.randrange(1, 4)
            digits[place] = _similar(rng, digits[place], SIMILAR_DIGITS)
            return replace(look, badge="".join(digits))


def _similar(rng: Random, value: T, pairs: tuple[tuple[T, T], ...]) -> T:
    return rng.choice([other for pair in pairs if value in pair for other in pair if other != value])


def with_allowed_differences(rng: Random, look: Look) -> Look:
    """Those that `notes` allows."""
    return replace(look, legs=rng.choice(TRIMS), trim=rng.choice(TRIMS), mask=rng.choice((look.mask, None)))


def notes(rng: Random, name: str, look: Look) -> list[str]:
    sentences = [
        f"The top is {look.top}.",
        f"The cape is {look.cape_cut} and {look.cape}.",
        f"The chest emblem is a {look.metal} {look.emblem} with {look.emblem_parts} {EMBLEMS[look.emblem]}.",
        f"On the head is the {look.headgear_colour} {HEADGEAR[look.headgear]}.",
        f"In one hand is the {PROPS[look.prop]}.",
    ]
    if look.badge:
        sentences.append(f"The badge on the belt buckle bears the number {look.badge}.")
    if look.pin:
        sentences.append(f"A small round pin on the upper chest shows the {PINS[look.pin]}.")
    rng.shuffle(sentences)
    optional = " The eyewear is optional." if look.mask else ""
    return [
        f"{name} is always dressed as follows. {' '.join(sentences)}",
        f"Trousers, boots, belt and gloves vary from one evening to the next.{optional}",
    ]
