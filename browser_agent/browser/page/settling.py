"""Waiting until a page has done what the last action set going, and no longer."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.cdp.downloads.waiting import progress_of
from browser_agent.browser.cdp.tab import DialogOpen, PageChanged, PendingRequest, Tab
from browser_agent.browser.dom.geometry import call_each, views
from browser_agent.browser.session import Browser
from browser_agent.browser.wording import line_for
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed

POLL_SECONDS = 0.015
# Waiting for a request asks nothing of the page.
TRAFFIC_POLL_SECONDS = 0.003
QUIET_SECONDS = 0.05
BRIEF_QUIET_SECONDS = 0.02
LONGEST_WAIT = 4.5
ENDLESS_ANIMATION_WAIT = 2.0
RESTLESS_WAIT = 0.8
BEAT_MS = 100
LONGEST_BARE_WAIT, BARE_POLL_SECONDS = 15, 0.1
# A page that shows a fast feed will not come to rest.
FED_WAIT, FAST_FEED_SECONDS = 0.4, 0.6
UNREAD_RESPONSE_SECONDS = 0.3
SCREENSHOT_SECONDS = 1.5


@dataclass(frozen=True)
class Busy:
    reason: str
    patience: float
    is_request: bool = False


@dataclass(frozen=True)
class Quiet:
    last_changes: tuple[float, ...]
    is_long_enough: bool
    is_fed: bool


def settle(browser: Browser, capture: Callable[[], None] | None = None) -> str | None:
    """Wait for the page. Returns what it was still doing, if that went on too long.

    `capture` is called so that the page, if it settles, has not changed since the last call began. Drawing the page is
    what starts lazy loading, and takes as long as the quiet that is waited for, so the two overlap. It is
    given for an observation, which also tells of the downloads that are under way.
    """
    sockets = browser.connection.sockets.waits
    sockets.begin_wait(browser.action_began)
    try:
        still_busy = _wait_for_quiet(browser, capture or (lambda: None))
    finally:
        sockets.end_wait()
    for awaited in browser.connection.waiting.awaited if capture else ():
        browser.context.journal.add(progress_of(awaited))
    return still_busy


def finish_downloads(browser: Browser) -> None:
    """Wait for the downloads that are under way, or that the last action is about to start."""
    if not (browser.context.rules.waits_for_downloads and browser.in_use and (running := browser.running)):
        return
    if browser.unsettled_action:
        with suppress(DialogOpen):
            settle(browser)
    # One that has been silent for a whole step must not hold up every later use of other files.
    stalled_before = time.monotonic() - browser.settings.step_timeout
    if unfinished := running.waiting.wait(lambda awaited: awaited.last_news > stalled_before):
        state = line_for(progress_of(unfinished[0]), browser.context.secrets)
        raise ActionFailed(f"{state} Try again in the next step.")


def _wait_for_quiet(browser: Browser, capture: Callable[[], None]) -> str | None:
    clock = browser.context.clock
    browser.unsettled_action = False
    began = last_request = clock.elapsed
    margin = min(SCREENSHOT_SECONDS, clock.step_seconds_left / 2)
    requested: set[tuple[str, float]] = set()
    captured: tuple[float, ...] | None = None
    while True:
        tab = browser.tab
        try:
            tab.check_usable()
            if tab.navigation:
                # Time that a site takes to answer is not time that its page has had to settle.
                tab.abandon_navigation_if_late(margin)
                before = clock.elapsed
                clock.sleep(TRAFFIC_POLL_SECONDS)
                began, last_request = began + clock.elapsed - before, clock.elapsed
                continue
            requested |= {(_address(request), request.started) for request in list(tab.requests.values())}
            state = _state_of(browser, tab)
            if isinstance(state, Quiet) and state.last_changes != captured and (state.is_long_enough or not captured):
                capture()
                captured = state.last_changes
                state = _state_of(browser, tab)
        except DialogOpen:
            return None
        except PageChanged:
            state = Busy("it keeps reloading", LONGEST_WAIT)
        if isinstance(state, Quiet):
            if state.is_long_enough and state.last_changes == captured:
                return None
            state = Busy("it keeps changing", FED_WAIT if state.is_fed else _patience(tab))
        now = clock.elapsed
        if state.is_request:
            last_request = now
        if now - last_request >= state.patience or now - began >= LONGEST_WAIT or clock.step_seconds_left < margin:
            tab.restless = (tab.restless or set()) | _habitual(tab, requested)
            return state.reason
        clock.sleep(TRAFFIC_POLL_SECONDS if state.is_request else POLL_SECONDS)


def wait_while_bare(browser: Browser) -> str | None:
    """Give a page that shows nothing yet longer than others get. Returns what it is still doing, if anything."""
    if not browser.context.rules.waits_for_content:
        return None
    clock = browser.context.clock
    give_up = clock.elapsed + min(LONGEST_BARE_WAIT, clock.step_seconds_left - SCREENSHOT_SECONDS)
    has_waited = False
    while (loading := is_loading_content(browser.tab)) and clock.elapsed < give_up:
        has_waited = True
        clock.sleep(BARE_POLL_SECONDS)
    if has_waited and not loading:
        browser.tab.restless = None
        settle(browser)
    return loading


def is_loading_content(tab: Tab) -> str | None:
    """What a page that shows nothing is waiting for, if anything."""
    try:
        if len(views(tab)) > 1 or not tab.main.call("isBare"):
            return None
        state = tab.main.call("activity")
    except PageChanged:
        return "it is about to open a page"
    if request := next((request for request in list(tab.requests.values()) if not request.idle_since), None):
        return f"it is waiting for {one_line(tab.context.secrets.redact(request.url), 100)}"
    return "it is still loading" if state["parsing"] or state["slowStarts"] else None


def ready(browser: Browser) -> Tab:
    """The current tab, once the effects of an earlier action in this step are in."""
    tape = browser.context.tape
    if (tape and tape.catch_up()) or browser.unsettled_action:
        settle(browser)
    tab = browser.tab
    tab.check_usable()
    return tab


def _awaited(browser: Browser, tab: Tab) -> Busy | None:
    now = time.monotonic()
    for request in list(tab.requests.values()):
        unread = request.idle_since and now - request.idle_since > UNREAD_RESPONSE_SECONDS
        is_news = request.started >= browser.action_began and _address(request) not in (tab.restless or ())
        if is_news and not unread and (not request.frame or request.frame in tab.frames):
            url = one_line(browser.context.secrets.redact(request.url), 100)
            return Busy(f"it is waiting for {url}", LONGEST_WAIT, is_request=True)
    if socket := browser.connection.sockets.waits.awaited(tab):
        url = one_line(browser.context.secrets.redact(socket), 100)
        return Busy(f"it is waiting for {url}", LONGEST_WAIT, is_request=True)
    for download in browser.connection.downloads.under_way:
        is_awaited = download.is_answered or browser.context.rules.waits_for_downloads
        if is_awaited and download.started >= browser.action_began:
            return Busy(f"{download.name} is still downloading", LONGEST_WAIT, is_request=True)
    if now < tab.expecting_until or tab.navigation or tab is not browser.tab:
        return Busy("it is about to open a page", LONGEST_WAIT)
    if any(now < frame.expecting_until for frame in list(tab.frames.values())):
        return Busy("a frame is still loading", _patience(tab))
    return None


def _state_of(browser: Browser, tab: Tab) -> Busy | Quiet:
    # Asking a page that is still loading makes it lay itself out again and again.
    if busy := _awaited(browser, tab):
        return busy
    states = [state for _, state in call_each([view for view in views(tab) if view.visible.area], "activity")]
    # The page's reply comes after the events of any request that it has made by then.
    if busy := _awaited(browser, tab):
        return busy
    now = time.monotonic()
    if any(state["parsing"] for state in states):
        return Busy("it is still loading", _patience(tab))
    if any(_is_animating(browser, state) for state in states):
        return Busy("it is animating", _patience(tab))
    if any(_timers_awaited(browser, state) for state in states):
        return Busy("it keeps changing", _patience(tab))
    since = max(browser.action_began, tab.last_traffic, *(now - state["quietMs"] / 1000 for state in states))
    # A page with a short interval is quiet only once a tick has passed with nothing done. A busy machine delays ticks.
    has_ticked = all(state["allTicked"] >= state["lastChange"] for state in states)
    is_long_enough = (
        has_ticked and now - since >= _quiet_needed(browser, tab) + max(state["interval"] for state in states) / 1000
    )
    if is_long_enough and any(state["endless"] for state in states):
        return Busy("an animation keeps running", ENDLESS_ANIMATION_WAIT if tab.restless is None else 0)
    is_changing = any(state["quietMs"] / 1000 < FAST_FEED_SECONDS / 2 for state in states)
    is_fed = is_changing and browser.connection.sockets.waits.is_fed_within(tab, FAST_FEED_SECONDS)
    last_changes = (tab.main.document, tab.last_traffic, *(state["lastChange"] for state in states))
    return Quiet(last_changes, is_long_enough, is_fed)


def _quiet_needed(browser: Browser, tab: Tab) -> float:
    """Once the site has answered an action, a routine's next target or check does the rest of the waiting."""
    is_answered = tab.last_traffic > browser.action_began
    context = browser.context
    return BRIEF_QUIET_SECONDS if context.is_exact and is_answered and not context.is_reading else QUIET_SECONDS


