"""The verdict: its shape, and the rules that it has to meet before it is returned."""

from typing import Any

from pydantic import BaseModel, Field, ValidationError, field_validator

from browser_agent.answers.evidence import EVIDENCE_WORDS, check_evidence
from browser_agent.answers.sources import GALLERY, Sources
from browser_agent.core.text import describe_invalid
from browser_agent.errors import ActionFailed
from browser_agent.results import VERDICTS, VerdictName


class Verdict(dict[str, Any]):
    """The verdict's JSON object. Its fields can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


class Trait(BaseModel):
    trait: str
    expected: str | None = None
    observed: str | None = None
    agrees: bool | None = None


class Proposed(BaseModel):
    appearance: list[str] = []
    photo_usable: bool = Field(True, exclude=True)
    traits: list[Trait] = []
    verdict: VerdictName
    resembles: str | None = None
    reason: str = Field(min_length=1)
    evidence: list[Any] = []

    @field_validator("traits", "evidence", mode="before")
    @classmethod
    def _none_is_empty(cls, value: Any) -> Any:
        return [] if value is None else value


VERDICT_WORDS = EVIDENCE_WORDS | {"gallery", *Proposed.model_fields, *Trait.model_fields, *VERDICTS}


def check_verdict(value: Any, sources: Sources, photos: int, claimed_source: str | None) -> Verdict:
    try:
        proposed = Proposed.model_validate(value)
    except ValidationError as error:
        raise ActionFailed(
            f"it must be the verdict dict that the task describes ({describe_invalid(error)})."
        ) from error
    proposed.evidence = check_evidence(proposed.evidence, sources)
    if not photos:
        if proposed.traits and not proposed.evidence:
            raise ActionFailed("expected traits need evidence. Cite where they come from, or give none.")
        proposed.verdict, proposed.appearance, proposed.resembles = "inconclusive", [], None
        proposed.traits = [Trait(trait=trait.trait, expected=trait.expected) for trait in proposed.traits]
    if problem := _inconsistency(proposed, photos, claimed_source):
        raise ActionFailed(problem)
    return Verdict(proposed.model_dump())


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
