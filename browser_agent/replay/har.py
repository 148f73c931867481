"""HAR 1.2, as we write it and as Chrome DevTools and Playwright do."""

import base64
import json
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import zip_longest
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from browser_agent.core.files import read_json
from browser_agent.core.text import one_line
from browser_agent.errors import SetupError
from browser_agent.net.exchanges import Closed, Headers, Payload, Request, Response, has_body, header
from browser_agent.net.large_bodies import BodyFile, FileResponse
from browser_agent.replay.bodies import MAX_MEGABYTES, Bodies, BodyReader, name_of
from browser_agent.replay.large_files import PackedFile, in_memory

CREATOR = "browser-agent"
# Not Playwright's `_file`, whose readers would serve the packed bytes.
BODY_FILE = "_gzipFile"
IS_LARGE_DOWNLOAD = "_isLargeDownload"
# A request's body says which request it is, so all but uploads stay in the index.
LONGEST_INLINE_REQUEST = 16_384
NO_CONTENT = "saved without its content"
TEXT_FRAME, BINARY_FRAME = 1, 2
LATEST_IN_SECONDS = 1e11

Json = dict[str, Any]


@dataclass(frozen=True)
class Message:
    is_sent: bool
    """By the page."""
    data: Payload
    time: float


@dataclass(frozen=True)
class Conversation:
    """What passed over a WebSocket."""

    messages: list[Message] = field(default_factory=list)
    closed: Closed | None = None
    """None if the site did not close it."""
    closed_at: float = 0


@dataclass(frozen=True)
class Exchange:
    request: Request
    response: Response
    time: datetime
    socket: Conversation | None = None

    @property
    def received(self) -> Iterator[bytes]:
        """All that the site sent, headers aside."""
        yield bytes(self.response.body)
        for message in self.socket.messages if self.socket else ():
            if not message.is_sent:
                yield message.data.encode("utf-8", "replace") if isinstance(message.data, str) else message.data


def read_har(path: Path, trusts_empty_bodies: bool = False, encoding: str | None = "utf-8") -> list[Exchange]:
    log, files = _read_log(path, encoding), BodyReader(path.parent)
    exchanges = []
    cached: dict[str, Response] = {}
    for number, entry in enumerate(log["entries"], 1):
        with _naming(path, number, entry):
            if not entry["request"]["url"].startswith(("http", "ws")):
                continue
            exchange = _read_entry(entry, files, log.get("creator", {}).get("name") == CREATOR)
            if not trusts_empty_bodies:
                exchange = _checked(exchange, entry["response"], cached)
            exchanges.append(exchange)
    return exchanges


def har_text(exchanges: list[Exchange], files: Bodies | None = None) -> str:
    """Given `files`, the bodies are added to that and the HAR has only their names."""
    creator = {"name": CREATOR, "version": version("browser-agent")}
    return _text({"version": "1.2", "creator": creator, "entries": [_entry(one, files) for one in exchanges]})


def whole_har(path: Path) -> Iterator[bytes]:
    """The HAR file with the bodies that lie beside it put inside, and all else as it is."""
    log, files = _read_log(path), BodyReader(path.parent)
    mark, downloads = uuid.uuid4().hex, []
    for number, entry in enumerate(log["entries"], 1):
        with _naming(path, number, entry):
            posted, content = entry["request"].get("postData") or {}, entry["response"].get("content") or {}
            if content.get(IS_LARGE_DOWNLOAD) and not content.get("text"):
                downloads.append(files.open_download(content.pop(BODY_FILE)))
                content |= {"text": mark, "encoding": "base64"}
            for part, encoding_field in ((posted, "_encoding"), (content, "encoding")):
                if (name := part.pop(BODY_FILE, None)) and not part.get("text"):
                    part |= _inline(files.read(name, is_gzipped=True), encoding_field)
    return _with_downloads(_text(log).split(mark), downloads)


def _with_downloads(texts: list[str], downloads: list[PackedFile]) -> Iterator[bytes]:
    for text, download in zip_longest(texts, downloads):
        yield text.encode("utf-8", "replace")
        rest = b""
        for piece in download.pieces() if download else ():
            rest += piece
            whole_groups = len(rest) - len(rest) % 3
            yield base64.b64encode(rest[:whole_groups])
            rest = rest[whole_groups:]
        yield base64.b64encode(rest)


def _text(log: Json) -> str:
    return json.dumps({"log": log}, indent=1, ensure_ascii=False) + "\n"


def _read_log(path: Path, encoding: str | None = "utf-8") -> Json:
    content = read_json(path, MAX_MEGABYTES, encoding)
    log = content.get("log") if isinstance(content, dict) else None
    if not isinstance(log, dict) or not isinstance(log.get("entries"), list):
        raise SetupError(f"{path} is not a HAR file: it has no log.entries.")
    return log


