"""Code and diffs as the lines that a report shows."""

from typing import Literal, NamedTuple

from browser_agent.core.text import one_line
from browser_agent.results import Divergence, Step

DiffKind = Literal["heading", "added", "removed", "kept"]
QUOTED = 60


class CodeLine(NamedTuple):
    number: int
    text: str
    diverged: bool


def numbered_lines(step: Step, divergence: Divergence | None) -> list[CodeLine]:
    """A routine's step, numbered as its file was when it ran."""
    at_fault, reason = (
        (divergence.line, divergence.reason) if divergence and divergence.step == step.number else (0, "")
    )
    lines = enumerate(step.code.split("\n"), step.line or 1)
    # The reason quotes its line. Better no mark than a wrong one, where a step's code leaves out lines of the file.
    return [CodeLine(number, text, number == at_fault and one_line(text)[:QUOTED] in reason) for number, text in lines]


def diff_lines(diff: str) -> list[tuple[DiffKind, str]]:
    lines: list[tuple[DiffKind, str]] = []
    in_hunk = False
    for text in diff.removesuffix("\n").split("\n"):
        # Before the first hunk, `---` and `+++` name the file.
        in_hunk = in_hunk or text.startswith("@@")
        if not in_hunk or text.startswith("@@"):
            lines.append(("heading", text))
        else:
            lines.append(("added" if text.startswith("+") else "removed" if text.startswith("-") else "kept", text))
    return lines
