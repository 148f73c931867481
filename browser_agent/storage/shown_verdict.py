"""A stored verdict, read leniently: it was checked when it was given."""

from typing import Any

from pydantic import BaseModel, ValidationError

from browser_agent.results import VerdictName
from browser_agent.storage.folder import RunInfo


class Trait(BaseModel):
    trait: Any = ""
    expected: Any = ""
    observed: Any = ""
    agrees: bool | None = None
    defining: bool | None = True


class Fact(BaseModel):
    fact: str
    finding: str | None = None
    """None if the run ended before it had one."""
    evidence: list[dict[str, Any]] | None = None


class ShownVerdict(BaseModel):
    verdict: VerdictName
    reason: str | None = None
    notes: list[str] | None = None
    resembles: str | None = None
    appearance: list[str] | None = None
    traits: list[Trait] | None = None
    facts: list[Fact] | None = None
    evidence: list[dict[str, Any]] | None = None


def verdict_of(info: RunInfo) -> ShownVerdict | None:
    if info.kind != "verify" or info.result is None:
        return None
    try:
        return ShownVerdict.model_validate(info.result.answer)
    except ValidationError:
        return None


def facts_of(info: RunInfo, verdict: ShownVerdict | None) -> list[Fact]:
    return (verdict and verdict.facts) or [Fact(fact=fact) for fact in info.facts]
