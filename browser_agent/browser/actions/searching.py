"""`search_item_ctrl_f`: the browser's own Find, across frames and in PDFs."""

import re
from contextlib import suppress
from itertools import accumulate
from urllib.parse import quote, urldefrag

from browser_agent.browser import events
from browser_agent.browser.actions import navigation
from browser_agent.browser.cdp.downloads.pdfs import pdf_in
from browser_agent.browser.cdp.tab import Frame
from browser_agent.browser.dom.geometry import View, call_each, views
from browser_agent.browser.page import pdf
from browser_agent.browser.page.content.editors import fetch_editors
from browser_agent.browser.page.content.reading import note_undrawn_rows
from browser_agent.browser.page.observing import keep_whole_text
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.core.text import fold, one_line
from browser_agent.errors import ActionFailed, NotFound

WORDS_BEFORE, WORDS_AFTER = 100, 200
MOST_PLACED_BEFORE = 200


def search(browser: Browser, text: str, nth: int) -> str:
    if not text.strip():
        raise ActionFailed("search_item_ctrl_f needs some text to look for.")
    tab = ready(browser)
    if pdf.is_open_in(tab.main):
        return _search_pdf(browser, tab.main, text, nth)
    shown = views(tab)
    editors = fetch_editors(shown)
    for any_spacing in (False, True):
        counts = list(call_each(shown, "countMatches", text, any_spacing))
        matches = _in_page_order([(view, count) for view, count in counts if count])
        if matches:
            break
    for framed_pdf in pdf.frames_among(shown[1:]) if not matches else []:
        with suppress(NotFound):
            return _search_pdf(browser, framed_pdf, text, nth)
    if not matches:
        note_undrawn_rows(browser)
    _check_exists(text, nth, len(matches))
    browser.begin_action(should_change_page=False)
    browser.context.journal.view_moved, browser.last_target = True, None
    frame, number = matches[nth - 1]
    found = frame.call("showMatch", number)
    which = f"{nth} of {len(matches)}"
    for editor in editors:
        if (place := found["inEditor"]) and (editor.frame, editor.id) == (frame, place["id"]):
            editor.show_line(place["line"], place["lines"])
            which += f", in line {place['line'] + 1} of the editor"
    keep_whole_text(browser, tab)
    cover = f' It is under "{one_line(found["cover"], 60)}"; try close_popups().' if found["cover"] else ""
    return _report(browser, text, which, found["before"], found["after"]) + cover


def _in_page_order(counts: list[tuple[View, int]]) -> list[tuple[Frame, int]]:
    """Each frame's matches keep their order, and come where the frame stands among the page's own."""
    placed = []
    for view, count in counts:
        is_mixed = view.frame.parent is None and len(counts) > 1
        placed_at_most = count if view.frame.tab.context.rules.finds_everything else MOST_PLACED_BEFORE
        tops = list(accumulate(view.frame.call("matchTops", placed_at_most), max)) if is_mixed else [view.box.y]
        placed += [(tops[min(number, len(tops) - 1)], view.frame, number) for number in range(count)]
    return [(frame, number) for _, frame, number in sorted(placed, key=lambda match: match[0])]


def _search_pdf(browser: Browser, frame: Frame, text: str, nth: int) -> str:
    # Extraction guesses at the spaces in a PDF, so none is required.
    pattern = re.compile(r"[\s-]*".join(map(re.escape, re.sub(r"\s", "", fold(text)))))
    pages = [" ".join(page.split()) for page in pdf.pages(frame)]
    matches = []
    for number, page in enumerate(pages, 1):
        origins = [index for index, character in enumerate(page) for _ in fold(character)]
        spans = (match.span() for match in pattern.finditer("".join(map(fold, page))))
        matches += [(number, origins[start], origins[end - 1] + 1) for start, end in spans]
    _check_exists(text, nth, len(matches))
    number, start, end = matches[nth - 1]
    page = pages[number - 1]
    # The viewer highlights the first place that has these words, so a later match is given its next words too.
    words = page[start:end] + " ".join(page[end:].split(" ")[: 1 if nth == 1 else 5])
    fragment = f"page={number}:~:text={quote(words, safe='').replace('-', '%2D')}"
    if frame.parent:
        kept = pdf_in(frame).path
        browser.context.journal.add(events.FoundInFramedPdf(frame.url, kept.name if kept else "", number))
    else:
        # It reads its address only as it loads.
        navigation.go_to(browser, f"{urldefrag(frame.url).url}#{fragment}")
        navigation.refresh(browser)
    return _report(browser, text, f"{nth} of {len(matches)}, on PDF page {number}", page[:start], page[start:])


def _check_exists(text: str, nth: int, count: int) -> None:
    if not count:
        raise NotFound(f'"{one_line(text, 80)}" is not in the visible text of this page. Try fewer or other words.')
    if not isinstance(nth, int) or not 1 <= nth <= count:
        raise NotFound(f'"{one_line(text, 80)}" has {count} match(es), numbered from 1; there is no match {nth}.')


def _report(browser: Browser, text: str, which: str, before: str, after: str) -> str:
    redact = browser.context.secrets.redact
    # Redacted as one, since the match may begin inside a secret.
    whole, start = redact(before + after), len(redact(before))
    words = whole[max(0, start - WORDS_BEFORE) : start + len(text) + WORDS_AFTER].strip()
    browser.context.journal.found.append(words)
    return f"Match {which}: …{words}…"
