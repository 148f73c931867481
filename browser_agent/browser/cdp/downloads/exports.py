"""Which requests that the site has yet to answer may be for a file, and which a page makes for its own ends."""

import re
from urllib.parse import urlsplit

from browser_agent.browser.cdp.tab import PendingRequest

# `zip=` and `zipcode=` name a postal code.
EXPORT_WORDS = re.compile(r"export|download|(?<![a-z])(csv|tsv|xlsx?|pdf|zip(?![=_-]))(?![a-z])", re.IGNORECASE)
# These hold whatever else the address says: a beacon may well tell of a click on "Download".
CHANNELS = re.compile(
    r"/(socket\.io|engine\.io|sockjs|signalr|cometd?)/|[/_-]((long)?poll(ing)?|heartbeat|beacon|collect|track)/?$",
    re.IGNORECASE,
)
# These may also be what is exported, as in /events?format=csv.
NEWS = re.compile(
    r"[/_-](events?|updates|changes|notifications|messages|subscribe|listen|wait|watch|sync|ping|logs?|telemetry)/?$",
    re.IGNORECASE,
)


def may_be_export(request: PendingRequest) -> bool:
    """Whether it is worth waiting for."""
    if not request.exchange:
        return False
    if request.exchange.status or request.brings_file:
        return request.brings_file
    parts = urlsplit(request.url)
    is_form = request.exchange.is_for_document and request.exchange.sends
    is_feed = request.is_unprompted and NEWS.search(parts.path)
    is_named = bool(EXPORT_WORDS.search(parts.query if is_feed else f"{parts.path}?{parts.query}"))
    return is_form or (is_named and not (request.is_habit or CHANNELS.search(parts.path)))


def is_background(request: PendingRequest) -> bool:
    """Whether nobody will miss its answer, as with a long poll or a beacon."""
    if request.exchange and request.exchange.is_for_document:
        return False
    path = urlsplit(request.url).path
    return request.is_habit or bool(CHANNELS.search(path) or NEWS.search(path))
