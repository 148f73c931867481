"""What the model is told about a claim. It hears of costumes, of facts, or of both."""

import json

from browser_agent.agent.job import Job
from browser_agent.agent.prompting import prompt
from browser_agent.identity.contact_sheets import sheet_count
from browser_agent.identity.gallery import Entry, Gallery
from browser_agent.model.transcript import untrusted
from browser_agent.safety.redaction import Secrets

COSTUME_FIELDS = """\
"appearance": ["one description for each guest photo: only what is visible, no name or conclusion"],
"photo_usable": True,
"traits": [{"trait": "headgear", "expected": "gold tiara", "observed": "none", "agrees": False}],
"evidence": [{"source": "https://…", "quote": "words copied exactly from that page"}],
"resembles": "on a mismatch, another gallery entry or character that the costume does fit, or None",\
"""
FACT_FIELDS = """\
"facts": [{"fact": "word for word", "finding": "confirmed", "evidence": [{"source": "https://…", "quote": "…"}]}],"""
CLOSING_FIELDS = '"verdict": "inconclusive",\n"reason": "one or two sentences",'


def briefing(job: Job, gallery: Gallery | None, entry: Entry | None, can_browse: bool, secrets: Secrets) -> str:
    is_about_costume = bool(job.images or not job.facts)
    parts, fields = [f"Check a claimed identity. The claim is:\n{untrusted(secrets.redact(job.task))}"], []
    if entry:
        parts += _own_references(job, entry, secrets)
    if is_about_costume:
        parts += _other_references(job, gallery, entry, can_browse, secrets)
        parts.append(prompt("verify"))
        fields.append(COSTUME_FIELDS)
    if job.facts:
        listed = json.dumps(secrets.redact(job.facts), ensure_ascii=False)
        parts.append(prompt("verify_facts", facts=untrusted(listed)))
        fields.append(FACT_FIELDS)
    if job.trust:
        parts.append(f"Of the web, only these hosts count as evidence: {secrets.redact(', '.join(job.trust))}.")
    shape = "\n    ".join("\n".join([*fields, CLOSING_FIELDS]).splitlines())
    return "\n\n".join([*parts, prompt("verify_verdict", fields=shape, **_conditions(job))])


def _conditions(job: Job) -> dict[str, str]:
    """The rule of rule.py, as far as it applies to this claim."""
    match, mismatch = [], []
    if job.images or not job.facts:
        match.append("the defining traits are all seen to agree, and more traits agree than disagree")
        mismatch.append("a defining trait is clearly different or missing")
    if job.facts:
        match.append("every fact is confirmed")
        mismatch.append("a fact is contradicted")
    return {"match": ", and ".join(match), "mismatch": ", or ".join(mismatch)}


def _own_references(job: Job, entry: Entry, secrets: Secrets) -> list[str]:
    source, all_notes = secrets.redact(entry.source), secrets.redact([*job.reference_texts.values()])
    enough = "" if job.facts else " They are usually enough."
    return [
        f"The host's reference pictures of that identity ({source}) are below.{enough}",
        *(f"The host's notes on it, which can be quoted:\n{notes}" for notes in all_notes),
    ]


def _other_references(
    job: Job, gallery: Gallery | None, entry: Entry | None, can_browse: bool, secrets: Secrets
) -> list[str]:
    parts = [] if entry else [_where_to_look(job) if can_browse else "You have no reference for that identity."]
    if gallery:
        parts.append(prompt("gallery", count=len(gallery.entries), sheets=sheet_count(gallery)))
        if not entry:
            parts.append("No entry has the claimed name.")
            similar = secrets.redact([other.source for other in gallery.containing(job.task)])
            parts += [f"The entry {source} has a similar name." for source in similar]
    if not job.images:
        parts.append('There is no guest photo. Give the expected traits with their sources, and "inconclusive".')
    return parts


def _where_to_look(job: Job) -> str:
    if job.facts:
        return "Compare the photo with what the sources for the facts below lead you to expect: a badge, a uniform."
    where = "with image_search, then on an encyclopedia page that a search finds"
    return (
        "You have no reference for that identity yet. "
        f"Find out what it wears {'on the page that is open, or by searching' if job.url else where}."
    )
