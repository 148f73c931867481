"""A whole run as a routine: one to be kept as a file, or one for `--live-site`."""

import ast
import copy
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from browser_agent.core.text import one_line
from browser_agent.core.wildcards import legible
from browser_agent.results import Result
from browser_agent.routines.deeds import Statement
from browser_agent.routines.file import Header, Routine, called_name
from browser_agent.routines.learning import answers
from browser_agent.routines.learning.expectations import Expectations
from browser_agent.routines.learning.rewriting import Line, Rewriter, call_to
from browser_agent.routines.learning.selection import matters_itself, with_what_they_need, without_attempts
from browser_agent.routines.learning.targets import Namer
from browser_agent.routines.vocabulary import ALL_VERBS
from browser_agent.safety.redaction import Secrets

TYPED_ANSWER = (
    "The model typed its answer out instead of computing it from the page, so the routine returns null. "
    'To return one, end it with a line such as final_answer(S("h1").value).'
)


@dataclass
class Script:
    source: str
    warnings: list[str] = field(default_factory=list)


@dataclass
class Lesson:
    """All that a run leaves to learn from."""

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

    def __post_init__(self) -> None:
        has_ended = self.result.status == "done" or self.result.gave_up
        self._ending = self.statements[-1] if has_ended else None
        self._origins = answers.Origins(self.statements, self.namer.templates, self.tools)

    def as_routine(self) -> Script:
        ending = self._ending if self._ending and not self._origins.is_typed(self._ending) else None
        wanted = [each for each in self._acting() if each is not self._ending or each.deeds]
        kept = self._needed([*wanted, *filter(None, [ending])])
        lines = self._lines(kept, {})
        for line in lines:
            _keep_answer(line.node, is_computed=ending is not None)
        if not ending:
            lines.append(Line(call_to("final_answer", ast.Constant(None)), [TYPED_ANSWER]))
        source = self._source(lines)
        return Script(source, [*_caveats_in(source, lines), *self._about_inputs(source)])

    def for_live_site(self) -> list[str]:
        """A typed answer stays, behind checks of all that it rests on."""
        ending = self._ending
        if ending and not self.result.gave_up and not self._origins.is_typed(ending):
            lines = self._lines(self._needed([*self._acting(), ending]), {})
            return self._source(lines).split("\n")
        fresh = with_what_they_need(self.statements, [ending]) if ending else []
        looking = [each for each in self.statements if each.reads and not each.failed]
        # A page that was only looked at is visited again, but not one that a failed attempt led to.
        walked = without_attempts([each for each in self.statements if each.deeds or each.reads], keeps_detours=True)
        visited = [each for each in self.statements if each in walked or not each.deeds]
        acting = [each for each in self._acting() if each in visited]
        kept = with_what_they_need(visited, [*acting, *looking, *filter(None, [ending])])
        answer = self.result.model_dump(mode="json")["answer"] if self.result.status == "done" else None
        checks: dict[Statement, list[Line]] = {}
        for statement in (each for each in looking if each not in fresh):
            if read := [text for text in dict.fromkeys(statement.found) if "Ref(" not in text]:
                checks[statement] = [Line(call_to("expect", read=_list_of(read)))]
        typed = _typed_texts(fresh) if any(each.reads for each in fresh) else answer
        for statement, parts in answers.parts_on_pages(typed, visited, self.namer.templates).items():
            checks.setdefault(statement, []).append(Line(call_to("expect", shows=_list_of(parts))))
        lines = self._lines(kept, checks)
        if not ending:
            lines.append(Line(call_to("give_up", ast.Constant(f"The recorded run ended as {self.result.status}."))))
        return self._source(lines).split("\n")

    def _acting(self) -> list[Statement]:
        return [each for each in self.statements[1:] if matters_itself(each, self.tools)]

    def _needed(self, wanted: list[Statement]) -> list[Statement]:
        kept = without_attempts(with_what_they_need(self.statements, wanted))
        return with_what_they_need(kept, [each for each in wanted if each in kept])

    def _lines(self, kept: list[Statement], checks: dict[Statement, list[Line]]) -> list[Line]:
        rewriter, inputs = Rewriter(self.namer, self.statements), set(self.namer.templates.inputs)
        expectations = Expectations(self.namer.templates, self.url, excuses_all=self.result.status != "done")
        lines: list[Line] = []
        for statement in self.statements:
            own = rewriter.lines_of(statement) if statement in kept else []
            extra = list(checks.get(statement, []))
            if statement is self._ending and not statement.deeds:
                lines += [*extra, *own]
                continue
            # What was read is checked at once, since that check looks at the statement before it.
            lines += [*own, *(extra.pop(0) for _ in range(bool(extra and "read=" in extra[0].source[:12])))]
            done = [deed for deed in statement.deeds if deed.worked or deed.sent]
            if statement is self.statements[0]:
                done = [deed for deed in statement.deeds if deed.trouble]
            if done and (own or statement is self.statements[0]) and statement is not self._ending:
                used = {name.id for line in own for name in ast.walk(line.node) if isinstance(name, ast.Name)}
                is_fixed = all(called_name(line.node) in ALL_VERBS or len(done) == 1 for line in own)
                is_branch = any(not isinstance(line.node, ast.Expr | ast.Assign) for line in own)
                varies = any(name in inputs or (name.islower() and name not in ALL_VERBS) for name in used)
                lines += filter(None, [expectations.after(done, varies, is_branch or not is_fixed)])
            lines += extra
        return lines

    def _source(self, lines: list[Line]) -> str:
        paragraphs: list[list[str]] = [[]]
        for line, following in zip(lines, [*lines[1:], None], strict=False):
            paragraphs[-1].append(redacted(line, self.secrets).commented)
            if (
                called_name(line.node) == "expect"
                and following
                and called_name(following.node) not in ("expect", "final_answer")
            ):
                paragraphs.append([])
        body = "\n\n".join("\n".join(paragraph) for paragraph in paragraphs)
        redact = self.secrets.redact
        header = Header(
            task=redact(self.task),
            url=redact(self.url),
            inputs=list(self.namer.templates.inputs),
            secrets=list(
                dict.fromkeys(
                    s.name
                    for s in self.secrets.typeable
                    if re.search(rf"\{{\{{\s*{s.name}\s*\}}\}}", f"{body} {redact(self.url)}")
                )
            ),
            ignore_errors=list(dict.fromkeys(map(legible, self.ignored))),
        )
        return f"{header.as_source()}\n\n{body}\n"

    def _about_inputs(self, source: str) -> list[str]:
        routine, inputs = Routine(source), self.namer.templates.inputs
        acting = [node for node in routine.statements if called_name(node) != "expect"]
        used = {name.id for node in acting for name in ast.walk(node) if isinstance(name, ast.Name)}
        warnings = [
            f"No step uses the input {name}, so the routine does the same whatever its value. Edit it, or learn again."
            for name in inputs
            if name not in used
        ]
        for name, value in inputs.items():
            if (first := self.namer.templates.input_named(value)) not in (name, None):
                warnings.append(f"The inputs {first} and {name} had the same value. Check which one each line uses.")
        foreign = [name for name in routine.unknown_names() if name not in inputs]
        return warnings + [f"The routine uses {name}, which it does not define." for name in foreign]


