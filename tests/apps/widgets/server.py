"""The office's server: a shell for each page, the bundles, and the tables as JSON under /api/."""

import email
import email.policy
import json
import re
import threading
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from tests.apps.app import Data, Row
from tests.apps.widgets.seed import CHOICES

SECTIONS = ("boats", "bookings", "crew", "stock", "repairs", "berths", "notices", "files")
LINKS = " ".join(f'<a href="/{section}">{section.title()}</a>' for section in SECTIONS)
SHELL = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>{title} – Harbour office</title><link rel="icon" href="data:,">
<link rel="stylesheet" href="/office.css">{styles}
<header><a href="/"><b>Harbour office</b></a><nav>{links}</nav></header>
<main><h1>{title}</h1><p id="flash" hidden></p><div id="app"></div></main>
<script type="module" src="/{bundle}.js"></script></html>"""


class Office(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, address: tuple[str, int], bundles: Path, tables: Data) -> None:
        super().__init__(address, partial(Request, directory=str(bundles)))
        self.tables = tables
        self.lock = threading.Lock()


class Request(SimpleHTTPRequestHandler):
    server: Office

    def do_GET(self) -> None:
        path = urlsplit(self.path).path
        if path == "/api/choices":
            self._send(json.dumps(CHOICES))
        elif path.startswith("/api/"):
            self._api()
        elif path == "/":
            self._page("Welcome", "pages/home")
        elif page := re.fullmatch(rf"/({'|'.join(SECTIONS)})(?:/(\d+|new))?/?", path):
            self._section(*page.groups())
        else:
            super().do_GET()

    def log_message(self, *_: object) -> None:
        pass

    def _section(self, section: str, key: str | None) -> None:
        if section != "files" or not key:
            self._page(section.title(), f"pages/{section}")
        elif key.isdigit() and (file := self.server.tables["file"].get(int(key))):
            self._page(file["name"], f"editors/{file['editor']}")
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _page(self, title: str, bundle: str) -> None:
        has_styles = Path(self.directory, f"{bundle}.css").exists()
        styles = f'<link rel="stylesheet" href="/{bundle}.css">' if has_styles else ""
        self._send(SHELL.format(title=title, bundle=bundle, styles=styles, links=LINKS), "text/html")

    def _api(self) -> None:
        name, _, key = urlsplit(self.path).path.removeprefix("/api/").partition("/")
        fields = self._fields()
        with self.server.lock:
            table = self.server.tables.get(name)
            if table is None or (key and not (key.isdigit() and int(key) in table)):
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            answer: Row | list[Row]
            match self.command, int(key or 0):
                case "GET", 0:
                    answer = [{"id": number, **row} for number, row in table.items()]
                case "GET", number:
                    answer = table[number]
                case "POST", 0:
                    answer = table[max(table, default=0) + 1] = fields
                case "PATCH", number if number:
                    answer = table[number] = table[number] | fields
                case "DELETE", number if number:
                    answer = table.pop(number)
                case _:
                    self.send_error(HTTPStatus.METHOD_NOT_ALLOWED)
                    return
        self._send(json.dumps(answer))

    do_POST = do_PATCH = do_DELETE = _api

    def _fields(self) -> Row:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get_content_type() != "multipart/form-data":
            return {name: value for name, value in json.loads(body or "{}").items() if name != "id"}
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        form = email.message_from_bytes(head + body, policy=email.policy.HTTP)
        parts = {part.get_param("name", header="Content-Disposition"): part for part in form.iter_parts()}
        size = len(parts["file"].get_payload(decode=True))
        return {"crew": int(parts["crew"].get_content()), "name": parts["file"].get_filename(), "size": size}

    def _send(self, text: str, kind: str = "application/json") -> None:
        body = text.encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)
