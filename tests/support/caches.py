"""What OpenAI and Anthropic would bill for a series of requests, by their documented rules for prompt caches."""

import base64
import hashlib
import io
import math
from dataclasses import dataclass, field

from PIL import Image

SMALLEST_PREFIX, MOST_WRITES, WRITE_PRICE, READ_PRICE = 1024, 4, 1.25, 0.1
CHARACTERS_PER_TOKEN = 4


@dataclass
class Cache:
    """A prefix is written only at a marked block, and read only if it is the same to the last byte."""

    marker: str
    patch: int
    tokens_per_patch: float
    looks_back: int
    """How many blocks up to a marker are looked up."""
    forgets_when_pictures_come_or_go: bool
    marks_last_block: bool
    """Unless the request says that it has only explicit breakpoints."""
    sent: int = 0
    billed: float = 0
    """In tokens at the plain input price."""
    _kept: set = field(default_factory=set)

    def charge(self, body):
        """Returns the request's tokens: all, read and written."""
        blocks = [(message["role"], part) for message in body["messages"] for part in message["content"]]
        has_pictures = self.forgets_when_pictures_come_or_go and any("image_url" in part for _, part in blocks)
        digest, prefixes, total = hashlib.sha256(bytes(has_pictures)), [], 0
        for role, part in blocks:
            digest.update(f"{role}{part.get('text') or part['image_url']['url']}\0".encode())
            total += self._tokens(part)
            prefixes.append((digest.hexdigest(), total))
        marks = [position for position, (_, part) in enumerate(blocks) if self.marker in part]
        assert len(marks) <= MOST_WRITES
        if self.marks_last_block and body.get("prompt_cache_options") != {"mode": "explicit"}:
            marks.append(len(blocks) - 1)
        looked_up = (prefixes[at] for mark in marks for at in range(max(0, mark + 1 - self.looks_back), mark + 1))
        read = max((tokens for key, tokens in looked_up if key in self._kept), default=0)
        cacheable = [prefixes[mark] for mark in marks if prefixes[mark][1] >= SMALLEST_PREFIX]
        written = max([read, *(tokens for _, tokens in cacheable)]) - read
        self._kept.update(key for key, _ in cacheable)
        self.sent += total
        self.billed += total - read - written + READ_PRICE * read + WRITE_PRICE * written
        return total, read, written

    def _tokens(self, part):
        if "text" in part:
            return math.ceil(len(part["text"]) / CHARACTERS_PER_TOKEN)
        size = Image.open(io.BytesIO(base64.b64decode(part["image_url"]["url"].partition(",")[2]))).size
        return math.ceil(self.tokens_per_patch * math.prod(math.ceil(side / self.patch) for side in size))


def openai_cache():
    """From GPT-5.6 on."""
    return Cache("prompt_cache_breakpoint", 32, 1.2, 1, forgets_when_pictures_come_or_go=False, marks_last_block=True)


def anthropic_cache():
    return Cache("cache_control", 28, 1, 20, forgets_when_pictures_come_or_go=True, marks_last_block=False)
