"""When two names are those of one source."""

from urllib.parse import unquote, urldefrag

GALLERY = "gallery:"


def source_key(source: str) -> str:
    source = source.strip()
    if source.startswith(GALLERY):
        return source
    address, fragment = (unquote(part).rstrip("/") for part in urldefrag(source))
    # `#history` is a place on a page; `#/joker` and `#!joker` are pages of their own.
    return f"{address}/#{fragment}" if fragment.startswith(("/", "!")) else address
