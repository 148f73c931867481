"""`doctor --ask`: whether the model sees a picture, and whether its points land where it means them."""

import math
import re

from PIL import Image, ImageDraw

import browser_agent
from browser_agent.core import images
from browser_agent.core.screen import DEFAULT_VIEWPORT, Size, Units
from browser_agent.errors import SetupError
from browser_agent.model.providers import model_name
from browser_agent.model.sight import Sight, units_in_words
from browser_agent.settings import Settings

# Far from the origin and off the diagonal, where wrong units and swapped axes show most.
ACROSS, DOWN, RADIUS = 0.83, 0.68, 0.025
NEAR = 0.03
NOT_FOR_A_TEST = (
    "fallback_model",
    "instructions",
    "session",
    "record",
    "replay",
    "live_model",
    "live_site",
    "heal",
    "step",
)
TASK = (
    "The picture is a screenshot, {}. Name its background's colour in English, and point at the centre of the disc: "
    'final_answer(["colour", x, y]), with x and y as you would write them in Point(x, y).'
)


def try_model(settings: Settings, seconds: float) -> str:
    """What it did well. Raises if it did something wrong."""
    # A task's picture is never larger than this, and the test must not change units on the way.
    viewport = Size.parse(settings.viewport) if settings.viewport else DEFAULT_VIEWPORT
    viewport = viewport.scaled(images.LONGEST_SIDE / max(viewport))
    sight = Sight(model_name(settings), settings.coordinates)
    units, shown = sight.units(viewport), sight.shown(images.Screenshot(images.encode(_target(viewport)), ""))
    alone = settings.model_copy(update={name: Settings.model_fields[name].default for name in NOT_FOR_A_TEST})
    limits = {"no_browser": True, "max_steps": 2, "timeout": seconds}
    result = browser_agent.run(TASK.format(units_in_words(units)), images=shown.open(), settings=alone, **limits)
    if result.status != "done":
        raise SetupError(str(result.error))
    if not re.search(r"\bred\b", result.answer_text.lower()):
        raise SetupError(f"The model called a red picture {result.answer_text[:80]!r}. Choose a vision model.")
    point = [float(number) for number in re.findall(r"\d+(?:\.\d+)?", result.answer_text)][-2:]
    if len(point) < 2:
        return "it saw the picture, but gave no point, so its pointing is untested"
    if (miss := _miss(point, units)) <= NEAR * max(viewport):
        return f"it saw the picture, and pointed within {math.ceil(miss)} px of the target"
    raise SetupError(
        f"The model saw the picture, but pointed {miss:.0f} px from the target. {_remedy(point, sight, viewport)}"
    )


def _target(size: Size) -> Image.Image:
    picture = Image.new("RGB", size, "red")
    ImageDraw.Draw(picture).circle((ACROSS * size.width, DOWN * size.height), RADIUS * max(size), "white")
    return picture


def _miss(point: list[float], units: Units) -> float:
    return math.dist(units.to_pixels(*point), (ACROSS * units.viewport.width, DOWN * units.viewport.height))


def _remedy(point: list[float], sight: Sight, viewport: Size) -> str:
    for setting in ("pixels", "grid"):
        if _miss(point, Sight(sight.model, setting).units(viewport)) <= NEAR * max(viewport):
            return f"Pass --coordinates {setting}, or set BROWSER_AGENT_COORDINATES={setting}."
    if _miss(point[::-1], sight.units(viewport)) <= NEAR * max(viewport):
        return "It gave y before x. It can still click by label and by number."
    seen = Size(round(point[0] / ACROSS), round(point[1] / DOWN))
    if math.isclose(seen.width / viewport.width, seen.height / viewport.height, rel_tol=NEAR) and min(seen) >= 200:
        return f"Its server may rescale screenshots: try --coordinates {seen}."
    return "It can still click by label and by number, but not on a canvas or a map."