def redacted(line: Line, secrets: Secrets) -> Line:
    """Only its texts, since a secret may be spelt like one of the code's names."""
    node = copy.deepcopy(line.node)
    for constant in (inner for inner in ast.walk(node) if isinstance(inner, ast.Constant)):
        constant.value = secrets.redact(constant.value)
    return Line(node, secrets.redact(line.caveats))


def _keep_answer(node: ast.stmt, is_computed: bool) -> None:
    """Evidence is typed out too."""
    for call in (inner for inner in ast.walk(node) if isinstance(inner, ast.Call)):
        if called_name(call) == "final_answer":
            call.args, call.keywords = [answers.value_of(call) if is_computed else ast.Constant(None)], []


def _typed_texts(statements: list[Statement]) -> list[Any]:
    """The constants of an answer that is partly computed, but not those that find things on the page."""
    texts = []
    waiting: list[ast.AST] = [statement.node for statement in statements if not statement.deeds]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Constant):
            texts.append(node.value)
        elif isinstance(node, ast.Dict):
            waiting += node.values
        elif isinstance(node, ast.Subscript | ast.Attribute):
            waiting.append(node.value)
        elif not (
            isinstance(node, ast.Call)
            and (called_name(node) in answers.READERS or (called_name(node) or "").startswith("re."))
        ):
            waiting += ast.iter_child_nodes(node)
    return texts


def _list_of(texts: list[str]) -> ast.expr:
    return ast.List([ast.Constant(text) for text in texts])


def _caveats_in(source: str, lines: list[Line]) -> list[str]:
    wanted = {one_line(caveat, 10_000) for line in lines for caveat in line.caveats}
    numbered = list(enumerate(source.split("\n"), 1))
    return [
        f"Line {next(at for at, later in numbered[number:] if not later.startswith('# '))}: {text[2:]}"
        for number, text in numbered
        if text[2:] in wanted or (text.startswith("# ") and "{{" in text)
    ]
