"""The numbered list of the controls in view."""

from itertools import accumulate

from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.dom.element import LONGEST_ROW, Element
from browser_agent.browser.dom.geometry import Box, View
from browser_agent.browser.session import Browser
from browser_agent.core.text import one_line

CONTROLS_LIMIT, CONTROLS_LIMIT_BEFORE = 3400, 2400
BELOW_LIMIT = 900
OPTIONS_SHOWN, LONGEST_OPTION = 12, 30
# These can be clicked by the words or at the place that the screenshot shows, so they give way first.
DISPENSABLE = ("link", "clickable", "shape")


def list_controls(browser: Browser, controls: list[tuple[View, Json]]) -> str:
    elements = [Element.described(view.frame, control) for view, control in controls]
    lines = [_line(browser, element, *seen) for element, seen in zip(elements, controls, strict=True)]

    def part(is_below: bool, limit: int, more: str) -> list[tuple[int | None, str]]:
        """Each line with its control's position, as many as fit, and then the count of the others."""
        own = [index for index, (_, control) in enumerate(controls) if control["isBelow"] == is_below]
        by_need = sorted(own, key=lambda index: _is_dispensable(controls[index][1]))
        sizes = accumulate(len(lines[index]) + len("[999] \n") for index in by_need)
        kept = sorted(index for index, size in zip(by_need, sizes, strict=True) if size <= limit)
        rest = [(None, more.format(len(own) - len(kept)))] if len(kept) < len(own) else []
        return [*((index, lines[index]) for index in kept), *rest]

    limit = CONTROLS_LIMIT if browser.context.rules.names_as_seen else CONTROLS_LIMIT_BEFORE
    listed = part(False, limit, "({} more in view; click them by their text)")
    if below := part(True, BELOW_LIMIT, "({} more fields)"):
        listed += [(None, "Also in this form, out of view:"), *below]
    numbers = iter(browser.refs.number([elements[index] for index, _ in listed if index is not None]))
    return "\n".join(line if index is None else f"[{next(numbers)}] {line}" for index, line in listed)


def _is_dispensable(control: Json) -> bool:
    return control["shownRole"] != "button" if control["isBelow"] else control["shownRole"] in DISPENSABLE


def _line(browser: Browser, element: Element, view: View, control: Json) -> str:
    words = [control["shownRole"] + str(element).removeprefix(element.role)]
    if control["shownRole"] == "code editor":
        words.append("(its .value is the whole text)")
    if control["heading"]:
        words.append(f'under "{one_line(control["heading"], LONGEST_ROW)}"')
    if control["place"]:
        x, y, _, _ = view.to_screen(Box(control["place"][0], control["place"][1], 0, 0))
        words.append(f"at {browser.context.units.named(round(x), round(y))}")
    if control["value"] and control["value"] != element.name:
        words.append(f'= "{one_line(control["value"], 80)}"')
    if options := control["options"]:
        more = f" | … {len(options) - OPTIONS_SHOWN} more" if len(options) > OPTIONS_SHOWN else ""
        shown = [one_line(option, LONGEST_OPTION) for option in options[:OPTIONS_SHOWN]]
        differ_at_their_ends = len(set(shown)) < len(set(options[:OPTIONS_SHOWN]))
        if differ_at_their_ends and browser.context.rules.names_as_seen:
            shown = [
                f"…{option[-LONGEST_OPTION:]}" if len(option) > LONGEST_OPTION else option
                for option in options[:OPTIONS_SHOWN]
            ]
        words.append(f"({' | '.join(shown)}{more})")
    words += [one_line(state, 100) for state in control["states"]]
    if control["focused"]:
        words.append("focused")
    return " ".join(words)
