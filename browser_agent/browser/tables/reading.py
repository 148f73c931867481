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
from browser_agent.browser.tables.known_lists import LastList, lists_read
from browser_agent.browser.tables.layout import laid_out
from browser_agent.browser.tables.limits import MOST_CHARACTERS, check_size
from browser_agent.browser.tables.sweeping import Sweep
from browser_agent.core.text import one_line
from browser_agent.data.reading import table_of_text
from browser_agent.data.table import Table
from browser_agent.errors import ActionFailed, NotFound, SetupError

PLAIN_TEXT_TYPES = ("text/plain", "application/json")


def read_from_page(browser: Browser, target: Element | Spot | str | None, links: bool) -> Table:
    """The cells are not redacted."""
    ready(browser)
    still_loading = wait_while_bare(browser)
    if pdf.is_open_in(ready(browser).main):
        raise ActionFailed("This is a PDF, which marks no tables. Use read_page() for its text.")
    if browser.tab.main.call("contentType") in PLAIN_TEXT_TYPES:
        return _from_plain_text(browser)
    known, path = lists_read(browser)
    try:
        chosen, remarks = choose(browser, target, known.by_path.get(path))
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
    if has_columns:
        table = headed.table_of(laid_out(rows, facts["collapsed"]), links, redact)
    else:
        pattern = facts["pattern"]
        table = cards.table_of(rows, links, known.by_item[pattern["item"]] if pattern else [])
        if pattern:
            known.by_path[path] = LastList(pattern, chosen.prominence if target is None else 0)
    table.remarks = [*remarks, *table.remarks]
    if mark := chosen.reader("footnoteMark"):
        table.remarks.append(f'Marks of footnotes, such as "{one_line(redact(mark), 30)}", are left out.')
    table.has_header = has_columns
    if sweep.shortfall:
        table.shortfall = f"These {len(table.rows):,} rows may not be the whole table: {sweep.shortfall}."
    else:
        _note_the_rest(table, chosen.reader("pager"), chosen.reader("declaredRows"), rows)
    if still_loading:
        browser.context.journal.add(events.ReadWhileLoading())
    return table


def _note_the_rest(table: Table, pager: Json, declared: int, rows: list[Row]) -> None:
    read = len(table.rows)
    others = len(rows) - read
    if pager["total"] and re.sub(r"\D", "", pager["total"]) == str(read):
        return
    if pager["next"] is not None:
        total = f", with {pager['total']} rows in all" if pager["total"] else ""
        onward = f': see "{pager["next"]}"' if pager["next"] else ""
        table.paging = f"The table has more pages{total}{onward}."
    elif pager["total"]:
        table.paging = f"This is the last page of a table of {pager['total']} rows."
    # The count should include the header, but not every page knows that.
    elif declared > 0 and not read <= declared <= len(rows):
        table.shortfall = f"The page gives the table {declared - others:,} rows, but {read:,} could be read."


def _from_plain_text(browser: Browser) -> Table:
    """A CSV or JSON file that the site has Chrome show, and not download."""
    text = browser.tab.main.call_in("table_calls", "plainText", MOST_CHARACTERS + 1)
    check_size(0, 0, len(text))
    try:
        return browser.context.clock.call(lambda: table_of_text(text, "This page"))
    except SetupError as error:
        raise ActionFailed(str(error)) from error
