"""Made-up names."""

from itertools import product
from random import Random


def _combined(firsts: str, seconds: str, joiner: str = " ") -> list[str]:
    return [joiner.join(pair) for pair in product(firsts.split(", "), seconds.split(", "))]


STAGE_NAMES = _combined(
    "Night, Velvet, Thunder, Paper, Midnight, Clockwork, Marble, Drifting, Winter, Cinder, Electric, Whistling, "
    "Quiet, Tumbling, Harvest, Phantom, Porcelain, Wandering, Midsummer, Gallant",
    "Heron, Otter, Moth, Badger, Pelican, Mantis, Walrus, Gecko, Magpie, Narwhal, Beetle, Jackal, Urchin, Ibis, "
    "Marmot, Puffin, Newt, Albatross, Lemur, Cicada",
)
FIRMS = _combined(
    "Harbour, Bramble, Kettle, Lodestar, Tallow, Juniper, Foghorn, Pebble",
    "Lights, Looms, Freight, Optics, Foundry, Instruments",
)
TOWNS = _combined("Salt, Wren, Gorse, Ember, Mallow, Fen, Quill", "mere, hollow, wharf, reach, haven", joiner="")
ROLES = _combined("Head of, Deputy Head of, Adviser on", "Rigging, Lighting, Safety, Research, Touring, Props, Sound")
TITLES = _combined(
    "Rethinking, Measuring, Mending, A Decade of, The Cost of, Lessons from",
    "Stage Fog, Trapdoors, Paper Lanterns, Rope Bridges, Tide Clocks, Shadow Puppets, Wind Machines",
)
EVENT_WORDS = ("Lantern", "Tidewater", "Footlight", "Greasepaint", "Highwire", "Curtain", "Limelight", "Carousel")


def stage_names(rng: Random, count: int) -> list[str]:
    return rng.sample(STAGE_NAMES, count)


def slug(name: str) -> str:
    return name.lower().replace(" ", "-")
