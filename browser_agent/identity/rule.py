"""The one rule by which a verdict has to follow from its findings."""

from dataclasses import dataclass

from browser_agent.results import VerdictName


@dataclass(frozen=True, kw_only=True)
class Grounds:
    has_photo: bool
    """One that the model could judge."""
    needs_photo: bool
    """A photo was given, or there is no fact to go by."""
    defining_for: list[str]
    defining_against: list[str]
    traits_for: int
    traits_against: int
    unknown: list[str]
    contradicted: list[str]
    has_evidence: bool
    """For the expected traits. Facts have their own."""
    evidence_is_about_claim: bool


def objection(verdict: VerdictName, grounds: Grounds, name: str) -> str | None:
    """Why the verdict does not follow, if it does not."""
    if verdict == "inconclusive":
        return None
    return _against_mismatch(grounds) if verdict == "mismatch" else _against_match(grounds, name)


def _against_mismatch(grounds: Grounds) -> str | None:
    if grounds.contradicted:
        return None
    if grounds.needs_photo and (problem := _against_any_comparison("mismatch", grounds)):
        return problem
    if not grounds.defining_against:
        return '"mismatch" needs a defining trait that disagrees, or a contradicted fact, and there is neither.'
    return None


def _against_match(grounds: Grounds, name: str) -> str | None:
    if grounds.contradicted:
        return f'a fact is contradicted ({_listed(grounds.contradicted)}), so the verdict cannot be "match".'
    if grounds.unknown:
        return f'"match" needs every stated fact confirmed, and {_listed(grounds.unknown)} is not.'
    if not grounds.needs_photo:
        return None
    if problem := _against_any_comparison("match", grounds):
        return problem
    if not grounds.traits_for:
        return 'no trait agrees, so the verdict cannot be "match". It needs a defining trait that does.'
    if grounds.defining_against:
        return f'a defining trait disagrees ({_listed(grounds.defining_against)}), so the verdict cannot be "match".'
    if not grounds.defining_for:
        return '"match" needs a defining trait that agrees, and those that agree are all set aside.'
    if grounds.traits_for <= grounds.traits_against:
        return f'"match" needs more traits for than against, not {grounds.traits_for} to {grounds.traits_against}.'
    if not grounds.evidence_is_about_claim:
        return f'"match" needs evidence about the claimed identity, and no piece is from a passage on {name}.'
    return None


def _against_any_comparison(verdict: VerdictName, grounds: Grounds) -> str | None:
    if not grounds.has_photo:
        return f'with no usable photo the verdict cannot be "{verdict}". Answer "inconclusive".'
    if not grounds.has_evidence:
        return f'"{verdict}" needs at least one piece of evidence for the traits. Without any, answer "inconclusive".'
    return None


def _listed(texts: list[str]) -> str:
    return ", ".join(f'"{text}"' for text in texts)
