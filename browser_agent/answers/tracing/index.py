"""Which records may hold each of an answer's values. It is made in one pass over the sources."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from browser_agent.answers.reading.phrases import Phrase
from browser_agent.answers.reading.records import Cell, Document, Group, Record, name_of
from browser_agent.answers.reading.values import ADDRESSES, Value, address_key
from browser_agent.answers.tracing.rows import Claim, Row

FEWEST_NAMED_COLUMNS = 2
RECORDS_BETWEEN_CHECKS = 1000


class Index:
    def __init__(self, documents: list[Document], rows: list[Row], check_clock: Callable[[], None]) -> None:
        claims = [claim for row in rows for claim in (*row.claims, *row.keys, *(row.outer.keys if row.outer else ()))]
        self._names = frozenset(claim.name for claim in claims) - {""}
        self._named: dict[Group | None, frozenset[str]] = {None: frozenset()}
        self._wanted = {key for value in {claim.value for claim in claims} for keys in value.lookups for key in keys}
        self._keys_of_text: dict[str, Iterable[str]] = {}
        self._postings: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        """By key, and then by the column, if the answer names it."""
        self._holders: dict[tuple[Value, str], set[int]] = {}
        self.records: list[Record] = []
        """Those within another come before it."""
        for document in documents:
            whole, *others = document.records
            depths = {record: len(list(record.outwards())) for record in others if record.parent is not whole}
            for record in [*sorted(others, key=lambda record: -depths.get(record, 0)), whole]:
                if len(self.records) % RECORDS_BETWEEN_CHECKS == 0:
                    check_clock()
                self._add(record)

    def named_columns(self, group: Group | None) -> frozenset[str]:
        """The answer's keys that are this table's headers. One alone may be chance."""
        if group not in self._named:
            shared = self._names & group.columns if group else frozenset()
            self._named[group] = shared if len(shared) >= FEWEST_NAMED_COLUMNS else frozenset()
        return self._named[group]

    def _add(self, record: Record) -> None:
        if record.group and self.named_columns(record.group.turned_from):
            return  # The answer reads that table by its rows.
        number, postings, known = len(self.records), self._postings, self._keys_of_text
        self.records.append(record)
        named = self.named_columns(record.group)
        for cell in shared_cells(record) if record.group else [*record.headings, *shared_cells(record)]:
            if (keys := known.get(cell.text)) is None:
                keys = known[cell.text] = tuple(self._wanted.intersection(keys_of(cell)))
            for key in keys:
                postings[key][name_of(cell.column) if named else ""].add(number)
        if not record.group:
            postings[address_key(record.document.source)][""].add(number)

    def holders(self, claim: Claim, in_its_column: bool = False) -> set[int]:
        """Numbers in `records`. `in_its_column` leaves out the rows that have it under another header."""
        wanted = (claim.value, claim.name if in_its_column else "")
        if wanted not in self._holders:
            found = [[self._posted(key, wanted[1]) for key in keys] for keys in claim.value.lookups]
            each = [sets[0] if len(sets) == 1 else set.intersection(*sorted(sets, key=len)) for sets in found]
            self._holders[wanted] = set[int]().union(*each)
        return self._holders[wanted]

    def _posted(self, key: str, name: str) -> set[int]:
        columns = self._postings.get(key, {})
        sets = [numbers for column, numbers in columns.items() if not name or column in ("", name)]
        return sets[0] if len(sets) == 1 else set[int]().union(*sets)


def keys_of(cell: Cell) -> list[str]:
    text = cell.text
    if text.isascii() and text.isdigit():
        return [text, f"#{text.lstrip('0') or 0}"]
    keys = Phrase(text).keys
    return [*keys, address_key(text)] if cell.kind in ADDRESSES else keys


def shared_cells(holder: Record) -> list[Cell]:
    """Its own, and those of inner records that may be about it."""
    rows: set[Record] = set()
    cells = []
    for cell in holder.cells:
        if cell.record is holder or (cell.record not in rows and _is_shared(cell, holder)):
            cells.append(cell)
        elif cell is not cell.record.title and cell.record.parent is holder:
            rows.add(cell.record)
    return cells


def _is_shared(cell: Cell, holder: Record) -> bool:
    """Whether a cell of an inner record may be a fact about the thing around it, as a bullet on a product's page is."""
    record: Record | None = cell.record
    while record and record is not holder:
        group = record.group
        if group and group.is_table and (len(group.records) > 1 or not holder.group):
            return False
        is_list = group and (len(group.records) > 2 or (len(group.records) == 2 and not holder.group))
        if is_list and cell is record.title and record.title_end is None:
            return False
        record = record.parent
    return True
