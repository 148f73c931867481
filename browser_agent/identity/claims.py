"""Turning a claim, its facts, photos and a gallery into a job."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from browser_agent.agent.job import Accepted, Functions, ImageSource, Job
from browser_agent.answers.shapes import also_as_json
from browser_agent.answers.sources import GALLERY, Sources
from browser_agent.browser.context import RunContext
from browser_agent.core.files import Notify
from browser_agent.core.images import Picture
from browser_agent.core.source_names import source_key
from browser_agent.errors import SetupError
from browser_agent.identity.briefing import briefing
from browser_agent.identity.contact_sheets import GalleryViews
from browser_agent.identity.facts import stated_facts
from browser_agent.identity.gallery import Entry, Gallery
from browser_agent.identity.judging import Claim, judge
from browser_agent.identity.verdict import FACT_WORDS, VERDICT_WORDS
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
    facts: Sequence[str] = (),
) -> Job:
    def check(value: Any, _evidence: Any, sources: Sources) -> Accepted:
        asked = Claim(
            text=sources.redact(claim),
            photos=len(photos),
            facts=list(map(sources.redact, job.facts)),
            entry=entry.source if entry else None,
            trust=job.trust,
            own_files={source_key(path.name) for path in settings.file},
        )
        accepted: Accepted = also_as_json(lambda given: judge(given, asked, sources), value)
        for each in filter(None, [accepted, accepted.if_unanswered]):
            each.resembled = _pictures_of(each.answer.resembles, gallery)
        return accepted

    def functions(context: RunContext, verbs: Functions) -> Functions:
        if not gallery:
            return {}
        views = GalleryViews(
            gallery, context, verbs["look_at"], partial(Entry.notes, encoding=settings.encoding, notify=notify)
        )
        return {"gallery_sheet": views.gallery_sheet, "look_at": views.look_at}

    def words_for_model(secrets: Secrets) -> str:
        return briefing(job, gallery, entry, not settings.no_browser, secrets)

    job = Job(claim, words_for_model, check, "verify", url, photos, "Guest photo", functions=functions)
    job.facts, job.trust = stated_facts(facts), settings.trust
    job.keeps_text, job.answer_words = True, VERDICT_WORDS | FACT_WORDS if facts else VERDICT_WORDS
    gallery = Gallery(gallery_folder) if gallery_folder else None
    entry = gallery.find(claim) if gallery else None
    if entry:
        job.references, job.expects_to_browse = entry.pictures(), bool(url or facts)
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


def _pictures_of(name: str | None, gallery: Gallery | None) -> list[Picture]:
    """For the report, which says so if there are none."""
    with suppress(SetupError):
        entry = gallery.find(name.removeprefix(GALLERY)) if gallery and name else None
        return entry.pictures() if entry else []
    return []
