"""Whether an answer was computed from the page or typed out."""

import ast
import re
from collections.abc import Collection, Iterator
from typing import Any

from browser_agent.browser.verbs.vocabulary import TARGET_MAKERS
from browser_agent.routines.deeds import Statement
from browser_agent.routines.file import called_name
from browser_agent.routines.learning.grounds import leaves_of, texts_after
from browser_agent.routines.learning.selection import functions_among, names_changed, names_read, with_what_they_need
from browser_agent.routines.learning.substitution import arguments_of
from browser_agent.routines.learning.templates import PART, Templates
from browser_agent.routines.page_words import FILLERS, SOME_NUMBER, plain, words_in

READING_VERBS = {"read_page", "read_table", "read_file", "search_item_ctrl_f", "find_all", "web_search", "image_search"}
READERS = TARGET_MAKERS | READING_VERBS
PASS_THROUGH = {"str", "int", "float", "list", "tuple", "dict", "sorted", "json.dumps", "json.loads"}


def answer_call(statement: Statement) -> ast.Call | None:
    calls = (node for node in ast.walk(statement.node) if isinstance(node, ast.Call))
    return next((call for call in calls if called_name(call) == "final_answer"), None)


def value_of(call: ast.Call) -> ast.expr:
    named = (keyword.value for keyword in call.keywords if keyword.arg in ("value", "answer"))
    return next(iter([*call.args, *named]), ast.Constant(None))