@contextmanager
def _naming(path: Path, number: int, entry: Json) -> Iterator[None]:
    try:
        yield
    except SetupError as error:
        raise SetupError(f"{path}, entry {number}, {one_line(entry['request'].get('url'), 200)}: {error}") from error
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise SetupError(f"{path}, entry {number}: not a HAR entry ({type(error).__name__}: {error}).") from error


def _read_entry(entry: Json, files: BodyReader, is_ours: bool) -> Exchange:
    asked, answered = entry["request"], entry["response"]
    posted, content = asked.get("postData") or {}, answered.get("content") or {}
    fields = [(param["name"], param.get("value", "")) for param in posted.get("params") or []]
    sent, kind = _read_body(posted, files) or urlencode(fields).encode(), str(entry.get("_resourceType") or "")
    request = Request(asked["method"], asked["url"], _read_headers(asked, posted), sent, kind=kind)

    status, headers = int(answered["status"]), _read_headers(answered, content)
    download = _read_download(content, files) if content.get(IS_LARGE_DOWNLOAD) else None
    body = b"" if download else _read_body(content, files)
    if answered.get("redirectURL") and not header(headers, "location"):
        headers.append(("Location", answered["redirectURL"]))
    if not is_ours and not content.get("encoding") and "text" in content and not body.isascii():
        # Other tools store text decoded, so the charset that the site declared no longer describes it.
        media_type = header(headers, "content-type").partition(";")[0]
        headers = [*(pair for pair in headers if pair[0].lower() != "content-type")]
        headers.append(("Content-Type", f"{media_type}; charset=utf-8"))
    if status <= 0:
        response = Response(0, error=answered.get("_failure", "Failed"))
    elif download:
        response = FileResponse(status, headers, file=download)
    else:
        # "Not modified" was answered from a cache that the replaying browser does not have.
        response = Response(200 if status == 304 and body else status, headers, body)
    started = entry.get("startedDateTime")
    time = datetime.fromisoformat(started).astimezone(UTC) if started else datetime.now(UTC)
    if not request.url.startswith("ws"):
        return Exchange(request, response, time)
    # Playwright's "attach" mode puts the messages in a file, one to a line.
    frames = list(map(json.loads, body.splitlines())) if content.get("_file") else entry.get("_webSocketMessages")
    is_lacking = frames is None and status > 0
    response = replace(response, body=b"", left_out="saved without its messages" if is_lacking else None)
    return Exchange(request, response, time, _read_socket(frames or [], entry.get("_webSocketClose")))


def _checked(exchange: Exchange, answered: Json, cached: dict[str, Response]) -> Exchange:
    """The exchange, saying so if the HAR lacks its body. `cached` gathers what a "not modified" can refer to."""
    request, response, content = exchange.request, exchange.response, answered.get("content") or {}
    if response.body and (request.method, response.status) == ("GET", 200):
        cached[request.url] = response
    if response.body or response.error or exchange.socket or isinstance(response, FileResponse):
        return exchange
    if response.status == 304:
        # With an empty text, a script has asked "has it changed?" itself, and no cache answered for it.
        is_lacking = "text" not in content
        if is_lacking and request.url in cached:
            return replace(exchange, response=cached[request.url])
    else:
        is_lacking = has_body(request.method, response) and not _says_it_is_empty(content, answered, response)
    why = str(content.get("_leftOut") or NO_CONTENT)
    return replace(exchange, response=replace(response, left_out=why)) if is_lacking else exchange


def _says_it_is_empty(content: Json, answered: Json, response: Response) -> bool:
    if "_leftOut" in content or float(content.get("size") or 0) > 0:
        return False
    if content.get("text") == "" or content.get("_file") or content.get(BODY_FILE):
        return True
    if (length := header(response.headers, "content-length")) and not header(response.headers, "content-encoding"):
        return length.strip() == "0"
    return content.get("size", answered.get("bodySize")) == 0


def _read_socket(frames: list[Json], end: Json | None) -> Conversation:
    messages = []
    for frame in frames:
        if frame["type"] not in ("send", "receive", "error"):
            raise ValueError(f"a WebSocket message has the type {frame['type']!r}, not 'send' or 'receive'")
        # Chrome also lists errors here, and other tools list pings.
        if frame["type"] != "error" and (opcode := int(frame["opcode"])) in (TEXT_FRAME, BINARY_FRAME):
            data = base64.b64decode(frame["data"]) if opcode == BINARY_FRAME else str(frame["data"])
            messages.append(Message(frame["type"] == "send", data, _seconds(float(frame["time"]))))
    if not end:
        return Conversation(messages)
    closed = Closed(int(end["code"]), str(end["reason"]), bool(end["wasClean"]))
    return Conversation(messages, closed, float(end["time"]))


