"""Plain values as JSON, JSON Lines or text."""

import json
from typing import Any

from browser_agent.core.text import well_formed
from browser_agent.data.writing.changes import Changes
from browser_agent.data.writing.rows import values_in


def json_content(data: Any, changes: Changes) -> bytes:
    if isinstance(data, str) and (values := values_in(data)):
        if len(values) == 1 and _is_standard(data):
            return _encoded(data)
        data = values if values[1:] else values[0]
    elif isinstance(data, str) and data.lstrip().startswith(("{", "[")):
        changes.add("The text is not valid JSON, so it was written as one JSON string")
    return _encoded(_json(data, changes, indent=2) + "\n")


def json_lines_content(data: Any, changes: Changes) -> bytes:
    if isinstance(data, str) and (values := values_in(data)):
        data = values if values[1:] else values[0]
    if isinstance(data, dict) and len(data) == 1 and isinstance(only := next(iter(data.values())), list):
        data = only
    return _encoded("".join(_json(item, changes) + "\n" for item in (data if isinstance(data, list) else [data])))


def text_content(data: Any, changes: Changes) -> bytes:
    """A list of texts is written as lines, and any other value as JSON."""
    if isinstance(data, list) and all(isinstance(item, str) for item in data):
        data = "".join(f"{item}\n" for item in data)
    if not isinstance(data, str):
        return json_content(data, changes)
    if (text := well_formed(data)) != data:
        changes.add("A character that is not text was replaced with ?")
    return text.encode()


def _json(data: Any, changes: Changes, indent: int | None = None) -> str:
    try:
        return json.dumps(data, ensure_ascii=False, indent=indent, allow_nan=False)
    except ValueError:
        changes.add("JSON has no NaN or Infinity, so null was written for them")
        return json.dumps(
            json.loads(json.dumps(data), parse_constant=lambda _: None), ensure_ascii=False, indent=indent
        )


def _is_standard(text: str) -> bool:
    """Python also reads NaN and Infinity, which other programs refuse."""
    constants: list[str] = []
    try:
        json.loads(text, parse_constant=constants.append)
    except ValueError:
        return False
    return not constants


def _encoded(json_text: str) -> bytes:
    # Half of a surrogate pair becomes its JSON escape.
    return json_text.encode("utf-8", "backslashreplace")
