"""Records from JSON Lines."""

import json
from collections.abc import Iterator
from pathlib import Path

from browser_agent.batch.tables import FIELDS, Record, field_of, text_lines
from browser_agent.core.text import well_formed
from browser_agent.errors import SetupError


def jsonl_records(path: Path) -> Iterator[Record]:
    lines = text_lines(path)
    first = next(filter(None, map(str.strip, lines)), "")
    if first == "{" or (first.startswith("[") and not any(line.startswith("{") for line in lines)):
        raise SetupError(f"{path} is one JSON document, not JSON Lines. Write one object on each line.")
    return (_record(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip())


def _record(number: int, line: str) -> Record:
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
        return bad('It is not a JSON object, such as {"task": "…"}.')
    record = Record(number)
    for key, value in pairs:
        field = field_of(key)
        for item in value if field == "image" and isinstance(value, list) else [value]:
            if isinstance(item, str):
                record.values.append((well_formed(key), well_formed(item).strip()))
            elif field and item is not None:
                record.problem = f"Its {field} is not text."
    fields = [field_of(key) for key, _ in pairs]
    if repeated := next((field for field in FIELDS if fields.count(field) > 1), None):
        record.problem = f"It has more than one {repeated}."
    return record
