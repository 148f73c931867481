"""A photo as SVG, in the coordinates of fixtures/drawings: the figure stands on x = 0, from y = 16 to 612."""

import math
from html import escape
from random import Random

import figure
import wardrobe
from cast import BLACK, BROWN, INK, PINK, WHITE, Costume, Item
from svg import box, disc, group, line, oval, path, spokes

from benchmarks.guests.costumes import COLOURS, Look
from benchmarks.guests.photos import Flaw, Photo

# Left, top, right and bottom. The prop is on the right until the photo is mirrored.
WHOLE = (-240, -8, 240, 632)
CROPS: dict[Flaw, tuple[int, int, int, int]] = {
    "no legs": (-240, -8, 240, 450),
    "no head": (-240, 190, 240, 632),
    "no hand": (-240, -8, 76, 632),
    "no waist": (-240, -8, 240, 314),
}


def scene(photo: Photo) -> str:
    rng, side = Random(photo.variation), -1 if photo.mirrored else 1
    left, top, right, bottom = CROPS.get(photo.flaw, WHOLE)
    guest = figure.body(_costume(photo.look), photo.wearer, photo.pose) + _insignia(photo.look, side)
    guest = group(f"scale({side} 1)", guest, _carried(photo, rng, side))
    backdrop = group("translate(-240 -8)", figure.background(photo.background))
    if photo.flaw == "tilted":
        turn = f"rotate({rng.choice((-1, 1)) * rng.randint(22, 48)} 0 312)"
        backdrop, guest = group(turn, _scaled(1.7, backdrop)), group(turn, _scaled(0.68, guest))
    width, height = right - left, bottom - top
    frame = f'width="{width}" height="{height}" viewBox="{-right if photo.mirrored else left} {top} {width} {height}"'
    style = 'stroke-linejoin="round" stroke-linecap="round" font-family="DejaVu Sans, sans-serif" text-anchor="middle"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame} {style}>{backdrop}{guest}</svg>'


def _scaled(factor: float, part: str) -> str:
    return group(f"translate(0 312) scale({factor}) translate(0 -312)", part)


def _costume(look: Look) -> Costume:
    trim = COLOURS[look.trim]
    return Costume(
        top=COLOURS[look.top],
        legs=COLOURS[look.legs],
        belt=trim,
        gloves=trim,
        boots=trim,
        emblem=Item("none", INK),
        headwear=Item(look.headgear, COLOURS[look.headgear_colour]),
        mask=Item(look.mask, BLACK) if look.mask else None,
        cape=Item(look.cape_cut, COLOURS[look.cape]),
        prop=Item(look.prop, COLOURS[look.metal]),
    )


def _insignia(look: Look, side: int) -> str:
    parts = [group("translate(0 268)", _emblem(look.emblem, look.emblem_parts, COLOURS[look.metal]))]
    if look.badge:
        parts += [box(-5.5, 334.4, 11, 5.2, "#e4dcc3", 0.4, 1), _words(0, 337.9, 2.6, side, look.badge)]
    if look.pin:
        motif = group(f"scale({0.055 * side} 0.055)", wardrobe.emblem(Item(look.pin, INK)))
        parts.append(group("translate(-33 235)", disc(0, 0, 2.9, "#e4dcc3", 0.5), motif))
    return "".join(parts)


def _emblem(shape: str, count: int, colour: str) -> str:
    if shape == "star":
        angles = [math.pi * step / count for step in range(2 * count)]
        corners = zip(angles, (27, 13) * count, strict=True)
        return path(f"M{' '.join(f'{r * math.sin(a):.1f} {-r * math.cos(a):.1f}' for a, r in corners)}Z", colour, 1.5)
    if shape == "flower":
        return spokes(count, oval(0, -17, 5, 10, colour, 1.5)) + disc(0, 0, 8, colour, 1.5)
    if shape == "cog":
        return spokes(count, box(-4, -26, 8, 12, colour, 1.5, 1)) + disc(0, 0, 18, colour, 1.5) + disc(0, 0, 6, INK, 0)
    wheel = "M-24 0A24 24 0 1 0 24 0A24 24 0 1 0-24 0"
    inked = line(wheel, INK, 6.5) + spokes(count, line("M0 0V-24", INK, 5.5))
    return inked + line(wheel, colour, 4) + spokes(count, line("M0 0V-24", colour, 3)) + disc(0, 0, 5, colour, 1.5)


def _carried(photo: Photo, rng: Random, side: int) -> str:
    """None of these covers a defining trait, but for the programme over the chest."""
    parts = []
    if "balloon" in photo.extras:
        parts += [line("M-44 342Q-170 330-186 150", INK, 1), oval(-186, 118, 27, 33, PINK, 2)]
    if "bag" in photo.extras:
        parts += [line("M-42 342-66 392M-42 342-34 392", BROWN, 4), box(-78, 388, 54, 50, "#c4a373", 2.5, 8)]
    if "visitor's tag" in photo.extras:
        parts += [line("M30 345V366", PINK, 3), box(15, 364, 30, 22, WHITE, 1.5)]
        parts += [_words(30, 373, 5.5, side, "VISITOR"), _words(30, 382, 7, side, str(rng.randint(100, 999)))]
    if photo.flaw == "chest covered":
        parts += [line("M-16 200-30 226M16 200 30 226", PINK, 3), box(-42, 224, 84, 80, WHITE, 2)]
        parts += [_words(0, 258, 11, side, "TONIGHT'S"), _words(0, 276, 11, side, "PROGRAMME")]
    if photo.sign:
        parts += [line("M-88 380-190 410M-88 380-50 410", INK, 2), box(-228, 408, 208, 104, WHITE, 2.5)]
        parts += [_words(-124, 432 + 22 * row, 13, side, words) for row, words in enumerate(photo.sign)]
    return "".join(parts)


def _words(x: float, y: float, size: float, side: int, words: str) -> str:
    """They read the right way round in a mirrored photo too. Set large and scaled, since small type is hinted."""
    text = f'<text font-size="100" fill="{INK}">{escape(words)}</text>'
    return group(f"translate({x} {y}) scale({side * size / 100} {size / 100})", text)
