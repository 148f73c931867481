"""A structured answer and a run's files, as the report shows them: rows as tables, with untraced values marked."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from browser_agent.core.files import MEGABYTE
from browser_agent.errors import SetupError
from browser_agent.results import Result

MOST_COLUMNS, MOST_ROWS = 60, 2000
PREVIEWS, PREVIEWED_ROWS, PREVIEWED_MEGABYTES = 3, 20, 2
FILE_FOLDERS = {"downloads": "Downloaded", "files": "Saved"}


class Piece(NamedTuple):
    text: str
    pointer: str | None = None
    """Set for a value that no source holds."""


@dataclass
class Block:
    """A table if it has columns, otherwise JSON."""

    heading: str = ""
    pieces: list[Piece] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    rows: list[list[list[Piece]]] = field(default_factory=list)
    row_count: int = 0


@dataclass
class ShownFile:
    name: str
    href: str | None
    kind: str
    size: int | None
    """None if it is no longer there."""
    place: str | None = None
    """Within the run folder."""
    preview: Block | None = None


def answer_blocks(answer: Any, unsupported: Collection[str]) -> list[Block]:
    marked = frozenset(unsupported)
    if _are_rows(answer):
        return [_table("", answer, "", marked)]
    tables = {key: part for key, part in answer.items() if _are_rows(part)} if isinstance(answer, dict) else {}
    rest = {key: part for key, part in answer.items() if key not in tables} if tables else answer
    blocks = [Block(pieces=list(_as_json(rest, "", marked)))] if rest or not tables else []
    return [*blocks, *(_table(key, rows, _pointer("", key), marked) for key, rows in tables.items())]


def shown_files(result: Result, run_dir: Path, copied_to: str | None = None) -> list[ShownFile]:
    """Those in the run folder are linked from where it is now, or in the folder `copied_to` beside the report."""
    shown: list[ShownFile] = []
    for stored in map(Path, result.files):
        if stored.parent.parent != Path(result.run_dir or "") or stored.parent.name not in FILE_FOLDERS:
            href = stored.absolute().as_uri() if stored.is_file() and not copied_to else None
            shown.append(ShownFile(stored.name, href, "The answer", _size(stored)))
            continue
        place = f"{stored.parent.name}/{stored.name}"
        path = run_dir / place
        # A symbolic link could have any file previewed, or handed on.
        size = _size(path) if path.is_file() and path.resolve().is_relative_to(run_dir.resolve()) else None
        href = None if size is None else quote(f"{copied_to}/{place}" if copied_to else place)
        file = ShownFile(path.name, href, FILE_FOLDERS[path.parent.name], size, place)
        if file.kind == "Saved" and sum(bool(each.preview) for each in shown) < PREVIEWS:
            file.preview = _preview(path) if size and size <= PREVIEWED_MEGABYTES * MEGABYTE else None
        shown.append(file)
    return shown


def _size(path: Path) -> int | None:
    return path.stat().st_size if path.is_file() else None


def _preview(path: Path) -> Block | None:
    from browser_agent.data.reading import table_in

    with suppress(SetupError):  # It holds no rows, and its link will do.
        table = table_in(path) if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".json", ".jsonl") else None
        if table and _are_rows(rows := table.as_dicts()[:PREVIEWED_ROWS]):
            block = _table("", rows, "", frozenset())
            block.row_count = len(table.rows)
            return block
    return None


def _are_rows(value: Any) -> bool:
    is_list_of_dicts = isinstance(value, list) and all(isinstance(row, dict) for row in value)
    return is_list_of_dicts and 0 < len({key for row in value for key in row}) <= MOST_COLUMNS


def _table(heading: str, rows: list[dict[str, Any]], pointer: str, marked: frozenset[str]) -> Block:
    def cell(value: Any, at: str) -> list[Piece]:
        if value is None or isinstance(value, str):
            return [Piece(value or "", at if at in marked else None)]
        return list(_as_json(value, at, marked))

    columns = list(dict.fromkeys(key for row in rows for key in row))
    places = {each.removeprefix(pointer).split("/")[1] for each in marked if each.startswith(f"{pointer}/")}
    shown = ((place, row) for place, row in enumerate(rows) if place < MOST_ROWS or str(place) in places)
    cells = [[cell(row.get(key), _pointer(f"{pointer}/{place}", key)) for key in columns] for place, row in shown]
    return Block(heading, columns=columns, rows=cells, row_count=len(rows))


def _as_json(value: Any, pointer: str, marked: frozenset[str], indent: str = "\n") -> Iterator[Piece]:
    """What `json.dumps` gives with an indent of two, in pieces."""
    if not (value and isinstance(value, dict | list)):
        yield Piece(json.dumps(value, ensure_ascii=False), pointer if pointer in marked else None)
        return
    is_dict, inner = isinstance(value, dict), f"{indent}  "
    for place, (key, part) in enumerate(value.items() if isinstance(value, dict) else enumerate(value)):
        label = f"{json.dumps(key, ensure_ascii=False)}: " if is_dict else ""
        yield Piece(f"{',' if place else '{' if is_dict else '['}{inner}{label}")
        yield from _as_json(part, _pointer(pointer, key), marked, inner)
    yield Piece(indent + ("}" if is_dict else "]"))


def _pointer(parent: str, key: object) -> str:
    return f"{parent}/{str(key).replace('~', '~0').replace('/', '~1')}"
