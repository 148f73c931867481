"""The pictures that stand beside a verdict."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from browser_agent.core.text import name_key
from browser_agent.results import Step, StoredPicture
from browser_agent.storage.citations import Citation, from_gallery, is_close_up, is_same_source
from browser_agent.storage.folder import RunInfo

# An observation's words for a pop-up or banner, which may dim the page.
COVERED = re.compile(r"^\d+ control\(s\) are hidden under ", re.MULTILINE)
ENDS_BY_LOOKING = re.compile(r"^look_at\(.*\s*\Z", re.MULTILINE)


@dataclass(frozen=True)
class Comparison:
    guests: list[StoredPicture]
    references: list[StoredPicture]
    """Of the claimed identity. Never a screenshot, which may show anything."""
    enlarged: list[StoredPicture]
    """What the model enlarged on a cited page. It is shown if there is no reference."""
    quotes: list[Citation]
    """Those about the claim, of which the first is shown if there is no picture either."""
    resembled: list[StoredPicture]
    close_ups: list[tuple[Step, StoredPicture]]


def comparison_of(
    info: RunInfo, steps: list[Step], citations: list[Citation], resembles: str | None, content_of: Callable[[str], str]
) -> Comparison:
    """`content_of` is the same for two paths that hold the same picture."""

    def distinct(pictures: list[StoredPicture]) -> list[StoredPicture]:
        return list({content_of(picture.path): picture for picture in pictures}.values())

    def is_cited(picture: StoredPicture) -> bool:
        return any(is_same_source(picture.source, each.evidence.source) for each in citations if each.pictures)

    seen = [(step, picture) for step in steps for picture in step.pictures]
    whole = [picture for _, picture in seen if picture.source and not is_close_up(picture)]
    whole = [picture for picture in whole if not _is_part_of_a_page(picture, steps)]
    of_other = [picture for picture in whole if _names_the_other(picture.source, resembles, info.task)]
    given = [picture for picture in info.images if from_gallery(picture.source)]
    found = [picture for picture in whole if is_cited(picture) and picture not in of_other]
    # Beside the claimed entry, any other entry is cited for contrast.
    found = [picture for picture in found if not (given and from_gallery(picture.source))]
    of_claim = [each for each in citations if not _names_the_other(each.evidence.source, resembles, info.task)]
    on_cited_page = [step for step in steps if any(is_same_source(step.url, each.evidence.source) for each in of_claim)]
    enlarged = [picture for step in on_cited_page for picture in _enlarged_in(step, whole) if picture not in of_other]
    return Comparison(
        guests=[picture for picture in info.images if not from_gallery(picture.source)],
        references=distinct([*given, *found]),
        enlarged=distinct(enlarged),
        quotes=[each for each in of_claim if each.evidence.quote],
        resembled=info.resembled or distinct(of_other),
        close_ups=[(step, picture) for step, picture in seen if is_close_up(picture)],
    )


def _enlarged_in(step: Step, whole: list[StoredPicture]) -> list[StoredPicture]:
    """A part cut out of the page counts only if the observation just after it found nothing over the page."""
    is_clear = bool(ENDS_BY_LOOKING.search(step.code)) and not COVERED.search(step.observation)
    return [
        picture
        for picture in step.pictures
        if (picture in whole and picture.label.startswith("The image"))
        or (is_clear and picture is step.pictures[-1] and is_same_source(picture.source, step.url))
    ]


def _is_part_of_a_page(picture: StoredPicture, steps: list[Step]) -> bool:
    """A picture's file, opened in a tab, is also the page there, but is not cut out of it."""
    is_of_page = any(is_same_source(picture.source, step.url) for step in steps)
    return picture.label.startswith("The page around") or (is_of_page and not picture.label.startswith("The image"))


def _names_the_other(source: str | None, resembles: str | None, claim: str) -> bool:
    """Whether the entry or address has the name of the one whom the guest resembles."""
    other, claimed, source = name_key(resembles or ""), name_key(claim), name_key(source or "")
    # Where one name is a part of the other, the longer one counts.
    return bool(other) and other in source and not (other in claimed and claimed in source)
