"""Turning a claim, photos and a gallery into a job."""

from functools import partial
from pathlib import Path
from typing import Any

from browser_agent.agent.job import Accepted, Functions, ImageSource, Job
from browser_agent.agent.prompting import prompt
from browser_agent.answers.shapes import also_as_json
from browser_agent.answers.sources import Sources
from browser_agent.browser.context import RunContext
from browser_agent.core.files import Notify
from browser_agent.errors import SetupError
from browser_agent.identity.contact_sheets import GalleryViews, sheet_count
from browser_agent.identity.gallery import Entry, Gallery
from browser_agent.identity.verdict import VERDICT_WORDS, check_verdict
from browser_agent.model.transcript import untrusted
from browser_agent.replay.mode import Mode
from browser_agent.safety.redaction import Secrets
from browser_agent.settings import Settings


def claim_job(
    claim: str,
    photos: list[ImageSource],
    gallery_folder: Path | None,
    url: str | None,
    settings: Settings,
    notify: Notify,
) -> Job:
    def check(value: Any, _evidence: Any, sources: Sources) -> Accepted:
        claimed = entry.source if entry else None
        verdict = also_as_json(lambda given: check_verdict(given, sources, len(photos), claimed), value)
        return Accepted(verdict, within_answer=verdict["evidence"])

    def functions(context: RunContext, verbs: Functions) -> Functions:
        if not gallery:
            return {}
        views = GalleryViews(
            gallery, context, verbs["look_at"], partial(Entry.notes, encoding=settings.encoding, notify=notify)
        )
        return {"gallery_sheet": views.gallery_sheet, "look_at": views.look_at}

    def words_for_model(secrets: Secrets) -> str:
        situation = "\n\n".join(_situation(job, gallery, entry, not settings.no_browser, secrets))
        return prompt("verify", claim=f"\n{untrusted(secrets.redact(claim))}", situation=situation)

    job = Job(claim, words_for_model, check, "verify", url, photos, "Guest photo", functions=functions)
    job.keeps_text, job.answer_words = True, VERDICT_WORDS
    gallery = Gallery(gallery_folder) if gallery_folder else None
    entry = gallery.find(claim) if gallery else None
    if entry:
        job.references, job.expects_to_browse = entry.pictures(), bool(url)
        notes = _claimed_notes(entry, settings, notify)
        job.reference_digests = entry.digests(notes)
        job.reference_texts = {entry.source: notes} if notes else {}
    return job


def _claimed_notes(entry: Entry, settings: Settings, notify: Notify) -> str:
    try:
        return entry.notes(settings.encoding, notify)
    except SetupError:
        if Mode.of(settings).may_ask_model:
            raise
        # No model will see them, and an older recording may have been made with them as they are.
        return entry.notes_as_first_released()


def _situation(job: Job, gallery: Gallery | None, entry: Entry | None, can_browse: bool, secrets: Secrets) -> list[str]:
    parts = []
    if entry:
        source, all_notes = secrets.redact(entry.source), secrets.redact([*job.reference_texts.values()])
        parts.append(f"The host's reference pictures of that identity ({source}) are below. They are usually enough.")
        parts += [f"The host's notes on it, which can be quoted:\n{notes}" for notes in all_notes]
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
            similar = secrets.redact([other.source for other in gallery.containing(job.task)])
            parts += [f"The entry {source} has a similar name." for source in similar]
    if not job.images:
        parts.append('There is no guest photo. Give the expected traits with their sources, and "inconclusive".')
    return parts
