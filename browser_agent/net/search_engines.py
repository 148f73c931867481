"""Asking DuckDuckGo or a SearXNG instance."""

from urllib.parse import urljoin

from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed
from browser_agent.net.exchanges import Search, SearchHit
from browser_agent.net.fetching import root_cause, user_agent
from browser_agent.safety.policy import HostPolicy

RESULTS = 8
SEARCH_SECONDS = 15
DUCKDUCKGO = "https://duckduckgo.com"


def ask_engine(engine: str, policy: HostPolicy, kind: str, query: str) -> Search:
    try:
        if engine == "off":
            raise ActionFailed("search is turned off")
        if engine == "duckduckgo" and (refusal := policy.refusal(DUCKDUCKGO)):
            raise ActionFailed(refusal)
        hits = _duckduckgo(kind, query) if engine == "duckduckgo" else _searxng(engine, kind, query)
    except ActionFailed as error:
        return Search(kind=kind, query=query, error=str(error))
    return Search(kind=kind, query=query, hits=hits[:RESULTS])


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
