"""What a typed answer rests on: its parts that stood on a page."""

import re
from collections.abc import Iterator
from typing import Any

from browser_agent.routines.deeds import Statement
from browser_agent.routines.learning.templates import Templates
from browser_agent.routines.page_words import FILLERS, SOME_NUMBER, claims_in


def texts_after(statement: Statement) -> list[str]:
    """All that the page showed once the statement had run."""
    glances = [*(deed.after for deed in statement.deeds[-1:]), *filter(None, [statement.seen_after])]
    return [f"{glance.text}\n{glance.shown}" for glance in glances[-1:]]


def parts_on_pages(answer: Any, statements: list[Statement], templates: Templates) -> dict[Statement, list[str]]:
    """Each stretch of a typed answer that stood on a page, with the last statement after which it stood there."""
    latest = {f" {' '.join(claims_in(text))} ": each for each in statements for text in texts_after(each)}
    pages = sorted(latest, key=lambda page: -statements.index(latest[page]))
    parts: dict[Statement, list[str]] = {}
    for leaf in dict.fromkeys(leaves_of(answer)):
        for part, page in _stretches(leaf, pages, templates):
            parts.setdefault(latest[page], []).append(part.replace("_", " "))
    return {statement: list(dict.fromkeys(own)) for statement, own in parts.items()}


def leaves_of(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves_of(item)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def _stretches(leaf: str, pages: list[str], templates: Templates) -> Iterator[tuple[str, str]]:
    words, start = claims_in(leaf), 0
    if whole := next((page for page in pages if f" {' '.join(words)} " in page), None):
        yield " ".join(words), whole
        return
    while start < len(words):
        end, holding = start, pages
        while end < len(words) and (
            longer := [page for page in holding if f" {' '.join(words[start : end + 1])} " in page]
        ):
            end, holding = end + 1, longer
        stretch = words[start:end]
        if not stretch:
            yield from _same_number(words[start], pages)
        elif any(word not in FILLERS and not templates.is_in_task(word) for word in stretch):
            yield " ".join(stretch), holding[0]
        start = max(end, start + 1)


def _same_number(word: str, pages: list[str]) -> Iterator[tuple[str, str]]:
    """1250.5 stood on the page as 1,250.50."""
    if re.fullmatch(r"\d+(\.\d+)?", word):
        for page in pages:
            for shown in re.findall(rf"(?<= ){SOME_NUMBER}(?= )", page):
                readings = (shown.replace(",", ""), shown.replace(".", "").replace(",", "."))
                if any(reading.count(".") < 2 and float(reading) == float(word) for reading in readings):
                    yield shown, page
                    return
