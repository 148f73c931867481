"""Reading all of a table that draws only what is in view, or loads more as it is scrolled."""

import re
import time
from contextlib import suppress

from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.browser.tables.drawn import Reader, Row, in_seen_order
from browser_agent.browser.tables.limits import check_size
from browser_agent.browser.tables.stitching import Stitched
from browser_agent.core.text import counted
from browser_agent.errors import ActionFailed, StepTimedOut

# A feed may have no end. One that states its length is followed to it.
MOST_LOADS_OF_A_PAGE, MOST_LOADS_OF_A_PANEL = 20, 200
# Left of the step's time when the rest is given up.
MARGIN_SECONDS = 2
LONGEST_LOAD_SECONDS, POLL_SECONDS = 20, 0.02
# Under the last row, in rows. Less is padding.
LEAST_ROOM = 3
LOADING = re.compile(r"((loading|scrolling|fetching|please wait)( \w+){0,2})?\W*", re.IGNORECASE)


class Sweep:
    def __init__(self, browser: Browser, reader: Reader, facts: Json, has_columns: bool) -> None:
        self._browser, self._reader, self._facts, self._has_columns = browser, reader, facts, has_columns
        self._clock = browser.context.clock
        self._stops: list[float] = []
        """The sideways positions to read at, if only some columns are drawn."""
        self._pinned: list[Row] = []
        self._moved_at = time.monotonic()
        self._loads = 0
        self.shortfall = ""
        """Why the rows may not be all."""

    def rows(self) -> list[Row]:
        try:
            self._stops = self._facts["stops"] if self._draws_some_columns() else []
            if self._stops or self._draws_some_rows():
                return self._read_by_scrolling()
            facts = self._reader("facts") if self._loads else self._facts
            check_size(facts["drawn"] - 1, facts["width"])
            return in_seen_order(self._reader.rows("readRows"), self._has_columns)
        finally:
            with suppress(ActionFailed, StepTimedOut):
                if self._reader("scroll", "restore"):
                    self._browser.begin_action(should_change_page=False)

    def _scroll(self, move: str, *arguments: object) -> bool:
        self._moved_at = time.monotonic()
        self._browser.begin_action(should_change_page=False)
        return bool(self._reader("scroll", move, *arguments))

    def _is_fetching(self) -> bool:
        requests = list(self._reader.frame.tab.requests.values())
        return any(request.started >= self._moved_at and not request.idle_since for request in requests)

    def _settle(self) -> None:
        self._browser.unsettled_action = True
        ready(self._browser)

    def _outwait_slow_site(self) -> bool:
        """Whether there was anything to wait for. Settling gives up sooner."""
        give_up = self._clock.elapsed + min(LONGEST_LOAD_SECONDS, self._clock.step_seconds_left - MARGIN_SECONDS)
        if not self._is_fetching():
            return False
        while self._is_fetching() and self._clock.elapsed < give_up:
            self._clock.sleep(POLL_SECONDS)
        if self._is_fetching():
            self.shortfall = "the site did not answer a request that scrolling set off"
        self._settle()
        return True

    def _may_go_on(self) -> bool:
        most = MOST_LOADS_OF_A_PAGE if self._facts["is_page"] else MOST_LOADS_OF_A_PANEL
        if self._loads >= most and self._facts["declared"] <= 0:
            self.shortfall = f"more still came after {most} loads, and scrolling would bring yet more"
        elif self._clock.step_seconds_left < MARGIN_SECONDS:
            self.shortfall = "the step's time ran out"
        return not self.shortfall

    def _draws_some_columns(self) -> bool:
        if not self._facts["stops"]:
            return False
        before = self._reader("columnsDrawn")
        for stop in (self._facts["stops"][-1], self._facts["stops"][0]):
            if self._scroll("sideways", stop):
                self._settle()
                if self._reader("columnsDrawn") != before:
                    return True
        return False

    def _draws_some_rows(self) -> bool:
        """Found by trying, since no markup tells. A table that only grows is left at its full length."""
        before = self._reader("scroll", "state")
        if self._scroll("probe", "first"):
            self._settle()
            if self._reader("scroll", "state")["first"] != before["first"]:
                return True
        while self._may_go_on() and self._scroll("probe", "last"):
            self._settle()
            if _ends(now := self._reader("scroll", "state")) == _ends(before) and self._outwait_slow_site():
                now = self._reader("scroll", "state")
            if now["first"] != before["first"]:
                return True
            if _ends(now) == _ends(before):
                break
            check_size(now["count"] - 1, self._facts["width"])
            self._clock.renew()
            self._loads += now["length"] > before["length"]
            before = now
        return False

    def _read_by_scrolling(self) -> list[Row]:
        check_size(self._facts["declared"] - 1, 1)
        stitched = Stitched()
        self._scroll("toStart")
        self._settle()
        stitched.add(self._view(is_patient=True))
        length = self._reader("scroll", "length")
        is_patient: bool | None = None
        while self._may_go_on():
            known = len(stitched.rows)
            has_moved = self._scroll("onward")
            view = self._view(bool(is_patient))
            if is_patient is None:
                # The first move shows whether this page has drawn its rows by the next frame.
                hasty, view = view, self._view(is_patient=True)
                is_patient = not self._is_unfinished(hasty) and [r.texts for r in hasty] != [r.texts for r in view]
            elif not is_patient and (self._is_fetching() or self._is_unfinished(view)):
                view = self._view(is_patient=True)
            stitched.add(view)
            if len(stitched.rows) == known:
                self._outwait_slow_site()
                stitched.add(self._view(is_patient=True))
            if len(stitched.rows) > known:
                check_size(len(stitched.rows) - 1, len(stitched.rows[0].cells))
                self._clock.renew()
                length, earlier = self._reader("scroll", "length"), length
                self._loads += length > earlier and self._reader.frame.tab.last_traffic > self._moved_at
            elif not has_moved:
                break
        return [*self._pinned, *self._without_stand_ins(stitched)]

    def _view(self, is_patient: bool) -> list[Row]:
        if is_patient:
            self._settle()
        view = self._read_across(is_patient)
        if is_patient and any(map(_stands_in, view)) and self._outwait_slow_site():
            view = self._read_across(is_patient)
        return view

    def _read_across(self, is_patient: bool) -> list[Row]:
        rows = [] if self._stops else self._reader.rows("readView", False)
        self._stops.reverse()  # The last view ended at the far side.
        for stop in self._stops:
            if self._reader("scroll", "sideways", stop) and is_patient:
                self._settle()
            rows += self._reader.rows("readView", True)
        rows = in_seen_order(rows, self._has_columns)
        if is_patient:
            self._pinned = [row for row in rows if row.part != "body"]
        return [row for row in rows if row.part == "body"]

    def _is_unfinished(self, view: list[Row]) -> bool:
        if not view or any(row.is_waiting or _stands_in(row) for row in view):
            return True
        if not self._has_columns:
            return False
        width = max(len(row.cells) for row in (*view, *self._pinned))
        return any(
            sum(cell.across for cell in row.cells) < width or sum(map(bool, row.texts)) < min(2, width - 1)
            for row in view
        )

    def _without_stand_ins(self, stitched: Stitched) -> list[Row]:
        rows = [row for row in stitched.rows if not _stands_in(row)]
        lost = sum(bool(row.is_waiting or any(row.texts)) for row in stitched.rows if _stands_in(row))
        if self.shortfall:
            return rows
        if lost:
            self.shortfall = f"{counted(lost, 'row')} never loaded"
        elif stitched.has_gap:
            self.shortfall = "the page skipped some while it was scrolled"
        elif (
            self._reader("scroll", "roomBelow") > LEAST_ROOM
            and len(rows) + len(self._pinned) < max(self._facts["declared"], 0) + (not self._facts["declared"]) * 10**9
        ):
            self.shortfall = "the table keeps room for more, but did not draw them"
        return rows


def _ends(state: Json) -> tuple[object, ...]:
    return state["count"], state["first"], state["last"]


def _stands_in(row: Row) -> bool:
    text = "".join(dict.fromkeys(row.texts))
    return bool(LOADING.fullmatch(text)) and (not text or row.is_waiting or text[0].isalpha() or text in ("…", "..."))
