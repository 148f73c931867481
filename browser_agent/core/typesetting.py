"""Lines of text as a picture, with some of their words highlighted."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from PIL import Image, ImageDraw

from browser_agent.core.fonts import Font, font_for, is_right_to_left
from browser_agent.core.images import HIGHLIGHT

WIDTH, MARGIN, FONT_SIZE, LINE_HEIGHT, PARAGRAPH_GAP = 900, 24, 22, 32, 10
LONGEST_CONTEXT = 240
INK, QUIET_INK = "#111111", "#555555"
STAND_IN = "?"
STAND_IN_NOTE = f"({STAND_IN} stands for a character that no font on this machine can draw.)"
WORD = re.compile(r"\s|[^\s\u2e80-\U0010ffff]{1,30}|.")


class CannotDraw(Exception):
    """The highlighted words have a letter that this machine cannot draw."""


class Run(NamedTuple):
    text: str
    font: Font
    is_marked: bool

    @property
    def width(self) -> float:
        return self.font.getlength(self.text)


def typeset(paragraphs: list[list[tuple[str, bool]]]) -> Image.Image:
    """Each paragraph is pieces of text, with whether they are highlighted. Long ones that are not get shortened."""
    paragraphs = [_shortened(pieces) for pieces in paragraphs]
    pieces = [piece for each in paragraphs for piece in each]
    lacking = [(letter, is_marked) for text, is_marked in pieces for letter in text if not font_for(letter, FONT_SIZE)]
    if letter := next((letter for letter, is_marked in lacking if is_marked and letter.isalnum()), None):
        raise CannotDraw(f"No font on this machine can draw {letter} ({unicodedata.name(letter, 'unnamed')}).")
    paragraphs += [[(STAND_IN_NOTE, False)]] if lacking else []
    wrapped = [list(_wrapped(each)) for each in paragraphs]
    height = sum(len(lines) * LINE_HEIGHT + PARAGRAPH_GAP for lines in wrapped) - PARAGRAPH_GAP + 2 * MARGIN
    image, top = Image.new("RGB", (WIDTH, height), "white"), MARGIN
    for lines in wrapped:
        runs = [run for line in lines for run in line]
        is_reversed = next(filter(lambda way: way is not None, map(_runs_leftwards, runs)), False)
        for line in lines:
            _draw(ImageDraw.Draw(image), line, top, bool(is_reversed), any(run.is_marked for run in runs))
            top += LINE_HEIGHT
        top += PARAGRAPH_GAP
    return image


def _shortened(pieces: list[tuple[str, bool]]) -> list[tuple[str, bool]]:
    joined = [
        (_printable("".join(text for text, _ in same)), is_marked)
        for is_marked, same in groupby(pieces, key=lambda piece: piece[1])
    ]
    for place, (text, is_marked) in enumerate(joined):
        if not is_marked and len(text) > LONGEST_CONTEXT:
            is_first, is_last = place == 0 and len(joined) > 1, place == len(joined) - 1
            kept = LONGEST_CONTEXT if is_first or is_last else LONGEST_CONTEXT // 2
            joined[place] = f"{'' if is_first else text[:kept]}…{'' if is_last else text[-kept:]}", False
    return joined


def _printable(text: str) -> str:
    spaced = re.sub(r"\s+", " ", unicodedata.normalize("NFC", text))
    return "".join(letter for letter in spaced if unicodedata.category(letter) not in ("Cc", "Cf", "Cs"))


def _wrapped(pieces: list[tuple[str, bool]]) -> Iterator[list[Run]]:
    line: list[Run] = []
    used = 0.0
    for text, is_marked in pieces:
        for word in WORD.findall(text):
            drawable = (letter if font_for(letter, FONT_SIZE) else STAND_IN for letter in word)
            by_font = groupby(drawable, key=lambda letter: font_for(letter, FONT_SIZE))
            runs = [Run("".join(letters), font, is_marked) for font, letters in by_font if font]
            width = sum(run.width for run in runs)
            if line and word != " " and used + width > WIDTH - 2 * MARGIN:
                yield line
                line, used = [], 0
            line, used = line + runs, used + width
    yield line


def _runs_leftwards(run: Run) -> bool | None:
    """None for spaces and punctuation, which go with their neighbours."""
    return next((is_right_to_left(letter) for letter in run.text if letter.isalnum()), None)


def _in_visual_order(line: list[Run], is_reversed: bool) -> list[Run]:
    """Pillow orders the letters of one word. Words that run against the paragraph keep their own order."""
    ways = [_runs_leftwards(run) for run in line]

    def runs_against(place: int) -> bool:
        before = next((way for way in reversed(ways[: place + 1]) if way is not None), is_reversed)
        after = next((way for way in ways[place:] if way is not None), is_reversed)
        return before == after != is_reversed

    ordered = []
    for is_against, places in groupby(range(len(line)), key=runs_against):
        runs = [line[place] for place in places]
        ordered += runs[::-1] if is_against else runs
    return ordered[::-1] if is_reversed else ordered


def _draw(draw: ImageDraw.ImageDraw, line: list[Run], top: int, is_reversed: bool, is_quoted: bool) -> None:
    left = WIDTH - MARGIN - sum(run.width for run in line) if is_reversed else MARGIN
    for run in _in_visual_order(line, is_reversed):
        if run.is_marked:
            draw.rectangle((left, top + 1, left + run.width, top + LINE_HEIGHT - 2), HIGHLIGHT)
        draw.text((left, top + FONT_SIZE + 2), run.text, INK if is_quoted else QUIET_INK, run.font, anchor="ls")
        left += run.width
