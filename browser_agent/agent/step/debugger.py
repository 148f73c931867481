"""`--step`: pausing before each action, and letting a person decide."""

import ast
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from browser_agent.agent.step.prompt import Prompt
from browser_agent.browser.dom.element import Element
from browser_agent.browser.session import Browser
from browser_agent.browser.verbs.entries import VERBS
from browser_agent.browser.verbs.targets import Target, TargetKind
from browser_agent.browser.verbs.vocabulary import TARGET_MAKERS
from browser_agent.browser.wording import tell
from browser_agent.core.text import printable
from browser_agent.errors import ActionFailed, RunEnded, StepTimedOut
from browser_agent.execution.executor import Outcome

KEYS = "[Enter] run  [e]dit  [s]kip  [t]ake over  [p]rompt  [c]ontinue  [q]uit > "
OUTLINE_SECONDS = 5


@dataclass
class Decision:
    code: str | None
    """None if nothing is to be run."""
    advice: list[str] = field(default_factory=list)
    was_taken_over: bool = False


class Debugger:
    def __init__(self, browser: Browser, execute: Callable[[str], Outcome]) -> None:
        self._browser, self._execute = browser, execute
        self._losses: list[str] = []
        self._pausing = True
        self._prompt = Prompt(self._ask, _say)

    def decide(self, code: str) -> Decision:
        decision = self._decide(code)
        typed = map(self._browser.context.secrets.redact, decision.advice)
        decision.advice, self._losses = [*typed, *self._losses], []
        return decision

    def _run(self, code: str) -> Outcome:
        outcome = self._execute(code)
        self._losses += outcome.losses
        return outcome

    def _decide(self, code: str) -> Decision:
        original, commands = code, []
        while self._pausing:
            with self._target_outlined(code):
                key, _, rest = self._ask(KEYS).strip().partition(" ")
            if key in ("", "c"):
                self._pausing = not key
                break
            if key == "q":
                raise RunEnded("interrupted", "Quit at the step prompt.")
            if key == "e":
                code = rest or self._edit(code)
                _say(f"The code is now:\n{code}")
            elif key == "s":
                hint = rest or self._ask("Hint for the model (may be empty) > ").strip()
                return Decision(None, [f"The user skipped this step, so your code was not run. {hint}".strip()])
            elif key == "t":
                self._hand_over()
                return Decision(
                    None,
                    ["The user took over the browser, so your code was not run. This is the page now."],
                    was_taken_over=True,
                )
            elif key == "p":
                commands += self._run_typed_code()
            else:
                _say(f"{key!r} is not one of the keys.")
        decision = Decision(code)
        if commands:
            decision.advice.append("The user first ran: " + "\n".join(commands))
        if code != original:
            decision.advice.append(f"The user replaced your code with:\n{code}")
        return decision

    def _ask(self, question: str) -> str:
        with self._browser.context.clock.paused():
            print(question, end="", file=sys.stderr, flush=True)
            line = sys.stdin.readline()
        if not line:
            raise RunEnded("interrupted", "Standard input ended at the step prompt.")
        if not sys.stdin.isatty():
            _say(line.rstrip())
        return line.rstrip("\r\n")

    def _edit(self, code: str) -> str:
        editor = os.getenv("VISUAL") or os.getenv("EDITOR")
        if not (editor and sys.stdin.isatty()):
            _say("Type the new code, then an empty line.")
            return "\n".join(iter(lambda: self._ask("... "), "")) or code
        with tempfile.TemporaryDirectory() as folder, self._browser.context.clock.paused():
            path = Path(folder, "step.py")
            path.write_text(f"{code}\n", encoding="utf-8")
            try:
                subprocess.run([*shlex.split(editor), str(path)], check=False)
            except OSError as error:
                _say(f"Cannot start the editor {editor}: {error.strerror}.")
            return path.read_text(encoding="utf-8-sig").strip() or code

    def _hand_over(self) -> None:
        browser = self._browser
        if not browser.settings.no_browser:
            browser.let_person_choose_files(True)
        self._ask(
            f"The browser is yours{'' if browser.settings.headed else ' (but not shown)'}. Enter hands it back > "
        )
        if not browser.settings.no_browser:
            browser.let_person_choose_files(False)

    def _run_typed_code(self) -> list[str]:
        _say("What you type runs as the agent's code does. An empty line goes back.")
        context, clock, commands = self._browser.context, self._browser.context.clock, []
        for code in filter(None, iter(self._read_code, None)):
            position = len(context.journal.events)
            with clock.paused(), clock.limit(self._browser.settings.step_timeout):
                outcome = self._run(code)
            notes = tell(context.journal.events[position:], context.secrets)
            _say("\n".join(filter(None, [*notes, outcome.output, outcome.error])))
            commands.append(code)
        return commands

    def _read_code(self) -> str | None:
        with self._browser.context.clock.paused():
            return self._prompt.read()

    @contextmanager
    def _target_outlined(self, code: str) -> Iterator[None]:
        clock, element = self._browser.context.clock, None
        if self._browser.in_use and (found := _first_target(code)):
            kind, expression = found
            with clock.paused(), clock.limit(OUTLINE_SECONDS), suppress(StepTimedOut):
                if evaluated := self._run(f"final_answer({expression})").answer:
                    element = _outline_at_once(Target(self._browser, evaluated.value, kind))
            _say(f"Target: the {element}" if element else f"Target: {expression} is not on the page yet.")
        yield
        if element:
            with clock.limit(OUTLINE_SECONDS), suppress(ActionFailed, StepTimedOut):
                element.frame.call("outline", None)


def _outline_at_once(target: Target) -> Element | None:
    browser = target.browser
    patience, browser.implicit_wait_secs = browser.implicit_wait_secs, 0
    try:
        return target.outline()
    except ActionFailed:
        return None
    finally:
        browser.implicit_wait_secs = patience


def _first_target(code: str) -> tuple[TargetKind, str] | None:
    """The kind and the source of the first statement's target, if working that out can have no effect."""
    try:
        statements = [node for node in ast.parse(code).body if not isinstance(node, ast.Import | ast.ImportFrom)]
    except (SyntaxError, ValueError):
        return None
    call = statements[0].value if statements and isinstance(statements[0], ast.Expr) else None
    verb = VERBS.get(_called_name(call)) if isinstance(call, ast.Call) else None
    if not isinstance(call, ast.Call) or not verb or not verb.targets:
        return None
    given = dict(zip(verb.signature.parameters, call.args, strict=False))
    given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
    parameter, kind = next(iter(verb.targets.items()))
    if parameter not in given:
        return None
    called = {_called_name(node) for node in ast.walk(given[parameter]) if isinstance(node, ast.Call)}
    return (kind, ast.unparse(given[parameter])) if called <= TARGET_MAKERS else None


def _called_name(call: ast.Call) -> str:
    return ast.unparse(call.func).removeprefix("helium.")


def _say(text: str) -> None:
    if text:
        print(printable(text), file=sys.stderr, flush=True)
