"""`read_table` for a page."""

import re

from browser_agent.browser import events
from browser_agent.browser.actions.pointer import Spot
from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.dom.element import Element
from browser_agent.browser.page import pdf
from browser_agent.browser.page.settling import ready, wait_while_bare
from browser_agent.browser.session import Browser
from browser_agent.browser.tables import cards, headed
from browser_agent.browser.tables.choosing import choose
from browser_agent.browser.tables.drawn import Row
from browser_agent.browser.tables.layout import laid_out
from browser_agent.browser.tables.limits import check_size
from browser_agent.browser.tables.sweeping import Sweep
from browser_agent.data.table import Table
from browser_agent.errors import ActionFailed, NotFound


def read_from_page(browser: Browser, target: Element | Spot | str | None, links: bool) -> Table:
    """The cells are not redacted."""
    ready(browser)
    still_loading = wait_while_bare(browser)
    if pdf.is_open_in(ready(browser).main):
        raise ActionFailed("This is a PDF, which marks no tables. Use read_page() for its text.")
    try:
        chosen, remarks = choose(browser, target)
    except NotFound:
        if still_loading:
            raise ActionFailed(f"This page shows no table yet: {still_loading}. Wait, and read it again.") from None
        raise
    facts = chosen.reader("choose", chosen.index, links)
    check_size(facts["drawn"] - 1, facts["width"])
    has_columns = chosen.kind == "table"
    sweep = Sweep(browser, chosen.reader, facts, has_columns)
    rows = sweep.rows()
    # Before a remark shortens anything.
    redact = browser.context.secrets.redact
    table = (
        headed.table_of(laid_out(rows, facts["collapsed"]), links, redact)
        if has_columns
        else cards.table_of(rows, links)
    )
    table.remarks = [*remarks, *table.remarks]
    if sweep.shortfall:
        table.remarks.append(f"These {len(table.rows):,} rows may not be the whole table: {sweep.shortfall}.")
    elif remark := _on_the_rest(chosen.reader("pager"), chosen.reader("declaredRows"), rows):
        table.remarks.append(remark)
    if still_loading:
        browser.context.journal.add(events.ReadWhileLoading())
    return table


def _on_the_rest(pager: Json, declared: int, rows: list[Row]) -> str | None:
    """Worded alike for each page of a table, so that a loop over them is told once."""
    read, headers = sum(row.part == "body" for row in rows), sum(row.part == "head" for row in rows)
    if pager["total"] and re.sub(r"\D", "", pager["total"]) == str(read):
        return None
    if pager["next"] is not None:
        total = f", with {pager['total']} rows in all" if pager["total"] else ""
        onward = f': see "{pager["next"]}"' if pager["next"] else ""
        return f"The table has more pages{total}{onward}."
    if pager["total"]:
        return f"This is the last page of a table of {pager['total']} rows."
    # The count should include the header, but not every page knows that.
    if declared > 0 and not read <= declared <= len(rows):
        return f"The page gives the table {declared - headers:,} rows, but {read:,} could be read."
    return None
