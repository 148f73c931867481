"""`read_table`: what follows once rows have been read, from a page or from a file."""

import hashlib
from dataclasses import replace
from typing import Any

from browser_agent.browser import events
from browser_agent.browser.actions.pointer import Spot
from browser_agent.browser.context import RunContext
from browser_agent.browser.dom.element import Element
from browser_agent.browser.files.file_reading import as_action, tell_remarks
from browser_agent.browser.page.observing import keep_whole_text
from browser_agent.browser.run_files import RunFile
from browser_agent.browser.session import Browser
from browser_agent.browser.tables.reading import read_from_page
from browser_agent.core.text import counted, without_self_changing
from browser_agent.data.reading import table_in
from browser_agent.data.table import Table, unique_names

ROWS_RECORDED = 100
"""A replay compares so many word for word, and the rest by their digest."""


def from_page(browser: Browser, target: Element | Spot | str | None, links: bool) -> list[dict[str, Any]]:
    context, step_ends = browser.context, browser.context.clock.step_ends
    table = read_from_page(browser, target, links)
    keep_whole_text(browser, browser.tab)
    return _handed_over(context, table, [browser.tab.url], step_ends)


def from_file(browser: Browser, file: RunFile, sheet: str | None) -> list[dict[str, Any]]:
    context, encoding = browser.context, browser.settings.encoding
    table = as_action(context, lambda: table_in(file.path, encoding, None if sheet is None else str(sheet)))
    return _handed_over(context, table, file.sources, context.clock.step_ends)


def _handed_over(context: RunContext, read: Table, sources: list[str], step_ends: float) -> list[dict[str, Any]]:
    """`step_ends` is from before the reading, since scrolling through a grid renews the clock as it goes."""
    table = Table(unique_names(context.secrets.redact(read.columns)), context.secrets.redact(read.rows))
    lines = [" | ".join(map(str, row)) for row in table.rows]
    known = len(context.rows_read)
    context.rows_read.update(map(hash, lines))
    if len(context.rows_read) > known:
        context.clock.renew()
    else:
        context.clock.step_ends = step_ends
    context.journal.found += _as_replays_compare(table.columns, lines)
    if context.keeps_text:
        context.journal.tables += [(source, table) for source in sources]
    tell_remarks(context, [*read.remarks, *filter(None, [read.shortfall])])
    context.journal.add(events.RowsRead(" | ".join(table.columns), len(table.rows), read.paging))
    context.witness.read_rows(replace(read, columns=table.columns))
    return table.as_dicts()


def _as_replays_compare(columns: list[str], lines: list[str]) -> list[str]:
    first, rest = lines[:ROWS_RECORDED], lines[ROWS_RECORDED:]
    digest = hashlib.sha256(without_self_changing("\n".join(rest)).encode("utf-8", "replace")).hexdigest()[:8]
    ending = f"{counted(len(rest), 'more row')}, with the digest {digest}" if rest else "no more rows"
    return [" | ".join(columns), *first, f"({counted(len(first), 'row')}, and {ending})"]
