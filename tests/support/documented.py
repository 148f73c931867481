"""A provider's lines in docs/models.md, aimed at a stand-in."""

import re
import shlex
from pathlib import Path
from urllib.parse import urlsplit

PAGE = Path(__file__).parents[2] / "docs/models.md"


def as_documented(provider, origin, monkeypatch):
    """Sets their variables. Returns their flags as keywords, and the path of their base URL."""
    block = re.search(rf"^### {provider}\n.*?^```sh\n(.*?)^```", PAGE.read_text(), re.MULTILINE | re.DOTALL)[1]
    lines = [shlex.split(line, comments=True) for line in block.splitlines()]
    variables = dict(word.split("=", 1) for line in lines if line[:1] == ["export"] for word in line[1:])
    path = urlsplit(variables.get("OPENAI_BASE_URL", "/v1")).path.rstrip("/")
    for name, value in (variables | {"OPENAI_BASE_URL": origin + path, "ANTHROPIC_API_BASE": origin}).items():
        monkeypatch.setenv(name, value)
    (command,) = (line for line in lines if line[:2] == ["browser-agent", "run"])
    return {flag[2:]: value for flag, value in zip(command[3::2], command[4::2], strict=True)}, path
