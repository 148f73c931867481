"""Counts what any agent sends to an OpenAI-compatible model, by standing between the two."""

import json
from typing import Any
from urllib.parse import urlsplit

import requests

from tests.support.servers import Http, Received, Server

PASSED_ON = ("authorization", "api-key", "content-type")
PASSED_BACK = ("Content-Type", "Retry-After")


class CountingForwarder(Server):
    """`characters` are those of the messages' text, over all calls. Pictures are not counted."""

    def __init__(self, base_url: str, timeout: float) -> None:
        self.calls = self.characters = 0
        self._model, self._timeout = urlsplit(base_url), timeout
        super().__init__()
        self.base_url = f"{self.origin}/v1"

    def answer(self, request: Received) -> Http:
        if request.method != "POST":
            return Http(status=404)
        self.calls += 1
        self.characters += characters_in(json.loads(request.body)["messages"])
        url = self._model._replace(path=self._model.path + request.path.removeprefix("/v1")).geturl()
        headers = {name: value for name, value in request.headers.items() if name in PASSED_ON}
        try:
            reply = requests.post(url, request.body, headers=headers, timeout=self._timeout)
        except requests.RequestException as error:
            return Http({"error": {"message": f"The model did not answer: {error}"}}, 502)
        headers = {name: reply.headers[name] for name in PASSED_BACK if name in reply.headers}
        return Http(reply.content, reply.status_code, headers)


def characters_in(messages: list[dict[str, Any]]) -> int:
    contents = [message.get("content") or "" for message in messages]
    return sum(
        len(content) if isinstance(content, str) else sum(len(part.get("text", "")) for part in content)
        for content in contents
    )
