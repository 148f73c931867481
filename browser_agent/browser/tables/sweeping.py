"""Reading all of a table that draws only what is in view, or loads more as it is scrolled."""

import math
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
# No page draws so many rows of a longer table, and scrolling over them is slow.
SURELY_WHOLE = 5000
# Left of the step's time when the rest is given up.
MARGIN_SECONDS = 2
LONGEST_LOAD_SECONDS, POLL_SECONDS = 20, 0.02
STAND_IN_SECONDS, MOST_VAIN_WAITS = 0.6, 2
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
        self._loads = self._vain_waits = self._width = 0
        self.shortfall = ""
        """Why the rows may not be all."""

    def rows(self) -> list[Row]:
        try:
            self._stops = self._facts["stops"] if self._draws_some_columns() else []
            if self._stops or self._draws_some_rows():
                return self._read_by_scrolling()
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
        facts = self._facts
        if facts["drawn"] > max(SURELY_WHOLE, facts["declared"] - 1) and not facts["has_grown"]:
            return False
        before = self._reader("scroll", "state")
        if self._scroll("probe", "first"):
            self._settle()
            if self._reader("scroll", "state")["first"] != before["first"]:
                return True
        while self._scroll("probe", "last"):
            self._settle()
            if _ends(now := self._reader("scroll", "state")) == _ends(before) and self._outwait_slow_site():
                now = self._reader("scroll", "state")
            if now["first"] != before["first"]:
                return True
            if _ends(now) == _ends(before):
                break
            check_size(now["count"] - 1, self._facts["width"])
            self._clock.renew()
            self._reader("noteGrowth")
            self._loads += now["length"] > before["length"]
            before = now
            if not self._may_go_on():
                break
        return False

    def _read_by_scrolling(self) -> list[Row]:
        check_size(self._facts["declared"] - 1, 1)
        stitched = Stitched()
        self._scroll("toStart")
        stitched.add(self._settled_view())
        length = self._reader("scroll", "length")
        lags: bool | None = None
        while stitched.rows and self._may_go_on():
            known, last = len(stitched.rows), stitched.rows[-1]
            has_moved = self._scroll("onward", last.top, last.height)
            view = [] if lags else self._view()
            if self._is_unfinished(view) or self._is_fetching() or not stitched.is_extended_by(view):
                view = self._settled_view()
            elif lags is None:
                # The first move shows whether rows that look finished are so.
                hasty, view = view, self._settled_view()
                lags = not _mostly_agree(hasty, view)
            if not stitched.is_extended_by(view) and self._outwait_slow_site():
                view = self._settled_view()
            stitched.add(view)
            if len(stitched.rows) > known:
                check_size(len(stitched.rows) - 1, len(stitched.rows[0].cells))
                self._clock.renew()
                length, earlier = self._reader("scroll", "length"), length
                self._loads += length > earlier and self._reader.frame.tab.last_traffic > self._moved_at
            elif not has_moved:
                break
        return [*self._pinned, *self._without_stand_ins(stitched)]

    def _settled_view(self) -> list[Row]:
        self._settle()
        view = self._view()
        if self._is_unfinished(view) and self._stops:
            view = self._view(settles=True)
        if any(map(_stands_in, view)) and self._outwait_slow_site():
            view = self._view()
        # Settling does not see a wait that is counted in frames.
        give_up = self._clock.elapsed + STAND_IN_SECONDS
        while any(map(_stands_in, view)) and self._vain_waits < MOST_VAIN_WAITS:
            if self._clock.elapsed > give_up:
                self._vain_waits += 1
                break
            self._clock.sleep(POLL_SECONDS)
            view = self._view()
        return view

    def _view(self, settles: bool = False) -> list[Row]:
        rows = self._read_across(settles) if self._stops else self._reader.rows("readView", False)
        rows = in_seen_order(rows, self._has_columns)
        pinned = [row for row in rows if row.part != "body"]
        self._pinned = max(self._pinned, pinned, key=lambda each: sum(len(row.cells) for row in each))
        return [row for row in rows if row.part == "body"]

    def _read_across(self, settles: bool) -> list[Row]:
        """Without the rows at the edges that were drawn at only some of the stops."""
        rows: list[Row] = []
        highest, lowest = -math.inf, math.inf
        self._stops.reverse()  # The last view ended at the far side.
        for stop in self._stops:
            if self._reader("scroll", "sideways", stop) and settles:
                self._settle()
            part = self._reader.rows("readView", True)
            tops = [row.top or 0 for row in part if row.part == "body"]
            highest, lowest = max(highest, min(tops, default=math.inf)), min(lowest, max(tops, default=-math.inf))
            rows += part
        return [row for row in rows if row.part != "body" or highest - 1 < (row.top or 0) < lowest + 1]

    def _is_unfinished(self, view: list[Row]) -> bool:
        if not view or any(row.is_waiting or _stands_in(row) for row in view):
            return True
        if not self._has_columns:
            return False
        widths = list(map(_width_of, view))
        self._width = max(self._width, *widths)
        return min(widths) < self._width or any(sum(map(bool, row.texts)) < min(2, self._width - 1) for row in view)

    def _without_stand_ins(self, stitched: Stitched) -> list[Row]:
        rows = [row for row in stitched.rows if not _stands_in(row)]
        lost = sum(bool(row.is_waiting or any(row.texts)) for row in stitched.rows if _stands_in(row))
        if self.shortfall:
            return rows
        has_all_declared = 0 < self._facts["declared"] <= len(rows) + len(self._pinned)
        if lost:
            self.shortfall = f"{counted(lost, 'row')} never loaded"
        elif self._stops and (partial := sum(1 < _width_of(row) < self._width for row in rows)):
            self.shortfall = f"{counted(partial, 'row')} had cells that were never drawn"
        elif stitched.has_gap or not stitched.rows:
            self.shortfall = "the page skipped some while it was scrolled"
        elif not has_all_declared and self._reader("scroll", "roomBelow") > LEAST_ROOM:
            self.shortfall = "the table keeps room for more, but did not draw them"
        return rows


def _mostly_agree(hasty: list[Row], settled: list[Row]) -> bool:
    """A page may draw a few rows more or fewer once it has come to rest."""
    earlier, later = ({tuple(row.texts) for row in view} for view in (hasty, settled))
    return len(earlier & later) * 2 >= len(later)


def _width_of(row: Row) -> int:
    return sum(cell.across for cell in row.cells)


def _ends(state: Json) -> tuple[object, ...]:
    return state["count"], state["first"], state["last"]


def _stands_in(row: Row) -> bool:
    text = "".join(dict.fromkeys(row.texts))
    return bool(LOADING.fullmatch(text)) and (not text or row.is_waiting or text[0].isalpha() or text in ("…", "..."))
