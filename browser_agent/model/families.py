"""What a model's name tells of it: how it is asked to cache, and how it points."""

import math
import re
from typing import Literal

from browser_agent.core.screen import GRID, Size

CacheMarker = Literal["cache_control", "prompt_cache_breakpoint"]

HOSTED = re.compile(r"claude|gemini|gpt-\d|\bo\d\b")
GPT_VERSION = re.compile(r"gpt-(\d)(?:[._-](\d\d?))?(?!\d)")
FIRST_WITH_BREAKPOINTS = (5, 6)
ON_A_GRID = re.compile(r"gemini|qwen(?!/|-?2[._-]?5)")
# OpenAI cuts their pictures into tiles, after shrinking them.
TILED = re.compile(r"gpt-4(o|-turbo|[._-]?1(?!-mini|-nano))|gpt-5([._-]1)?(?![.\d]|[_-]\d\b|-mini|-nano)|\bo[13]\b")
TILED_LONG_SIDE, TILED_SHORT_SIDE = 2048, 768
# A patch's side, and the most patches and the longest side that every model of the family takes unshrunk.
PATCHES = {
    re.compile(r"claude"): (28, 1568, 1568),
    re.compile(r"qwen-?2[._-]?5"): (28, 1280, 2048),
    re.compile(r"gpt-\d|\bo4\b"): (32, 1536, 2048),
}


def is_hosted(model: str) -> bool:
    """Such a model's servers refuse a request that is too long. Others may cut it."""
    return bool(HOSTED.search(model.lower()))


def cache_marker(model: str) -> CacheMarker | None:
    if "claude" in model.lower():
        return "cache_control"
    found = GPT_VERSION.search(model.lower())
    version = (int(found[1]), int(found[2] or 0)) if found else (0, 0)
    return "prompt_cache_breakpoint" if version >= FIRST_WITH_BREAKPOINTS else None


def size_to_send(model: str, screenshot: Size) -> Size:
    """The largest that keeps within the family's budget of patches, past which a provider would shrink it."""
    name = model.lower()
    limits = next((limits for family, limits in PATCHES.items() if family.search(name)), None)
    if limits is None or TILED.search(name):
        return screenshot
    patch, most, longest = limits
    sizes = (screenshot.scaled(side / max(screenshot)) for side in range(longest, 0, -1))
    return next(size for size in sizes if math.prod(math.ceil(side / patch) for side in size) <= most)


def extent_of(model: str, sent: Size) -> Size:
    """How far the model counts across and down a picture of this size."""
    if ON_A_GRID.search(model.lower()):
        return GRID
    if TILED.search(model.lower()):
        return sent.scaled(min(TILED_LONG_SIDE / max(sent), TILED_SHORT_SIDE / min(sent)))
    return sent
