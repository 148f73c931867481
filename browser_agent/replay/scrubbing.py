"""Taking credentials out of traffic before it is stored."""

import re
from dataclasses import replace
from urllib.parse import quote, unquote, unquote_plus

from browser_agent.net.exchanges import Headers, Request, Response
from browser_agent.replay.har import Exchange
from browser_agent.replay.recording import Recording
from browser_agent.safety.redaction import Secrets

PLACEHOLDER = "redacted-by-browser-agent"
CREDENTIAL_HEADER = re.compile(r"(proxy-)?authorization|.*(api[-_]?key|token|secret|csrf|xsrf).*", re.I)
# Other cookie values are settings, words or paths, which turn up in requests by coincidence.
TOKEN = re.compile(r"(?!/|https?:|redacted-)\S{12,}")
# Replies and refs are redacted as they are recorded, when it can still be told which of their words are ours.
OUR_FIELDS = ("secrets", "timezone", "kind", "status", "images", "references", "reply", "refs")


def redact_request(request: Request, secrets: Secrets) -> Request:
    return replace(request, url=secrets.redact(request.url), body=secrets.redact_bytes(request.body))


def scrub(recording: Recording, exchanges: list[Exchange], secrets: Secrets) -> tuple[Recording, list[Exchange]]:
    copied = _copied_cookies(exchanges)

    def clean(text: str) -> str:
        for value in copied:
            text = text.replace(value, PLACEHOLDER)
        return text

    def clean_header(name: str, value: str) -> str:
        return clean(secrets.redact(_without_credentials(name, value)))

    def clean_headers(headers: Headers) -> Headers:
        return [
            (name, value if name.lower() == "content-type" else clean_header(name, value)) for name, value in headers
        ]

    scrubbed = []
    for exchange in exchanges:
        request, response = redact_request(exchange.request, secrets), exchange.response
        sent = clean(request.body.decode("latin-1")).encode("latin-1")
        request = Request(request.method, clean(request.url), clean_headers(request.headers), sent)
        body = secrets.redact_bytes(bytes(response.body))
        response = Response(response.status, clean_headers(response.headers), body, response.error)
        scrubbed.append(Exchange(request, response, exchange.time))
    recording = Recording.model_validate(secrets.redact_fields(recording.model_dump(), OUR_FIELDS))
    for step in (step for run in recording.runs for step in run.steps):
        step.url = step.url and clean(step.url)
        step.reply, step.found = list(map(clean, step.reply)), list(map(clean, step.found))
        step.refs = {number: clean(meant) for number, meant in step.refs.items()}
    return recording, scrubbed


def _copied_cookies(exchanges: list[Exchange]) -> list[str]:
    """The spellings of cookie values that a site or a script may have copied elsewhere, longest first.

    On replay the placeholder is copied instead. That does not hold for a value that is also in a page's body, nor for
    one that the site was first sent, such as a last search or a page to return to.
    """
    first_set: dict[str, int] = {}
    for position, exchange in enumerate(exchanges):
        for lines in (value for name, value in exchange.response.headers if name.lower() == "set-cookie"):
            for value in re.findall(r"^[^=\n]*=([^;\n]*)", lines, re.MULTILINE):
                first_set.setdefault(value.strip('" '), position)
    sent = [unquote_plus(f"{e.request.url} {e.request.body.decode('utf-8', 'replace')}") for e in exchanges]
    spellings: set[str] = set()
    for value, position in first_set.items():
        own = {value, unquote(value), quote(value, safe=""), quote(unquote(value), safe="")}
        was_sent = any(unquote_plus(value) in text for text in sent[: position + 1])
        in_a_body = any(spelling.encode() in e.response.body for e in exchanges for spelling in own)
        if TOKEN.fullmatch(unquote(value)) and not (was_sent or in_a_body):
            spellings |= own
    return sorted(spellings, key=len, reverse=True)


def _without_credentials(name: str, value: str) -> str:
    if name.lower() == "cookie":
        return re.sub(r"=[^;]*", f"={PLACEHOLDER}", value)
    if name.lower() == "set-cookie":
        return re.sub(r"^([^=\n]*)=[^;\n]+", rf"\1={PLACEHOLDER}", value, flags=re.MULTILINE)
    return PLACEHOLDER if CREDENTIAL_HEADER.fullmatch(name) else value
