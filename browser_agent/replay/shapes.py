"""A request as the fields that matching compares."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from browser_agent.net.exchanges import Request, header

Fields = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Shape:
    """A request without its accidents: order of fields, multipart boundary, JSON spacing."""

    method: str
    place: str
    fields: Fields

    @classmethod
    def of(cls, request: Request) -> "Shape":
        parts = urlsplit(request.url)
        query = [(name, value) if value else ("", name) for name, value in _form(parts.query)]
        place = f"{parts.scheme}://{parts.netloc.lower()}{parts.path or '/'}"
        # The sort is stable, so repeated names keep their order.
        return cls(request.method, place, tuple(sorted([*query, *_body_fields(request)], key=lambda field: field[0])))

    @property
    def outline(self) -> tuple[str, ...]:
        return self.method, self.place, *(name for name, _ in self.fields)

    def differences(self, other: "Shape") -> list[tuple[str, str, str]]:
        pairs = zip(self.fields, other.fields, strict=True)
        return [(name, ours, theirs) for (name, ours), (_, theirs) in pairs if ours != theirs]


def _form(text: str) -> list[tuple[str, str]]:
    return parse_qsl(text, keep_blank_values=True, encoding="latin-1")


def _body_fields(request: Request) -> Iterator[tuple[str, str]]:
    text, kind = request.body.decode("latin-1"), header(request.headers, "content-type")
    if not text:
        return
    if boundary := re.search(r'boundary="?([^";]+)', kind):
        for part in text.split(f"--{boundary[1]}")[1:-1]:
            head, _, value = part.partition("\r\n\r\n")
            name, is_file = re.search(r'name="([^"]*)"', head), "filename=" in head
            # Chrome does not always show a file's content, so a file is known by its name.
            yield f"body/{name[1] if name else ''}", head if is_file else value.removesuffix("\r\n")
    elif "x-www-form-urlencoded" in kind:
        yield from ((f"body/{name}", value) for name, value in _form(text))
    else:
        try:
            content = json.loads(text)
            if isinstance(content, dict) and {"jsonrpc", "id"} <= set(content):
                content["jsonrpc-id"] = content.pop("id")
            yield from list(_json_fields("body/json", content))
        except (ValueError, RecursionError):
            yield "body/text", text


def _json_fields(path: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and value:
        for name, item in value.items():
            yield from _json_fields(f"{path}/{name}", item)
    elif isinstance(value, list) and value:
        for index, item in enumerate(value):
            # An item keeps its list's name, which says whether it is meaningful.
            yield from _json_fields(f"{path}/{index}/{path.rpartition('/')[2]}", item)
    else:
        yield f"{type(value).__name__}/{path}", str(value)
