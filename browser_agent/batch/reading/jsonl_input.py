"""Records from JSON Lines."""

import json
from collections.abc import Iterator
from pathlib import Path

from browser_agent.batch.reading.columns import LIST_COLUMNS, Columns
from browser_agent.batch.reading.tables import Record, require_inputs, text_lines
from browser_agent.core.files import Notify
from browser_agent.core.text import well_formed
from browser_agent.errors import SetupError


def jsonl_records(path: Path, columns: Columns, notify: Notify, encoding: str | None) -> Iterator[Record]:
    lines = text_lines(path, encoding, notify)
    first = next(filter(None, map(str.strip, lines)), "")
    if first == "{" or (first.startswith("[") and not any(line.startswith("{") for line in lines)):
        raise SetupError(f"{path} is one JSON document, not JSON Lines. Write one object on each line.")
    seen: dict[str, None] = {}
    yield from (_record(number, line.strip(), columns, seen) for number, line in enumerate(lines, 1) if line.strip())
    if seen:
        require_inputs(str(path), seen, columns)


def _record(number: int, line: str, columns: Columns, seen: dict[str, None]) -> Record:
    """Adds the line's keys to `seen`."""

    def bad(problem: str) -> Record:
        return Record(number, [("", line)], problem)

    try:
        # Objects become tuples of pairs, so that a repeated key is seen. Numbers keep their spelling, as ids must.
        pairs = json.loads(line, object_pairs_hook=tuple, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        return bad(f"It is not valid JSON ({error.msg}, at column {error.colno}).")
    except RecursionError:
        return bad("It is nested too deeply.")
    if not isinstance(pairs, tuple):
        example = columns.inputs[0] if columns.inputs else "task"
        return bad(f'It is not a JSON object, such as {{"{example}": "…"}}.')
    record = Record(number)
    for key, value in pairs:
        field = columns.field_of(key)
        if columns.as_displayed and (value is None or isinstance(value, bool)):
            value = "" if value is None else json.dumps(value)
        is_list = field in LIST_COLUMNS and isinstance(value, list) and field not in columns.inputs
        for item in value if is_list else [value]:
            if isinstance(item, str):
                record.values.append((well_formed(key), well_formed(item).strip()))
            elif field and item is not None:
                record.problem = f"Its {field} is not text."
    keys = [key for key, _ in pairs]
    seen.update(dict.fromkeys(map(well_formed, keys)))
    if missing := columns.missing(keys):
        record.problem = f'It has no {", ".join(missing)}. For an empty input, write "".'
    if repeated := columns.repeated(keys):
        record.problem = f"It has more than one {repeated}."
    return record
