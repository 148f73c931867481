"""A source as cells, and the records in which they stand together."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from browser_agent.answers.reading.phrases import Phrase, phrase, plain
from browser_agent.browser.journal import CellKind


@lru_cache(maxsize=4096)
def name_of(label: str) -> str:
    """A header or an answer's key, for comparing: "Home harbour:" is `homeHarbour`."""
    return "".join(filter(str.isalnum, plain(label)))


@dataclass(slots=True, eq=False)
class Cell:
    text: str
    record: "Record"
    """The smallest that holds it."""
    column: str = ""
    """Its table's header for it."""
    kind: CellKind = CellKind.TEXT
    label: str = ""
    """Outside a table, the words that announce it."""
    level: int = 0
    """Of a heading."""
    is_around: bool = False
    """Whether it is in the site's navigation, as against the content."""
    frame: str = ""
    """The address of the frame that it is in, if that is not the page itself."""

    @property
    def phrase(self) -> Phrase:
        return phrase(self.text)

    @property
    def is_read(self) -> bool:
        """Whether a person sees it as words."""
        return self.kind not in (CellKind.ADDRESS, CellKind.UNSEEN, CellKind.REPEATED)

    @property
    def is_stated(self) -> bool:
        """Whether a person takes it to be said of its record."""
        return self.is_read or self.kind == CellKind.REPEATED


@dataclass(eq=False)
class Group:
    """Records that are repeated side by side: a table's rows, or a list's items."""

    kind: str
    """The same for the pages of one table."""
    columns: frozenset[str] = frozenset()
    """As `name_of` gives them."""
    is_table: bool = False
    """Whether its rows are certainly about different things. A list may give the facts of one."""
    has_rows: bool = False
    """Whether it is marked up as a table, whatever that holds."""
    is_alike: bool = True
    """False for bullets and lines that may be prose."""
    turned_from: "Group | None" = None
    """The table whose columns its records are, as where products are compared."""
    records: list["Record"] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Record:
    document: "Document"
    parent: "Record | None" = None
    group: Group | None = None
    """None for the document as a whole."""
    cells: list[Cell] = field(default_factory=list)
    """All that are in it, at any depth, in reading order."""
    title: Cell | None = None
    """What names its thing, and so is no fact about the record around it."""
    title_end: int | None = None
    """Set if only the start of that cell is the name."""
    headings: tuple[Cell, ...] = ()
    """What stands above it, and applies to it."""

    def outwards(self) -> Iterator["Record"]:
        record: Record | None = self
        while record:
            yield record
            record = record.parent


@dataclass(eq=False)
class Document:
    """One version of a page or a file."""

    source: str
    step: int
    writings: int
    """How many things the run had typed or chosen when it read this."""
    read: Callable[["Document"], list[Record]]
    """Gives its records, the whole first. It is put off until an answer is checked."""
    is_table: bool = False
    """Whether it is what `read_table` gave."""

    @cached_property
    def records(self) -> list[Record]:
        return self.read(self)

    @property
    def whole(self) -> Record:
        return self.records[0]

    @cached_property
    def text(self) -> str:
        return plain("\n".join(cell.text for cell in self.whole.cells))
