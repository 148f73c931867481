"""The look at the page that ends a step, and what the model is told of it."""

from browser_agent.browser import events
from browser_agent.browser.journal import PICTURES_AT_ONCE, Journal
from browser_agent.browser.page.changes import changes_between
from browser_agent.browser.page.observing import Observation, observe
from browser_agent.browser.session import Browser
from browser_agent.browser.wording import tell
from browser_agent.core.images import Screenshot
from browser_agent.model.transcript import Entry


class Lookout:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._last_page: Observation | None = None

    def look(self, entry: Entry) -> Journal:
        """Put the page into `entry`, with all that has happened since the last look."""
        context = self._browser.context
        page = observe(self._browser)
        journal = context.take_journal()
        if page:
            page.url, page.title = context.secrets.redact([page.url, page.title])
            entry.screenshot = Screenshot(page.screenshot, "Screenshot") if page.screenshot else None
            entry.is_text_unchanged = self._last_page is not None and self._last_page.text == page.text
            journal.events += changes_between(self._last_page, page, journal, failed=bool(entry.error))
        if len(journal.pictures) > PICTURES_AT_ONCE:
            journal.add(events.PicturesLeftOut(PICTURES_AT_ONCE, len(journal.pictures)))
        entry.pictures = journal.pictures[-PICTURES_AT_ONCE:]
        entry.notes = tell(journal.events, context.secrets)
        entry.page = self._last_page = page
        return journal
