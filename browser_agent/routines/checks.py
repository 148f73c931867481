"""`expect`, with which a routine checks what its actions caused."""

import difflib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from browser_agent.browser import events
from browser_agent.browser.cdp.tab import DialogOpen, PageChanged
from browser_agent.browser.page.settling import finish_downloads, ready
from browser_agent.browser.session import Browser
from browser_agent.core.difference import missing_reading
from browser_agent.core.text import one_line
from browser_agent.core.wildcards import legible
from browser_agent.errors import ActionFailed
from browser_agent.routines.deeds import Statement, Trouble
from browser_agent.routines.file import is_check
from browser_agent.routines.glance import page_text, table_rows, take_glance
from browser_agent.routines.page_words import claims_in, is_page, rows_with, says, words_in
from browser_agent.routines.watch import Watch

# As a multiple of the time for which a missing target is waited for.
PATIENCE = 2
POLL_SECONDS = 0.1
LINES_COMPARED = 2000


@dataclass(frozen=True, kw_only=True)
class Wanted:
    """The arguments of `expect`. docs/routines.md describes each."""

    page: str | None = None
    message: str | None = None
    text: str | Sequence[str] | None = None
    sent: bool = False
    downloaded: bool = False
    row: Sequence[str] = ()
    gone: str | None = None
    problem: str | None = None
    shows: Sequence[str] = ()
    read: Sequence[str] = ()
    columns: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            is_list = name in ("row", "shows", "read", "columns")
            if name not in ("sent", "text") and value is not None and isinstance(value, list | tuple) != is_list:
                raise TypeError(f"expect takes {'a list of texts' if is_list else 'one text'} for {name}.")


