"""Each tab's requests: which are still under way, and which failures the model should hear of."""

import re
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from urllib.parse import unquote_plus, urlsplit

from browser_agent.browser import events
from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.cdp.tab import PendingRequest, Tab
from browser_agent.browser.cdp.tabs import Tabs
from browser_agent.browser.witness import Asked
from browser_agent.browser.wording import line_for
from browser_agent.net.exchanges import header
from browser_agent.net.large_bodies import is_file_for_the_user
from browser_agent.safety.policy import is_link_local

# These stay open by design, so a page does not wait for them.
OPEN_ENDED = {"EventSource", "WebSocket", "Media", "Ping", "Prefetch", "CSPViolationReport", "Preflight"}
CALLS = {"XHR", "Fetch"}
COUNTER = re.compile(r"\d+")
# A query's values, and the last part of a path.
ADDRESS_VALUE = re.compile(r"(?<==)[^&#]+|(?<=[^/]/)[^/?#]+(?=$|[?#])")


def watch_traffic(tabs: Tabs, on_lost_download: Callable[[events.Event], None]) -> None:
    tabs.on("Network.requestWillBeSent", _started)
    tabs.on("Network.webSocketCreated", lambda tab, event, _: _report_if_blocked(tab, event["url"]))
    tabs.on("Network.responseReceived", _answered)
    tabs.on("Network.dataReceived", _data_received)
    tabs.on("Network.loadingFinished", _ended)
    tabs.on("Network.loadingFailed", partial(_failed, on_lost_download))


def _report_if_blocked(tab: Tab, url: str, navigation: str | None = None) -> None:
    if refusal := tab.context.policy.refusal(url):
        parts = urlsplit(url)
        tab.context.journal.add(events.Blocked(f"{parts.scheme}://{parts.netloc}", navigation, refusal))


def _started(tab: Tab, event: Json, _: str) -> None:
    url, kind = event["request"]["url"], event.get("type")
    if not url.startswith("http"):
        return
    is_navigation = kind == "Document" and event.get("frameId") == tab.id
    url = url if kind == "Document" else _without_half_typed_secrets(tab, url)
    request = PendingRequest(url, event["loaderId"], event.get("frameId", ""), is_navigation)
    _report_if_blocked(tab, url, request.navigation)
    if kind == "Document":
        tab.expecting_until = 0
    if is_navigation and tab.stopped_navigation and tab.stopped_navigation.url == url:
        tab.stopped_navigation = None
    if kind not in OPEN_ENDED and not _is_needless_icon(tab, event):
        earlier, tab.requests[event["requestId"]] = tab.requests.get(event["requestId"]), request
        if earlier and earlier.exchange and "redirectResponse" in event:
            earlier.exchange.status = event["redirectResponse"]["status"]
        if kind == "Script" and not event["loaderId"]:
            _forget_if_for_shared_worker(tab, event["requestId"])
        if kind == "Document" or kind in CALLS:
            request.exchange = Asked(event["request"]["method"], url, is_navigation, kind == "Document")
            tab.last_sent = request.started if request.exchange.sends else tab.last_sent
            tab.context.witness.requested(request.exchange)
        if kind in CALLS:
            _note_habit(tab, request, event["request"])


def _note_habit(tab: Tab, request: PendingRequest, sent: Json) -> None:
    """One poll differs from the next in a cursor or a time. The body tells apart the calls to one GraphQL address."""
    parts = urlsplit(request.url)
    asked = COUNTER.sub("", f"{parts.query} {sent.get('postData', '')}")
    request.likeness = hash((sent["method"], parts.netloc, parts.path, asked))
    request.is_unprompted = not tab.was_acted_on
    if request.is_unprompted:
        tab.own_calls[request.likeness] += 1
    request.is_habit = tab.own_calls[request.likeness] > 1


def _without_half_typed_secrets(tab: Tab, url: str) -> str:
    """A page may ask for something on each key, and redaction knows only the whole secret."""

    def hidden(part: re.Match[str]) -> str:
        typed = list(tab.typed_secrets.items())
        return next((shown for value, shown in typed if value.startswith(unquote_plus(part[0]))), part[0])

    return ADDRESS_VALUE.sub(hidden, url) if tab.typed_secrets else url


