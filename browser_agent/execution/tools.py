"""The user's own tools, as plain functions with a line for the prompt."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from browser_agent.errors import SetupError


@dataclass(frozen=True)
class UserTool:
    name: str
    description: str
    function: Callable[..., Any]
    names: tuple[str, ...]
    """Its own and its parameters'."""

    @classmethod
    def of(cls, tool: Any) -> "UserTool":
        if hasattr(tool, "to_code_prompt"):
            return cls(tool.name, tool.to_code_prompt(), tool, (tool.name, *getattr(tool, "inputs", ())))
        name, doc = getattr(tool, "__name__", ""), inspect.getdoc(tool)
        if not callable(tool) or not name.isidentifier() or not doc:
            raise SetupError(
                f"The tool {name or tool!r} must be a smolagents Tool, or a named function with a docstring."
            )
        body = "\n    ".join(f'"""{doc}"""'.splitlines())
        signature = inspect.signature(tool)
        return cls(name, f"def {name}{signature}:\n    {body}", tool, (name, *signature.parameters))
