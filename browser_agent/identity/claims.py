"""Turning a claim, photos and a gallery into a job."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from browser_agent.agent.job import Accepted, ImageSource, Job
from browser_agent.agent.prompting import prompt
from browser_agent.answers.shapes import also_as_json
from browser_agent.answers.sources import Sources
from browser_agent.browser.context import RunContext
from browser_agent.identity.contact_sheets import GalleryViews, sheet_count
from browser_agent.identity.gallery import Entry, Gallery
from browser_agent.identity.verdict import check_verdict
from browser_agent.model.transcript import untrusted


def claim_job(
    claim: str, photos: list[ImageSource], gallery_folder: Path | None, url: str | None, can_browse: bool
) -> Job:
    def check(value: Any, _evidence: Any, sources: Sources) -> Accepted:
        claimed = entry.source if entry else None
        return Accepted(also_as_json(lambda given: check_verdict(given, sources, len(photos), claimed), value))

    def functions(context: RunContext) -> dict[str, Callable[..., Any]]:
        views = GalleryViews(gallery, context) if gallery else None
        return {"gallery_sheet": views.gallery_sheet, "look_at": views.look_at} if views else {}

    job = Job(claim, "", check, "verify", url, photos, "Guest photo", functions=functions, keeps_text=True)
    gallery = Gallery(gallery_folder) if gallery_folder else None
    entry = gallery.find(claim) if gallery else None
    if entry:
        job.references, job.expects_to_browse = entry.pictures(), bool(url)
        job.reference_digests = entry.digests()
        job.reference_texts = {entry.source: notes} if (notes := entry.notes()) else {}
    situation = _situation(job, gallery, entry, can_browse)
    job.prompt = prompt("verify", claim=f"\n{untrusted(claim)}", situation="\n\n".join(situation))
    return job


def _situation(job: Job, gallery: Gallery | None, entry: Entry | None, can_browse: bool) -> list[str]:
    parts = []
    if entry:
        parts.append(
            f"The host's reference pictures of that identity ({entry.source}) are below. They are usually enough."
        )
        parts += [f"The host's notes on it, which can be quoted:\n{notes}" for notes in job.reference_texts.values()]
    elif can_browse:
        where = (
            "on the page that is open, or by searching"
            if job.url
            else "with image_search, then on an encyclopedia page that a search finds"
        )
        parts.append(f"You have no reference for that identity yet. Find out what it wears {where}.")
    else:
        parts.append("You have no reference for that identity.")
    if gallery:
        parts.append(prompt("gallery", count=len(gallery.entries), sheets=sheet_count(gallery)))
        if not entry:
            parts.append("No entry has the claimed name.")
            parts += [f"The entry {other.source} has a similar name." for other in gallery.containing(job.task)]
    if not job.images:
        parts.append('There is no guest photo. Give the expected traits with their sources, and "inconclusive".')
    return parts
