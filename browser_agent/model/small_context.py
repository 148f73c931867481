"""Servers that drop the oldest messages of a long request without a word, as Ollama does. They keep the system's."""

from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import urljoin

from browser_agent.model.calling import Completion
from browser_agent.model.transcript import Layout, Message, Transcript, pictures_in, text_in
from browser_agent.net.route import Route

SMALLEST_CONTEXT, ENOUGH_CONTEXT = 4096, 16384
# Lists of controls take more tokens than prose does. No tokenizer gets by with fewer than the second figure allows.
CHARACTERS_PER_TOKEN, MOST_CHARACTERS_PER_TOKEN = 3, 6
TOKENS_PER_PICTURE, TOKENS_FOR_REPLY = 1100, 200
SHORTEST_OUTPUT = 1000
OLLAMA_FINGERPRINT, OLLAMA_ADDRESS, OLLAMA_SECONDS = "fp_ollama", "http://localhost:11434", 3
REMEDY = "For Ollama, start its server with OLLAMA_CONTEXT_LENGTH=32768."


def tokens_in(messages: list[Message]) -> int:
    return len(text_in(messages)) // CHARACTERS_PER_TOKEN + TOKENS_PER_PICTURE * len(pictures_in(messages))


@dataclass
class ContextWatch:
    model: str
    base_url: str | None
    route: Route
    may_drop: bool
    context: int | None = None
    """In tokens, once the server has shown it to be small."""
    _has_asked: bool = False

    def layout_for(self, transcript: Transcript) -> Layout:
        """A request that may be cut has its task in the system message. Later ones keep it there, for the cache."""
        layout = transcript.layout
        if self.may_drop and (self.context or tokens_in(transcript.messages(layout)) > SMALLEST_CONTEXT):
            layout = transcript.layout = Layout(pins_task=True)
        if self.context and tokens_in(transcript.messages(layout)) > self.context:
            cramped = replace(layout, output_limit=0)
            system, *_, latest = transcript.messages(cramped)
            room = (self.context - TOKENS_FOR_REPLY - tokens_in([system, latest])) * CHARACTERS_PER_TOKEN
            return replace(cramped, output_limit=max(SHORTEST_OUTPUT, room))
        return layout

    def learn_from(self, sent: list[Message], completion: Completion, counted: int) -> str | None:
        """Returns what the user should be told. `counted` is the server's count of the request's tokens."""
        is_ollama = completion.fingerprint == OLLAMA_FINGERPRINT or self.model.startswith("ollama")
        self.may_drop |= is_ollama
        if is_ollama and not self._has_asked:
            self._has_asked, context = True, self._ask_ollama()
            if context and context < ENOUGH_CONTEXT:
                self.context = context
                loss = "so longer requests lose their older steps and part of what was read"
                return f"Ollama gives {self.model} a context of {context:,} tokens, {loss}. {REMEDY}"
        if self.may_drop and not self.context and _was_cut(sent, counted):
            self.context = SMALLEST_CONTEXT * -(-counted // SMALLEST_CONTEXT)
            read = f"{counted:,} tokens of a request of about {tokens_in(sent):,}"
            return f"The model server read only {read}, and dropped its older steps. Raise its context length. {REMEDY}"
        return None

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
    """A count below even the system message's is no count of this request at all."""
    fewest = len(text_in(sent)) // MOST_CHARACTERS_PER_TOKEN + TOKENS_PER_PICTURE // 4 * len(pictures_in(sent))
    system = len(text_in(sent[:1])) // MOST_CHARACTERS_PER_TOKEN
    is_far_too_long = counted <= SMALLEST_CONTEXT and tokens_in(sent) > 1.5 * SMALLEST_CONTEXT
    return tokens_in(sent) > SMALLEST_CONTEXT and system <= counted and (counted < fewest or is_far_too_long)
