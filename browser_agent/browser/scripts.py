"""The page scripts in js/, assembled for injection."""

import json
from functools import cache
from importlib.resources import files

WORLD = "browser-agent"
"""Our scripts run in an isolated world, where a page can neither see nor replace them."""

TOOLKIT = "dom activity passing controls reach observe find forms scroll search read popups"


@cache
def _source(name: str) -> str:
    return (files(__package__) / "js" / f"{name}.js").read_text(encoding="utf-8")


@cache
def toolkit() -> str:
    """Defines `agent` in the isolated world, once. The files share one scope."""
    body = "\n".join(map(_source, TOOLKIT.split()))
    start = '"use strict"; if (globalThis.agent?.idOf) return; const agent = (globalThis.agent = {});'
    return f"(() => {{ {start}\n{body}}})()"


def in_page_world(name: str, *numbers: int) -> str:
    return f"({_source(name)})(...{json.dumps(numbers)})"
