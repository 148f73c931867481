"""What generated code may reach. Its syntax tree is rewritten so that every attribute goes through `get_attribute`."""

import ast
import difflib
import queue
import string
import warnings
from collections.abc import Collection, Mapping, Sequence
from types import CodeType
from typing import Any

from browser_agent.errors import ActionFailed

# Helpers that the rewritten code calls. They are not identifiers, so the code cannot name or replace them.
GET, SETTABLE, TICK, IMPORT, ECHO, UNCATCHABLE = "<get>", "<set>", "<tick>", "<import>", "<echo>", "<uncatchable>"
ANSWER, FILE_NAME = "<answer>", "<step>"
MODULES = "collections datetime itertools json math queue random re stat statistics time unicodedata"
READY_MODULES = "collections datetime json math re time"
"""These need no import."""
# These lead to interpreter frames, to base classes, or to the object that an AttributeError was about.
FRAME_PREFIXES = ("gi_", "cr_", "ag_", "tb_")
LEAKY_ATTRIBUTES = {"mro", "obj"}
QUEUES = (queue.Queue, queue.LifoQueue, queue.PriorityQueue, queue.SimpleQueue)
# Classes bring special methods, and class patterns read attributes without asking.
UNSUPPORTED = {ast.ClassDef: "class", ast.Match: "match", ast.TryStar: "except*", ast.AsyncFunctionDef: "async"}


class _GuardedFormatter(string.Formatter):
    """`"{0.x}".format(a)` reads attributes too."""

    def get_field(self, field_name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        if "." in field_name:
            raise ActionFailed("str.format cannot read attributes here. Use an f-string.")
        return super().get_field(field_name, args, kwargs)


def get_attribute(owner: object, name: str, *default: object) -> Any:
    if (name.startswith(("_", *FRAME_PREFIXES)) and name != "__name__") or name in LEAKY_ATTRIBUTES:
        raise ActionFailed(f"The attribute {name} is not available.")
    if name in ("format", "format_map") and isinstance(owner, str):
        vformat = _GuardedFormatter().vformat
        if name == "format_map":
            return lambda mapping: vformat(owner, (), mapping)
        return lambda *args, **kwargs: vformat(owner, args, kwargs)
    if name in ("format", "format_map") and isinstance(owner, type):
        raise ActionFailed(f"Call {name} on a string, or use an f-string.")
    if owner in QUEUES if isinstance(owner, type) else isinstance(owner, QUEUES):
        return _queue_attribute(owner, name)
    return getattr(owner, name, *default)


def _queue_attribute(owner: Any, name: str) -> Any:
    """The code has one thread, so a queue that waited would use up the step."""
    if name == "get":
        return lambda block=True, timeout=None: owner.get_nowait()
    if name == "put":
        return lambda item, block=True, timeout=None: owner.put_nowait(item)
    if name not in ("get_nowait", "put_nowait", "empty", "full", "qsize", "queue", "task_done", "__name__"):
        raise ActionFailed(f"A queue's {name} is not available.")
    return getattr(owner, name)


def set_attribute(owner: object, name: str, value: object) -> None:
    if name != "implicit_wait_secs" or type(owner).__name__ != "Config":
        raise ActionFailed(f"The attribute {name} cannot be set. Use a variable or a dict.")
    setattr(owner, name, value)


class Attributes:
    """Takes the place of the object on the left of `a.b = c`."""

    def __init__(self, owner: object) -> None:
        self._owner = owner

    def __getitem__(self, name: str) -> Any:
        return get_attribute(self._owner, name)

    def __setitem__(self, name: str, value: object) -> None:
        set_attribute(self._owner, name, value)


def type_of(value: object) -> type:
    """`type` with one argument. With three it would make classes."""
    if isinstance(value, type):
        raise ActionFailed("type() of a class is not available.")
    return type(value)


def _call(helper: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(helper, ast.Load()), list(arguments), [])


def _assign(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(name, ast.Store())], value)


class _Rewriter(ast.NodeTransformer):
    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        owner, name = self.visit(node.value), ast.Constant(node.attr)
        return (
            _call(GET, owner, name)
            if isinstance(node.ctx, ast.Load)
            else ast.Subscript(_call(SETTABLE, owner), name, node.ctx)
        )

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        # Models write `final_answer = …` and then call it.
        if isinstance(node.func, ast.Name) and node.func.id == "final_answer":
            node.func = ast.Name(ANSWER, ast.Load())
        return node

    def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
        return [_assign(alias.asname or alias.name, _call(IMPORT, ast.Constant(alias.name))) for alias in node.names]

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        module = ast.Constant(node.module or ".")
        return [
            ast.Expr(_call(IMPORT, module, ast.Constant(True)))
            if alias.name == "*"
            else _assign(alias.asname or alias.name, _call(GET, _call(IMPORT, module), ast.Constant(alias.name)))
            for alias in node.names
        ]

    def _tick_in_body(self, node: ast.While | ast.For | ast.FunctionDef) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.Expr(_call(TICK)))
        return node

    visit_While = visit_For = visit_FunctionDef = _tick_in_body

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        self.generic_visit(node)
        node.body = ast.BoolOp(ast.And(), [_call(TICK), node.body])
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.ifs.insert(0, _call(TICK))
        return node

    def visit_Try(self, node: ast.Try) -> ast.AST:
        self.generic_visit(node)
        node.handlers.insert(0, ast.ExceptHandler(ast.Name(UNCATCHABLE, ast.Load()), None, [ast.Raise()]))
        return node


def compile_guarded(statement: ast.stmt) -> CodeType:
    if isinstance(statement, ast.Expr):
        # As at Python's prompt: a model that forgets print() still sees what it asked for.
        statement = ast.copy_location(ast.Expr(_call(ECHO, statement.value)), statement)
    module = ast.fix_missing_locations(_Rewriter().visit(ast.Module([statement], [])))
    with warnings.catch_warnings(action="ignore"):
        code: CodeType = compile(module, FILE_NAME, "exec", dont_inherit=True)
    return code


def bound_names(tree: ast.AST) -> set[str]:
    """Those that the code gives a value to, anywhere."""
    bound = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            bound.add(node.id)
        elif isinstance(node, ast.alias):
            bound.add(node.asname or node.name)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        elif isinstance(node, ast.FunctionDef | ast.ExceptHandler) and node.name:
            bound.add(node.name)
    return bound


def check(tree: ast.Module, known: Collection[str]) -> None:
    """Refuse code before any of it runs, so that a misspelt name does not leave a form half filled in."""
    nodes, bound = list(ast.walk(tree)), bound_names(tree)
    for node in nodes:
        if keyword := UNSUPPORTED.get(type(node)):
            raise ActionFailed(f"`{keyword}` is not available here.")
    for name in (*bound, *(node.id for node in nodes if isinstance(node, ast.Name))):
        if name.startswith("__") or (name not in bound and name not in known):
            close = difflib.get_close_matches(name, [other for other in known if other[0].isalpha()], n=1, cutoff=0.75)
            hint = f" Did you mean {close[0]}?" if close else ""
            hint = " Import it first." if name in MODULES.split() else hint
            raise ActionFailed(f"`{name}` is not defined or not available.{hint}")
