"""What a routine can call beyond the model's own names. `expect` is in checks.py."""

from typing import Any
from urllib.parse import quote

from browser_agent.browser.actions import pointer
from browser_agent.browser.actions.keyboard import KEY_NAMES
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.browser.verbs.entries import VERBS
from browser_agent.browser.verbs.targets import CLICKABLE, Target
from browser_agent.browser.verbs.verb import Verb
from browser_agent.browser.verbs.vocabulary import TARGET_MAKERS
from browser_agent.core.wildcards import ANY, NUMBER
from browser_agent.errors import ActionFailed
from browser_agent.execution.allowed_python import builtin_functions


def tick(browser: Browser, element: Target) -> None:
    """Tick a checkbox, unless it is ticked already."""
    _set(browser, element, True)


def untick(browser: Browser, element: Target) -> None:
    """Clear a checkbox, unless it is clear already."""
    _set(browser, element, False)


def _set(browser: Browser, target: Target, wanted: bool) -> None:
    box = target.element()
    if box.facts["checked"] != wanted:
        pointer.click(browser, lambda: box)
        ready(browser)
        # A page that redraws or drops the box has taken the click.
        if box.document_is_open and box.call("isTicked") == (not wanted):
            raise ActionFailed(f"Expected the {box} to be {'ticked' if wanted else 'clear'}; saw that it is not.")


def url_part(text: object) -> str:
    """Text as it has to be written inside an address."""
    return quote(str(text))


OWN_VERBS = {action.__name__: Verb(action, targets={"element": CLICKABLE}) for action in (tick, untick)}
ALL_VERBS = VERBS | OWN_VERBS
PLAIN_NAMES = {"ANY": ANY, "NUMBER": NUMBER, "url_part": url_part}
RESERVED_NAMES = frozenset(
    {*ALL_VERBS, *TARGET_MAKERS, *KEY_NAMES, *PLAIN_NAMES, "Config", "expect", "final_answer", "give_up", "print"}
)
PYTHONS_NAMES = frozenset(builtin_functions())


def own_names(browser: Browser) -> dict[str, Any]:
    return {name: verb.bound_to(browser) for name, verb in OWN_VERBS.items()} | PLAIN_NAMES
