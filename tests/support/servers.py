"""A scripted OpenAI-compatible model, and a small web site, both on loopback."""

import base64
import io
import json
import mimetypes
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from PIL import Image

FIXTURES = Path(__file__).parents[2] / "fixtures"


@dataclass
class Http:
    """A raw answer, from a site or from the model server."""

    body: str | bytes | dict = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    reset: bool = False


HANG = Http(delay=3600)


@dataclass
class Received:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes
    time: float
    handler: BaseHTTPRequestHandler


class Server:
    def __init__(self, port=0, tls=None):
        self.received = []
        self.stopped = threading.Event()
        server = self

        class Handler(BaseHTTPRequestHandler):
            disable_nagle_algorithm = True

            def serve(self):
                url = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                headers = {name.lower(): value for name, value in self.headers.items()}
                query = dict(parse_qsl(url.query))
                request = Received(self.command, unquote(url.path), query, headers, body, time.monotonic(), self)
                server.received.append(request)
                with suppress(OSError):
                    server.send(self, server.answer(request))

            do_GET = do_POST = do_PUT = do_OPTIONS = serve

            def log_message(self, *_):
                pass

        class Listener(ThreadingHTTPServer):
            request_queue_size = 128

            def handle_error(self, *_):
                pass

        self._http = Listener(("127.0.0.1", port), Handler)
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.port = self._http.server_port
        self.origin = f"http{'s' * bool(tls)}://127.0.0.1:{self.port}"
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()

    def send(self, handler, answer):
        if answer is None or self.stopped.wait(answer.delay) or answer.reset:
            return
        is_json = isinstance(answer.body, dict)
        body = json.dumps(answer.body) if is_json else answer.body
        body = body.encode() if isinstance(body, str) else body
        kind = "application/json" if is_json else "text/html; charset=utf-8"
        handler.send_response(answer.status)
        for name, value in ({"Content-Type": kind, "Content-Length": len(body)} | answer.headers).items():
            handler.send_header(name, str(value))
        handler.end_headers()
        handler.wfile.write(body)

    def stop(self):
        if not self.stopped.is_set():
            self.stopped.set()
            self._http.shutdown()
            self._http.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class Site(Server):
    """Serves `routes` (HTML, Http, or a function of the request), then the files of `folder`.

    A page reports what happened to it by calling `ev(name)`, which `page()` defines.
    """

    def __init__(self, folder=None, **options):
        self.folder, self.routes = folder, {}
        super().__init__(**options)

    def url(self, path="/", host="127.0.0.1"):
        """With host="localhost" the same server is another site to Chrome."""
        return f"{self.origin.replace('127.0.0.1', host)}/{path.lstrip('/')}"

    def page(self, html, path="/", title="Test page", host="127.0.0.1"):
        report = "<script>const ev = (name) => fetch('/event/' + encodeURIComponent(name), {keepalive: true})</script>"
        self.routes[path] = f"<!doctype html><meta charset=utf-8><title>{title}</title>{report}{html}"
        return self.url(path, host)

    @property
    def events(self):
        return [r.path.removeprefix("/event/") for r in self.received if r.path.startswith("/event/")]

    def answer(self, request):
        if request.path in self.routes:
            route = self.routes[request.path]
            answer = route(request) if callable(route) else route
            return Http(answer) if isinstance(answer, str | bytes | dict) else answer
        if request.path.startswith("/event/"):
            return Http(status=204)
        file = self.folder and Path(self.folder, request.path.lstrip("/"))
        file = file / "index.html" if file and file.is_dir() else file
        if file and file.is_file():
            return Http(file.read_bytes(), headers={"Content-Type": mimetypes.guess_type(file)[0] or "text/plain"})
        return Http("<h1>Not found</h1>", 404)


def completion(text, finish_reason="stop", usage=(100, 10), delay=0):
    message = {"role": "assistant", "content": text}
    body = {"id": "scripted", "object": "chat.completion", "created": 0, "model": "scripted"}
    body["choices"] = [{"index": 0, "message": message, "finish_reason": finish_reason}]
    if usage:
        body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1], "total_tokens": sum(usage)}
    return Http(body, delay=delay)


def code(source, **options):
    return completion(f"A scripted step.\n```python\n{source}\n```", **options)


def api_error(status, message, **headers):
    return Http({"error": {"message": message}}, status, {name.replace("_", "-"): v for name, v in headers.items()})


class ModelRequest:
    def __init__(self, received):
        self.body, self.headers, self.time = json.loads(received.body), received.headers, received.time
        self.messages = self.body["messages"]

    @staticmethod
    def _parts(messages, kind):
        contents = (message["content"] for message in messages)
        lists = ([{"type": "text", "text": content}] if isinstance(content, str) else content for content in contents)
        return [part[kind] for parts in lists for part in parts if part["type"] == kind]

    @property
    def text(self):
        return "\n".join(self._parts(self.messages, "text"))

    @property
    def latest(self):
        """The text of the last message: the latest observation."""
        return "\n".join(self._parts(self.messages[-1:], "text"))

    @property
    def step(self):
        """The number of the step that this request asks for."""
        return 1 + sum(text.startswith("Observation:") for text in self._parts(self.messages, "text"))

    @property
    def images(self):
        urls = [part["url"] for part in self._parts(self.messages, "image_url")]
        return [Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))) for url in urls]

    @property
    def screenshots(self):
        return [image for image in self.images if image.size == (1280, 900)]


class ScriptedModel(Server):
    """Answers with the next of `replies`: Python code, an Http, or a function of the request that gives either.

    Set `respond` to such a function to answer every request with it instead.
    """

    def __init__(self, *replies, **options):
        self.replies, self.respond, self.requests = list(replies), None, []
        super().__init__(**options)
        self.base_url = f"{self.origin}/v1"

    def script(self, *replies):
        self.replies += replies

    def answer(self, received):
        if received.method != "POST":
            return Http(status=404)
        request = ModelRequest(received)
        self.requests.append(request)
        reply = self.respond or (self.replies.pop(0) if self.replies else api_error(400, "The script has run out."))
        reply = reply(request) if callable(reply) else reply
        return code(reply) if isinstance(reply, str) else reply
