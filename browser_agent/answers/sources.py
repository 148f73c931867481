"""What a run has really looked at, and what it wrote itself, for checking an answer against."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from browser_agent.answers.own_words import OwnWords
from browser_agent.answers.reading.files import table_records, text_records
from browser_agent.answers.reading.pages import page_lines, page_records
from browser_agent.answers.reading.records import Document, Record
from browser_agent.browser.journal import PageRead, Writing
from browser_agent.core.rules import CURRENT_RULES, Rules
from browser_agent.core.source_names import GALLERY as GALLERY
from browser_agent.core.source_names import source_key
from browser_agent.data.table import Table
from browser_agent.storage.folder import RunFolder

ONLY_NEW_LINES = "(Only the lines that were not kept at an earlier reading.)"


@dataclass
class SeenText:
    step: int
    text: str


@dataclass
class Sources:
    folder: RunFolder | None = None
    rules: Rules = CURRENT_RULES
    """Those of the step that answers."""
    year: int = 0
    """In which the pages were read. For a replay that is when they were recorded."""
    check_clock: Callable[[], None] = lambda: None
    redact: Callable[[str], str] = str
    """As is done to an answer before it is checked."""
    documents: list[Document] = field(default_factory=list)
    """Each version of each page and file, oldest first."""
    by_source: dict[str, list[Document]] = field(default_factory=dict)
    writings: list[Writing] = field(default_factory=list)
    texts: dict[str, list[SeenText]] = field(default_factory=dict)
    """Each version as one text, for the rules that know no records."""
    in_view: dict[str, list[SeenText]] = field(default_factory=dict)
    pictures: dict[str, int] = field(default_factory=dict)
    """The step at which each picture was first shown to the model."""
    pictured_with: dict[str, set[str]] = field(default_factory=dict)
    """For a picture, the pages that showed it; for a page, its pictures that were looked at."""
    captions: dict[str, set[str]] = field(default_factory=dict)
    _contents: dict[Document, object] = field(default_factory=dict)
    _tables_on: dict[Document, list[Table]] = field(default_factory=dict)
    _kept_lines: dict[str, set[str]] = field(default_factory=dict)

    def own_words(self) -> OwnWords:
        return OwnWords(self.writings if self.rules.sets_own_words_apart else [], self.documents)

    def add_text(self, step: int, source: str, text: str) -> None:
        self._add_flat(step, source, text)
        if self._add(step, source, text, partial(text_records, text)):
            self._keep(step, source, text.splitlines())

    def add_table(self, step: int, source: str, table: Table) -> None:
        earlier = self.by_source.get(source_key(source), [])
        page = next((each for each in reversed(earlier) if isinstance(self._contents[each], PageRead)), None)
        if self._add(step, source, table, partial(table_records, table, page)):
            if page:
                self._tables_on[page].append(table)
            rows = ([str(cell) for cell in row if cell not in ("", None)] for row in [table.columns, *table.rows])
            self._keep(step, source, list(map(" | ".join, rows)))

    def add_page(self, step: int, page: PageRead) -> None:
        if page.flat_text is not None:
            self._add_flat(step, page.source, page.flat_text)
        tables: list[Table] = []
        if self._add(step, page.source, page, partial(page_records, page, tables)):
            self._tables_on[self.documents[-1]] = tables
            self._keep(step, page.source, page_lines(page))

    def add_view(self, step: int, source: str, text: str) -> None:
        self.in_view.setdefault(source_key(source), []).append(SeenText(step, text))

    def add_picture(self, step: int, source: str, seen_with: Iterable[str] = (), caption: str = "") -> None:
        key = source_key(source)
        self.pictures.setdefault(key, step)
        self.pictured_with.setdefault(key, set()).update(map(source_key, seen_with))
        self.captions.setdefault(key, set()).add(caption)

    def _add_flat(self, step: int, source: str, text: str) -> None:
        versions = self.texts.setdefault(source_key(source), [])
        if all(version.text != text for version in versions):
            versions.append(SeenText(step, text))

    def _add(self, step: int, source: str, content: object, read: Callable[[Document], list[Record]]) -> bool:
        """Whether it is new. A `data:` page is only its own address, which anybody could have written."""
        if source.startswith("data:"):
            return False
        versions = self.by_source.setdefault(source_key(source), [])
        if any(self._contents[version] == content for version in versions):
            return False
        # A download comes under its name, and then again under its address.
        last = self.documents[-1] if self.documents else None
        if last and not isinstance(content, PageRead) and self._contents[last] is content:
            versions.append(last)
            return False
        document = Document(source, step, len(self.writings), read, isinstance(content, Table))
        self._contents[document] = content
        versions.append(document)
        self.documents.append(document)
        return True

    def _keep(self, step: int, source: str, lines: list[str]) -> None:
        known = self._kept_lines.setdefault(source_key(source), set())
        new = [line for line in lines if line not in known]
        if self.folder and new:
            content = "\n".join([source, ONLY_NEW_LINES if known else "", *new, ""]).encode("utf-8", "replace")
            self.folder.add_file(f"pages/{step:03}-{hashlib.sha256(content).hexdigest()[:8]}.txt", content)
        known.update(new)
