"""Lists in remarks."""

from collections.abc import Sequence

from browser_agent.core.text import one_line

MAX_LISTED = 10


def listed(items: Sequence[object]) -> str:
    shown = ", ".join(one_line(item, 60) for item in items[:MAX_LISTED])
    return f"{shown} and {len(items) - MAX_LISTED:,} more" if len(items) > MAX_LISTED else shown


def numbered(noun: str, items: Sequence[object]) -> str:
    """As in `row 3` and `rows 3, 9`."""
    return f"{noun}{'s' * (len(items) != 1)} {listed(items)}"
