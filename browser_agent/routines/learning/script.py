"""A run as a routine to be kept in a file."""

import ast
import re
from dataclasses import dataclass

from browser_agent.routines.deeds import Statement
from browser_agent.routines.file import Routine, called_name
from browser_agent.routines.learning.answers import Origins, value_of
from browser_agent.routines.learning.lesson import Lesson
from browser_agent.routines.learning.lines import Line, call_to
from browser_agent.routines.learning.pins import pins_for
from browser_agent.routines.learning.templates import has_input

VARYING_HEADER = re.compile(r"\d| link$|^(section|note)$")
TYPED_ANSWER = "The model typed its answer out instead of computing it from the page, so the routine returns null."
TYPED_FILE = "The model typed out what it saved instead of reading it, so the routine saves the same every time."


@dataclass
class Script:
    source: str
    warnings: list[str]


def as_routine(lesson: Lesson) -> Script:
    ending, is_computed = lesson.statements[-1], lesson.has_computed_answer
    wanted = [each for each in lesson.acting if each is not ending or each.deeds]
    kept = lesson.needed_for([*wanted, ending] if is_computed else wanted)
    lines = lesson.lines_of(kept, {each: _column_checks(each, lesson) for each in kept if each is not ending})
    for line in lines:
        _keep_answer(line.node, is_computed)
    if not (is_computed and any(called_name(node) == "final_answer" for line in lines for node in ast.walk(line.node))):
        # The prompt asks for "done" where the task has no answer.
        has_answer = lesson.result.answer != "done"
        lines.append(Line(call_to("final_answer", ast.Constant(None)), [TYPED_ANSWER] if has_answer else []))
    imports = {line.source: line for line in lines if isinstance(line.node, ast.Import)}
    lines = [
        *imports.values(),
        *pins_for(lines, lesson.namer.templates),
        *(line for line in lines if line.source not in imports),
    ]
    source = lesson.source_of(lines)
    routine = Routine(source)
    numbered = zip(lines, routine.statements[routine.first_position :], strict=True)
    caveats = [f"Line {node.lineno}: {caveat}" for line, node in numbered for caveat in dict.fromkeys(line.caveats)]
    return Script(source, lesson.secrets.redact([*caveats, *_about_files(lesson), *_about_names(lesson, routine)]))


def _column_checks(statement: Statement, lesson: Lesson) -> list[Line]:
    """For the headers that all its tables had, but not those that depend on the data or on an input."""
    first, *others = statement.headers or [[]]
    shared = [name for name in first if all(name in header for header in others)]
    steady = [
        name for name in shared if not (VARYING_HEADER.search(name) or has_input(lesson.namer.templates.of(name)))
    ]
    return [Line(call_to("expect", columns=ast.List([ast.Constant(name) for name in steady])))] if steady else []


def _keep_answer(node: ast.stmt, is_computed: bool) -> None:
    """Evidence is typed out too."""
    for call in (inner for inner in ast.walk(node) if isinstance(inner, ast.Call)):
        if called_name(call) == "final_answer":
            call.args, call.keywords = [value_of(call) if is_computed else ast.Constant(None)], []


def _about_files(lesson: Lesson) -> list[str]:
    origins = Origins(lesson.statements, lesson.namer.templates, lesson.tools)
    saving = (each for each in lesson.statements if each.saves and not each.failed)
    return [TYPED_FILE] if any(map(origins.saves_typed_data, saving)) else []


def _about_names(lesson: Lesson, routine: Routine) -> list[str]:
    foreign = [name for name in routine.unknown_names() if name not in lesson.namer.templates.inputs]
    return [f"The routine uses {name}, which it does not define." for name in foreign]