def _seconds(time: float) -> float:
    """Chrome gives seconds since 1970, and Playwright milliseconds."""
    return time / 1000 if time > LATEST_IN_SECONDS else time


def _read_headers(message: Json, content: Json) -> Headers:
    headers = [(str(found["name"]), str(found["value"])) for found in message.get("headers", [])]
    if "/" in content.get("mimeType", "") and not header(headers, "content-type"):
        headers.append(("Content-Type", content["mimeType"]))
    return [(name, value) for name, value in headers if not name.startswith(":")]


def _read_body(content: Json, files: BodyReader) -> bytes:
    if attached := content.get("_file"):  # Playwright's "attach" mode.
        return files.read(Path(attached).name, is_gzipped=False)
    text = content.get("text") or ""
    if not text and (name := content.get(BODY_FILE)):
        return files.read(name, is_gzipped=True)
    is_base64 = "base64" in (content.get("encoding"), content.get("_encoding"))
    return base64.b64decode(text) if is_base64 else text.encode("utf-8", "replace")


def _read_download(content: Json, files: BodyReader) -> BodyFile | None:
    if not content.get("text") and (name := content.get(BODY_FILE)):
        return files.open_download(name)
    return in_memory(body) if (body := _read_body(content, files)) else None


def _entry(exchange: Exchange, files: Bodies | None) -> Json:
    request, response = exchange.request, exchange.response
    query = parse_qsl(urlsplit(request.url).query, keep_blank_values=True)
    asked = {"method": request.method, "url": request.url, "queryString": _pairs(query)} | _message(request)
    if request.body:
        is_upload = len(request.body) > LONGEST_INLINE_REQUEST
        asked["postData"] = {"text": ""} | _content(request, "_encoding", files if is_upload else None)
    content = {"size": len(response.body)} | _content(response, "encoding", files)
    if isinstance(response, FileResponse):
        assert files is not None and isinstance(response.file, PackedFile)
        files[name := name_of(response.file)] = response.file
        content = {
            "size": response.file.size,
            "mimeType": content["mimeType"],
            BODY_FILE: name,
            IS_LARGE_DOWNLOAD: True,
        }
    if response.left_out:
        content = {"size": 0, "mimeType": content["mimeType"], "_leftOut": response.left_out}
    answered = {"status": response.status, "statusText": "", "redirectURL": header(response.headers, "location")}
    answered |= _message(response) | {"content": content}
    if response.error:
        answered["_failure"] = response.error
    entry = {
        "startedDateTime": exchange.time.isoformat(timespec="milliseconds"),
        "time": 0,
        "request": asked,
        "response": answered,
        "cache": {},
        "timings": {"send": 0, "wait": 0, "receive": 0},
    }
    if request.kind:
        entry["_resourceType"] = request.kind
    return entry | _socket(exchange.socket) if exchange.socket else entry


def _socket(socket: Conversation) -> Json:
    fields: Json = {"_webSocketMessages": list(map(_frame, socket.messages))}
    if closed := socket.closed:
        end = {"time": socket.closed_at, "code": closed.code, "reason": closed.reason, "wasClean": closed.is_clean}
        fields["_webSocketClose"] = end
    return fields


def _frame(message: Message) -> Json:
    frame = {"type": "send" if message.is_sent else "receive", "time": message.time}
    if isinstance(message.data, str):
        return frame | {"opcode": TEXT_FRAME, "data": message.data}
    return frame | {"opcode": BINARY_FRAME, "data": base64.b64encode(message.data).decode()}


def _message(message: Request | Response) -> Json:
    sizes = {
        "headersSize": -1,
        "bodySize": message.file.size if isinstance(message, FileResponse) else len(message.body),
    }
    return {"httpVersion": "HTTP/1.1", "cookies": [], "headers": _pairs(message.headers)} | sizes


def _pairs(pairs: Headers) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in pairs]


def _content(message: Request | Response, encoding_field: str, files: Bodies | None) -> Json:
    content, body = {"mimeType": header(message.headers, "content-type")}, bytes(message.body)
    if files is None or not body:
        return content | _inline(body, encoding_field)
    name = name_of(body)
    files[name] = body
    return content | {BODY_FILE: name}


def _inline(body: bytes, encoding_field: str) -> Json:
    text = body.decode("utf-8", "surrogateescape")
    if re.search("[\0\udc80-\udcff]", text):
        return {"text": base64.b64encode(body).decode(), encoding_field: "base64"}
    return {"text": text}
