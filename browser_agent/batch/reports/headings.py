"""Changing whose a finished report says it is. The words are those of the report's own templates."""

import re

from markupsafe import Markup

from browser_agent.core.text import one_line
from browser_agent.storage.report import BatchRow

TITLE = re.compile(rb"<title>Row \d+(?: \([^<]*?\))?: ")
HEADING = re.compile(rb'<p id="row">.*?</p>', re.DOTALL)


def headed_anew(page: bytes, row: BatchRow) -> bytes | None:
    """None if the page has no such heading."""
    title = whose = f"Row {row.number}"
    if row.id is not None:
        title, whose = f"{title} ({one_line(row.id, 40)})", f"{whose}: {row.id}"
    link = Markup('<a href="{0}" title="The summary of {1}">← {1}</a>').format(row.summary_href, row.batch)
    heading = Markup('<p id="row">{} <b>{}</b></p>').format(link, whose)
    page = TITLE.sub(lambda _: Markup("<title>{}: ").format(title).encode(), page, count=1)
    page, found = HEADING.subn(lambda _: heading.encode(), page, count=1)
    return page if found else None
