"""Values for new inputs: quotes, ampersands, other scripts, look-alikes, and lengths from one letter to a line."""

from random import Random

from tests.apps import names

ENDINGS = [
    "IV",
    "& Tender",
    "'s Luck",
    '"Encore"',
    "<b>",
    "à Voile",
    "二号",
    "100%",
    "\\ Aft",
    "of the Far Northern Banks",
]
SHORT_NAMES = ["Ø", "Io", "Auk", "Night", "7", "Save"]
REMARKS = [
    "Fixed.",
    "The bosun's mate had a look & found nothing.",
    'She said "good as new", then sailed.',
    "Réparé à Brest, ça tient.",
    "修理しました。",
    "Costs < 50 € if the part fits, > 200 € if not.",
    "Moved to the slip at half tide, scrubbed, dried, faired and given two coats, with a third to follow in spring.",
    "Kept the old part in lockers\\aft for now.",
]


def others(random: Random, pool: list[str], count: int, *, but: str) -> list[str]:
    """Different seeded names, none of them the one that the job was learnt with."""
    candidates = [name for name in pool if name != but]
    if count > len(candidates):
        raise SystemExit(f"This job has rows for at most {len(candidates)} runs.")
    return random.sample(candidates, count)


def fresh_names(random: Random, count: int) -> list[str]:
    """Different names that no seeded row has. Most begin as one does."""
    longer = [bird + ("" if ending.startswith("'") else " ") + ending for bird in names.BIRDS for ending in ENDINGS]
    chosen = random.sample(SHORT_NAMES, min(count // 6, len(SHORT_NAMES)))
    chosen += random.sample(longer, count - len(chosen))
    random.shuffle(chosen)
    return chosen


def remark(random: Random) -> str:
    return " ".join(random.sample(REMARKS, random.randint(1, 3)))