def _is_needless_icon(tab: Tab, event: Json) -> bool:
    """A tab's icon is no part of its page. One that the page names still belongs in a recording."""
    is_icon = event.get("type") == "Other" and event["initiator"]["type"] == "other"
    return is_icon and (not tab.context.tape or event["request"]["url"].endswith("/favicon.ico"))


def _forget_if_for_shared_worker(tab: Tab, request_id: str) -> None:
    """Chrome tells a tab that such a worker's script is asked for, but never that it has come."""

    def forget(reply: Future[Json]) -> None:
        if not reply.exception() and reply.result()["targetInfo"]["type"] == "shared_worker":
            tab.requests.pop(request_id, None)

    tab.devtools.send("Target.getTargetInfo", targetId=request_id).add_done_callback(forget)


def _answered(tab: Tab, event: Json, _: str) -> None:
    response, request = event["response"], tab.requests.get(event["requestId"])
    if not request:
        return
    journal, url = tab.context.journal, request.url
    if request.exchange:
        request.exchange.status, request.last_news = response["status"], time.monotonic()
        is_whole = event["type"] in CALLS and response["status"] == 200
        request.brings_file = is_whole and is_file_for_the_user(list(response["headers"].items()))
    if response["status"] >= 400:
        problem = f"HTTP {response['status']} {response['statusText']}".strip()
        if event["type"] == "Document" or event["type"] in CALLS:
            journal.add(events.HttpError(url, request.navigation, response["status"], response["statusText"]))
        journal.console_error(f"{problem} from {url}")
    if request.is_navigation and response["status"] == 401:
        _report_if_login_needed(tab, url, header(list(response["headers"].items()), "www-authenticate"))
    if response["mimeType"] == "text/event-stream":
        tab.requests.pop(event["requestId"], None)
    elif event["type"] == "Fetch" and "no-store" in header(list(response["headers"].items()), "cache-control"):
        request.idle_since = time.monotonic()
    # The resolver rules see names, not the addresses that they lead to.
    reached = response.get("remoteIPAddress", "")
    if event["type"] == "Document" and is_link_local(reached) and not tab.context.policy.names(request.url):
        tab.devtools.send("Page.navigate", tab.session, url="about:blank")
        journal.add(events.Blocked(url, request.navigation, "its host has a link-local address"))


def _report_if_login_needed(tab: Tab, url: str, challenge: str) -> None:
    if challenge.lower().startswith(("basic", "digest")) and not tab.context.logins.has_one_for(url):
        parts = urlsplit(url)
        tab.context.journal.add(events.LoginNeeded(f"{parts.scheme}://{parts.netloc}"))


def _data_received(tab: Tab, event: Json, _: str) -> None:
    if request := tab.requests.get(event["requestId"]):
        request.received, request.last_news = request.received + event["dataLength"], time.monotonic()
        request.idle_since = request.idle_since and request.last_news


def _failed(on_lost_download: Callable[[events.Event], None], tab: Tab, event: Json, session: str) -> None:
    request = tab.requests.get(event["requestId"])
    if request and request.brings_file and not (request.is_given_up or event.get("canceled")):
        on_lost_download(events.RequestUnfinished(request.url, request.received, "the site broke it off"))
    _ended(tab, event, session)


def _ended(tab: Tab, event: Json, _: str) -> None:
    request = tab.requests.pop(event["requestId"], None)
    if not request:
        return
    tab.last_traffic = time.monotonic()
    if request.exchange and not event.get("canceled"):
        request.exchange.failure = event.get("errorText", "").removeprefix("net::")
    if "errorText" in event and not event.get("canceled"):
        failure = events.LoadFailed(request.url, request.navigation, event["errorText"].removeprefix("net::"))
        tab.context.journal.console_error(line_for(failure, tab.context.secrets))
        if (request.is_navigation or event["type"] in CALLS) and not tab.context.policy.refusal(request.url):
            tab.context.journal.add(failure)
