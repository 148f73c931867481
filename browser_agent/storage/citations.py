"""For each piece of evidence, where a reader can see it with their own eyes."""

import json
import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from browser_agent.core.source_names import GALLERY, source_key
from browser_agent.results import Step, StoredPicture
from browser_agent.storage.folder import QuotePicture, RunInfo

CLOSE_UP = "Close-up of "
# In an observation, what is on the screen follows the page's address and title.
PAGE_HEADING = re.compile(r"^URL: .*\nTitle: .*$", re.MULTILINE)
IN_VIEW = re.compile(r"^(?:Controls|Text) in view:$", re.MULTILINE)

Span = tuple[int, int]


class Evidence(BaseModel):
    source: str = ""
    quote: str | None = None
    step: int | None = None


@dataclass(frozen=True)
class Sighting:
    """A step that shows the evidence."""

    step: Step
    where: Literal["screen", "output", "notes", "pictures"]
    span: Span = (0, 0)
    """Of the quote in the output."""


@dataclass(frozen=True)
class Citation:
    evidence: Evidence
    sighting: Sighting | None
    highlighted: QuotePicture | None = None
    pictures: list[StoredPicture] = field(default_factory=list)
    """The cited picture, or those of the cited gallery entry."""


def citation_of(piece: dict[str, Any], info: RunInfo, steps: list[Step]) -> Citation:
    try:
        evidence = Evidence.model_validate(piece)
    except ValidationError:
        evidence = Evidence(source=json.dumps(piece, ensure_ascii=False))
    source, quote = evidence.source, evidence.quote
    if not quote:
        step, pictures = _pictures_of(evidence, info, steps)
        return Citation(evidence, Sighting(step, "pictures") if step else None, pictures=pictures)
    highlighted = next((each for each in info.quote_pictures if (each.source, each.quote) == (source, quote)), None)
    entry = _pictures_of(evidence, info, steps)[1] if from_gallery(source) else []
    return Citation(evidence, _sighting_of_quote(evidence, steps), highlighted, entry)


def output_pieces(step: Step, citations: list[Citation]) -> list[tuple[str, int | None]]:
    """The step's output in pieces. A quoted one comes with its offset, by which a citation links to it."""
    sightings = [each.sighting for each in citations if each.sighting and each.sighting.step is step]
    spans = [sighting.span for sighting in sightings if sighting.where == "output"]
    edges = sorted({0, len(step.output), *(edge for span in spans for edge in span)})
    return [
        (step.output[start:end], start if any(first <= start < last for first, last in spans) else None)
        for start, end in pairwise(edges)
    ]


def from_gallery(source: str | None) -> bool:
    return source is not None and source.startswith(GALLERY)


def is_close_up(picture: StoredPicture) -> bool:
    """Of a guest's photo or of a gallery's picture."""
    return picture.label.startswith(CLOSE_UP)


def is_same_source(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and source_key(one) == source_key(other)


def _pictures_of(evidence: Evidence, info: RunInfo, steps: list[Step]) -> tuple[Step | None, list[StoredPicture]]:
    def of_source(pictures: list[StoredPicture]) -> list[StoredPicture]:
        return [each for each in pictures if is_same_source(each.source, evidence.source) and not is_close_up(each)]

    if given := of_source(info.images):
        return None, given
    for step in _cited_first(evidence, steps):
        if pictures := of_source(step.pictures):
            return step, pictures
    # It was seen as a part of another picture: an entry on a contact sheet, or a page through a picture on it.
    cited = next((step for step in steps if step.number == evidence.step and step.pictures), None)
    return cited, of_source(info.resembled)


def _sighting_of_quote(evidence: Evidence, steps: list[Step]) -> Sighting | None:
    """A quote is checked against the whole source, of which its step may have shown another part."""
    if not (words := re.findall(r"[^\W_]+", evidence.quote or "")):
        return None
    pattern = re.compile(r"(?<![a-z0-9])" + r"[\W_]*".join(words) + r"(?![a-z0-9])", re.IGNORECASE)
    steps = _cited_first(evidence, steps)
    if from_gallery(evidence.source):
        told = (step for step in steps if evidence.step and step.number == evidence.step)
        return next((Sighting(step, "notes") for step in told if any(map(pattern.search, step.notes))), None)
    for step in steps:
        if step.screenshot and is_same_source(step.url, evidence.source) and pattern.search(_on_screen(step)):
            return Sighting(step, "screen")
    for step in steps:
        is_about_source = step.number == evidence.step or is_same_source(step.url, evidence.source)
        if is_about_source and (found := pattern.search(step.output)):
            return Sighting(step, "output", found.span())
    return None


def _cited_first(evidence: Evidence, steps: list[Step]) -> list[Step]:
    return sorted(steps, key=lambda step: step.number != evidence.step)


def _on_screen(step: Step) -> str:
    after_heading = PAGE_HEADING.split(step.observation)[1:]
    return "\n".join(IN_VIEW.split(after_heading[-1])[1:]) if after_heading else ""
