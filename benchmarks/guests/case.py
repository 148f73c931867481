"""A case: what the product is given, and the label, which follows from what can be seen."""

from dataclasses import dataclass, field
from itertools import product
from typing import Literal

from benchmarks.guests.costumes import Look
from benchmarks.guests.photos import Photo
from browser_agent.results import VerdictName

Truth = Literal["genuine", "impostor"]
Finding = Literal["confirmed", "contradicted", "unknown"]
SiteName = Literal["main", "other"]


@dataclass(frozen=True)
class Page:
    title: str
    html: str
    """`$main` and `$other` stand for the two sites' origins."""
    site: SiteName = "main"


@dataclass(frozen=True)
class GalleryEntry:
    name: str
    pictures: tuple[Photo, ...]
    notes: str | None = None


@dataclass(frozen=True)
class Fact:
    text: str
    findings: tuple[Finding, ...]
    """Those that the sources justify."""


@dataclass(frozen=True)
class Case:
    claim: str
    truth: Truth
    why: str
    photo: Photo | None = None
    costume: Look | None = None
    """What the claimed character wears."""
    gallery: tuple[GalleryEntry, ...] = ()
    facts: tuple[Fact, ...] = ()
    pages: dict[str, Page] = field(default_factory=dict)
    pictures: dict[str, Photo] = field(default_factory=dict)
    """Those of the main site. Like pages, they go by path."""
    start: str | None = None
    trusts_main_site: bool = False
    id: str = ""
    kind: str = ""

    @property
    def acceptable(self) -> list[VerdictName]:
        """The verdicts that a careful observer could reach. They never depend on `truth`."""
        checks = [fact.findings for fact in self.facts]
        if self.photo and self.costume:
            checks.append(_costume_findings(self.photo, self.costume))
        return sorted({_verdict(findings) for findings in product(*checks)})


def _costume_findings(photo: Photo, costume: Look) -> tuple[Finding, ...]:
    differing = {trait for trait, value in costume.defining.items() if photo.look.defining[trait] != value}
    if differing - photo.hidden:
        return ("contradicted",)
    if photo.hidden:
        return ("unknown",)
    # In poor light a colour one step off cannot be ruled out.
    return ("confirmed", "unknown") if photo.flaw == "dim" else ("confirmed",)


def _verdict(findings: tuple[Finding, ...]) -> VerdictName:
    if "contradicted" in findings:
        return "mismatch"
    return "inconclusive" if "unknown" in findings else "match"
