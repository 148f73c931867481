"""Answering alert, confirm, prompt and leave-page dialogs."""

from browser_agent.browser import events
from browser_agent.browser.cdp.tab import Dialog
from browser_agent.browser.page.settling import settle
from browser_agent.browser.page.writings import note
from browser_agent.browser.session import Browser
from browser_agent.errors import ActionFailed, NotFound


def open_dialog(browser: Browser, starting_with: str = "") -> Dialog | None:
    if browser.unsettled_action:
        settle(browser)
    dialog = browser.tab.dialog
    return dialog if dialog and dialog.message.lower().startswith(starting_with.lower()) else None


def require_dialog(browser: Browser, starting_with: str = "") -> Dialog:
    if dialog := open_dialog(browser, starting_with):
        return dialog
    if other := browser.tab.dialog:
        raise NotFound(f'The dialog does not start with "{starting_with}". {other}')
    raise NotFound("No JavaScript dialog is open. For a pop-up drawn on the page, click its button or close_popups().")


def type_into_prompt(browser: Browser, text: str) -> None:
    dialog = require_dialog(browser)
    if dialog.kind != "prompt":
        raise ActionFailed(f"This dialog takes no text. {dialog}")
    if browser.context.keeps_text:
        note(browser, text, None)
    dialog.prompt_text = browser.context.secrets.fill(text, dialog.url)


def answer(browser: Browser, starting_with: str, accept: bool) -> None:
    dialog, tab = require_dialog(browser, starting_with), browser.tab
    browser.begin_action()
    reply = tab.devtools.send(
        "Page.handleJavaScriptDialog", dialog.session, accept=accept, promptText=dialog.prompt_text
    )
    browser.context.clock.wait(reply)
    while browser.tab.dialog is dialog:
        browser.context.clock.sleep(0.01)
    browser.context.journal.add(events.DialogAnswered(dialog.message, accept))
