"""`expect`, with which a routine checks what its actions caused."""

import difflib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from browser_agent.browser.cdp.tab import PageChanged
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.core.difference import missing_reading
from browser_agent.core.text import one_line
from browser_agent.core.wildcards import legible
from browser_agent.errors import ActionFailed
from browser_agent.routines.deeds import Trouble
from browser_agent.routines.glance import page_text, take_glance
from browser_agent.routines.page_words import is_page, plain, says, words_in
from browser_agent.routines.watch import Watch

# As a multiple of the time for which a missing target is waited for.
PATIENCE = 2
POLL_SECONDS = 0.1
LINES_COMPARED = 2000

Wanted = tuple[str | None, str | None, str | None, bool, list[str]]


class Checks:
    def __init__(self, browser: Browser, watch: Watch) -> None:
        self._browser, self._watch = browser, watch
        self._captured: list[Wanted] | None = None
        self.deeds_checked = 0
        self.failure: Trouble | None = None
        """Set if the last check failed because the form is still there."""

    def expect(
        self,
        *,
        page: str | None = None,
        message: str | None = None,
        text: str | None = None,
        sent: bool = False,
        problem: str | None = None,
        shows: list[str] | None = None,
        read: list[str] | None = None,
    ) -> None:
        """Stop unless all that is given holds. docs/routines.md describes each."""
        watch, clock = self._watch, self._browser.context.clock
        wanted: Wanted = (page, message, text, sent, shows or [])
        if self._captured is not None:
            self._captured.append(wanted)
            return
        watch.conclude()
        if problem is not None:
            self._excuse(str(problem))
        watch.page_needed()
        if read and (difference := missing_reading(read, watch.statements[-2].found)):
            raise ActionFailed(difference)
        patience = min(PATIENCE * self._browser.implicit_wait_secs, clock.step_seconds_left - 1)
        give_up, failures = clock.elapsed + patience, ["Expected the page to hold still; saw it keep changing."]
        while True:
            with suppress(PageChanged):
                failures = list(self._failures(*wanted))
            if not failures or clock.elapsed >= give_up:
                break
            clock.sleep(POLL_SECONDS)
        watch.judge_the_rest()
        watch.page_needed()
        if failures:
            self.failure = self._form_is_back(failures[0])
            raise ActionFailed(" ".join(failures))
        self.deeds_checked = len(watch.deeds)

    @contextmanager
    def capturing(self) -> Iterator[list[Wanted]]:
        """Inside, `expect` only notes what it is given."""
        self._captured = []
        try:
            yield self._captured
        finally:
            self._captured = None

    def holds(self, *wanted: Any) -> bool:
        """Right now, without waiting."""
        try:
            return next(self._failures(*wanted), None) is None
        except ActionFailed:
            return False

    def _excuse(self, problem: str) -> None:
        found = self._watch.trouble
        if not found:
            raise ActionFailed(f'Expected the problem "{legible(problem)}"; saw none.')
        if says(found[0].seen, self._browser.context.secrets.redact(problem)):
            self._watch.trouble = None

    def _failures(
        self, page: str | None, message: str | None, text: str | None, sent: bool, shows: list[str]
    ) -> Iterator[str]:
        tab, redact = ready(self._browser), self._browser.context.secrets.redact
        if page is not None and not is_page(redact(tab.url), redact(str(page))):
            yield f"Expected the page {legible(str(page))}; saw {one_line(redact(tab.url), 200)}."
        words = page_text(tab) if message is not None or text is not None else ""
        for wanted, noun in ((message, "message"), (text, "text")):
            if wanted is not None and not says(words, redact(str(wanted)), starts_a_line=noun == "message"):
                yield self._missing(noun, str(wanted), words)
        if sent and not any(deed.sent for deed in self._watch.deeds[self.deeds_checked :]):
            yield "Expected something to be sent to the site; saw nothing sent."
        if shows:
            glance = take_glance(self._browser, in_detail=True)
            everything = f"{glance.text}\n{glance.shown}"
            on_page = " ".join(plain(everything).split())
            for part in shows:
                if f" {' '.join(words_in(part))} " not in f" {on_page} ":
                    yield self._missing("answer's words", part, everything)

    def _missing(self, noun: str, wanted: str, words: str) -> str:
        messages = [message.text for message in take_glance(self._browser, in_detail=False).messages]
        seen = messages[0] if messages and noun == "message" else _nearest(legible(wanted), words)
        instead = f'"{one_line(seen, 300)}"' if seen else "nothing like it"
        return f'Expected the {noun} "{one_line(legible(wanted), 300)}"; saw {instead}.'

    def _form_is_back(self, failure: str) -> Trouble | None:
        """A site need not mark its complaint for the form to have been refused."""
        submits = [deed for deed in self._watch.deeds[self.deeds_checked :] if deed.sent and deed.submission.form]
        is_back = submits and submits[-1].submission.form in take_glance(self._browser, in_detail=False).forms
        return Trouble("refused", failure) if is_back else None


def _nearest(wanted: str, text: str) -> str | None:
    """The stretch of the page's text that has most in common with the wanted words."""
    sought = set(words_in(wanted))

    def shared(line: str) -> int:
        return len(sought.intersection(words_in(line)))

    line = max(text.splitlines()[:LINES_COMPARED], key=lambda line: (shared(line), -len(line)), default="")
    if not shared(line):
        return None
    match = difflib.SequenceMatcher(None, line.lower(), wanted.lower(), autojunk=False).find_longest_match()
    start = max(0, match.a - match.b - 40)
    return f"{'…' * (start > 0)}{line[start:]}"
