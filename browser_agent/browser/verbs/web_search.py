"""`web_search` and `image_search`: a search engine's results, as the model is shown them."""

import math
from functools import partial

from browser_agent.browser.context import RunContext
from browser_agent.browser.journal import PICTURES_AT_ONCE
from browser_agent.core import images
from browser_agent.core.clock import in_background
from browser_agent.core.images import Picture
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed, SetupError
from browser_agent.net.exchanges import Search, SearchHit
from browser_agent.net.fetching import fetch_image
from browser_agent.net.search_engines import EngineBusy, ask_engine

RESULT_PICTURE_SIDE = 768
RETRY_WAITS, LONGEST_WAIT = (1, 4), 20
AFTER_A_FAILURE = "Try again later, or go_to a site and use its own search."
WHAT_TO_TRY = "Try other words, or go_to a site and use its own search."


class WebSearch:
    def __init__(self, engine: str, context: RunContext) -> None:
        self._engine, self._context, self._tape = engine, context, context.tape

    def web_search(self, query: str) -> str:
        hits = self._hits("web", query)
        lines = (f"{one_line(hit.title, 150)}\n   {hit.url}\n   {one_line(hit.snippet)}".rstrip() for hit in hits)
        return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1)) or _nothing("pages", query)

    def image_search(self, query: str) -> str:
        hits = [hit for hit in self._hits("images", query) if hit.image]
        if not hits:
            return _nothing("pictures", query)
        shown: list[Picture] = []
        lines, problem = [], ""
        while hits and len(shown) < PICTURES_AT_ONCE:
            batch, hits = hits[: PICTURES_AT_ONCE - len(shown)], hits[PICTURES_AT_ONCE - len(shown) :]
            for hit, fetching in [(hit, in_background(partial(self._fetch, hit))) for hit in batch]:
                try:
                    jpeg = self._context.clock.wait(fetching)
                except SetupError as error:
                    problem = str(error)
                    continue
                label = f"Image result {len(shown) + 1}, source {hit.image}"
                shown.append(Picture(jpeg, label, hit.image, caption=f"{hit.title}\n{hit.url}"))
                lines.append(f"{len(shown)}. {one_line(hit.title, 150)}\n   source: {hit.image}\n   on page: {hit.url}")
        if not shown:
            raise ActionFailed(f"No result could be shown ({problem}). Try web_search, and open a page.")
        self._context.journal.pictures += shown
        return "\n".join(lines)

    def _fetch(self, hit: SearchHit) -> bytes:
        def jpeg_at(url: str) -> bytes:
            data = fetch_image(url, self._context)
            return images.encode(images.decode(data, url, RESULT_PICTURE_SIDE))

        try:
            return jpeg_at(str(hit.image))
        except SetupError:
            if not hit.thumbnail:
                raise
            return jpeg_at(hit.thumbnail)

    def _hits(self, kind: str, query: str) -> list[SearchHit]:
        query = " ".join(str(query).split())
        if not query:
            raise ActionFailed("A search needs some words.")
        live = partial(self._ask_patiently, kind, query)
        found = self._tape.search(kind, query, live) if self._tape else live()
        if found.error:
            raise ActionFailed(f"The search failed: {found.error}. {AFTER_A_FAILURE}")
        return [SearchHit(**self._context.secrets.redact_fields(hit.model_dump())) for hit in found.hits]

    def _ask_patiently(self, kind: str, query: str) -> Search:
        context, waits = self._context, list(RETRY_WAITS)
        while True:
            try:
                hits = context.clock.call(partial(ask_engine, self._engine, context, kind, query))
            except EngineBusy as busy:
                wait = max(waits.pop(0), busy.retry_after) if waits else math.inf
                if wait > min(LONGEST_WAIT, context.clock.step_seconds_left / 2):
                    return Search(kind=kind, query=query, error=f"{busy}. That says nothing of what there is to find")
                context.notify(f"The search failed: {context.secrets.redact(str(busy))}. Retrying in {wait:g} s.")
                context.clock.sleep(wait)
            except ActionFailed as error:
                return Search(kind=kind, query=query, error=str(error))
            else:
                return Search(kind=kind, query=query, hits=hits)


def _nothing(kind: str, query: str) -> str:
    return f'The search for {kind} worked, but nothing was found for "{one_line(query, 80)}". {WHAT_TO_TRY}'
