"""All that a run leaves to learn from, and how its statements become the text of a routine."""

import ast
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from browser_agent.core.screen import DEFAULT_VIEWPORT, Size
from browser_agent.core.wildcards import legible
from browser_agent.results import Result
from browser_agent.routines.deeds import Deed, Statement, Trouble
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
    viewport: Size
    rules: int

    def __post_init__(self) -> None:
        """A call whose address does not exist, on a run that ended well all the same, is a broken tracker's."""
        deeds = [deed for each in self.statements for deed in each.deeds if self.result.status == "done"]
        for deed in deeds:
            url = deed.trouble.url if deed.trouble else None
            if dead := [asked for asked in deed.requests if asked.url == url and asked.status in (404, 405, 410)]:
                self.ignored.append(self.namer.templates.of_path(urlsplit(self.secrets.redact(dead[0].url)).path))
                deed.trouble, deed.requests = None, [asked for asked in deed.requests if asked not in dead]

    @property
    def ending(self) -> Statement | None:
        """The statement that answered or gave up."""
        return self.statements[-1] if self.result.status == "done" or self.result.gave_up else None

    @property
    def has_computed_answer(self) -> bool:
        origins = Origins(self.statements, self.namer.templates, self.tools)
        if self.result.status != "done" or origins.is_typed(self.statements[-1]):
            return False
        return not origins.repeats_a_constant(self.result.model_dump(mode="json")["answer"])

    @property
    def fault_of_site(self) -> Trouble | None:
        """A server error that the run did not get past."""
        troubles = (deed.trouble for each in self.needed_for(self.acting) for deed in each.deeds)
        return next((trouble for trouble in troubles if trouble and trouble.kind == "server error"), None)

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
                branching = [line for line in own if not isinstance(line.node, ast.Expr | ast.Assign)]
                if not (branching and _check_inside(branching[-1], done, expectations)):
                    lines += filter(None, [expectations.after(done, varies, may_not_happen=bool(branching))])
            lines += further
        return lines

    def source_of(self, lines: list[Line]) -> str:
        body = ""
        for line, earlier in zip(lines, [None, *lines], strict=False):
            starts_a_step = (
                earlier and is_check(earlier.node) and called_name(line.node) not in ("expect", "final_answer")
            )
            body += "\n" * bool(starts_a_step) + f"{line.redacted(self.secrets).commented}\n"
        url = self.url and self._start_page(self.url)
        placeholders = set(re.findall(r"\{\{\s*(\w+)\s*\}\}", f"{body} {url}"))
        header = Header(
            rules=self.rules,
            task=self.secrets.redact(self.task),
            url=url,
            inputs=list(self.namer.templates.inputs),
            secrets=sorted(placeholders & {secret.name for secret in self.secrets.typeable}),
            ignore_errors=list(dict.fromkeys(map(legible, self.ignored))),
            viewport=None if self.viewport == DEFAULT_VIEWPORT else str(self.viewport),
        )
        return f"{header.as_source()}\n\n{body}"

    def _start_page(self, url: str) -> str:
        """`/admin/` is no secret, and a placeholder there would tell every reader that the password is "admin"."""
        parts = urlsplit(url)
        words = {secret.value for secret in self.secrets.typeable if re.fullmatch("[a-z]+", secret.value)}
        return self.secrets.sparing(words & set(re.findall(r"\w+", f"{parts.hostname} {parts.path}"))).redact(url)


def _check_inside(line: Line, deeds: list[Deed], expectations: Expectations) -> bool:
    """Put the checks of a loop's or a condition's submit right after it. False if they cannot go there."""
    last = deeds[-1]
    blocks = [
        block
        for node in ast.walk(line.node)
        for name in ("body", "orelse")
        if isinstance(block := getattr(node, name, None), list)
    ]
    places = [(block, node) for block in blocks for node in block if called_name(node) == last.verb]
    same = [deed for deed in deeds if deed.verb == last.verb]
    if not last.sent:
        return False
    if isinstance(line.node, ast.If):
        line.caveats.append("When this condition does not hold, nothing is sent and the routine goes on.")
    is_one_path = len({id(block) for block, _ in places}) == 1 and len(same) % len(places) == 0
    if not (is_one_path and (check := expectations.after_each(same[len(places) - 1 :: len(places)]))):
        line.caveats.append("What this sends is checked only for errors and refusals. Add an expect() after it.")
        return False
    block, node = places[-1]
    block.insert(block.index(node) + 1, check)
    return True
