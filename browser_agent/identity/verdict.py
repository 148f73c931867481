"""The verdict's shape."""

from typing import Any, TypeVar

from pydantic import BaseModel, Field, ValidationError, field_validator

from browser_agent.answers.evidence import EVIDENCE_WORDS
from browser_agent.core.text import describe_invalid
from browser_agent.errors import ActionFailed
from browser_agent.identity.facts import Finding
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


class WeighedTrait(Trait):
    defining: bool | None = True


class Weighed(Proposed):
    traits: list[WeighedTrait] = []  # type: ignore[assignment]

    @field_validator("appearance", mode="before")
    @classmethod
    def _none_is_no_description(cls, value: Any) -> Any:
        return [] if value is None else value


class WithFacts(Weighed):
    facts: list[Finding] | None = None


Shape = TypeVar("Shape", bound=Proposed)

VERDICT_WORDS = EVIDENCE_WORDS | {"gallery", *VERDICTS, *WithFacts.model_fields, *WeighedTrait.model_fields}
FACT_WORDS = frozenset({*Finding.model_fields, "confirmed", "contradicted", "unknown"})


def read_as(shape: type[Shape], value: Any) -> Shape:
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        raise ActionFailed(
            f"it must be the verdict dict that the task describes ({describe_invalid(error)})."
        ) from error
