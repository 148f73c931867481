"""The pictures that stand beside a verdict."""

from collections.abc import Callable
from dataclasses import dataclass

from browser_agent.core.text import name_key
from browser_agent.results import Step, StoredPicture
from browser_agent.storage.citations import Citation, from_gallery, is_close_up, is_same_source
from browser_agent.storage.folder import RunInfo


@dataclass(frozen=True)
class Comparison:
    guests: list[StoredPicture]
    references: list[StoredPicture]
    """Of the claimed identity. Never a screenshot, which may show anything."""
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
    of_other = [picture for picture in whole if _names_the_other(picture, resembles, info.task)]
    given = [picture for picture in info.images if from_gallery(picture.source)]
    found = [picture for picture in whole if is_cited(picture) and picture not in of_other]
    # Beside the claimed entry, any other entry is cited for contrast.
    found = [picture for picture in found if not (given and from_gallery(picture.source))]
    return Comparison(
        guests=[picture for picture in info.images if not from_gallery(picture.source)],
        references=distinct([*given, *found]),
        resembled=info.resembled or distinct(of_other),
        close_ups=[(step, picture) for step, picture in seen if is_close_up(picture)],
    )


def _is_part_of_a_page(picture: StoredPicture, steps: list[Step]) -> bool:
    """A picture's file, opened in a tab, is also the page there, but is not cut out of it."""
    is_of_page = any(is_same_source(picture.source, step.url) for step in steps)
    return picture.label.startswith("The page around") or (is_of_page and not picture.label.startswith("The image"))


def _names_the_other(picture: StoredPicture, resembles: str | None, claim: str) -> bool:
    """Whether its entry or address has the name of the one whom the guest resembles."""
    other, claimed, source = name_key(resembles or ""), name_key(claim), name_key(picture.source or "")
    # Where one name is a part of the other, the longer one counts.
    return bool(other) and other in source and not (other in claimed and claimed in source)
