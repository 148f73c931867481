"""What comes of a trace: the words for the model, and the evidence for the result."""

import json
from typing import Any

from browser_agent.answers.tracing.trace import Trace
from browser_agent.core.text import counted, one_line

MOST_NAMED = 8
LONGEST_SAMPLE = 200


def doubt_about(traced: Trace) -> str | None:
    if not (missing := traced.unsupported):
        return None
    lines = [
        f"{one_line(each.pointer, 80)}: {one_line(json.dumps(each.value, ensure_ascii=False), 80)} {each.reason}."
        for each in missing[:MOST_NAMED]
    ]
    more = [f"And {len(missing) - MOST_NAMED:,} more."] if len(missing) > MOST_NAMED else []
    remedy = (
        "Correct them, or answer again unchanged if you computed or reworded them: they are then marked as unsupported."
    )
    return "\n".join([f"what this run read does not support {counted(len(missing), 'value')}.", *lines, *more, remedy])


def as_evidence(traced: Trace) -> list[dict[str, Any]]:
    """Each source that held values, with the words that held the first."""
    return [
        {
            "source": cell.record.document.source,
            "quote": one_line(cell.text, LONGEST_SAMPLE),
            "step": cell.record.document.step,
        }
        for cell, _, _ in traced.samples
    ]
