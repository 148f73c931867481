"""What a model may not do while it heals a routine. Each raises `ActionFailed` before the action."""

import ast
from collections.abc import Collection
from urllib.parse import urlsplit

from browser_agent.errors import ActionFailed
from browser_agent.routines.deeds import VALUES, Deed
from browser_agent.routines.inputs import Inputs
from browser_agent.routines.learning.targets import SEPARATOR
from browser_agent.routines.learning.templates import Templates
from browser_agent.routines.page_words import says, words_in


def refuse_repeat(deed: Deed, recent: list[Deed], earlier: list[Deed]) -> None:
    """An `earlier` submit is repeated only by sending the same values; a `recent` one by sending its form at all."""
    for other in (other for other in [*recent, *earlier] if other.went_through):
        is_reloaded = deed.verb == "refresh" and deed.before.document == other.after.document
        is_resent = is_reloaded and any(each.sends and each.is_for_tab and each.status < 300 for each in other.requests)
        has_same_values = deed.submission.values == other.submission.values
        if is_resent or (_sends_the_same_form(deed, other) and (other in recent or has_same_values)):
            raise ActionFailed("That was already sent to the site, and went through. It must not be sent again.")


def _sends_the_same_form(deed: Deed, other: Deed) -> bool:
    if deed.submission.submits:
        return deed.submission.form == other.submission.form
    if not deed.may_submit or urlsplit(deed.before.url).path != urlsplit(other.before.url).path:
        return False
    if deed.is_enter:  # With no form, nothing tells what the key would send.
        return not other.submission.form
    return bool(deed.aim and other.aim and deed.aim.name == other.aim.name) or (
        other.is_enter and deed.is_on_button and deed.submission.values == other.submission.values
    )


def refuse_look_alike(deed: Deed, target: ast.expr | None, inputs: Inputs) -> None:
    """`target` is the one that was not found."""
    labels = [*target.args, *(each.value for each in target.keywords)] if isinstance(target, ast.Call) else [target]
    labels += [value for each in labels if isinstance(each, ast.Dict) for value in each.values]
    wanted = [inputs[each.id] for each in labels if isinstance(each, ast.Name) and each.id in inputs]
    found = deed.aim.lasting if deed.aim else None
    for value in wanted:
        for words in (found.label, found.row) if found else ():
            rest = words[len(value) :] if words.casefold().startswith(value.casefold()) else ""
            if words_in(rest) and not SEPARATOR.match(rest):
                raise ActionFailed(f'"{words}" is not "{value}". If that is not on the site, give_up.')


def refuse_new_value(deed: Deed, templates: Templates, known: Collection[str], filled_in: list[Deed]) -> None:
    """`known` are the texts that the stopped lines hold. `filled_in` is what the routine has entered on this page."""
    if deed.verb not in VALUES:
        return
    value = deed.entered
    if any(
        other.aim and deed.aim and other.aim.name == deed.aim.name and other.entered != value for other in filled_in
    ):
        raise ActionFailed("The routine has filled this field in, and its value must stay.")
    is_given = value in known or templates.input_named(value) or templates.is_in_task(value) or "{{" in value
    is_asked_for = says(deed.before.text, value)  # "Type DELETE to confirm".
    if not (is_given or is_asked_for) and deed.verb == "write" and value:
        raise ActionFailed(f'"{value}" comes from neither the task nor the routine. If the site needs it, give_up.')
