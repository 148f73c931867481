"""A model's reply, split into its thought and its code."""

import ast
import keyword
import re
import textwrap
from dataclasses import dataclass, field

from browser_agent.core.rules import CURRENT_RULES, Rules
from browser_agent.core.screen import Size
from browser_agent.results import Usage

FENCE = re.compile(r"```(?:python3?|py|tool_code)?[ \t]*\n", re.IGNORECASE)
PYTHON_FENCE = re.compile(r"```(?:python3?|py|tool_code)[ \t]*\n", re.IGNORECASE)
TAG = re.compile(r"<code>", re.IGNORECASE)
CODE_TAGS = re.compile(r"^<code>(?=.*</code>)", re.IGNORECASE | re.MULTILINE | re.DOTALL)
PLAIN_BLOCK = re.compile(r"```[ \t]*\n.*?```[ \t]*$", re.DOTALL | re.MULTILINE)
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
    rules: Rules = CURRENT_RULES
    cost: float | None = None
    refusal: str | None = None
    """The model's own words, or the name of the filter that stopped it."""
    extent: Size | None = None
    """How far its `Point`s count across and down the page. None for pixels."""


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
    searchable = _blanked(OTHER_BLOCK, text)
    opening = _opening(searchable, reply.rules)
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


def names_in_code(reply: Reply) -> set[str]:
    """The words of the reply that are Python's, as against its strings, numbers and comments."""
    code = parse_reply(reply).code
    nodes = ast.walk(ast.parse(code)) if _compiles(code) else ()
    fields = (field for node in nodes if not isinstance(node, ast.Constant) for _, field in ast.iter_fields(node))
    return {"python", *keyword.kwlist, *(field for field in fields if isinstance(field, str))}


def _opening(text: str, rules: Rules) -> re.Match[str] | None:
    first = FENCE.search(text) or TAG.search(text)
    if not (first and rules.prefers_python_block):
        return first
    # A plain fence is a quotation if marked code follows it. Marks inside the quotation do not count.
    unquoted = text if PYTHON_FENCE.match(text, first.start()) else _blanked(PLAIN_BLOCK, text, count=1)
    marked = PYTHON_FENCE.search(unquoted) or CODE_TAGS.search(unquoted)
    return marked or first


def _blanked(blocks: re.Pattern[str], text: str, count: int = 0) -> str:
    return blocks.sub(lambda block: " " * len(block[0]), text, count)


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
