"""A model's reply, split into its thought and its code."""

import ast
import re
import textwrap
from dataclasses import dataclass, field

from browser_agent.results import Usage

FENCE = re.compile(r"```(?:python3?|py|tool_code)?[ \t]*\n", re.IGNORECASE)
TAG = re.compile(r"<code>", re.IGNORECASE)
CLOSING = re.compile(r"```[ \t]*$|</code>", re.MULTILINE)
OTHER_BLOCK = re.compile(
    r"^```(?!python|py\b|tool_code)\w+[ \t]*\n.*?^```[ \t]*$", re.DOTALL | re.MULTILINE | re.IGNORECASE
)
FORMAT = "Reply with a short thought and one ```python block; to finish, call final_answer(...) in it."


@dataclass
class Reply:
    text: str
    cut_off: bool = False
    usage: Usage = field(default_factory=Usage)
    saved: bool = False
    pause: float = 0
    """See RecordedStep."""


@dataclass
class Action:
    thought: str
    code: str = ""
    problem: str | None = None
    more_blocks: bool = False

    @property
    def as_reply(self) -> str:
        return f"{self.thought}\n```python\n{self.code}\n```".strip() if self.code else self.thought or "(empty)"


def parse_reply(reply: Reply) -> Action:
    """No stop sequence is ever sent, as some models reject them, so whatever follows the first block is dropped."""
    text = _without_reasoning(reply.text.replace("\r\n", "\n"))
    # A block of JSON or text in the thought is blanked, so that its closing fence is not taken for an opening one.
    searchable = OTHER_BLOCK.sub(lambda block: " " * len(block[0]), text)
    opening = FENCE.search(searchable) or TAG.search(searchable)
    thought = (
        text[: opening.start() if opening else None].strip().removeprefix("Thought:").removesuffix("Code:").strip()
    )
    ends = [closing.start() for closing in CLOSING.finditer(text, opening.end())] if opening else []
    # Even a whole block may be a draft, if the reply had more to say.
    if opening and ends and not reply.cut_off:
        # A fence inside a string is not the end of the block.
        end = next((end for end in ends if _compiles(text[opening.end() : end])), ends[0])
        if code := _dedent(text[opening.end() : end]):
            return Action(thought, code, more_blocks=bool(re.search(r"```py", text[end + 3 :])))
    if reply.cut_off or (opening and not ends):
        return Action(thought, problem=f"Your reply was cut off, so nothing was run. Be briefer. {FORMAT}")
    return Action(thought, problem=f"Your reply {'had no code' if text.strip() else 'was empty'}. {FORMAT}")


def _without_reasoning(text: str) -> str:
    reasoning, has_end, rest = text.partition("</think>")
    # Some chat templates supply the opening tag themselves. A closing tag inside a block of code is not one.
    is_in_code = reasoning.count("```") % 2
    return rest if text.lstrip().startswith("<think>") or (has_end and not is_in_code) else text


def _dedent(code: str) -> str:
    return textwrap.dedent(code).strip()


def _compiles(code: str) -> bool:
    try:
        ast.parse(_dedent(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
