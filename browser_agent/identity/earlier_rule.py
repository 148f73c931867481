"""How verdicts were checked under rules 1 to 6, for the recordings that were made with those."""

from typing import Any

from browser_agent.answers.evidence import check_evidence
from browser_agent.answers.sources import GALLERY, Sources
from browser_agent.errors import ActionFailed
from browser_agent.identity.verdict import Proposed, Trait, Verdict, read_as


def check_as_earlier(value: Any, sources: Sources, photos: int, claimed_source: str | None) -> tuple[Verdict, str]:
    """The verdict, and the one that the model gave."""
    proposed = read_as(Proposed, value)
    given = proposed.verdict
    proposed.evidence = check_evidence(proposed.evidence, sources)
    if not photos:
        if proposed.traits and not proposed.evidence:
            raise ActionFailed("expected traits need evidence. Cite where they come from, or give none.")
        proposed.verdict, proposed.appearance, proposed.resembles = "inconclusive", [], None
        proposed.traits = [Trait(trait=trait.trait, expected=trait.expected) for trait in proposed.traits]
    if problem := _inconsistency(proposed, photos, claimed_source):
        raise ActionFailed(problem)
    return Verdict(proposed.model_dump()), given


def _inconsistency(proposed: Proposed, photos: int, claimed_source: str | None) -> str | None:
    if len(proposed.appearance) != photos:
        return f'"appearance" needs one description for each of the {photos} guest photo(s).'
    if proposed.verdict == "inconclusive":
        return None
    if not proposed.photo_usable:
        return 'with no usable photo the verdict can only be "inconclusive".'
    if not proposed.evidence:
        return f'"{proposed.verdict}" needs at least one piece of evidence. Without any, answer "inconclusive".'
    if proposed.verdict == "mismatch":
        return None
    if proposed.traits and not any(trait.agrees for trait in proposed.traits):
        return 'no trait agrees, so the verdict cannot be "match".'
    cited = [piece["source"] for piece in proposed.evidence]
    if claimed_source and all(source.startswith(GALLERY) and source != claimed_source for source in cited):
        return f'"match" needs evidence about the claimed identity, such as {claimed_source}.'
    return None