def _is_animating(browser: Browser, state: Json) -> bool:
    """A fading colour, such as a hovered button's, changes nothing for a routine's targets and checks."""
    context = browser.context
    return bool(state["moving" if context.is_exact and not context.is_reading else "animating"])


def _timers_awaited(browser: Browser, state: Json) -> int:
    """A routine's targets and checks do their own waiting, so only its reading needs a page's slow start."""
    context = browser.context
    if not context.is_exact:
        # A timer that has set itself again, and changed nothing, is not the page at work.
        is_idle = context.rules.skips_idle_timers and state["lastChange"] < state["lastBeat"] - BEAT_MS
        return int(state["pending"] - (state["heartbeats"] if is_idle else 0))
    return int(state["pending"] - state["heartbeats"] - (0 if context.is_reading else state["ofLoading"]))


def _habitual(tab: Tab, requested: set[tuple[str, float]]) -> set[str]:
    """What the page asks for again and again, or never gets. One slow answer to a click is neither."""
    repeated = {address for address, times in Counter(address for address, _ in requested).items() if times > 1}
    return repeated | set(map(_address, list(tab.requests.values())))


def _patience(tab: Tab) -> float:
    return LONGEST_WAIT if tab.restless is None else RESTLESS_WAIT


def _address(request: PendingRequest) -> str:
    return urlsplit(request.url)._replace(query="").geturl()
