"""`read_page`: a page's main text as Markdown, a part at a time."""

import re
from functools import lru_cache

from browser_agent.browser import events
from browser_agent.browser.cdp.tab import Frame
from browser_agent.browser.dom.geometry import call_each, views
from browser_agent.browser.page import pdf
from browser_agent.browser.page.content.editors import fetch_editors
from browser_agent.browser.page.content.parts import part_of
from browser_agent.browser.page.observing import WHOLE_TEXT_LIMIT, keep_whole_text
from browser_agent.browser.page.settling import ready, wait_while_bare
from browser_agent.browser.session import Browser
from browser_agent.browser.wording import line_for
from browser_agent.errors import ActionFailed

CODE_BLOCK = re.compile(r"(^```\n.*?\n```$)", re.MULTILINE | re.DOTALL)


def read_page(browser: Browser, part: int) -> str:
    ready(browser)
    still_loading = wait_while_bare(browser)
    tab = ready(browser)
    if pdf.is_open_in(tab.main):
        text = _pdf_text(tab.main)
    else:
        shown = views(tab)
        fetch_editors(shown)
        keeps_code = browser.context.rules.reads_what_fields_hold
        each = list(call_each(shown, "mainHtml", WHOLE_TEXT_LIMIT, browser.context.rules.reads_links_in_drawings))
        if any(len(html.encode("utf-16-le", "replace")) // 2 >= WHOLE_TEXT_LIMIT for _, html in each):
            browser.context.journal.add(events.PageTooLong(WHOLE_TEXT_LIMIT))
        html = "".join(f"<div>{html}</div>" for _, html in each)
        text = browser.context.secrets.redact(browser.context.clock.call(lambda: _markdown(html, keeps_code)))
        for frame in pdf.frames_among(shown[1:]):
            try:
                text += f"\n\n{_pdf_text(frame)}"
            except ActionFailed as error:
                text += f"\n\n(The page shows a PDF. {error})"
        keep_whole_text(browser, tab)
    if not text and still_loading:
        raise ActionFailed(f"This page shows no text yet: {still_loading}. Wait, and read it again.")
    if not text:
        raise ActionFailed("This page has no text. Use the screenshot, or look_at() for a picture.")
    wanted = part_of(browser.context, text, part, "This page", lambda number: f"read_page({number})")
    if still_loading:
        browser.context.journal.add(events.ReadWhileLoading())
    undrawn = _undrawn_rows(browser) if browser.context.rules.reads_what_fields_hold else []
    return "\n\n".join([wanted, *(f"({line_for(event, browser.context.secrets)})" for event in undrawn)])


def note_undrawn_rows(browser: Browser) -> None:
    for event in _undrawn_rows(browser):
        browser.context.journal.add(event)


def _undrawn_rows(browser: Browser) -> list[events.RowsLeftOut]:
    """So that the rows in view do not pass for all of them."""
    counted = filter(None, (counts for _, counts in call_each(views(browser.tab), "rowsLeftOut")))
    return [events.RowsLeftOut(drawn, total, browser.context.rules.handles_data) for drawn, total in counted]


def _pdf_text(frame: Frame) -> str:
    return "\n\n".join(f"## PDF page {number}\n\n{page}" for number, page in enumerate(pdf.pages(frame), 1))


@lru_cache(maxsize=1)
def _markdown(html: str, keeps_code: bool) -> str:
    from markdownify import markdownify

    text = markdownify(html, heading_style="ATX", escape_asterisks=False, escape_underscores=False, bullets="-")
    parts = CODE_BLOCK.split(text) if keeps_code else [text]
    return "".join(part if index % 2 else re.sub(r"\n\s*\n", "\n\n", part) for index, part in enumerate(parts)).strip()
