"""A routine's file: an optional header, `ROUTINE = {…}`, and then code in the agent's vocabulary."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, ValidationError

from browser_agent.browser.verbs.entries import DATA_VERBS
from browser_agent.core.files import read_text
from browser_agent.core.rules import CURRENT_RULES, RULES, Rules
from browser_agent.core.screen import Viewport
from browser_agent.core.text import describe_invalid
from browser_agent.errors import ActionFailed, SetupError
from browser_agent.execution import guard
from browser_agent.execution.allowed_python import copy_of_module
from browser_agent.routines.inputs import Inputs, check_name
from browser_agent.routines.vocabulary import PYTHONS_NAMES, RESERVED_NAMES

HEADER_NAME, VERSION = "ROUTINE", 1
RULES_BEFORE_HEADERS_SAID = 4
PLAIN_ORIGIN = re.compile(r"https?://[\w.:\[\]-]+")


class Header(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    version: int = VERSION
    rules: int = RULES_BEFORE_HEADERS_SAID
    """The number of the `Rules` under which its targets were named and its readings taken."""
    task: str = ""
    url: str | None = None
    inputs: list[str] = []
    secrets: list[str] = []
    """Names only. Which host may have one is for whoever runs the routine to say."""
    ignore_errors: list[str] = []
    """Paths that a page asks for in the background, and that may fail."""
    viewport: Viewport | None = None
    """The page's size when it was learnt, if that was not the default."""

    def as_source(self) -> str:
        fields = self.model_dump(exclude={name for name in ("ignore_errors", "viewport") if not getattr(self, name)})
        lines = (
            f'    "{name}": {"None" if v is None else json.dumps(v, ensure_ascii=False)},' for name, v in fields.items()
        )
        return "\n".join([f"{HEADER_NAME} = {{", *lines, "}"])


