"""Waiting until a page has done what the last action set going, and no longer."""

import time
from dataclasses import dataclass
from urllib.parse import urlsplit

from browser_agent.browser.geometry import call_each, views
from browser_agent.browser.session import Browser
from browser_agent.browser.tab import DialogOpen, PageChanged, PendingRequest, Tab
from browser_agent.text import one_line

POLL_SECONDS = 0.015
QUIET_SECONDS = 0.05
LONGEST_WAIT = 4.5
ENDLESS_ANIMATION_WAIT = 2.0
RESTLESS_WAIT = 0.8
UNREAD_RESPONSE_SECONDS = 0.3
SCREENSHOT_SECONDS = 1.5


@dataclass(frozen=True)
class Busy:
    reason: str
    patience: float
    is_request: bool = False


def settle(browser: Browser) -> str | None:
    """Wait for the page. Returns what it was still doing, if that went on too long."""
    clock = browser.context.clock
    browser.unsettled_action = False
    began = last_request = clock.elapsed
    margin = min(SCREENSHOT_SECONDS, clock.step_seconds_left / 2)
    requested: dict[str, float] = {}
    while True:
        tab = browser.tab
        try:
            tab.check_usable()
            if tab.navigation:
                # Time that a site takes to answer is not time that its page has had to settle.
                tab.abandon_navigation_if_late(margin)
                before = clock.elapsed
                clock.sleep(POLL_SECONDS)
                began, last_request = began + clock.elapsed - before, clock.elapsed
                continue
            requested |= {_address(request): clock.elapsed for request in list(tab.requests.values())}
            busy = what_is_busy(browser, tab)
        except DialogOpen:
            return None
        except PageChanged:
            busy = Busy("it keeps reloading", LONGEST_WAIT)
        if busy is None:
            return None
        now = clock.elapsed
        if busy.is_request:
            last_request = now
        if now - last_request >= busy.patience or now - began >= LONGEST_WAIT or clock.step_seconds_left < margin:
            habitual = {address for address, seen in requested.items() if seen > (began + now) / 2}
            tab.restless = (tab.restless or set()) | habitual
            return busy.reason
        clock.sleep(POLL_SECONDS)


def ready(browser: Browser) -> Tab:
    """The current tab, once the effects of an earlier action in this step are in."""
    if browser.unsettled_action:
        settle(browser)
    tab = browser.tab
    tab.check_usable()
    return tab


def what_is_busy(browser: Browser, tab: Tab) -> Busy | None:
    since_action = time.monotonic() - browser.action_began
    in_view = [view for view in views(tab) if view.visible.area]
    # Asked first: its reply comes after the events of any request that the page has already made.
    states = [state for _, state in call_each(in_view, "activity")]
    now = time.monotonic()
    for request in list(tab.requests.values()):
        unread = request.idle_since and now - request.idle_since > UNREAD_RESPONSE_SECONDS
        is_news = request.started >= browser.action_began and _address(request) not in (tab.restless or ())
        if is_news and not unread and (not request.frame or request.frame in tab.frames):
            url = one_line(browser.context.secrets.redact(request.url), 100)
            return Busy(f"it is waiting for {url}", LONGEST_WAIT, is_request=True)
    for name, started in list(browser.connection.downloads.under_way.values()):
        if started >= browser.action_began:
            return Busy(f"{name} is still downloading", LONGEST_WAIT, is_request=True)
    if now < tab.expecting_until or tab.navigation or tab is not browser.tab:
        return Busy("it is about to open a page", LONGEST_WAIT)

    patience = LONGEST_WAIT if tab.restless is None else RESTLESS_WAIT
    if any(state["parsing"] for state in states):
        return Busy("it is still loading", patience)
    if any(state["animating"] for state in states):
        return Busy("it is animating", patience)
    # A page with a short interval is quiet only once a tick has passed with nothing done.
    quiet_needed = QUIET_SECONDS + max(state["interval"] for state in states) / 1000
    quiet = min(since_action, now - tab.last_traffic, *(state["quietMs"] / 1000 for state in states))
    if quiet < quiet_needed or any(state["pending"] for state in states):
        return Busy("it keeps changing", patience)
    if any(state["endless"] for state in states):
        return Busy("an animation keeps running", ENDLESS_ANIMATION_WAIT if tab.restless is None else 0)
    return None


def _address(request: PendingRequest) -> str:
    return urlsplit(request.url)._replace(query="").geturl()
