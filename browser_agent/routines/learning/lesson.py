"""All that a run leaves to learn from, and how its statements become the text of a routine."""

import ast
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from browser_agent.core.wildcards import legible
from browser_agent.results import Result
from browser_agent.routines.deeds import Statement
from browser_agent.routines.file import Header, called_name, is_check
from browser_agent.routines.learning.answers import Origins
from browser_agent.routines.learning.expectations import Expectations
from browser_agent.routines.learning.lines import Line, names_in
from browser_agent.routines.learning.rewriting import Rewriter
from browser_agent.routines.learning.selection import matters_itself, with_what_they_need, without_attempts
from browser_agent.routines.learning.targets import Namer
from browser_agent.routines.vocabulary import RESERVED_NAMES
from browser_agent.safety.redaction import Secrets


@dataclass
class Lesson:
    statements: list[Statement]
    """The first opened the start page."""
    ignored: list[str]
    namer: Namer
    task: str
    """With `{NAME}` still in it."""
    url: str | None
    result: Result
    secrets: Secrets
    tools: Collection[str]
    """The names of functions that are not ours."""

    @property
    def ending(self) -> Statement | None:
        """The statement that answered or gave up."""
        return self.statements[-1] if self.result.status == "done" or self.result.gave_up else None

    @property
    def has_computed_answer(self) -> bool:
        origins = Origins(self.statements, self.namer.templates, self.tools)
        return self.result.status == "done" and not origins.is_typed(self.statements[-1])

    @property
    def acting(self) -> list[Statement]:
        return [each for each in self.statements[1:] if matters_itself(each, self.tools)]

    def needed_for(self, wanted: list[Statement]) -> list[Statement]:
        kept = without_attempts(with_what_they_need(self.statements, wanted))
        return with_what_they_need(kept, [each for each in wanted if each in kept])

    def lines_of(self, kept: list[Statement], more: Mapping[Statement, list[Line]]) -> list[Line]:
        """With their checks. `more` are further ones, for the place of any statement."""
        rewriter, opening = Rewriter(self.namer, self.statements), self.statements[0]
        expectations = Expectations(self.namer.templates, self.url, excuses_all=self.result.status != "done")
        lines: list[Line] = []
        for statement in self.statements:
            own = rewriter.lines_of(statement) if statement in kept else []
            further = more.get(statement, [])
            if statement is self.ending:
                return [*lines, *(further if not statement.deeds else []), *own]
            lines += own
            done = [
                deed for deed in statement.deeds if (deed.trouble if statement is opening else deed.worked or deed.sent)
            ]
            if done and (own or statement is opening):
                varies = any(names_in(line.node) - RESERVED_NAMES for line in own)
                may_not_happen = any(not isinstance(line.node, ast.Expr | ast.Assign) for line in own)
                lines += filter(None, [expectations.after(done, varies, may_not_happen)])
            lines += further
        return lines

    def source_of(self, lines: list[Line]) -> str:
        body = ""
        for line, earlier in zip(lines, [None, *lines], strict=False):
            starts_a_step = (
                earlier and is_check(earlier.node) and called_name(line.node) not in ("expect", "final_answer")
            )
            body += "\n" * bool(starts_a_step) + f"{line.redacted(self.secrets).commented}\n"
        url = self.secrets.redact(self.url)
        placeholders = set(re.findall(r"\{\{\s*(\w+)\s*\}\}", f"{body} {url}"))
        header = Header(
            task=self.secrets.redact(self.task),
            url=url,
            inputs=list(self.namer.templates.inputs),
            secrets=sorted(placeholders & {secret.name for secret in self.secrets.typeable}),
            ignore_errors=list(dict.fromkeys(map(legible, self.ignored))),
        )
        return f"{header.as_source()}\n\n{body}"
