"""Whatever code hands over, as plain JSON values within limits."""

import io
import json
from typing import Any

from pydantic_core import to_jsonable_python

from browser_agent.core.text import one_line, well_formed
from browser_agent.errors import ActionFailed, StepTimedOut


def plain_value(value: Any, most_characters: int, deepest: int) -> Any:
    """Raises ActionFailed with a clause that starts with "it"."""
    too_deep = f"its lists and dicts are nested deeper than the limit of {deepest}"
    encoder = json.JSONEncoder(allow_nan=False, ensure_ascii=False, default=to_jsonable_python)
    text = io.StringIO()
    try:
        # Piece by piece, since a small value that repeats one list can have an endless text.
        for piece in encoder.iterencode(value):
            text.write(piece)
            if text.tell() > most_characters:
                raise ActionFailed(f"it is longer than the limit of {most_characters:,} characters")
        plain = json.loads(well_formed(text.getvalue()))
    except ActionFailed:
        raise
    except RecursionError:
        raise ActionFailed(too_deep) from None
    except StepTimedOut:
        raise ActionFailed("working it out was stopped at the step's time limit") from None
    except Exception as error:  # Reading a generator runs the model's code, which can raise anything.
        raise ActionFailed(f"it must be text, numbers, lists and dicts ({one_line(error, 150)})") from error
    if is_deeper(plain, deepest):
        raise ActionFailed(too_deep)
    return plain


def is_deeper(value: Any, limit: int) -> bool:
    """Level by level, since recursion is what a deep value exhausts. One that holds itself has no end."""
    level = [value]
    for _ in range(limit + 1):
        containers = {id(item): item for item in level if isinstance(item, dict | list | tuple)}.values()
        if not containers:
            return False
        level = [item for each in containers for item in (each.values() if isinstance(each, dict) else each)]
    return True
