"""HAR 1.2, as we write it and as Chrome DevTools and Playwright do."""

import base64
import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from browser_agent.core.files import read_bytes, read_json
from browser_agent.errors import SetupError
from browser_agent.net.exchanges import Headers, Request, Response, header

MAX_MEGABYTES = 500
CREATOR = "browser-agent"


@dataclass(frozen=True)
class Exchange:
    request: Request
    response: Response
    time: datetime


def read_har(path: Path) -> list[Exchange]:
    content = read_json(path, MAX_MEGABYTES)
    log = content.get("log") if isinstance(content, dict) else None
    if not isinstance(log, dict) or not isinstance(log.get("entries"), list):
        raise SetupError(f"{path} is not a HAR file: it has no log.entries.")
    exchanges = []
    for number, entry in enumerate(log["entries"], 1):
        try:
            if entry["request"]["url"].startswith("http"):
                exchanges.append(_read_entry(entry, path.parent, log.get("creator", {}).get("name") == CREATOR))
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise SetupError(f"{path}, entry {number}: not a HAR entry ({type(error).__name__}: {error}).") from error
    return exchanges


def har_text(exchanges: list[Exchange]) -> str:
    creator = {"name": CREATOR, "version": version("browser-agent")}
    log = {"version": "1.2", "creator": creator, "entries": [_entry(exchange) for exchange in exchanges]}
    return json.dumps({"log": log}, indent=1, ensure_ascii=False) + "\n"


def _read_entry(entry: dict[str, Any], folder: Path, is_ours: bool) -> Exchange:
    asked, answered = entry["request"], entry["response"]
    posted, content = asked.get("postData") or {}, answered.get("content") or {}
    fields = [(field["name"], field.get("value", "")) for field in posted.get("params") or []]
    sent = _read_body(posted, folder) or urlencode(fields).encode()
    request = Request(asked["method"], asked["url"], _read_headers(asked, posted), sent)

    status, headers, body = int(answered["status"]), _read_headers(answered, content), _read_body(content, folder)
    if answered.get("redirectURL") and not header(headers, "location"):
        headers.append(("Location", answered["redirectURL"]))
    if not is_ours and not content.get("encoding") and "text" in content and not body.isascii():
        # Other tools store text decoded, so the charset that the site declared no longer describes it.
        kind = header(headers, "content-type").partition(";")[0]
        headers = [*(pair for pair in headers if pair[0].lower() != "content-type")]
        headers.append(("Content-Type", f"{kind}; charset=utf-8"))
    if status <= 0:
        response = Response(0, error=answered.get("_failure", "Failed"))
    else:
        # "Not modified" was answered from a cache that the replaying browser does not have.
        response = Response(200 if status == 304 and body else status, headers, body)
    started = entry.get("startedDateTime")
    return Exchange(
        request, response, datetime.fromisoformat(started).astimezone(UTC) if started else datetime.now(UTC)
    )


def _read_headers(message: dict[str, Any], content: dict[str, Any]) -> Headers:
    headers = [(str(found["name"]), str(found["value"])) for found in message.get("headers", [])]
    if "/" in content.get("mimeType", "") and not header(headers, "content-type"):
        headers.append(("Content-Type", content["mimeType"]))
    return [(name, value) for name, value in headers if not name.startswith(":")]


def _read_body(content: dict[str, Any], folder: Path) -> bytes:
    if attached := content.get("_file"):  # Playwright's "attach" mode.
        return read_bytes(folder / Path(attached).name, MAX_MEGABYTES)
    text = content.get("text") or ""
    is_base64 = "base64" in (content.get("encoding"), content.get("_encoding"))
    return base64.b64decode(text) if is_base64 else text.encode("utf-8", "replace")


def _entry(exchange: Exchange) -> dict[str, Any]:
    request, response = exchange.request, exchange.response
    query = parse_qsl(urlsplit(request.url).query, keep_blank_values=True)
    asked = {"method": request.method, "url": request.url, "queryString": _pairs(query)} | _message(request)
    if request.body:
        asked["postData"] = _content(request, "_encoding")
    answered = {"status": response.status, "statusText": "", "redirectURL": header(response.headers, "location")}
    answered |= _message(response) | {"content": {"size": len(response.body)} | _content(response, "encoding")}
    if response.error:
        answered["_failure"] = response.error
    return {
        "startedDateTime": exchange.time.isoformat(timespec="milliseconds"),
        "time": 0,
        "request": asked,
        "response": answered,
        "cache": {},
        "timings": {"send": 0, "wait": 0, "receive": 0},
    }


def _message(message: Request | Response) -> dict[str, Any]:
    sizes = {"headersSize": -1, "bodySize": len(message.body)}
    return {"httpVersion": "HTTP/1.1", "cookies": [], "headers": _pairs(message.headers)} | sizes


def _pairs(pairs: Headers) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in pairs]


def _content(message: Request | Response, encoding_field: str) -> dict[str, Any]:
    content = {"mimeType": header(message.headers, "content-type")}
    text = message.body.decode("utf-8", "surrogateescape")
    if re.search("[\0\udc80-\udcff]", text):
        return content | {"text": base64.b64encode(message.body).decode(), encoding_field: "base64"}
    return content | {"text": text}
