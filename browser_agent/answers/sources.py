"""What a run has really looked at, for checking evidence against."""

import hashlib
from dataclasses import dataclass, field
from urllib.parse import unquote, urldefrag

from browser_agent.storage.folder import RunFolder

GALLERY = "gallery:"


def source_key(source: str) -> str:
    source = source.strip()
    if source.startswith(GALLERY):
        return source
    address, fragment = (unquote(part).rstrip("/") for part in urldefrag(source))
    # `#history` is a place on a page; `#/joker` and `#!joker` are pages of their own.
    return f"{address}/#{fragment}" if fragment.startswith(("/", "!")) else address


@dataclass
class SeenText:
    step: int
    text: str


@dataclass
class Sources:
    folder: RunFolder | None = None
    texts: dict[str, list[SeenText]] = field(default_factory=dict)
    """Each version of each page's whole text."""
    in_view: dict[str, list[SeenText]] = field(default_factory=dict)
    pictures: dict[str, int] = field(default_factory=dict)
    """The step at which each picture was first shown to the model."""

    def add_text(self, step: int, source: str, text: str) -> None:
        versions = self.texts.setdefault(source_key(source), [])
        if any(version.text == text for version in versions):
            return
        versions.append(SeenText(step, text))
        if self.folder:
            content = f"{source}\n\n{text}\n".encode("utf-8", "replace")
            self.folder.add_file(f"pages/{step:03}-{hashlib.sha256(content).hexdigest()[:8]}.txt", content)

    def add_view(self, step: int, source: str, text: str) -> None:
        self.in_view.setdefault(source_key(source), []).append(SeenText(step, text))

    def add_picture(self, step: int, source: str) -> None:
        self.pictures.setdefault(source_key(source), step)
