"""Putting each step into the run folder, and noting what it showed the model."""

from browser_agent.agent.job import Job
from browser_agent.answers.sources import Sources
from browser_agent.browser import events
from browser_agent.browser.journal import Journal
from browser_agent.browser.wording import tell
from browser_agent.model.transcript import Entry
from browser_agent.results import Step
from browser_agent.safety.redaction import Secrets
from browser_agent.storage.folder import RunFolder


class StepLog:
    def __init__(self, folder: RunFolder, job: Job, secrets: Secrets) -> None:
        self._folder, self._keeps_text, self._secrets = folder, job.keeps_text, secrets
        self._last_screenshot: str | None = None
        self.sources = Sources(folder)
        for picture in job.references:
            self.sources.add_picture(0, str(picture.source))
        for source, text in job.reference_texts.items():
            self.sources.add_text(0, source, text)

    def add(self, step: Step, entry: Entry, journal: Journal) -> None:
        """Complete the step with what came of it, and store it."""
        folder, name = self._folder, f"screenshots/{step.number:03}"
        if journal.marks:
            before = folder.add_file(f"{name}-before.jpg", journal.marked_view) if journal.marked_view else None
            step.marks, step.marked_screenshot = journal.marks, before or self._last_screenshot
        if entry.screenshot:
            step.screenshot = self._last_screenshot = folder.add_file(f"{name}.jpg", entry.screenshot.jpeg)
        if entry.page:
            step.url, step.title = entry.page.url, entry.page.title
        step.pictures = [folder.add_picture(picture) for picture in entry.pictures]
        step.output, step.error, step.observation = entry.output, entry.error, entry.describe()
        step.notes, step.console_errors = [*entry.notes, *entry.advice], journal.console_errors
        step.changed_nothing = events.PageWent("nowhere") in journal.events
        step.failures = tell(list(filter(_is_failure_in_sight, journal.events)), self._secrets)
        if self._keeps_text:
            self._add_sources(step.number, entry, journal)
        folder.add_step(step)

    def add_texts(self, number: int, journal: Journal) -> None:
        """Move what was read and written to the sources, in the order in which it happened."""
        sources, redact, done = self.sources, self._secrets.redact, (0, 0, 0)
        for writing, until in [
            *journal.writings,
            (None, (len(journal.texts), len(journal.tables), len(journal.pages))),
        ]:
            for page in journal.pages[done[2] : until[2]]:
                sources.add_page(number, page)
            for source, text in journal.texts[done[0] : until[0]]:
                sources.add_text(number, redact(source), text)
            for source, table in journal.tables[done[1] : until[1]]:
                sources.add_table(number, redact(source), table)
            sources.writings += [writing] if writing else []
            done = until
        journal.texts, journal.tables, journal.pages, journal.writings = [], [], [], []

    def _add_sources(self, number: int, entry: Entry, journal: Journal) -> None:
        self.add_texts(number, journal)
        if entry.page:
            self.sources.add_view(number, entry.page.url, entry.page.text)
        for picture in entry.pictures:
            names = self._secrets.redact([*filter(None, [picture.source, *picture.also_shows])])
            for source in names:
                self.sources.add_picture(number, source, names, picture.caption)


def _is_failure_in_sight(event: events.Event) -> bool:
    is_in_background = isinstance(event, events.RequestFailure) and event.navigation is None
    return isinstance(event, events.Failure) and not is_in_background
