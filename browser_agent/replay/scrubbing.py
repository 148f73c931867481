"""Taking credentials out of traffic before it is stored."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from urllib.parse import quote, unquote, unquote_plus

from browser_agent.net.exchanges import Headers, Payload, Request
from browser_agent.replay.har import Conversation, Exchange, Message
from browser_agent.replay.haystack import Haystack
from browser_agent.replay.recording import Recording
from browser_agent.safety.redaction import Secrets

PLACEHOLDER = "redacted-by-browser-agent"
CREDENTIAL_HEADER = re.compile(
    r"(proxy-)?authorization|.*(api[-_]?key|token|secret|csrf|xsrf).*|x-.*(session|auth|jwt).*", re.I
)
# Other cookie values are settings, words or paths, which turn up in requests by coincidence.
SHORTEST_TOKEN = 12
TOKEN = re.compile(rf"(?!/|https?:|redacted-)\S{{{SHORTEST_TOKEN},}}")
# Up to so many values, looking for each in a text is faster than going through the text.
FEW_VALUES = 200
# Code and refs are redacted as they are recorded, when it can still be told which of their words are ours.
OUR_FIELDS = (
    *("secrets", "one_time_secrets", "viewport", "timezone", "kind", "status"),
    *("images", "references", "reply", "refs", "live", "inputs"),
)


def redact_request(request: Request, secrets: Secrets) -> Request:
    return replace(request, url=secrets.redact(request.url), body=secrets.redact_bytes(request.body))


def redact_payload(data: Payload, secrets: Secrets) -> Payload:
    return secrets.redact(data) if isinstance(data, str) else secrets.redact_bytes(data)


def scrub(recording: Recording, exchanges: list[Exchange], secrets: Secrets) -> tuple[Recording, list[Exchange]]:
    clean = _replacer(_copied_cookies(exchanges))
    redact_body = cache(secrets.redact_bytes)  # Every page loads the same scripts.

    def clean_bytes(data: bytes) -> bytes:
        return clean(data.decode("latin-1")).encode("latin-1")

    @cache
    def clean_header(name: str, value: str) -> str:
        return value if name.lower() == "content-type" else clean(secrets.redact(_without_credentials(name, value)))

    def clean_headers(headers: Headers) -> Headers:
        return [(name, clean_header(name, value)) for name, value in headers]

    def clean_message(message: Message) -> Message:
        data = redact_payload(message.data, secrets)
        if message.is_sent:
            data = clean(data) if isinstance(data, str) else clean_bytes(data)
        return replace(message, data=data)

    def clean_socket(socket: Conversation) -> Conversation:
        closed = socket.closed and replace(socket.closed, reason=clean(secrets.redact(socket.closed.reason)))
        return replace(socket, messages=list(map(clean_message, socket.messages)), closed=closed)

    scrubbed = []
    for exchange in exchanges:
        request, response = redact_request(exchange.request, secrets), exchange.response
        request = replace(
            request, url=clean(request.url), headers=clean_headers(request.headers), body=clean_bytes(request.body)
        )
        response = replace(response, headers=clean_headers(response.headers), body=redact_body(bytes(response.body)))
        scrubbed.append(Exchange(request, response, exchange.time, exchange.socket and clean_socket(exchange.socket)))
    recording = Recording.model_validate(secrets.redact_fields(recording.model_dump(), OUR_FIELDS))
    for run in recording.runs:
        run.live = run.live and list(map(clean, run.live))
        run.inputs = {name: secrets.redact(value) for name, value in run.inputs.items()}
        for step in run.steps:
            step.url = step.url and clean(step.url)
            step.reply, step.found = list(map(clean, step.reply)), list(map(clean, step.found))
            step.refs = {number: clean(meant) for number, meant in step.refs.items()}
    return recording, scrubbed


def _replacer(values: set[str]) -> Callable[[str], str]:
    """A function that puts the placeholder for each of these, longest first. A site may set a new one every time."""
    by_ending = defaultdict(list)
    for value in values:
        by_ending[value[-SHORTEST_TOKEN:]].append(value)

    def clean(text: str) -> str:
        suspects = values
        if len(values) > FEW_VALUES:
            pieces = (text[start : start + SHORTEST_TOKEN] for start in range(len(text)))
            suspects = {value for piece in pieces for value in by_ending.get(piece, ())}
        for value in sorted((value for value in suspects if value in text), key=lambda value: (-len(value), value)):
            text = text.replace(value, PLACEHOLDER)
        return text

    return clean


def _copied_cookies(exchanges: list[Exchange]) -> set[str]:
    """The spellings of cookie values that a site or a script may have copied elsewhere.

    On replay the placeholder is copied instead. That does not hold for a value that is also in a page's body, nor for
    one that the site was first sent, such as a last search or a page to return to.
    """
    first_set: dict[str, int] = {}
    for position, exchange in enumerate(exchanges):
        for lines in (value for name, value in exchange.response.headers if name.lower() == "set-cookie"):
            for value in re.findall(r"^[^=\n]*=([^;\n]*)", lines, re.MULTILINE):
                first_set.setdefault(value.strip('" '), position)
    sent = Haystack(
        unquote_plus(f"{e.request.url} {e.request.body.decode('utf-8', 'replace')}").encode("utf-8", "replace")
        for e in exchanges
    )
    received = Haystack(body for exchange in exchanges for body in exchange.received)
    spellings: set[str] = set()
    for value, position in first_set.items():
        if not TOKEN.fullmatch(unquote(value)):
            continue
        own = {value, unquote(value), quote(value, safe=""), quote(unquote(value), safe="")}
        first_sent = sent.first_with(unquote_plus(value).encode())
        was_sent = first_sent is not None and first_sent <= position
        if not (was_sent or any(spelling.encode() in received for spelling in own)):
            spellings |= own
    return spellings


def _without_credentials(name: str, value: str) -> str:
    if name.lower() == "cookie":
        return re.sub(r"=[^;]*", f"={PLACEHOLDER}", value)
    if name.lower() == "set-cookie":
        return re.sub(r"^([^=\n]*)=[^;\n]+", rf"\1={PLACEHOLDER}", value, flags=re.MULTILINE)
    return PLACEHOLDER if CREDENTIAL_HEADER.fullmatch(name) else value
