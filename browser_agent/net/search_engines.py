"""Asking DuckDuckGo or a SearXNG instance."""

from typing import Any
from urllib.parse import urljoin

from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed
from browser_agent.net.exchanges import SearchHit
from browser_agent.net.fetching import Outside, root_cause, user_agent
from browser_agent.net.route import Route

RESULTS = 8
SEARCH_SECONDS = 15
# Where ddgs sends each kind of search. A test holds this to the library.
DUCKDUCKGO = {"web": "https://html.duckduckgo.com", "images": "https://duckduckgo.com"}
# DuckDuckGo turns a client away with 202 or 403.
TURNED_AWAY = (202, 403, 418, 429)


class EngineBusy(ActionFailed):
    """The same search may work in a moment."""

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


def ask_engine(engine: str, outside: Outside, kind: str, query: str) -> list[SearchHit]:
    if engine == "off":
        raise ActionFailed("search is turned off")
    seconds = round(outside.clock.stretched(SEARCH_SECONDS))
    if engine != "duckduckgo":
        return _searxng(engine, outside.route, kind, query, seconds)[:RESULTS]
    if refusal := outside.policy.refusal(DUCKDUCKGO[kind]):
        raise ActionFailed(refusal)
    return _duckduckgo(outside.route, kind, query, seconds)[:RESULTS]


def _duckduckgo(route: Route, kind: str, query: str, seconds: int) -> list[SearchHit]:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    way: dict[str, Any] = (
        {} if route.is_plain else {"proxy": route.proxy_url(DUCKDUCKGO[kind]), "verify": route.trusted}
    )
    client, category = DDGS(timeout=seconds, **way), "images" if kind == "images" else "text"
    statuses = _watch_statuses(client, category)
    try:
        # Left to itself, ddgs sends the query to several other engines too.
        results = getattr(client, category)(query, max_results=RESULTS, backend="duckduckgo")
    except DDGSException as error:
        if refused := [status for status in statuses if status != 200]:
            what = "is limiting requests" if refused[0] in TURNED_AWAY else "has a fault"
            raise EngineBusy(f"DuckDuckGo {what} (HTTP {refused[0]})") from error
        if "No results" not in str(error):
            raise EngineBusy(
                f"DuckDuckGo did not answer{route.through(DUCKDUCKGO[kind])} ({one_line(error, 120)})"
            ) from error
        if not statuses:
            raise EngineBusy("DuckDuckGo gave no page of results; it may be limiting requests") from error
        return []
    return [_hit(found, found.get("href") or found.get("url"), "body", "image", "thumbnail") for found in results]


def _watch_statuses(client: Any, category: str) -> list[int]:
    """ddgs says "No results found" whatever the status was. Should its insides change, the list stays empty."""
    statuses: list[int] = []
    for engine in client._get_engines(category, "duckduckgo") if hasattr(client, "_get_engines") else []:
        if engine.name != "duckduckgo":
            raise ActionFailed("this release of ddgs has no DuckDuckGo, and would ask other engines")

        def request(*args: Any, send: Any = engine.http_client.request, **options: Any) -> Any:
            response = send(*args, **options)
            statuses.append(response.status_code)
            return response

        engine.http_client.request = request
    return statuses


def _searxng(base: str, route: Route, kind: str, query: str, seconds: int) -> list[SearchHit]:
    parameters = {"q": query, "format": "json", "categories": "images" if kind == "images" else "general"}
    address = f"{base.removesuffix('/search')}/search"
    try:
        with route.get(address, params=parameters, headers={"User-Agent": user_agent()}, timeout=seconds) as reply:
            _check_status(reply.status_code, reply.headers.get("Retry-After", ""))
            answer = reply.json()
        linked = (found for found in answer["results"] if found.get("url"))
        hits = [_hit(found, found["url"], "content", "img_src", "thumbnail_src") for found in linked]
        failed = ", ".join(": ".join(map(str, engine)) for engine in answer.get("unresponsive_engines") or [])
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ActionFailed("the search server's answer is not SearXNG's JSON") from error
    except OSError as error:
        raise EngineBusy(f"SearXNG did not answer{route.through(address)} ({root_cause(error)})") from error
    if failed and not hits:
        raise EngineBusy(f"SearXNG's engines failed ({one_line(failed, 200)})")
    for hit in hits:
        hit.image, hit.thumbnail = (url and urljoin(address, url) for url in (hit.image, hit.thumbnail))
    return hits


def _check_status(status: int, retry_after: str) -> None:
    hint = {403: " (is its JSON format enabled?)", 429: " (it is limiting requests)"}.get(status, "")
    if status == 429 or status >= 500:
        raise EngineBusy(f"SearXNG answered HTTP {status}{hint}", int(retry_after) if retry_after.isdecimal() else 0)
    if status != 200:
        raise ActionFailed(f"SearXNG answered HTTP {status}{hint}")


def _hit(found: dict[str, str], url: str | None, snippet: str, image: str, thumbnail: str) -> SearchHit:
    return SearchHit(
        title=found.get("title") or "",
        url=url or "",
        snippet=found.get(snippet) or "",
        image=found.get(image) or None,
        thumbnail=found.get(thumbnail) or None,
    )
