"""The step debugger's Python prompt: whole statements, from a terminal or a pipe."""

import ast
import codeop
import sys
import textwrap
import traceback
from collections.abc import Callable

from browser_agent.agent.step.line_editing import Dropped, is_more_waiting, line_editing

FIRST, FURTHER = ">>> ", "... "


class Prompt:
    def __init__(self, read_plainly: Callable[[str], str], say: Callable[[str], None]) -> None:
        self._read_plainly, self._say = read_plainly, say
        self._history: list[str] = []
        """Never written to a file, since a person may type a password here."""

    def read(self) -> str | None:
        """The next code to run, or None to leave the prompt."""
        while True:
            try:
                if not (sys.stdin.isatty() and sys.stderr.isatty()):
                    return self._gather(self._read_plainly, is_pasting=lambda: False)
                with line_editing(self._history):
                    return self._gather(input, is_more_waiting)
            except Dropped:
                self._say("\nKeyboardInterrupt")
            except EOFError:
                print(file=sys.stderr)
                return None
            except (SyntaxError, ValueError, OverflowError) as error:
                self._say("".join(traceback.format_exception_only(error)).rstrip())

    def _gather(self, read_line: Callable[[str], str], is_pasting: Callable[[], bool]) -> str | None:
        typed = read_line(FIRST)
        if not typed.strip() and not is_pasting():
            return None
        try:
            # A paste is taken whole, or its empty lines would end its blocks and then leave the prompt.
            while is_pasting() or _is_unfinished(_unindented(typed)):
                typed += "\n" + read_line(FURTHER)
        finally:
            if typed.strip() and self._history[-1:] != [typed.rstrip()]:
                self._history.append(typed.rstrip())
        return _unindented(typed).strip()


def _unindented(source: str) -> str:
    return textwrap.dedent(source) if source.lstrip("\n").startswith((" ", "\t")) else source


def _is_unfinished(source: str) -> bool:
    """Raises SyntaxError if no further line can put it right."""
    if codeop.compile_command(source, "<prompt>", "exec") is None:
        return True
    statements = ast.parse(source).body
    ends_in_block = bool(statements) and hasattr(statements[-1], "body")
    return ends_in_block and bool(source.rpartition("\n")[2].strip())
