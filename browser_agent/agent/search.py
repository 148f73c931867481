"""`web_search` and `image_search`, through DuckDuckGo or a SearXNG instance."""

from functools import partial
from urllib.parse import urljoin

from browser_agent.browser.context import RunContext
from browser_agent.core import images
from browser_agent.core.clock import in_background
from browser_agent.core.images import Picture
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed, SetupError
from browser_agent.model.transcript import OTHER_PICTURES
from browser_agent.net.fetching import fetch_image, root_cause, user_agent
from browser_agent.replay.recording import RecordedSearch, SearchHit
from browser_agent.replay.tape import RunTape

RESULTS = 8
SEARCH_SECONDS = 15
RESULT_PICTURE_SIDE = 768
WHAT_TO_TRY = "Try other words, or go_to a site and use its own search."
DUCKDUCKGO = "https://duckduckgo.com"


class Search:
    def __init__(self, engine: str, context: RunContext, tape: RunTape | None) -> None:
        self._engine, self._context, self._tape = engine, context, tape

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
        while hits and len(shown) < OTHER_PICTURES:
            batch, hits = hits[: OTHER_PICTURES - len(shown)], hits[OTHER_PICTURES - len(shown) :]
            for hit, fetching in [(hit, in_background(partial(self._fetch, hit))) for hit in batch]:
                try:
                    jpeg = self._context.clock.wait(fetching)
                except SetupError as error:
                    problem = str(error)
                    continue
                shown.append(Picture(jpeg, f"Image result {len(shown) + 1}, source {hit.image}", hit.image))
                lines.append(f"{len(shown)}. {one_line(hit.title, 150)}\n   source: {hit.image}\n   on page: {hit.url}")
        if not shown:
            raise ActionFailed(f"No result could be shown ({problem}). Try web_search, and open a page.")
        self._context.journal.pictures += shown
        return "\n".join(lines)

    def _fetch(self, hit: SearchHit) -> bytes:
        def jpeg_at(url: str) -> bytes:
            data = fetch_image(url, self._context.policy, self._tape)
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
        live = partial(self._context.clock.call, partial(self._ask, kind, query))
        found = self._tape.search(kind, query, live) if self._tape else live()
        if found.error:
            raise ActionFailed(f"The search failed: {found.error}. {WHAT_TO_TRY}")
        return [SearchHit(**self._context.secrets.redact(hit.model_dump())) for hit in found.hits]

    def _ask(self, kind: str, query: str) -> RecordedSearch:
        try:
            if self._engine == "off":
                raise ActionFailed("search is turned off")
            if self._engine == "duckduckgo" and (refusal := self._context.policy.refusal(DUCKDUCKGO)):
                raise ActionFailed(refusal)
            hits = _duckduckgo(kind, query) if self._engine == "duckduckgo" else _searxng(self._engine, kind, query)
        except ActionFailed as error:
            return RecordedSearch(kind=kind, query=query, error=str(error))
        return RecordedSearch(kind=kind, query=query, hits=hits[:RESULTS])


def _nothing(kind: str, query: str) -> str:
    return f'The search for {kind} worked, but nothing was found for "{one_line(query, 80)}". {WHAT_TO_TRY}'


def _duckduckgo(kind: str, query: str) -> list[SearchHit]:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    client = DDGS(timeout=SEARCH_SECONDS)
    try:
        # Left to itself, ddgs sends the query to several other engines too.
        results = (client.images if kind == "images" else client.text)(query, max_results=RESULTS, backend="duckduckgo")
    except DDGSException as error:
        raise ActionFailed(f"DuckDuckGo gave nothing ({one_line(error, 120)}); it may be limiting requests") from error
    return [_hit(found, found.get("href") or found.get("url"), "body", "image", "thumbnail") for found in results]


def _searxng(base: str, kind: str, query: str) -> list[SearchHit]:
    import requests

    parameters = {"q": query, "format": "json", "categories": "images" if kind == "images" else "general"}
    address = f"{base.removesuffix('/search')}/search"
    try:
        reply = requests.get(address, parameters, headers={"User-Agent": user_agent()}, timeout=SEARCH_SECONDS)
        if reply.status_code != 200:
            hint = {403: " (is its JSON format enabled?)", 429: " (too many requests)"}.get(reply.status_code, "")
            raise ActionFailed(f"SearXNG answered HTTP {reply.status_code}{hint}")
        hits = [_hit(found, found["url"], "content", "img_src", "thumbnail_src") for found in reply.json()["results"]]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ActionFailed("the search server's answer is not SearXNG's JSON") from error
    except requests.RequestException as error:
        raise ActionFailed(f"SearXNG did not answer ({root_cause(error)})") from error
    for hit in hits:
        hit.image, hit.thumbnail = (url and urljoin(address, url) for url in (hit.image, hit.thumbnail))
    return hits


def _hit(found: dict[str, str], url: str | None, snippet: str, image: str, thumbnail: str) -> SearchHit:
    return SearchHit(
        title=found.get("title") or "",
        url=url or "",
        snippet=found.get(snippet) or "",
        image=found.get(image) or None,
        thumbnail=found.get(thumbnail) or None,
    )
