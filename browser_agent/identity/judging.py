"""From what the model proposes to the verdict that is returned, with all that the product has to add."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from browser_agent.agent.job import Accepted
from browser_agent.answers.sources import Sources
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed
from browser_agent.identity.earlier_rule import check_as_earlier
from browser_agent.identity.facts import Doubt, Finding, doubts_about, in_stated_order
from browser_agent.identity.names import Name
from browser_agent.identity.rule import Grounds, objection
from browser_agent.identity.verdict import Verdict, Weighed, WeighedTrait, WithFacts, read_as
from browser_agent.identity.witnesses import Witnesses

ONLY_A_LISTING = "A listing shows that such a person exists, not that the guest is that person."
NOTHING_TO_GO_BY = "there is neither a photo to compare nor a stated fact to check"


@dataclass(frozen=True, kw_only=True)
class Claim:
    text: str
    photos: int
    facts: list[str]
    entry: str | None
    """Its source in the gallery."""
    trust: list[str]
    own_files: Collection[str]


def judge(value: Any, claim: Claim, sources: Sources) -> Accepted:
    """Raises ActionFailed, with the reason for the model, if the verdict does not follow from checked findings."""
    if sources.rules.holds_verdict_to_findings:
        return _Judgement(value, claim, sources).accepted()
    verdict, given = check_as_earlier(value, sources, claim.photos, claim.entry)
    warnings = [_changed(given, NOTHING_TO_GO_BY)] if given != verdict.verdict else []
    return Accepted(verdict, within_answer=verdict.evidence, warnings=warnings)


class _Judgement:
    def __init__(self, value: Any, claim: Claim, sources: Sources) -> None:
        self._claim, self._changes = claim, list[str]()
        self._proposed = proposed = read_as(WithFacts if claim.facts else Weighed, value)
        self._witnesses = Witnesses(sources, Name(claim.text), claim.entry, claim.trust, claim.own_files)
        proposed.evidence = self._witnesses.checked(proposed.evidence)
        self._findings = self._read_findings(proposed.facts or []) if isinstance(proposed, WithFacts) else []

    def accepted(self) -> Accepted:
        untrusted = self._witnesses.untrusted and self._left_out()
        try:
            doubts = self._hold_to_rule()
        except ActionFailed as error:
            raise ActionFailed(f"{error} {untrusted}" if untrusted else str(error)) from error
        self._changes += [untrusted] if untrusted else []
        accepted = self._as_accepted([f"The model stood by its finding on {doubt}" for doubt in doubts])
        if not doubts:
            return accepted
        advice = "Read it again. If the finding still holds, send the same verdict; the host will see this doubt."
        return replace(accepted, doubt=" ".join([*map(str, doubts), advice]), if_unanswered=self._without(doubts))

    def _read_findings(self, given: list[Finding]) -> list[Finding]:
        findings = []
        for fact, finding in zip(self._claim.facts, in_stated_order(given, self._claim.facts), strict=True):
            if finding is None:
                self._changes.append(f'The model gave no finding on "{one_line(fact, 200)}", so it is unknown.')
                finding = Finding(fact=fact, finding="unknown")
            finding.evidence = self._witnesses.checked(finding.evidence)
            findings.append(finding)
        return findings

    def _hold_to_rule(self) -> list[Doubt]:
        proposed, photos = self._proposed, self._claim.photos
        if not photos:
            self._take_out_what_needs_a_photo()
        if len(proposed.appearance) != photos:
            raise ActionFailed(f'"appearance" needs one description for each of the {photos} guest photo(s).')
        doubts = doubts_about(self._findings, self._witnesses)
        if problem := self._objection():
            raise ActionFailed(problem)
        return doubts

    def _take_out_what_needs_a_photo(self) -> None:
        proposed = self._proposed
        has_source = proposed.evidence or self._witnesses.untrusted or any(each.evidence for each in self._findings)
        if proposed.traits and not has_source:
            raise ActionFailed("expected traits need evidence. Cite where they come from, or give none.")
        if proposed.resembles or any(trait.agrees is not None for trait in proposed.traits):
            self._changes.append("There is no photo, so what the model said it saw of the guest is left out.")
        proposed.appearance, proposed.resembles = [], None
        proposed.traits = [trait.model_copy(update={"observed": None, "agrees": None}) for trait in proposed.traits]
        if not self._claim.facts:
            self._make_inconclusive(NOTHING_TO_GO_BY)

    def _objection(self) -> str | None:
        proposed, claim, name = self._proposed, self._claim, self._witnesses.name
        agreeing, against = ([each for each in proposed.traits if each.agrees is side] for side in (True, False))
        grounds = Grounds(
            has_photo=bool(claim.photos) and proposed.photo_usable,
            needs_photo=bool(claim.photos) or not claim.facts,
            defining_for=[trait.trait for trait in agreeing if trait.defining is not False],
            defining_against=[trait.trait for trait in against if trait.defining is not False],
            traits_for=len(agreeing),
            traits_against=len(against),
            unknown=[each.fact for each in self._findings if each.finding == "unknown"],
            contradicted=[each.fact for each in self._findings if each.finding == "contradicted"],
            has_evidence=bool(proposed.evidence),
            evidence_is_about_claim=any(map(self._witnesses.is_about_claim, proposed.evidence)),
        )
        return objection(proposed.verdict, grounds, f"{name.text}, or from {claim.entry}" if claim.entry else name.text)

    def _without(self, doubts: list[Doubt]) -> Accepted:
        """The verdict with each doubted finding as unknown."""
        for finding in self._findings:
            if finding.fact in (doubt.fact for doubt in doubts):
                finding.finding = "unknown"
        self._changes += [f"Changed to unknown, as the model did not answer a doubt about {doubt}" for doubt in doubts]
        if self._objection():
            self._make_inconclusive("it rested on such a finding")
        return self._as_accepted([])

    def _make_inconclusive(self, why: str) -> None:
        if self._proposed.verdict != "inconclusive":
            self._changes.append(_changed(self._proposed.verdict, why))
            self._proposed.verdict = "inconclusive"

    def _left_out(self) -> str:
        sources, trusted = ", ".join(self._witnesses.untrusted), ", ".join(self._claim.trust)
        return f"Evidence from {sources} is left out: only the trusted hosts count ({trusted})."

    def _as_accepted(self, doubts: list[str]) -> Accepted:
        verdict = Verdict(self._proposed.model_dump(exclude={"facts"}))
        verdict["traits"] = list(map(_as_given, self._proposed.traits))
        if self._claim.facts:
            verdict["facts"] = [finding.model_dump() for finding in self._findings]
        warnings = [*self._changes, *doubts]
        is_listed = any(finding.finding == "confirmed" for finding in self._findings)
        if notes := [*warnings, ONLY_A_LISTING] if is_listed else warnings:
            verdict["notes"] = notes
        pieces = [*verdict.evidence, *(piece for finding in self._findings for piece in finding.evidence)]
        return Accepted(verdict, within_answer=pieces, warnings=warnings)


def _as_given(trait: WeighedTrait) -> dict[str, Any]:
    return trait.model_dump(exclude=None if trait.defining is False else {"defining"})


def _changed(given: str, why: str) -> str:
    return f'The model answered "{given}". It was changed to "inconclusive", since {why}.'
