"""A statement as a routine has it: with lasting targets, and inputs in place of their values."""

import ast
import copy

from browser_agent.routines.deeds import TYPING, Deed, Statement
from browser_agent.routines.file import called_name
from browser_agent.routines.learning.lines import Line, call_to
from browser_agent.routines.learning.selection import names_read
from browser_agent.routines.learning.substitution import Substitution, constants_of
from browser_agent.routines.learning.targets import Namer
from browser_agent.routines.vocabulary import ALL_VERBS


class Rewriter:
    def __init__(self, namer: Namer, statements: list[Statement]) -> None:
        self._namer, self._templates = namer, namer.templates
        self._deeds = [deed for statement in statements for deed in statement.deeds]
        self._templates.used_by_name = {name for statement in statements for name in names_read(statement.node)}

    def lines_of(self, statement: Statement) -> list[Line]:
        done = [deed for deed in statement.deeds if deed.worked or deed.went_through]
        is_whole = not statement.failed or (
            len(done) == 1 == len(statement.deeds) and called_name(statement.node) == done[0].verb
        )
        can_unroll = done and all(deed.verb in ALL_VERBS or deed.verb.startswith("Alert") for deed in done)
        node = statement.node
        if isinstance(node, ast.Try) and any(deed.is_a_submit or deed.verb in TYPING for deed in done):
            # In a routine a miss has to stop the run, so only the way that worked is kept.
            is_whole = is_whole and len(done) == len(statement.deeds) and self._has_only_known_numbers(node)
            if is_whole:
                (line,) = self._rewritten(node, done)
                assert isinstance(line.node, ast.Try)
                steps = [*line.node.body, *line.node.orelse, *line.node.finalbody]
                return [Line(steps[0], line.caveats), *map(Line, steps[1:])]
        if can_unroll and not (is_whole and self._has_only_known_numbers(statement.node)):
            return [line for deed in done for line in self._rewritten(self._as_called(deed), [deed])]
        # A function's actions are those of the statements that call it.
        return self._rewritten(statement.node, self._deeds if isinstance(statement.node, ast.FunctionDef) else done)

    def _rewritten(self, node: ast.stmt, deeds: list[Deed]) -> list[Line]:
        visitor = Substitution(self._namer, deeds, node, self._deeds)
        new = visitor.visit(copy.deepcopy(node))
        is_idle = isinstance(new, ast.Assign) and [ast.unparse(new.value)] == list(map(ast.unparse, new.targets))
        return [] if is_idle else [Line(new, visitor.caveats)]

    def _has_only_known_numbers(self, node: ast.stmt) -> bool:
        calls = [call for call in ast.walk(node) if isinstance(call, ast.Call)]
        numbers = [constants_of(call) for call in calls if called_name(call) == "Ref"]
        points = [constants_of(call) for call in calls if called_name(call) == "Point"]
        return all(number and number[0] in self._namer.refs for number in numbers) and all(points)

    def _as_called(self, deed: Deed) -> ast.stmt:
        """The call that was really made, for a loop that stopped halfway or that counted through numbers."""
        if deed.verb.startswith("Alert"):
            return ast.parse(deed.verb.replace(".", "().") + "()").body[0]
        values: dict[str, ast.expr] = {}
        for name, value in deed.arguments.items():
            given = deed.aims[name].given if name in deed.aims else value
            if isinstance(given, tuple):
                values[name] = ast.parse(f"Point({given[0]:g}, {given[1]:g})", mode="eval").body
            elif name in deed.aims:
                values[name] = ast.Constant(deed.aims[name].name)
            elif isinstance(value, list | tuple):
                values[name] = ast.List([ast.Constant(str(each)) for each in value])
            elif value is not None:
                values[name] = ast.Constant(value if isinstance(value, int | float) else str(value))
        keywords = {name: values.pop(name) for name in ("into", "to") if name in values}
        return call_to(deed.verb, *values.values(), **keywords)
