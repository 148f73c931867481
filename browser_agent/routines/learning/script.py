"""A run as a routine to be kept in a file."""

import ast
from dataclasses import dataclass

from browser_agent.routines.file import Routine, called_name, is_check
from browser_agent.routines.learning.answers import value_of
from browser_agent.routines.learning.lesson import Lesson
from browser_agent.routines.learning.lines import Line, call_to, names_in

TYPED_ANSWER = "The model typed its answer out instead of computing it from the page, so the routine returns null."
UNUSED_INPUT = "No step uses the input {name}, so the routine refuses any other value. Use {name}, or delete this line."


@dataclass
class Script:
    source: str
    warnings: list[str]


def as_routine(lesson: Lesson) -> Script:
    ending, is_computed = lesson.statements[-1], lesson.has_computed_answer
    wanted = [each for each in lesson.acting if each is not ending or each.deeds]
    lines = lesson.lines_of(lesson.needed_for([*wanted, ending] if is_computed else wanted), {})
    for line in lines:
        _keep_answer(line.node, is_computed)
    if not is_computed:
        lines.append(Line(call_to("final_answer", ast.Constant(None)), [TYPED_ANSWER]))
    imports = {line.source: line for line in lines if isinstance(line.node, ast.Import)}
    lines = [*imports.values(), *_pins(lesson, lines), *(line for line in lines if line.source not in imports)]
    source = lesson.source_of(lines)
    routine = Routine(source)
    numbered = zip(lines, routine.statements[routine.first_position :], strict=True)
    caveats = [f"Line {node.lineno}: {caveat}" for line, node in numbered for caveat in dict.fromkeys(line.caveats)]
    return Script(source, lesson.secrets.redact([*caveats, *_about_names(lesson, routine)]))


def _keep_answer(node: ast.stmt, is_computed: bool) -> None:
    """Evidence is typed out too."""
    for call in (inner for inner in ast.walk(node) if isinstance(inner, ast.Call)):
        if called_name(call) == "final_answer":
            call.args, call.keywords = [value_of(call) if is_computed else ast.Constant(None)], []


def _pins(lesson: Lesson, lines: list[Line]) -> list[Line]:
    """Steps that ignore an input would do the learnt job again, whatever they were asked for."""
    used = {name for line in lines if not is_check(line.node) for name in names_in(line.node)}
    return [
        Line(
            ast.Assert(ast.Compare(ast.Name(name), [ast.Eq()], [ast.Constant(value)])), [UNUSED_INPUT.format(name=name)]
        )
        for name, value in lesson.namer.templates.inputs.items()
        if name not in used
    ]


def _about_names(lesson: Lesson, routine: Routine) -> list[str]:
    templates = lesson.namer.templates
    alike = {name: templates.input_named(value) or name for name, value in templates.inputs.items()}
    foreign = [name for name in routine.unknown_names() if name not in templates.inputs]
    return [
        *(
            f"The inputs {a} and {b} had the same value. Check which one each line uses."
            for b, a in alike.items()
            if a != b
        ),
        *(f"The routine uses {name}, which it does not define." for name in foreign),
    ]
