"""The page scripts in js/, linked for injection.

They are ES modules, but Chrome injects only plain scripts, and users need no Node to bundle them. So this links a
subset of the syntax, each form at the start of a line, and refuses the rest:

    import { a, b as c } from "./other.js";
    export { a, b as c } from "./other.js";
    export function a(    export async function a(    export const a =
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

WORLD = "browser-agent"
"""Our scripts run in an isolated world, where a page can neither see nor replace them."""

SOCKET_BINDING = "browserAgentSockets"
"""The function through which js/sockets.js reports. It takes the name away before the page's scripts run."""

ENTRY = "agent"
"""The module whose exports Python may call."""

_NAME = r"[A-Za-z_]\w*"
_LEADING_COMMENT = re.compile(r"^[ \t]*(//[^\n]*|/\*.*?\*/)", re.MULTILINE | re.DOTALL)
_FROM = re.compile(r'^(import|export) \{([\w\s,]*)\} from "\./(\w+)\.js";', re.MULTILINE)
_BINDING = re.compile(rf"({_NAME})(?:\s+as\s+({_NAME}))?")
_SECOND_CONSTANT = rf"[^(\[{{\"'`;]*,\s*{_NAME} ="
# Not `let`: an importer gets a copy, which would not follow a later assignment.
_DECLARATION = re.compile(
    rf"^export (?=(?:async )?function ({_NAME})\(|const ({_NAME}) =(?!{_SECOND_CONSTANT}))", re.MULTILINE
)
_OTHER_FORM = re.compile(r"(^|[;}]|\*/)\s*(import|export)\b(?!\s*:)|(?<![\w.$])import\s*(\(|\.meta)")


class LinkError(Exception):
    """A page script cannot be linked. This is a fault in the scripts, never in a page."""


@dataclass
class Module:
    name: str
    body: str = ""
    needs: list[tuple[str, str]] = field(default_factory=list)
    """Each module that it takes from, with the name that it takes."""
    exports: dict[str, str] = field(default_factory=dict)
    """Each exported name, with the expression for its value."""

    def export(self, name: str, value: str) -> None:
        if name in self.exports:
            raise LinkError(f"{self.name}.js exports {name} twice.")
        self.exports[name] = value


def _property(key: str, value: str) -> str:
    return key if key == value else f"{key}:{value}"


def parse(name: str, source: str) -> Module:
    module = Module(name)
    imports = []  # They go first, since an import holds for the whole module.

    def take_from(statement: re.Match[str]) -> str:
        keyword, bindings, other = statement.groups()
        imported = []
        for text in bindings.strip().removesuffix(",").split(","):
            binding = _BINDING.fullmatch(text.strip())
            if not binding or "default" in binding.groups():
                return statement[0]  # To be refused below.
            theirs, ours = binding[1], binding[2] or binding[1]
            module.needs.append((other, theirs))
            if keyword == "import":
                imported.append(_property(theirs, ours))
            else:
                module.export(ours, f"${other}.{theirs}")
        if imported:
            imports.append(f"const {{{','.join(imported)}}} = ${other};")
        return ""

    def declare(statement: re.Match[str]) -> str:
        declared = statement[1] or statement[2]
        module.export(declared, declared)
        return ""

    # Without its comments, there is less for every frame to parse.
    code = _DECLARATION.sub(declare, _FROM.sub(take_from, _LEADING_COMMENT.sub("", source)))
    lines = [line.strip() for line in code.split("\n") if line.strip()]
    for line in lines:
        if _OTHER_FORM.search(line):
            raise LinkError(f"{name}.js has an import or export of a form that is not supported: {line}")
        if line.count("`") % 2:
            raise LinkError(f"{name}.js has a template over several lines, which linking could alter: {line}")
    module.body = "\n".join(imports + lines)
    return module


def _read(name: str) -> str:
    return (files(__package__) / "js" / f"{name}.js").read_text(encoding="utf-8")


def load(entry: str, read: Callable[[str], str] = _read) -> dict[str, Module]:
    """The entry and all that it imports, each once, in the order in which they must run."""
    modules: dict[str, Module] = {}

    def visit(name: str, importers: tuple[str, ...]) -> Module:
        if name in modules:
            return modules[name]
        trail = " -> ".join(f"{step}.js" for step in (*importers, name))
        if name in importers:
            raise LinkError(f"The imports form a cycle: {trail}")
        try:
            module = parse(name, read(name))
        except FileNotFoundError as error:
            raise LinkError(f"There is no such module: {trail}") from error
        for other, wanted in module.needs:
            if wanted not in visit(other, (*importers, name)).exports:
                raise LinkError(f"{name}.js takes {wanted} from {other}.js, which does not export it.")
        modules[name] = module
        return module

    visit(entry, ())
    return modules


@cache
def link(entry: str, read: Callable[[str], str] = _read) -> str:
    """An expression that runs each module in a scope of its own, and gives the entry's exports."""
    scopes = []
    for module in load(entry, read).values():
        exports = ",".join(_property(name, value) for name, value in module.exports.items())
        scopes.append(f"const ${module.name} = (function () {{\n{module.body}\nreturn {{ {exports} }};\n}})();")
    return "\n".join(['(function () { "use strict";', *scopes, f"return ${entry}; }})()"])


def toolkit() -> str:
    """Defines `agent` in the isolated world, once."""
    # An element with the id "agent" is a global too. And `void`, so that Chrome keeps no handle on the result.
    return f"if (!globalThis.agent?.idOf) void (globalThis.agent = {link(ENTRY)});"


def in_page_world(name: str, *values: object) -> str:
    """Calls the module's `install`, and leaves no name behind for the page to see."""
    return f"{link(name)}.install(...{json.dumps(values)});"
