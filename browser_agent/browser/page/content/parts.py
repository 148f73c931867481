"""A long text, handed to code a part at a time."""

from collections.abc import Callable

from browser_agent.browser.context import RunContext
from browser_agent.errors import ActionFailed

PART_SIZE = 8000


def part_of(context: RunContext, text: str, number: int, whose: str, call_for: Callable[[int], str]) -> str:
    """With a last line on where it stands, if there are several. `call_for` gives the code that reads another."""
    parts = _split(text)
    if not isinstance(number, int) or not 1 <= number <= len(parts):
        raise ActionFailed(f"{whose}'s text has {len(parts)} part(s), numbered from 1.")
    part = parts[number - 1]
    context.journal.found += filter(str.strip, part.splitlines())
    onward = f"; {call_for(number + 1)} goes on" if number < len(parts) else ""
    return f"{part}\n\n(Part {number} of {len(parts)}{onward}.)" if len(parts) > 1 else part


def _split(text: str) -> list[str]:
    parts, start = [], 0
    while start < len(text):
        end = start + PART_SIZE
        if end < len(text):
            breaks = (text.rfind(separator, start + PART_SIZE // 2, end) for separator in ("\n\n", "\n", " "))
            end = next((position for position in breaks if position > 0), end)
        parts.append(text[start:end].strip())
        start = end
    return parts