@dataclass(frozen=True)
class Routine:
    source: str
    """With plain line feeds, whatever the file has."""
    path: Path | None = None
    """None for the steps of a recording."""
    encoding: str | None = None
    """The setting under which the file was read."""

    @classmethod
    def load(cls, path: str | Path, encoding: str | None = None) -> Self:
        path = Path(path).expanduser().absolute()
        routine = cls(re.sub("\r\n?", "\n", read_text(path, encoding=encoding)), path, encoding)
        if routine.first_position == len(routine.statements):
            raise SetupError(f"{path} has no steps. Learn a routine with `browser-agent run TASK --learn FILE.py`.")
        return routine

    @property
    def name(self) -> str:
        return self.path.name if self.path else "the recording"

    @cached_property
    def statements(self) -> list[ast.stmt]:
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(self.source, self.name, "exec", dont_inherit=True)  # The parser alone takes a stray `return`.
                return ast.parse(self.source).body
        except SyntaxError as error:
            raise SetupError(f"{self.path}, line {error.lineno or 1}: not valid Python ({error.msg}).") from error
        except (ValueError, RecursionError, MemoryError) as error:
            raise SetupError(f"{self.path} is not Python that can be read ({error}).") from error

    @cached_property
    def header(self) -> Header | None:
        node = next(filter(_is_header, self.statements), None)
        if not isinstance(node, ast.Assign):
            return None
        place = f"{self.path}, line {node.lineno}"
        try:
            fields = ast.literal_eval(node.value)
        except (ValueError, TypeError) as error:
            raise SetupError(f"{place}: {HEADER_NAME} must be a dict of plain values.") from error
        if isinstance(fields, dict) and isinstance(version := fields.get("version"), int) and version > VERSION:
            raise SetupError(f"{self.path} has format version {version}, which is newer than this release. Upgrade.")
        try:
            header = Header.model_validate(fields)
        except ValidationError as error:
            raise SetupError(f"{place}: {HEADER_NAME} is not a header: {describe_invalid(error)}.") from error
        if header.rules not in RULES:
            raise SetupError(f"{place}: this release knows rules 1 to {max(RULES)}, not {header.rules}. Upgrade.")
        for name in header.inputs:
            check_name(name)
        return header

    @property
    def task(self) -> str:
        return (self.header and self.header.task.strip()) or self.name

    @property
    def url(self) -> str | None:
        return self.header.url if self.header else None

    @property
    def rules(self) -> Rules:
        return RULES[self.header.rules] if self.header else CURRENT_RULES

    @property
    def viewport(self) -> str | None:
        return self.header.viewport if self.header else None

    @property
    def secrets(self) -> list[str]:
        return self.header.secrets if self.header else []

    @property
    def inputs(self) -> list[str]:
        return self.header.inputs if self.header else list(self.unknown_names())

    @cached_property
    def first_position(self) -> int:
        """Of the first statement that is neither a docstring nor the header."""
        _ = self.header
        is_preamble = [_is_header(node) or _is_docstring(node) for node in self.statements]
        return is_preamble.index(False) if False in is_preamble else len(is_preamble)

    def check_inputs(self, inputs: Inputs, tools: Collection[str] = ()) -> None:
        """And that the code uses nothing else that is not defined."""
        unknown = {name: line for name, line in self.unknown_names().items() if name not in tools}
        wanted = self.header.inputs if self.header else list(unknown)
        if self.header and (extra := [name for name in inputs if name not in wanted]):
            raise SetupError(f"{self.name} has no input {extra[0]}. Its inputs are: {', '.join(wanted) or 'none'}.")
        if self.header and (missing := [name for name in wanted if name not in inputs]):
            flags = " ".join(f"--input {name}=VALUE" for name in missing)
            raise SetupError(f"{self.name} needs {' and '.join(missing)}. Pass {flags}.")
        known = {*RESERVED_NAMES, *PYTHONS_NAMES, *self._modules_used, *inputs, *tools, *self._bound_names}
        for node in self.statements:
            try:
                guard.check(ast.Module([node], []), known)
            except ActionFailed as error:
                name = next((name for name in unknown if f"`{name}`" in str(error)), None)
                remedy = f" If it is an input, pass --input {name}=VALUE." if name and not self.header else ""
                raise SetupError(f"{self.name}, line {unknown.get(name or '', node.lineno)}: {error}{remedy}") from None

    def moved_to(self, url: str | None) -> Self:
        """With the addresses of its start page's origin on the origin of `url`."""
        return replace(self, source=move_origin(self.source, self.url, url))

    def passage_from(self, position: int, is_short: bool = False) -> range:
        """The statements of one step: up to an empty line, or to the end of some checks. A short one has one action."""
        lines, nodes, end = self.source.split("\n"), self.statements, position + 1
        while end < len(nodes):
            between = lines[nodes[end - 1].end_lineno or 0 : nodes[end].lineno - 1]
            follows_check = is_check(nodes[end - 1]) and called_name(nodes[end]) != "final_answer"
            if not is_check(nodes[end]) and (is_short or follows_check or not all(map(str.strip, between))):
                break
            end += 1
        return range(position, min(end, len(nodes)))

    def source_of(self, positions: range) -> str:
        """With the comments between them, so that its lines can be numbered as the file's."""
        if not positions:
            return ""
        first, last = self.statements[positions[0]], self.statements[positions[-1]]
        span = ast.Pass(
            lineno=first.lineno,
            col_offset=first.col_offset,
            end_lineno=last.end_lineno,
            end_col_offset=last.end_col_offset,
        )
        return ast.get_source_segment(self.source, span) or ""

    def line_at(self, number: int) -> str:
        return self.source.split("\n")[number - 1].strip()

    @cached_property
    def _bound_names(self) -> set[str]:
        tree = ast.Module(self.statements, [])
        return guard.bound_names(tree) | set(_starred_names(tree))

    @property
    def _modules_used(self) -> set[str]:
        """Those that need no import. `time` alone, or `time.strip()`, is an input."""
        uses = [node for each in self.statements for node in ast.walk(each) if isinstance(node, ast.Attribute)]
        named = {(use.value.id, use.attr) for use in uses if isinstance(use.value, ast.Name)}
        return {
            name for name, item in named if name in guard.READY_MODULES.split() and hasattr(import_module(name), item)
        }

    def unknown_names(self) -> dict[str, int]:
        """Each with the line of its first use."""
        known = RESERVED_NAMES | PYTHONS_NAMES | self._modules_used | self._bound_names - self._read_before_set
        nodes = [node for each in self.statements for node in ast.walk(each)]
        known -= DATA_VERBS - set(map(called_name, nodes)) - self._bound_names  # One that is never called is an input.
        names = [node for node in nodes if isinstance(node, ast.Name)]
        unknown: dict[str, int] = {}
        for node in sorted(names, key=lambda name: (name.lineno, name.col_offset)):
            if node.id not in known:
                unknown.setdefault(node.id, node.lineno)
        return unknown

    @cached_property
    def _read_before_set(self) -> set[str]:
        """As an input is by `guest = guest.strip()`."""
        early: set[str] = set()
        bound: set[str] = set()
        for node in self.statements:
            if isinstance(node, ast.Assign | ast.Expr):
                read = {name.id for name in ast.walk(node.value) if isinstance(name, ast.Name)}
                is_deferred = isinstance(node.value, ast.Lambda)
                early |= set() if is_deferred else read - bound - guard.bound_names(node.value)
            bound |= guard.bound_names(node) | set(_starred_names(node))
        return early


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def move_origin(source: str, old_url: str | None, new_url: str | None) -> str:
    if not (old_url and new_url) or (old := origin_of(old_url)) == (new := origin_of(new_url)):
        return source
    if not PLAIN_ORIGIN.fullmatch(new):  # It goes into string literals.
        raise SetupError(f"Cannot open {new_url}: it is not an http or https address with a plain host name.")
    (old_scheme, old_host), (scheme, host) = old.split("://"), new.split("://")
    login = r"""([^\s/@"']*@)?"""
    return re.sub(rf"{old_scheme}://{login}{re.escape(old_host)}(?![\w:@-]|\.\w)", rf"{scheme}://\g<1>{host}", source)


def is_check(node: ast.stmt) -> bool:
    return called_name(node) == "expect"


def called_name(node: ast.AST) -> str | None:
    """Of a call, or of a statement that is nothing but one."""
    call = node.value if isinstance(node, ast.Expr) else node
    return ast.unparse(call.func).removeprefix("helium.") if isinstance(call, ast.Call) else None


def _is_header(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == HEADER_NAME


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _starred_names(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            module = copy_of_module(node.module or ".", lambda: True, lambda _: None)
            yield from vars(module) if module else ()
