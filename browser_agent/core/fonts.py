"""A font of this machine's for each character. Pillow has only a Latin one of its own, and tries no other."""

import shutil
import subprocess
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache

from PIL import ImageFont, features

Font = ImageFont.FreeTypeFont

# Pillow looks for these in the system's folders: those of Linux, macOS and Windows, in turn.
USUAL_FILES = (
    *("DejaVuSans.ttf", "NotoSans-Regular.ttf", "NotoSansCJK-Regular.ttc"),
    *("Arial Unicode.ttf", "Helvetica.ttc", "Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc"),
    *("segoeui.ttf", "msyh.ttc", "YuGothR.ttc", "malgun.ttf", "Nirmala.ttf", "LeelawUI.ttf", "seguisym.ttf"),
)
NO_CHARACTER = "\U0010ffff"
ASKING_SECONDS = 2
INDIC_TO_KHMER = range(0x900, 0x1800)


def is_right_to_left(character: str) -> bool:
    return unicodedata.bidirectional(character) in ("R", "AL")


@lru_cache(maxsize=4096)
def font_for(character: str, size: int) -> Font | None:
    """None if it would come out as an empty box, or in the wrong order or form."""
    needs_shaping = is_right_to_left(character) or ord(character) in INDIC_TO_KHMER
    if needs_shaping and not features.check("raqm"):
        return None
    return next((font for font in _fonts(character, size) if _has(font, character)), None)


def _fonts(character: str, size: int) -> Iterator[Font]:
    yield from filter(None, (_opened(file, size) for file in USUAL_FILES))
    if isinstance(own := ImageFont.load_default(size), Font):
        yield own
    # Only for a character that the usual ones lack.
    yield from filter(None, (_opened(file, size) for file in _files_with(ord(character))))


@cache
def _opened(file: str, size: int) -> Font | None:
    with suppress(OSError):
        return ImageFont.truetype(file, size)
    return None


def _files_with(code: int) -> list[str]:
    if program := shutil.which("fc-list"):
        with suppress(OSError, subprocess.SubprocessError):
            command = [program, "--format=%{file}\n", f":charset={code:x}"]
            listed = subprocess.run(command, capture_output=True, text=True, timeout=ASKING_SECONDS, check=True)
            return sorted(listed.stdout.splitlines(), key=lambda file: ("Regular" not in file, file))
    return []


def _has(font: Font, character: str) -> bool:
    return character == " " or bytes(font.getmask(character)) != bytes(font.getmask(NO_CHARACTER))
