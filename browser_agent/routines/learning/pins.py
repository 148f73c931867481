"""Assertions for inputs that a learnt routine would not follow. Without them it would do the learnt job again."""

import ast
from collections.abc import Iterator

from browser_agent.core.text import name_key
from browser_agent.routines.file import called_name, is_check
from browser_agent.routines.learning.lines import Line, names_in
from browser_agent.routines.learning.templates import SHORTEST_PART, Templates
from browser_agent.routines.page_words import words_in

REMEDY = "so the routine refuses any other value. Use {name} there, or delete this line."


def pins_for(lines: list[Line], templates: Templates) -> Iterator[Line]:
    steps = [line.node for line in lines if not is_check(line.node)]
    for name, value in templates.inputs.items():
        first = templates.input_named(value) or name
        if reason := _why_not_followed(name, value, steps, templates):
            same: ast.expr = ast.Constant(value)
            if first != name and not any(name in names_in(node) for node in steps):
                reason, same = (
                    f"The inputs {first} and {name} had one value, and could not be told apart",
                    ast.Name(first),
                )
            test = ast.Compare(ast.Name(name), [ast.Eq()], [same])
            yield Line(ast.Assert(test), [f"{reason}, {REMEDY.format(name=name)}"])


def _why_not_followed(name: str, value: str, steps: list[ast.stmt], templates: Templates) -> str | None:
    if not any(name in names_in(node) for node in steps):
        return f"No step uses the input {name}"
    for node in steps:
        if isinstance(node, ast.Assign) and name in map(ast.unparse, node.targets) and name not in names_in(node.value):
            return f"A step gives the input {name} a value of its own"
        for call in (inner for inner in ast.walk(node) if isinstance(inner, ast.Call)):
            text = call.args[0].value if call.args and isinstance(call.args[0], ast.Constant) else None
            if (
                isinstance(text, str)
                and not templates.is_in_task(text)
                and _is_made_from(text, value, called_name(call))
            ):
                return f'"{text}" looks made from the input {name}'
    return None


def _is_made_from(text: str, value: str, used_by: str | None) -> bool:
    if used_by == "write":
        return len(name_key(value)) >= SHORTEST_PART and name_key(text) == name_key(value) and "{{" not in text
    wanted = " ".join(words_in(value))
    is_distinct = len(wanted) >= SHORTEST_PART or (wanted.isdigit() and "nth-" not in text)
    # In a selector, only an id or an attribute's value can be a record's.
    place = (
        text.partition("//")[2].partition("/")[2] or text
        if used_by == "go_to"
        else text.replace("=", "#").partition("#")[2]
    )
    return (
        used_by in ("S", "go_to")
        and is_distinct
        and f" {wanted} " in f" {' '.join(words_in(place))} ".replace(" -", " ")
    )
