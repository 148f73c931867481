"""`write`, for a code editor. It draws its own text, and takes the keys in a field that cannot be seen."""

from browser_agent.browser import events
from browser_agent.browser.actions import keyboard
from browser_agent.browser.dom.element import Element
from browser_agent.browser.page.aiming import aim_at, mark
from browser_agent.browser.page.content.editors import Editor
from browser_agent.browser.session import Browser
from browser_agent.core.difference import contrasted
from browser_agent.core.text import counted
from browser_agent.errors import ActionFailed

# Monaco takes a paste in its own time.
PATIENCE_SECONDS, POLL_SECONDS = 1.5, 0.05


def write_in_editor(browser: Browser, text: str, field: Element, editor: Editor, replace: bool) -> None:
    context = browser.context
    value = context.secrets.fill(text, field.frame.origin)
    mark(browser, aim_at(browser, field).box, "write")
    before = editor.text_unredacted()
    browser.begin_action(should_change_page=value != before)
    if not field.frame.call("focusEditor", editor.id):
        raise ActionFailed(f"The {field} does not take the focus. It may be read-only.")
    if replace:
        keyboard.select_all(browser)
    if value:
        field.frame.call("paste", {"text/plain": value})
    elif replace:
        keyboard.delete_selection(field.frame.tab)
    give_up = context.clock.elapsed + PATIENCE_SECONDS
    while (held := editor.text_unredacted()) is not None and not (held == value if replace else value in held):
        if context.clock.elapsed > give_up:
            raise ActionFailed(_what_differs(field, text, context.secrets.redact(held), held == before))
        context.clock.sleep(POLL_SECONDS)
    if held is None:
        context.journal.add(events.Did("write in editor", f"the {field}"))
    else:
        context.journal.add(events.Did("write", f"the {field}, which now has {counted(_lines(held), 'line')}"))


def _lines(text: str) -> int:
    return len(text.splitlines())


def _what_differs(field: Element, wanted: str, held: str, is_unchanged: bool) -> str:
    if is_unchanged:
        return f"The {field} did not take the text. It may be read-only."
    expected, seen = contrasted(wanted, held)
    return f"The {field} holds {counted(_lines(held), 'line')}, not what you wrote: {seen} for {expected}."
