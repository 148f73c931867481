"""A run as a routine for `--live-site`. A typed answer stays, behind checks of all that it rests on."""

import ast
from collections import defaultdict

from browser_agent.routines.deeds import Statement
from browser_agent.routines.learning.answers import constants_in
from browser_agent.routines.learning.grounds import parts_on_pages
from browser_agent.routines.learning.lesson import Lesson
from browser_agent.routines.learning.lines import Line, call_to
from browser_agent.routines.learning.selection import with_what_they_need, without_attempts


def for_live_site(lesson: Lesson) -> list[str]:
    statements, result, ending = lesson.statements, lesson.result, list(filter(None, [lesson.ending]))
    if lesson.has_computed_answer:
        return lesson.source_of(lesson.lines_of(lesson.needed_for([*lesson.acting, *ending]), {})).split("\n")
    # A page that was only looked at is visited again, but not one that a failed attempt led to.
    walked = without_attempts([each for each in statements if each.deeds], keeps_detours=True)
    visited = [each for each in statements if each in walked or not each.deeds]
    looking = [
        each for each in visited if each.reads and not each.failed and not _is_on_error_page(each, statements, walked)
    ]
    behind_answer = with_what_they_need(statements, ending)
    checks: defaultdict[Statement, list[Line]] = defaultdict(list)
    for statement in (each for each in looking if each not in ending):
        if read := [text for text in dict.fromkeys(statement.found) if "Ref(" not in text]:
            checks[statement].append(_expect("read", read))
    is_partly_computed = any(each.reads for each in behind_answer)
    typed = constants_in(behind_answer) if is_partly_computed else result.model_dump(mode="json")["answer"]
    for statement, parts in parts_on_pages(typed, visited, lesson.namer.templates).items():
        checks[statement].append(_expect("shows", parts))
    acting = [each for each in lesson.acting if each in visited]
    lines = lesson.lines_of(with_what_they_need(visited, [*acting, *looking, *ending]), checks)
    if not ending:
        lines.append(Line(call_to("give_up", ast.Constant(f"The recorded run ended as {result.status}."))))
    return lesson.source_of(lines).split("\n")


def _is_on_error_page(reading: Statement, statements: list[Statement], walked: list[Statement]) -> bool:
    earlier = [each for each in statements[: statements.index(reading)] if any(deed.worked for deed in each.deeds)]
    return bool(earlier) and earlier[-1] not in walked and earlier[-1].deeds[-1].trouble is not None


def _expect(name: str, texts: list[str]) -> Line:
    return Line(call_to("expect", **{name: ast.List([ast.Constant(text) for text in texts])}))
