"""Text shaped for a one-line message or a capped observation."""

from pydantic import ValidationError


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… [{len(text) - limit:,} more characters]"


def one_line(text: object, limit: int = 300) -> str:
    line = " ".join(str(text).split())
    return line if len(line) <= limit else f"{line[:limit]}…"


def well_formed(text: str) -> str:
    """Replace lone surrogates, which pages and models can produce and UTF-8 cannot hold."""
    return text.encode("utf-8", "replace").decode()


def describe_invalid(error: ValidationError) -> str:
    problems = [(".".join(map(str, e["loc"])), e["msg"].removeprefix("Value error, ")) for e in error.errors()]
    return "; ".join(f"{place}: {problem}" if place else problem for place, problem in problems[:5])
