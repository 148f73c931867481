"""Going to pages, back again, and between tabs."""

import re
from contextlib import suppress
from urllib.parse import urljoin

from browser_agent.browser import events
from browser_agent.browser.actions import dialogs
from browser_agent.browser.cdp.devtools import BrowserLost
from browser_agent.browser.cdp.tab import DialogOpen, PageChanged, Tab
from browser_agent.browser.page.settling import ready, settle
from browser_agent.browser.session import Browser
from browser_agent.browser.wording import line_for
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed
from browser_agent.safety.logins import split_login
from browser_agent.safety.policy import HostPolicy, with_scheme

# A download, a 204 answer or a declined "leave this page?" all end a navigation this way.
NOT_A_PAGE = "net::ERR_ABORTED"
PROXY_FAULT = re.compile("PROXY|TUNNEL|SOCKS|AUTH")


def go_to(browser: Browser, address: str) -> None:
    is_relative = browser.in_use and address.startswith(("/", "./", "../", "#", "?"))
    url = urljoin(browser.tab.url, address) if is_relative else with_scheme(address)
    if url != "about:blank" and (refusal := refusal_to_open(url, browser.context.policy)):
        raise ActionFailed(f"Cannot open {one_line(url, 150)}: {refusal}.")
    context = browser.context
    if context.rules.keeps_logins_apart and split_login(url)[1]:
        url = context.logins.take_from(url, context.secrets)
    if context.logins.written:
        browser.connection.interception.update()
    tab = _leaving(browser)
    with suppress(DialogOpen):
        try:
            reply = tab.send("Page.navigate", url=url)
        except PageChanged as error:
            raise ActionFailed(f"Cannot open {one_line(url, 150)}: {error.__cause__}.") from error
        if (problem := reply.get("errorText")) and problem != NOT_A_PAGE and "HTTP_RESPONSE_CODE" not in problem:
            settle(browser)
            cause = _why_blocked(browser, reply.get("loaderId")) or _explained(browser, url, problem)
            raise ActionFailed(f"Could not load {one_line(url, 150)}: {cause}")
        if reply.get("isDownload"):
            tab.expect_more()


def _explained(browser: Browser, url: str, problem: str) -> str:
    cause = problem.removeprefix("net::")
    if cause == "ERR_CERT_AUTHORITY_INVALID":
        return f"{cause}. If a private authority signed its certificate, the user has to pass --ca-cert."
    return f"{cause}{browser.context.route.through(url) if PROXY_FAULT.search(cause) else ''}."


def _why_blocked(browser: Browser, navigation: str | None) -> str | None:
    """The error will say that this navigation failed, so its events leave the journal. Those of other requests stay."""

    def is_own(event: events.Event) -> bool:
        return (
            isinstance(event, events.RequestFailure) and event.navigation is not None and event.navigation == navigation
        )

    blocked = [event for event in browser.context.journal.withdraw(is_own) if isinstance(event, events.Blocked)]
    return line_for(blocked[0], browser.context.secrets) if blocked else None


def open_start_page(browser: Browser, url: str) -> None:
    try:
        if browser.in_use and browser.context.rules.starts_past_dialogs and browser.tab.dialog:
            dialogs.answer(browser, "", accept=False)  # An earlier task left it open.
        go_to(browser, url)
    except BrowserLost:  # A warm Chrome can die between two runs.
        browser.replace_if_lost()
        go_to(browser, url)


def go_back(browser: Browser) -> None:
    tab = _leaving(browser)
    history = tab.send("Page.getNavigationHistory")
    earlier = [entry for entry in history["entries"][: history["currentIndex"]] if entry["url"].startswith("http")]
    if earlier:
        tab.expect_more()
        with suppress(DialogOpen):
            tab.send("Page.navigateToHistoryEntry", entryId=earlier[-1]["id"])
    elif tab.opener in browser.connection.tabs.open:
        browser.connection.send("Target.closeTarget", targetId=tab.id)
        while browser.tab is tab:
            browser.context.clock.sleep(0.01)
    else:
        raise ActionFailed("There is no earlier page to go back to.")


def refresh(browser: Browser) -> None:
    tab = _leaving(browser)
    tab.expect_more()
    with suppress(DialogOpen):
        tab.send("Page.reload")


def switch_to(browser: Browser, tab: Tab) -> None:
    browser.begin_action(should_change_page=False)
    browser.connection.tabs.switch(tab)


def _leaving(browser: Browser) -> Tab:
    tab = ready(browser)
    if not tab.loader:
        # Navigating a new tab before its renderer has taken our set-up commands can crash it.
        tab.send("Runtime.getIsolateId")
    browser.begin_action()
    browser.last_target = None
    return tab


def refusal_to_open(url: str, policy: HostPolicy) -> str | None:
    return policy.refusal(url) if url.lower().startswith("http") else "only http and https addresses can be opened"
