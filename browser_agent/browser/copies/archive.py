"""Chrome's MHTML, taken apart. Chrome itself opens one only from a file, which a distant Chrome cannot be given."""

import base64
import email
import re
from typing import TypedDict

from browser_agent.safety.redaction import Secrets

# Chrome writes a `<` that is text, or part of an attribute, as an entity.
SHOWN_WORDS = re.compile(r'(?<=>)[^<]+|(?:(?<= value=")|(?<= alt=")|(?<= placeholder="))[^"]+')
TEXT_TYPES = ("text/html", "text/css", "application/xhtml+xml")


class Part(TypedDict):
    names: list[str]
    """The addresses by which other parts refer to it, its own first."""
    type: str
    content: str
    """A document or a style sheet as text, and anything else in Base64."""


def parts_of(mhtml: str, secrets: Secrets) -> list[Part]:
    """The page comes first. Secrets are replaced in what it says, as they are in the quotes."""
    parts = []
    for part in email.message_from_string(mhtml).walk():
        if not isinstance(data := part.get_payload(decode=True), bytes):
            continue
        kind, names = part.get_content_type(), ["".join(str(part.get("Content-Location", "")).split())]
        if content_id := part.get("Content-ID"):
            names.append(f"cid:{content_id.strip('<>')}")
        content = _text_of(data) if kind in TEXT_TYPES else base64.b64encode(data).decode()
        if "html" in kind and secrets.redact(content) != content:
            content = SHOWN_WORDS.sub(lambda words: secrets.redact(words[0]), content)
        parts.append(Part(names=names, type=kind, content=content))
    return parts


def _text_of(data: bytes) -> str:
    """Chrome keeps a page's encoding, and names it at the start."""
    named = re.search(rb'charset[= ]"?([\w-]+)', data[:10_000])
    try:
        return data.decode(named[1].decode() if named else "utf-8", "replace")
    except LookupError:
        return data.decode("utf-8", "replace")
