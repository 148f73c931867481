"""The requests that a watched page makes, and which of them are its own site's business."""

from urllib.parse import urlsplit

from browser_agent.browser.page.settling import settle
from browser_agent.browser.session import Browser
from browser_agent.browser.witness import Asked
from browser_agent.routines import trouble
from browser_agent.routines.deeds import Trouble
from browser_agent.routines.learning.templates import Templates
from browser_agent.routines.page_words import is_page

SLOW_ANSWER_SECONDS = 30
POLL_SECONDS = 0.02


class Requests:
    def __init__(self, browser: Browser, ignored: list[str]) -> None:
        """`ignored` are paths whose failure is no trouble."""
        self._browser, self.ignored = browser, ignored
        self._pages: list[Asked] = []
        self._unjudged: list[Asked] = []

    @property
    def reached_no_page(self) -> bool:
        """A redirect counts for nothing, since it may lead to the error."""
        return bool(self._pages) and not any(
            200 <= each.status < 300 or 400 <= each.status < 500 for each in self._pages
        )

    def add(self, asked: Asked) -> None:
        self._unjudged.append(asked)
        if asked.is_for_tab:
            self._pages.append(asked)

    def take(self, *pages: str) -> list[Asked]:
        """Those since the last call that went to the site of one of these pages."""
        taken = [self._unjudged.pop(0) for _ in range(len(self._unjudged))]
        return [asked for asked in taken if self._counts(asked, *pages)]

    def wait_for_answers(self, page: str) -> None:
        """Settling gives up on a slow server, and what was sent may yet fail."""
        browser, clock = self._browser, self._browser.context.clock
        give_up = clock.elapsed + min(clock.stretched(SLOW_ANSWER_SECONDS), clock.step_seconds_left / 2)

        def awaited() -> list[Asked]:
            under_way = filter(None, (request.exchange for request in list(browser.tab.requests.values())))
            sent = (asked for asked in under_way if asked.sends and not asked.status and asked in self._unjudged)
            return [asked for asked in sent if self._counts(asked, page)]

        if browser.in_use and awaited():
            while awaited() and clock.elapsed < give_up:
                clock.sleep(POLL_SECONDS)
            for asked in awaited():
                asked.failure = "no answer in time"
            settle(browser)

    def trouble_among(self, requests: list[Asked], may_be_refused: bool, learning: Templates | None) -> Trouble | None:
        """While `learning`, a failure in the background is taken out of `requests`, and ignored from then on."""
        while found := trouble.of_requests(requests, may_be_refused):
            has_other_effect = any(0 < each.status < 400 and (each.sends or each.is_for_tab) for each in requests)
            if not (learning and found.url) or (found.was_sent and not has_other_effect):
                return found
            self.ignored.append(learning.of_path(urlsplit(self._browser.context.secrets.redact(found.url)).path))
            requests[:] = [asked for asked in requests if asked.url != found.url]
        return None

    def _counts(self, asked: Asked, *pages: str) -> bool:
        url = self._browser.context.secrets.redact(asked.url)
        is_ignored = any(is_page(url, path) for path in self.ignored)
        return asked.is_for_tab or (not is_ignored and any(trouble.is_same_site(url, page) for page in pages))
