"""A picture of each quote of the accepted answer, in its source, with the words highlighted."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice

from PIL import Image

from browser_agent.agent.job import Accepted
from browser_agent.answers.passages import Passage, passages_of, passages_of_cell
from browser_agent.answers.reading.records import Cell
from browser_agent.answers.sources import Sources
from browser_agent.browser.copies.easel import Easel, easel_in
from browser_agent.browser.session import Browser
from browser_agent.browser.snapshots import Snapshot
from browser_agent.core import images
from browser_agent.core.text import one_line
from browser_agent.core.typesetting import CannotDraw, typeset
from browser_agent.data.reading.pdf_marking import marked_pdf
from browser_agent.errors import ActionFailed, RunEnded, StepTimedOut
from browser_agent.storage.folder import QuotePicture, RunFolder

MOST_PICTURES = 60
VERSIONS_TRIED = 3
# For all quotes together: finding them, drawing their pages, and setting out the text of the rest.
FINDING_SECONDS, PAGES_SECONDS, TEXTS_SECONDS = 5, 20, 5
ONE_PAGE_SECONDS = 8
OUT_OF_TIME = "The time for making pictures ran out."


@dataclass
class Wanted:
    stored: QuotePicture
    cell: Cell | None
    """Set if the product chose the words itself."""
    passages: list[Passage]


def picture_quotes(accepted: Accepted, sources: Sources, browser: Browser, folder: RunFolder) -> None:
    """Whatever goes wrong here, the answer stands. The run's time limit is for finding an answer, so it is paused."""
    pieces = [*(accepted.evidence or []), *accepted.within_answer]
    quotes = dict.fromkeys((piece["source"], piece["quote"]) for piece in pieces if piece["quote"])
    cells = {cell.record.document.source: cell for cell in accepted.samples}
    wanted = [
        Wanted(QuotePicture(source=source, quote=quote, problem=OUT_OF_TIME), cells.get(source), [])
        for source, quote in quotes
    ]
    folder.info.quote_pictures = [each.stored for each in wanted]
    for each in wanted[MOST_PICTURES:]:
        each.stored.problem = f"Only the first {MOST_PICTURES} quotes are pictured."
    try:
        with browser.context.clock.paused():
            _Painter(sources, browser, folder).paint(wanted[:MOST_PICTURES])
    except RunEnded as ended:
        for each in wanted:
            each.stored.problem = each.stored.problem and str(ended)


class _Painter:
    def __init__(self, sources: Sources, browser: Browser, folder: RunFolder) -> None:
        self._sources, self._browser, self._folder = sources, browser, folder
        self._context, self._clock = browser.context, browser.context.clock
        self._easel: Easel | None = None
        self._to_close = ExitStack()
        self._count = 0

    def paint(self, wanted: list[Wanted]) -> None:
        self._each(wanted, FINDING_SECONDS, self._find)
        found = sorted((each for each in wanted if each.passages), key=lambda each: each.stored.source)
        with self._to_close:
            self._each(found, PAGES_SECONDS, self._draw_page)
        self._each([each for each in found if not each.stored.path], TEXTS_SECONDS, self._set_out_text)

    def _each(self, wanted: list[Wanted], seconds: float, work: Callable[[Wanted], None]) -> None:
        give_up = time.monotonic() + seconds
        for each in wanted:
            try:
                with self._clock.limit(min(ONE_PAGE_SECONDS, give_up - time.monotonic())):
                    self._clock.check()
                    work(each)
            except StepTimedOut:
                self._put_easel_away()  # Its page may be stuck.
            except (ActionFailed, CannotDraw, OSError) as error:
                each.stored.problem = one_line(error)
                self._put_easel_away()
            except RunEnded:
                raise
            except Exception as error:  # Not even a fault of ours may cost the user an answer.
                logging.getLogger("browser_agent").exception("Could not picture a quote")
                each.stored.problem = f"It could not be made: {one_line(repr(error))}"

    def _find(self, wanted: Wanted) -> None:
        stored, sources = wanted.stored, self._sources
        if wanted.cell:
            passages = passages_of_cell(wanted.cell, len(stored.quote.removesuffix("…")), sources)
        else:
            passages = passages_of(stored.quote, stored.source, sources)
        wanted.passages = self._clock.call(lambda: list(islice(passages, VERSIONS_TRIED)))
        if not wanted.passages:
            stored.problem = "The words stand in no one place of the kept text."

    def _snapshots_with(self, wanted: Wanted) -> Iterator[tuple[Snapshot, Passage]]:
        self._context.snapshots.wait(self._clock)
        for passage in wanted.passages:
            if snapshot := self._context.snapshots.of(passage.version):
                yield snapshot, passage

    def _draw_page(self, wanted: Wanted) -> None:
        first, redact = wanted.passages[0], self._context.secrets.redact
        if pdf := self._pdf_named(first.document.source):
            if image := self._clock.call(partial(marked_pdf, pdf, first.whole_cells(), redact)):
                self._store(wanted.stored, image)
            return
        for snapshot, passage in self._snapshots_with(wanted):
            if not ((stretch := passage.stretch()) and (easel := self._open_easel())):
                continue
            if image := easel.picture(snapshot, stretch):
                self._store(wanted.stored, image)
                return

    def _pdf_named(self, source: str) -> bytes | None:
        paths = (file.path for file in self._context.files.known[::-1] if source in file.sources)
        path = next((each for each in paths if each.suffix.lower() == ".pdf"), None)
        return self._context.snapshots.pdfs.get(source) or (path.read_bytes() if path else None)

    def _open_easel(self) -> Easel | None:
        """No Chrome is started for this."""
        if not self._easel and (running := self._browser.running):
            self._easel = self._to_close.enter_context(easel_in(running.devtools, self._context))
        return self._easel

    def _put_easel_away(self) -> None:
        self._easel = None
        with suppress(ActionFailed):
            self._to_close.close()

    def _set_out_text(self, wanted: Wanted) -> None:
        wanted.stored.shows, redact = "text", self._context.secrets.redact
        lines = [[(redact(text), is_quoted) for text, is_quoted in line] for line in wanted.passages[0].lines()]
        self._store(wanted.stored, self._clock.call(partial(typeset, lines)))

    def _store(self, stored: QuotePicture, image: Image.Image) -> None:
        self._count += 1
        stored.path, stored.problem = self._folder.add_file(f"quotes/{self._count:03}.jpg", images.encode(image)), None
