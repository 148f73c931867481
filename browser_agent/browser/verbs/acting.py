"""What every use of a verb or predicate goes through, whether a step's code or plain Python makes it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

from browser_agent.browser import events
from browser_agent.browser.cdp.tab import DialogOpen, PageChanged
from browser_agent.browser.dom.geometry import views
from browser_agent.browser.page import clipboard
from browser_agent.browser.page.aftermath import follow_up, follow_up_on_submit
from browser_agent.browser.page.settling import ready, settle
from browser_agent.browser.session import Browser
from browser_agent.errors import ActionFailed, RunEnded, SetupError, StepTimedOut

INPUTS = events.Did | events.DialogAnswered | events.FieldReformatted | events.FileAttached


@contextmanager
def acting(browser: Browser, needs_page: bool = True) -> Iterator[None]:
    if needs_page:
        require_browser(browser)
    try:
        with nullcontext() if browser.context.clock.is_in_step else _as_a_step(browser):
            browser.context.witness.page_needed()
            with _followed_up(browser):
                yield
    except ActionFailed as error:
        error.args = (browser.context.secrets.redact(str(error)),)  # Code can catch it, and read it.
        raise


def require_browser(browser: Browser) -> None:
    if browser.settings.no_browser:
        raise ActionFailed("There is no browser or search in this run. Answer from the task and its pictures.")


@contextmanager
def _followed_up(browser: Browser) -> Iterator[None]:
    """A form that is refused stops the code at that action, or if the page takes its time, before the next one."""
    _stop_at(follow_up(browser))
    if browser.clipboard and browser.in_use:
        with suppress(DialogOpen, PageChanged):
            clipboard.hand_out(browser, views(ready(browser)))
    journal, began = browser.context.journal, time.monotonic()
    position = len(journal.events)
    yield
    if any(isinstance(event, INPUTS) for event in journal.events[position:]):
        browser.input_began = began
        _stop_at(follow_up_on_submit(browser) if browser.context.is_in_run else follow_up(browser))


def _stop_at(refusal: str | None) -> None:
    if refusal:
        raise ActionFailed(refusal)


@contextmanager
def _as_a_step(browser: Browser) -> Iterator[None]:
    """Plain Python has no step around its calls, so each has the step's time limit, and waits for the page."""
    context, seconds = browser.context, browser.settings.step_timeout
    if not context.is_in_run:
        browser.was_used_directly, context.downloads = True, browser.settings.home / "downloads"
        context.journal.found.clear()
        context.rows_read.clear()
    try:
        with context.clock.limit(seconds, browser.settings.is_step_timeout_default):
            yield
            if browser.unsettled_action:
                settle(browser)
    except StepTimedOut:
        raise ActionFailed(f"The action did not end within {seconds:g} s. Raise step_timeout to allow more.") from None
    except RunEnded as ended:
        if context.is_in_run:
            raise
        raise SetupError(str(ended)) from ended  # With no run to end, the only cause is that Chrome did not start.