class Origins:
    """Traces an answer back through the variables that it was made from."""

    def __init__(self, statements: list[Statement], templates: Templates, tools: Collection[str]) -> None:
        self._statements, self._templates = [each for each in statements if not each.failed], templates
        self._functions = functions_among(statements)
        self._readers = READERS | set(tools)
        self._lines_seen = {
            line for each in statements for text in texts_after(each) for line in plain(text).splitlines()
        }

    def is_typed(self, statement: Statement) -> bool:
        """Whether any part of what it answers or assigns would stay the same when the page changes."""
        end, call = self._statements.index(statement), answer_call(statement)
        if call is None and isinstance(statement.node, ast.Assign):
            return not self._reads(statement.node, end) or self._is_typed(statement.node.value, end)
        if call is None:  # It was given inside a function.
            return True
        if not isinstance(statement.node, ast.Expr):
            # Which branch answers may depend on the page.
            return not self._reads(statement.node, end) or (
                self._is_typed(value_of(call), end + 1) and not _is_choice(statement.node)
            )
        return not self._reads(value_of(call), end) or self._is_typed(value_of(call), end)

    def saves_typed_data(self, statement: Statement) -> bool:
        end = self._statements.index(statement) + (not isinstance(statement.node, ast.Expr | ast.Assign))
        calls = [node for node in ast.walk(statement.node) if isinstance(node, ast.Call)]
        saved = [arguments_of(call).get("data") for call in calls if called_name(call) == "save_file"]
        return any(not self._reads(data, end) for data in saved if data)

    def repeats_a_constant(self, answer: Any) -> bool:
        """Whether the answer holds a page's value that the code also holds, as a fallback or in a lookup."""
        behind = with_what_they_need(self._statements, self._statements[-1:])
        calls = [node for each in behind for node in ast.walk(each.node) if called_name(node) in READERS]
        looked_for = {node.value for call in calls for node in ast.walk(call) if isinstance(node, ast.Constant)}
        constants = {plain(str(value)) for value in constants_in(behind) if value not in (*looked_for, 0, 1, None)}
        repeated = constants & {plain(leaf) for leaf in leaves_of(answer) if not self._is_given(leaf)} - {""}
        return any(
            words in self._lines_seen or (re.search(r"\d", words) and any(words in line for line in self._lines_seen))
            for words in repeated
        )

    def _sources(self, name: str, end: int) -> Iterator[tuple[int, ast.stmt]]:
        """The statements that made the variable what it is, latest first."""
        for position in reversed(range(end)):
            node = self._statements[position].node
            if name in names_changed(node, self._functions):
                yield position, node
                if isinstance(node, ast.Assign) and name in map(ast.unparse, node.targets):
                    return

    def _reads(self, node: ast.AST, end: int) -> bool:
        names = names_read(node)
        sources = (source for name in names for source in self._sources(name, end))
        return bool(names & self._readers) or any(self._reads(source, position) for position, source in sources)

    def _is_typed(self, node: ast.expr, end: int) -> bool:
        match node:
            case ast.Constant(value):
                return value not in (None, "") and not self._is_given(str(value))
            case ast.Dict(values=parts) | ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.Set(elts=parts):
                return any(self._is_typed(part, end) for part in parts)
            case ast.JoinedStr(parts):
                return any(self._is_typed_piece(part, end) for part in parts)
            case ast.BinOp(left, ast.Add() | ast.Mod(), right) if _is_text(left) or _is_text(right):
                return self._is_typed_piece(left, end) or self._is_typed_piece(right, end)
            case ast.BinOp(left, _, right):
                return any(self._is_copied_number(side, end) for side in (left, right))
            case ast.Call(args=parts, keywords=keywords) if called_name(node) in PASS_THROUGH:
                values = [keyword.value for keyword in keywords if called_name(node) == "dict"]
                return any(self._is_typed(part, end) for part in [*parts[:1], *values])
            case ast.Call(ast.Attribute(ast.Constant(str(text)), "format" | "join"), parts):
                return self._states_a_fact(re.sub(r"\{[^}]*\}", "\n", text)) or any(
                    self._is_typed(part, end) for part in parts
                )
            case ast.Name(name):
                return self._is_typed_variable(name, end)
        return not self._reads(node, end) and not names_read(node) & set(self._templates.inputs)

    def _is_typed_variable(self, name: str, end: int) -> bool:
        sources = list(self._sources(name, end))
        is_worked_on = any(
            not isinstance(node, ast.Assign | ast.Expr) and self._reads(node, at) for at, node in sources
        )
        for position, node in sources:
            if isinstance(node, ast.Assign):
                # A counter's or a default's first value is no answer.
                is_start = is_worked_on and isinstance(node.value, ast.Constant)
                if not is_start and self._is_typed(node.value, position):
                    return True
            elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                is_adding = (called_name(node) or "").endswith((".append", ".extend", ".update", ".add"))
                if is_adding and any(self._is_typed(part, position) for part in node.value.args):
                    return True
            elif not self._reads(node, position):
                return True
        return not sources and name not in self._templates.inputs

    def _is_typed_piece(self, node: ast.expr, end: int) -> bool:
        if isinstance(node, ast.Constant):
            return self._states_a_fact(str(node.value))
        return self._is_typed(node.value if isinstance(node, ast.FormattedValue) else node, end)

    def _is_copied_number(self, node: ast.expr, end: int) -> bool:
        if not isinstance(node, ast.Constant):
            return self._is_typed(node, end)
        is_a_unit = node.value in (0, 1, 2, 10, 60, 100, 1000)
        return (
            not is_a_unit
            and not self._is_given(str(node.value))
            and any(f" {node.value!r} " in line for line in self._lines_seen)
        )

    def _is_given(self, text: str) -> bool:
        rest = PART.sub(" ", self._templates.of_typed(text))
        return not words_in(rest)

    def _states_a_fact(self, wording: str) -> bool:
        """The words around computed values are only wording, unless they hold a number or one of a page's values."""
        own = PART.sub("\n", self._templates.of_typed(wording))
        if not all(map(self._templates.is_in_task, re.findall(SOME_NUMBER, own))):
            return True
        if re.search(r"\b(is|are|was|were|has|have) +(?!(an?|the|at|in|on|of) *$)\w", own, re.MULTILINE):
            return True  # "… is available".
        phrases = re.split(r"[\n,;.()]| is | are | and ", re.sub(r"[^\n,;.]*:", "\n", own))
        said = [
            phrase for phrase in phrases if set(words_in(phrase)) - FILLERS and not self._templates.is_in_task(phrase)
        ]
        return any(plain(phrase) in self._lines_seen for phrase in said)


def _is_text(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_text(node.left) or _is_text(node.right)
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


def _is_choice(node: ast.stmt) -> bool:
    """Such as "yes" in one branch and "no" in another."""
    return sum(isinstance(inner, ast.Call) and called_name(inner) == "final_answer" for inner in ast.walk(node)) > 1


def constants_in(statements: list[Statement]) -> list[Any]:
    """The constants of an answer that is partly computed, but not those that find things on the page."""
    texts = []
    waiting: list[ast.AST] = [statement.node for statement in statements if not statement.deeds]
    while waiting:
        node = waiting.pop()
        name = called_name(node) or ""
        if isinstance(node, ast.Constant):
            texts.append(node.value)
        elif isinstance(node, ast.Dict):
            waiting += node.values
        elif isinstance(node, ast.Subscript | ast.Attribute):
            waiting.append(node.value)
        elif name not in READERS and not name.startswith("re."):
            waiting += ast.iter_child_nodes(node)
    return texts