class Checks:
    def __init__(self, browser: Browser, watch: Watch) -> None:
        self._browser, self._watch = browser, watch
        self._captured: list[Wanted] | None = None
        self.deeds_checked = 0
        self.failure: Trouble | None = None
        """Set if the last check failed because the site did not take what it was sent."""

    def expect(self, **arguments: Any) -> None:
        """Stop unless all that is given holds."""
        watch, clock = self._watch, self._browser.context.clock
        if arguments.keys() - vars(Wanted()).keys() or not arguments:
            known = ", ".join(vars(Wanted()))
            raise TypeError(f"expect takes these by name: {known}.")
        wanted, self.failure = Wanted(**self._browser.context.secrets.redact_fields(arguments)), None
        if self._captured is not None:
            self._captured.append(wanted)
            return
        watch.conclude()
        if wanted.problem is not None:
            self._excuse(str(wanted.problem))
        watch.page_needed()
        if wanted.read and (difference := missing_reading(list(wanted.read), self._last_statement().found)):
            raise ActionFailed(difference)
        self._check_columns(wanted.columns)
        if wanted.downloaded:
            finish_downloads(self._browser)
        give_up = clock.elapsed + min(PATIENCE * self._browser.implicit_wait_secs, clock.step_seconds_left - 1)
        failures = ["Expected the page to hold still; saw it keep changing."]
        while True:
            with suppress(PageChanged, DialogOpen):
                failures = [*self._failures(wanted)] or [*self._wrong_records(wanted)]
            if not failures or clock.elapsed >= give_up:
                break
            clock.sleep(POLL_SECONDS)
        watch.judge_the_rest()
        watch.page_needed()
        if failures:
            if self._is_form_back():
                failures.append("The form is still there, so the site has refused it.")
            if self._is_form_back() or not any(self._failures(wanted)):
                self.failure = Trouble("refused", failures[0])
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

    def holds(self, wanted: Wanted) -> bool:
        """Right now, without waiting."""
        try:
            return not any(self._failures(wanted))
        except ActionFailed:
            return False

    def _excuse(self, problem: str) -> None:
        found = self._watch.trouble
        if not found:
            raise ActionFailed(f'Expected the problem "{legible(problem)}"; saw none.')
        if says(found[0].seen, problem):
            self._watch.trouble = None

    def _has_downloaded(self) -> bool:
        """A large file can take longer than its action was waited for."""
        happened = self._browser.context.journal.events
        since_action = takewhile(lambda event: not isinstance(event, events.Did), reversed(happened))
        return any(isinstance(event, events.Downloaded) for event in since_action)

    def _last_statement(self) -> Statement:
        return next(each for each in reversed(self._watch.statements) if not is_check(each.node))

    def _check_columns(self, wanted: Sequence[str]) -> None:
        """Another table's rows would be passed on as if they were the right ones. No repair can undo that."""
        for header in self._last_statement().headers:
            if missing := [name for name in wanted if name not in header]:
                seen = one_line(", ".join(header), 200) or "a list with no header"
                self.failure = Trouble("refused", seen)
                raise ActionFailed(f'Expected a table with the column "{missing[0]}"; saw {seen}.')

    def _failures(self, wanted: Wanted) -> Iterator[str]:
        deeds = self._watch.deeds[self.deeds_checked :]
        tab = self._browser.tab if wanted.page or wanted.message or wanted.text or wanted.shows else None
        url = self._browser.context.secrets.redact(tab.url) if tab else ""
        if wanted.page is not None and not is_page(url, str(wanted.page)):
            yield f"Expected the page {legible(str(wanted.page))}; saw {one_line(url, 200)}."
        words = "\n".join(deed.after.passed_text for deed in deeds[-1:])
        if tab and not tab.dialog and (wanted.message or wanted.text):
            words += f"\n{page_text(ready(self._browser))}"
        texts = wanted.text if isinstance(wanted.text, list | tuple) else [wanted.text]
        for text, noun in [(wanted.message, "message"), *((text, "text") for text in texts)]:
            if text is not None and not says(words, str(text), starts_a_line=noun == "message"):
                yield self._missing(noun, str(text), words)
        if wanted.sent and not any(deed.sent for deed in deeds):
            yield "Expected something to be sent to the site; saw nothing sent."
        if wanted.downloaded and not any(deed.downloaded for deed in deeds) and not self._has_downloaded():
            yield "Expected a download; saw none."
        if wanted.shows:
            glance = take_glance(self._browser, in_detail=True)
            everything = f"{glance.text}\n{glance.shown}"
            on_page = f" {' '.join(claims_in(everything))} "
            for part in map(str, wanted.shows):
                if f" {' '.join(claims_in(part))} " not in on_page:
                    yield self._missing("answer's words", part, everything)

    def _wrong_records(self, wanted: Wanted) -> Iterator[str]:
        """A record that is not listed may be on another page of its list, so that is no fault."""
        rows = table_rows(ready(self._browser)) if wanted.row or wanted.gone else []
        if wanted.gone and (left := rows_with(rows, str(wanted.gone))):
            yield f'Expected "{one_line(wanted.gone, 100)}" to be gone; saw the row {_shown(left[0])}.'
        key, *values = map(str, wanted.row or [""])
        own = rows_with(rows, key)
        for value in values:
            if own and not any(_is_cell_for(cell, value) for row in own for cell in row):
                yield f'Expected "{one_line(value, 100)}" in the row of "{one_line(key, 100)}"; saw {_shown(own[0])}.'

    def _missing(self, noun: str, wanted: str, words: str) -> str:
        passed = [message for deed in self._watch.deeds[-1:] for message in deed.after.passed]
        messages = [message.text for message in [*passed, *take_glance(self._browser, in_detail=False).messages]]
        seen = messages[0] if messages and noun == "message" else _nearest(legible(wanted), words)
        instead = f'"{one_line(seen, 300)}"' if seen else "nothing like it"
        return f'Expected the {noun} "{one_line(legible(wanted), 300)}"; saw {instead}.'

    def _is_form_back(self) -> bool:
        """A site need not mark its complaint for the form to have been refused."""
        submits = [deed for deed in self._watch.deeds[self.deeds_checked :] if deed.sent and deed.submission.form]
        return bool(submits) and submits[-1].submission.form in take_glance(self._browser, in_detail=False).forms


def _is_cell_for(cell: str, value: str) -> bool:
    is_cut_short = cell.endswith(("…", "...")) and "".join(words_in(value)).startswith("".join(words_in(cell)))
    return is_cut_short or words_in(cell) == words_in(value)


def _shown(row: list[str]) -> str:
    return f'"{one_line(" | ".join(filter(None, row)), 300)}"'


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
