"""The usual answer, which is rows just as `read_table` gave them. Finding those takes no index of the sources."""

from collections import defaultdict
from collections.abc import Callable

from browser_agent.answers.own_words import OwnWords
from browser_agent.answers.reading.records import Cell, Document, name_of
from browser_agent.answers.tracing.placing import Place
from browser_agent.answers.tracing.rows import Claim, Row

Signature = tuple[tuple[str, str], ...]


def copied(
    rows: list[Row], documents: list[Document], own_words: OwnWords, check_clock: Callable[[], None]
) -> dict[Claim, Place] | None:
    """Where each value stands. None unless every row is a table's, with all its columns or the same few."""
    if not rows or any(not row.is_one_thing or row.switches or row.keys or row.outer for row in rows):
        return None
    names = {claim.name for row in rows for claim in row.claims}
    wanted: dict[Signature, list[Row]] = defaultdict(list)
    for row in rows:
        wanted[tuple(sorted((claim.name, str(claim.given)) for claim in row.claims))].append(row)
    places = {}
    for document in (document for document in documents if document.is_table):
        check_clock()
        for record in (record for record in document.records if record.group and not record.group.turned_from):
            cells = {name: cell for cell in record.cells if (name := name_of(cell.column)) in names}
            signature = tuple(sorted([(name, cell.text) for name, cell in cells.items()]))
            if signature in wanted and not (document.writings and _are_doubted(list(cells.values()), own_words)):
                check_clock()
                for claim in (claim for row in wanted.pop(signature) for claim in row.claims):
                    places[claim] = Place(cells[claim.name], 0, len(claim.value.phrase.text))
    return None if wanted else places


def _are_doubted(cells: list[Cell], own_words: OwnWords) -> bool:
    return any(own_words.objection(cell, (0, len(cell.phrase.text))) for cell in cells)
