"""`--step`: pausing before each action, and letting a person decide."""

import ast
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from browser_agent.browser.session import Browser
from browser_agent.core.text import printable
from browser_agent.errors import ActionFailed, RunEnded, StepTimedOut
from browser_agent.execution.executor import GuardedExecutor

KEYS = "[Enter] run  [e]dit  [s]kip  [t]ake over  [p]rompt  [c]ontinue  [q]uit > "
TARGET_ARGUMENT = {"write": (1, "into"), "select": (0, "combo_box"), "attach_file": (1, "to"), "look_at": (0, "target")}
TARGET_ARGUMENT |= dict.fromkeys(("click", "doubleclick", "rightclick", "hover", "drag"), (0, "element"))
OUTLINE_SECONDS = 5


@dataclass
class Decision:
    code: str | None
    """None if nothing is to be run."""
    advice: str | None = None


class Stepper:
    def __init__(self, browser: Browser, executor: GuardedExecutor) -> None:
        self._browser, self._executor = browser, executor
        self._pausing = True

    def decide(self, code: str) -> Decision:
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
                return Decision(None, f"The user skipped this step, so your code was not run. {hint}".strip())
            elif key == "t":
                self._hand_over()
                return Decision(None, "The user took over the browser, so your code was not run. This is the page now.")
            elif key == "p":
                commands += self._prompt()
            else:
                _say(f"{key!r} is not one of the keys.")
        advice = [f"The user first ran: {'; '.join(commands)}"] * bool(commands)
        advice += [f"The user replaced your code with:\n{code}"] * (code != original)
        return Decision(code, "\n".join(advice) or None)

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

    def _prompt(self) -> list[str]:
        _say("Each line runs as the agent's code does. An empty line goes back.")
        clock, commands = self._browser.context.clock, []
        for line in iter(lambda: self._ask(">>> "), ""):
            notes_before = len(self._browser.context.journal.notes)
            with clock.paused(), clock.limit(self._browser.settings.step_timeout):
                outcome = self._executor.execute(line)
            notes = self._browser.context.journal.notes[notes_before:]
            _say("\n".join(filter(None, [*notes, outcome.output, outcome.error])))
            commands.append(line)
        return commands

    @contextmanager
    def _target_outlined(self, code: str) -> Iterator[None]:
        clock, element = self._browser.context.clock, None
        if self._browser.in_use and (found := _first_target(code)):
            from browser_agent.browser.verbs.entries import outline

            verb, expression = found
            with clock.paused(), clock.limit(OUTLINE_SECONDS), suppress(StepTimedOut):
                if not self._executor.execute(f"outlined_target = {expression}").error:
                    element = outline(self._browser, verb, self._executor.variables.pop("outlined_target"))
            _say(f"Target: the {element}" if element else f"Target: {expression} is not on the page yet.")
        yield
        if element:
            with clock.limit(OUTLINE_SECONDS), suppress(ActionFailed, StepTimedOut):
                element.frame.call("outline", None)


def _first_target(code: str) -> tuple[str, str] | None:
    """The first statement's verb and the source of its target, if working that out can have no effect."""
    try:
        statements = [node for node in ast.parse(code).body if not isinstance(node, ast.Import | ast.ImportFrom)]
    except (SyntaxError, ValueError):
        return None
    call = statements[0].value if statements and isinstance(statements[0], ast.Expr) else None
    verb = ast.unparse(call.func).removeprefix("helium.") if isinstance(call, ast.Call) else ""
    if not isinstance(call, ast.Call) or verb not in TARGET_ARGUMENT:
        return None
    position, keyword = TARGET_ARGUMENT[verb]
    for target in [
        *call.args[position : position + 1],
        *(given.value for given in call.keywords if given.arg == keyword),
    ]:
        called = [ast.unparse(node.func) for node in ast.walk(target) if isinstance(node, ast.Call)]
        if all(
            name.istitle() or name in ("TextField", "ComboBox", "CheckBox", "RadioButton", "ListItem")
            for name in called
        ):
            return verb, ast.unparse(target)
    return None


def _say(text: str) -> None:
    if text:
        print(printable(text), file=sys.stderr, flush=True)
