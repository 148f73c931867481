"""How the page stands between two actions."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.cdp.tab import DialogOpen, PageChanged, Tab
from browser_agent.browser.dom.geometry import call_each, views
from browser_agent.browser.page.observing import WHOLE_TEXT_LIMIT
from browser_agent.browser.session import Browser


class Message(NamedTuple):
    """As js/glance.js describes it."""

    text: str
    tone: str
    is_notice: bool


@dataclass
class Glance:
    url: str = ""
    document: int = 0
    dialog: str | None = None
    messages: list[Message] = field(default_factory=list)
    passed: list[Message] = field(default_factory=list)
    """Those that have come and gone since the last glance, and an open dialog's."""
    forms: list[str] = field(default_factory=list)
    stops: int = 0
    stopped_for: str = ""
    change_count: int = 0
    # The rest is gathered only with `in_detail`.
    text: str = ""
    shown: str = ""
    """What a person sees beyond the text: the title, and what fields hold."""
    headings: list[str] = field(default_factory=list)
    buttons: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    size: int = 0

    @property
    def passed_text(self) -> str:
        return "\n".join(message.text for message in self.passed)


def address_only(browser: Browser) -> Glance:
    if not browser.in_use:
        return Glance()
    tab = browser.tab
    return Glance(
        browser.context.secrets.redact(tab.url), tab.main.document, tab.dialog.message if tab.dialog else None
    )


def take_glance(browser: Browser, in_detail: bool) -> Glance:
    glance = address_only(browser)
    if glance.dialog:
        glance.passed = [Message(glance.dialog, "plain", True)]
    elif glance.url.startswith("http"):
        with suppress(DialogOpen, PageChanged):
            _fill(glance, browser.tab, in_detail)
    return glance


def page_text(tab: Tab) -> str:
    return "\n".join(text for _, text in call_each(views(tab), "wholeText", WHOLE_TEXT_LIMIT))


def table_rows(tab: Tab) -> list[list[str]]:
    return [row for _, rows in call_each(views(tab), "tableRows") for row in rows]


def _fill(glance: Glance, tab: Tab, in_detail: bool) -> None:
    tab.check_usable()
    shown = views(tab)
    frames: list[Json] = [found for _, found in call_each(shown, "glance")]
    glance.messages, glance.passed = (
        [Message(m["text"], m["tone"], m["isNotice"]) for found in frames for m in found[name]]
        for name in ("messages", "passed")
    )
    glance.forms = [form for found in frames for form in found["forms"]]
    glance.stops, glance.change_count = (sum(found[name] for found in frames) for name in ("stops", "changeCount"))
    glance.stopped_for = next((found["stoppedFor"] for found in frames if found["stoppedFor"]), "")
    if in_detail:
        frames = [found for _, found in call_each(shown, "details")]
        glance.headings, glance.buttons, glance.links, values = (
            [item for found in frames for item in found[name]] for name in ("headings", "buttons", "links", "values")
        )
        glance.text, glance.shown = page_text(tab), "\n".join(values)
        glance.rows = table_rows(tab)
        glance.size = sum(found["size"] for found in frames)
