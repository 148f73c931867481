"""The numbered list of the controls in view."""

from browser_agent.browser.cdp.devtools import Json
from browser_agent.browser.dom.element import LONGEST_ROW, Element
from browser_agent.browser.dom.geometry import Box, View
from browser_agent.browser.session import Browser
from browser_agent.core.text import one_line

CONTROLS_LIMIT, CONTROLS_LIMIT_BEFORE = 3400, 2400
OPTIONS_SHOWN, LONGEST_OPTION = 12, 30
# These can be clicked by the words or at the place that the screenshot shows, so they give way first.
DISPENSABLE = ("link", "clickable", "shape")


def list_controls(browser: Browser, controls: list[tuple[View, Json]]) -> str:
    elements = [Element.described(view.frame, control) for view, control in controls]
    lines = [_line(browser, element, *seen) for element, seen in zip(elements, controls, strict=True)]
    by_need = sorted(range(len(lines)), key=lambda index: controls[index][1]["shownRole"] in DISPENSABLE)
    kept, size = [], 0
    for index in by_need:
        size += len(lines[index]) + len("[999] \n")
        if size > (CONTROLS_LIMIT if browser.context.rules.names_as_seen else CONTROLS_LIMIT_BEFORE):
            break
        kept.append(index)
    kept.sort()
    numbers = browser.refs.number([elements[index] for index in kept])
    listed = [f"[{number}] {lines[index]}" for number, index in zip(numbers, kept, strict=True)]
    if left_out := len(lines) - len(kept):
        listed.append(f"({left_out} more in view; click them by their text)")
    return "\n".join(listed)


def _line(browser: Browser, element: Element, view: View, control: Json) -> str:
    words = [control["shownRole"] + str(element).removeprefix(element.role)]
    if control["shownRole"] == "code editor":
        words.append("(its .value is the whole text)")
    if control["icon"]:
        words.append(f"(icon: {one_line(control['icon'], LONGEST_ROW)})")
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
        if len(set(shown)) < len(set(options[:OPTIONS_SHOWN])):  # They differ only at their ends.
            shown = [
                f"…{option[-LONGEST_OPTION:]}" if len(option) > LONGEST_OPTION else option
                for option in options[:OPTIONS_SHOWN]
            ]
        words.append(f"({' | '.join(shown)}{more})")
    words += [one_line(state, 100) for state in control["states"]]
    if control["focused"]:
        words.append("focused")
    return " ".join(words)
