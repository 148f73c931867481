"""Waiting for downloads, and for the requests that may yet become one."""

import time
from collections.abc import Callable

from browser_agent.browser import events
from browser_agent.browser.cdp.downloads.exports import is_background, may_be_export
from browser_agent.browser.cdp.downloads.following import Download, Downloads
from browser_agent.browser.cdp.tab import PendingRequest, Tab
from browser_agent.browser.cdp.tabs import Tabs
from browser_agent.core.clock import Clock

POLL_SECONDS = 0.02
# What a page gets to make a download of a response, and to make its request after an action.
REACTION_SECONDS = 1
# Left of the step's time, so that the wait can say what it was for.
MARGIN_SECONDS = 0.3

Awaited = Download | PendingRequest


class Waiting:
    def __init__(self, downloads: Downloads, tabs: Tabs, clock: Clock) -> None:
        self._downloads, self._tabs, self._clock = downloads, tabs, clock

    @property
    def awaited(self) -> list[Awaited]:
        return [*self._downloads.under_way, *(request for _, request in self._requests() if may_be_export(request))]

    def wait(self, is_wanted: Callable[[Awaited], bool] = lambda _: True) -> list[Awaited]:
        """For as long as the step's clock allows, which is renewed while bytes come. Returns what has not ended."""
        clock, latest_news, quiet_from = self._clock, time.monotonic(), 0.0
        while True:
            awaited, now = list(filter(is_wanted, self.awaited)), time.monotonic()
            if (news := _latest_bytes(awaited)) > latest_news:
                latest_news = news
                clock.renew()
            if awaited:
                quiet_from = now if all(isinstance(each, Download) for each in awaited) else now + REACTION_SECONDS
            is_over = not awaited and now >= quiet_from
            if is_over or clock.step_seconds_left < MARGIN_SECONDS or not self._downloads.is_connected:
                return awaited
            clock.sleep(POLL_SECONDS)

    def give_up(self, why: str, last_action: float | None = None) -> list[events.Event]:
        """Stop all that is awaited, and say what was lost. Any request of the last action may have been for a file."""
        losses: list[events.Event] = []
        for download in self._downloads.under_way:
            self._downloads.give_up(download)
            losses.append(events.DownloadStopped(download.name, download.progress.received, download.total, why))
        for tab, request in self._requests():
            is_export = may_be_export(request)
            is_last_actions = last_action is not None and 0 <= request.started - last_action < REACTION_SECONDS
            if is_export or (is_last_actions and _was_made_by_action(tab, request, last_action or 0)):
                request.is_given_up = True
                losses.append(events.RequestUnfinished(request.url, _received(request), why))
            if is_export and not tab.dialog:
                tab.stop_loading()
        for tab in list(self._tabs.open):
            stopped, tab.stopped_navigation = tab.stopped_navigation, None
            if stopped and not stopped.is_given_up:
                losses.append(events.RequestUnfinished(stopped.url, None, "the step's time ran out"))
        return losses

    def _requests(self) -> list[tuple[Tab, PendingRequest]]:
        return [
            (tab, request)
            for tab in list(self._tabs.open)
            for request in list(tab.requests.values())
            if request.exchange and not request.is_given_up and request.frame in tab.frames
        ]


def progress_of(awaited: Awaited) -> events.Event:
    if isinstance(awaited, Download):
        return awaited.progress
    return events.StillAsking(awaited.url, _received(awaited))


def _received(request: PendingRequest) -> int | None:
    return request.received if request.exchange and request.exchange.status else None


def _latest_bytes(awaited: list[Awaited]) -> float:
    """Asking again and again, as for the state of a job, is not getting anywhere."""
    return max((each.last_news for each in awaited if isinstance(each, Download) or each.brings_file), default=0)


def _was_made_by_action(tab: Tab, request: PendingRequest, began: float) -> bool:
    """As against by a page that the action opened, which may keep a request open for news."""
    is_answered = request.exchange and request.exchange.status
    return tab.main.began < began and not (is_answered or is_background(request))
