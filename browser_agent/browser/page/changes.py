"""What two observations in a row say about the step between them."""

from browser_agent.browser import events
from browser_agent.browser.journal import Journal
from browser_agent.browser.page.observing import Observation


def changes_between(
    before: Observation | None, after: Observation, journal: Journal, failed: bool
) -> list[events.Event]:
    missed = _missed_messages(before or Observation(""), after)
    if not before or not before.screenshot or not after.screenshot:
        return missed
    if (before.tab, before.url) != (after.tab, after.url):
        return [events.PageWent("elsewhere"), *missed] if before.tab == after.tab else []
    if before.document != after.document:
        return [events.PageWent("reloaded"), *missed]
    if journal.acted and not (failed or missed or journal.page_reacted) and after.looks_like(before):
        return [events.PageWent("nowhere")]
    return missed


def _missed_messages(before: Observation, after: Observation) -> list[events.Event]:
    told = set(f"{before.text} {before.controls} {after.controls}".replace('"', " ").split())
    missed = dict.fromkeys(text for text in after.passed if not set(text.split()) <= told)
    return [events.MessagePassed(text) for text in missed]
