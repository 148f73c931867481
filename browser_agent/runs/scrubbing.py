"""Taking credentials out of traffic before it is stored."""

import re
from dataclasses import replace

from browser_agent.exchanges import Headers, Request, Response
from browser_agent.redaction import Secrets
from browser_agent.runs.har import Exchange

PLACEHOLDER = "redacted"
CREDENTIAL_HEADER = re.compile(r"(proxy-)?authorization|.*(api[-_]?key|token|secret|csrf|xsrf).*", re.I)
# Shorter cookie values are settings, such as "en", which turn up in requests by coincidence.
SHORTEST_TOKEN = 12


def redact_request(request: Request, secrets: Secrets) -> Request:
    return replace(request, url=secrets.redact(request.url), body=secrets.redact_bytes(request.body))


def scrub(exchanges: list[Exchange], secrets: Secrets) -> list[Exchange]:
    cookie_values = {
        value
        for exchange in exchanges
        for name, line in exchange.response.headers
        if name.lower() == "set-cookie"
        for value in re.findall(r"^[^=\n]*=([^;\n]*)", line, re.MULTILINE)
        if len(value) >= SHORTEST_TOKEN
    }
    # A script that copies a cookie into a request will copy the placeholder on replay. A value that is also in a
    # page's body reaches the script from there, unchanged.
    echoed = [value for value in cookie_values if not any(value.encode() in e.response.body for e in exchanges)]

    def clean(text: str) -> str:
        for value in echoed:
            text = text.replace(value, PLACEHOLDER)
        return text

    def clean_headers(headers: Headers) -> Headers:
        return [(name, clean(secrets.redact(_without_credentials(name, value)))) for name, value in headers]

    scrubbed = []
    for exchange in exchanges:
        request, response = redact_request(exchange.request, secrets), exchange.response
        sent = clean(request.body.decode("latin-1")).encode("latin-1")
        request = Request(request.method, clean(request.url), clean_headers(request.headers), sent)
        body = secrets.redact_bytes(bytes(response.body))
        response = Response(response.status, clean_headers(response.headers), body, response.error)
        scrubbed.append(Exchange(request, response, exchange.time))
    return scrubbed


def _without_credentials(name: str, value: str) -> str:
    if name.lower() == "cookie":
        return re.sub(r"=[^;]*", f"={PLACEHOLDER}", value)
    if name.lower() == "set-cookie":
        return re.sub(r"^([^=\n]*)=[^;\n]+", rf"\1={PLACEHOLDER}", value, flags=re.MULTILINE)
    return PLACEHOLDER if CREDENTIAL_HEADER.fullmatch(name) else value
