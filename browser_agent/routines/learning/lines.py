"""One statement of a routine that is being written, with what its reader should know of it."""

import ast
import copy
import re
import textwrap
from dataclasses import dataclass, field

from browser_agent.safety.redaction import Secrets

STRING = re.compile(r"""'''.*?'''|\"\"\".*?\"\"\"|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\"""", re.DOTALL)
COMMENT_WIDTH = 110


@dataclass
class Line:
    node: ast.stmt
    caveats: list[str] = field(default_factory=list)

    @property
    def source(self) -> str:
        source = ast.unparse(ast.fix_missing_locations(self.node))
        doubled = STRING.sub(_as_people_write_it, source)
        try:
            return doubled if ast.dump(ast.parse(doubled)) == ast.dump(ast.parse(source)) else source
        except SyntaxError:
            return source

    @property
    def commented(self) -> str:
        comments = (line for caveat in dict.fromkeys(self.caveats) for line in textwrap.wrap(caveat, COMMENT_WIDTH))
        return "\n".join([*(f"# {line}" for line in comments), self.source])

    def redacted(self, secrets: Secrets) -> "Line":
        """Only its texts, since a secret may be spelt like one of the code's names."""
        node = copy.deepcopy(self.node)
        for constant in (inner for inner in ast.walk(node) if isinstance(inner, ast.Constant)):
            constant.value = secrets.redact(constant.value)
        return Line(node, secrets.redact(self.caveats))


def _as_people_write_it(string: re.Match[str]) -> str:
    """In double quotes, and a pattern as a raw string."""
    text, prefix = string[0], string.string[string.start() - 1 : string.start()]
    if "\\\\" in text and not prefix.isalpha() and not re.search(r"""["'\\]""", text[1:-1].replace("\\\\", "")):
        return 'r"{}"'.format(text[1:-1].replace("\\\\", "\\"))
    is_simple = text[0] == "'" and text[:3] != "'''" and '"' not in text and "\\'" not in text
    return f'"{text[1:-1]}"' if is_simple else text


def call_to(name: str, /, *arguments: ast.expr, **keywords: ast.expr) -> ast.stmt:
    return ast.Expr(ast.Call(ast.Name(name), list(arguments), [ast.keyword(*pair) for pair in keywords.items()]))


def names_in(node: ast.AST) -> set[str]:
    return {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
