"""Servers that drop the oldest messages of a long request without a word, as Ollama does. They keep the system's."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urljoin

from browser_agent.model.calling import Completion
from browser_agent.model.sight import Sight
from browser_agent.model.transcript import Layout, Message, Transcript, pictures_in, text_in
from browser_agent.net.route import Route

SMALLEST_CONTEXT, ENOUGH_CONTEXT = 4096, 16384
# Lists of controls take more tokens than prose does.
CHARACTERS_PER_TOKEN = 3
TOKENS_PER_PICTURE, TOKENS_FOR_REPLY = 1100, 200
SHORTEST_OUTPUT = 1000
OLLAMA_FINGERPRINT, OLLAMA_ADDRESS, OLLAMA_SECONDS = "fp_ollama", "http://localhost:11434", 3
REMEDY = "For Ollama, start its server with OLLAMA_CONTEXT_LENGTH=32768."


def tokens_in(messages: list[Message]) -> int:
    return len(text_in(messages)) // CHARACTERS_PER_TOKEN + TOKENS_PER_PICTURE * len(pictures_in(messages))


@dataclass
class ContextWatch:
    sight: Sight
    base_url: str | None
    route: Route
    may_drop: bool
    context: int | None = None
    """In tokens, once the server has shown it to be small."""
    _has_asked: bool = False

    @property
    def model(self) -> str:
        return self.sight.model

    def request_for(self, transcript: Transcript) -> list[Message]:
        """A request that may be cut has its task in the system message. Later ones keep it there, for the cache."""
        if self.may_drop and (self.context or tokens_in(transcript.messages()) > SMALLEST_CONTEXT):
            transcript.layout = Layout(pins_task=True)
        request = self.sight.fit(transcript.messages())
        if not self.context or tokens_in(request) <= self.context:
            return request
        system, *_, latest = self.sight.fit(transcript.messages(Layout(pins_task=True, output_limit=0)))
        room = (self.context - TOKENS_FOR_REPLY - tokens_in([system, latest])) * CHARACTERS_PER_TOKEN
        return self.sight.fit(transcript.messages(Layout(pins_task=True, output_limit=max(SHORTEST_OUTPUT, room))))

    def learn_from(self, sent: list[Message], completion: Completion, counted: int) -> str | None:
        """Returns what the user should be told. `counted` is the server's count of the request's tokens."""
        is_ollama = completion.fingerprint == OLLAMA_FINGERPRINT or self.model.startswith("ollama")
        self.may_drop |= is_ollama
        if is_ollama and not self._has_asked:
            self._has_asked, context = True, self._ask_ollama()
            if context and context < ENOUGH_CONTEXT:
                self._take_as_small(context)
                loss = "so longer requests lose their older steps and part of what was read, and pictures are joined"
                return f"Ollama gives {self.model} a context of {context:,} tokens, {loss}. {REMEDY}"
        if self.may_drop and not self.context and _was_cut(sent, counted):
            self._take_as_small(SMALLEST_CONTEXT * math.ceil(counted / SMALLEST_CONTEXT))
            read = f"{counted:,} tokens of a request of about {tokens_in(sent):,}"
            return f"The model server read only {read}, and dropped its older steps. Raise its context length. {REMEDY}"
        return None

    def _take_as_small(self, context: int) -> None:
        self.context, room = context, max(2, context // 2 // TOKENS_PER_PICTURE)
        self.sight.most_pictures = min(room, self.sight.most_pictures or room)

    def _ask_ollama(self) -> int | None:
        address = urljoin(f"{(self.base_url or OLLAMA_ADDRESS).removesuffix('/v1')}/", "api/ps")
        name = self.model.removeprefix("ollama_chat/").removeprefix("ollama/")
        # Older releases do not say, and a gateway may not pass the question on.
        with (
            suppress(OSError, ValueError, LookupError, TypeError),
            self.route.get(address, timeout=OLLAMA_SECONDS) as reply,
        ):
            contexts = {loaded["name"]: int(loaded["context_length"]) for loaded in reply.json()["models"]}
            return contexts.get(name) or contexts[f"{name}:latest"]
        return None


def _was_cut(sent: list[Message], counted: int) -> bool:
    """Every word takes a token at least. A count below even the system message's is no count of this request."""
    in_system, in_all = (len(re.findall(r"\w+", text_in(messages))) for messages in (sent[:1], sent))
    return tokens_in(sent) > SMALLEST_CONTEXT and in_system <= counted < in_all
