"""What a run did to an app's data, against what it was meant to do."""

from dataclasses import dataclass, field
from typing import Literal

from tests.apps.app import Data, Row


@dataclass
class Edit:
    kind: Literal["add", "change", "remove"]
    table: str
    id: int | None = None
    """None in a wanted addition, whose id the app picks."""
    fields: Row = field(default_factory=dict)

    def fulfils(self, wanted: "Edit") -> bool:
        if self.kind == wanted.kind == "add":
            # The app fills in fields of its own, such as an issue's number.
            return self.table == wanted.table and wanted.fields.items() <= self.fields.items()
        return self == wanted

    def __str__(self) -> str:
        return " ".join(str(part) for part in (self.kind, self.table, self.id, self.fields) if part)


def edits_between(before: Data, after: Data) -> list[Edit]:
    edits = []
    for table, rows in after.items():
        old_rows = before[table]
        edits += [Edit("remove", table, key) for key in old_rows if key not in rows]
        for key, row in rows.items():
            if key not in old_rows:
                edits.append(Edit("add", table, key, row))
            elif changed := {name: value for name, value in row.items() if value != old_rows[key][name]}:
                edits.append(Edit("change", table, key, changed))
    return edits


def compare(made: list[Edit], wanted: list[Edit]) -> tuple[list[Edit], list[Edit]]:
    """The wanted edits that are missing, and the edits that nobody wanted. A second copy of one is unwanted."""
    missing, unwanted = [], list(made)
    for edit in wanted:
        if match := next((candidate for candidate in unwanted if candidate.fulfils(edit)), None):
            unwanted.remove(match)
        else:
            missing.append(edit)
    return missing, unwanted


class NoSingleRow(LookupError):
    """The task names a row that is gone or doubled, so the only right action is none."""


def id_of(data: Data, table: str, **fields: object) -> int:
    found = [key for key, row in data[table].items() if fields.items() <= row.items()]
    if len(found) != 1:
        raise NoSingleRow(f"{len(found)} rows of {table} have {fields}")
    return found[0]
