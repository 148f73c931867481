"""One divergence of a routine while a model mends it: what the model may do, and when the routine takes over again."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field

from browser_agent.errors import ActionFailed
from browser_agent.execution.guard import bound_names
from browser_agent.routines.deeds import TYPING, VALUES, Deed, Statement
from browser_agent.routines.file import Routine, called_name, is_check
from browser_agent.routines.learning.answers import Origins, answer_call
from browser_agent.routines.learning.lines import Line, names_in
from browser_agent.routines.learning.rewriting import Rewriter
from browser_agent.routines.learning.selection import matters_itself, names_read, with_what_they_need, without_attempts
from browser_agent.routines.learning.substitution import arguments_of
from browser_agent.routines.learning.targets import Namer
from browser_agent.routines.page_words import words_in
from browser_agent.routines.restraints import refuse_look_alike, refuse_new_value, refuse_repeat
from browser_agent.routines.vocabulary import ALL_VERBS
from browser_agent.routines.watch import Watch


@dataclass
class Mend:
    """A change to a routine: these lines go in at `position`, and the statements in `replaced` go out."""

    position: int
    lines: list[Line] = field(default_factory=list)
    replaced: set[int] = field(default_factory=set)
    why_not_to_save: str | None = None


def is_a_test(node: ast.stmt) -> bool:
    """Healing may add steps before one of these, but never changes it."""
    return called_name(node) in ("expect", "wait_until")


class Repair:
    def __init__(self, routine: Routine, position: int, watch: Watch, namer: Namer, deeds_checked: int) -> None:
        self._nodes, self._position = routine.statements, position
        self._watch, self._namer, self._inputs = watch, namer, namer.templates.inputs
        self._first, self._deeds_checked = len(watch.statements), deeds_checked
        self._failed = self._nodes[position]
        later = range(position, len(self._nodes))
        self.check_at = next((at for at in later if is_check(self._nodes[at])), None)
        self._pending = [at for at in range(position + 1, self.check_at or len(self._nodes)) if _acts(self._nodes[at])]
        self._typing_lines = [at for at in self._pending if called_name(self._nodes[at]) in TYPING]
        self.check_holds: Callable[[], bool] = lambda: False
        self.is_over = False
        self._reached_check = False

    @property
    def wants_an_answer(self) -> bool:
        return called_name(self._failed) == "final_answer"

    @property
    def deeds(self) -> list[Deed]:
        return [
            deed for statement in self._statements for deed in statement.deeds if deed.worked and not _is_on_words(deed)
        ]

    def before_acting(self, deed: Deed) -> None:
        self._restrain(deed)
        is_next_line = any(self._is_the_same(self._nodes[at], deed) for at in self._pending)
        is_next_line &= not self._is_the_same(self._failed, deed)
        # Lines between here and the submit, the user's own among them, must not be passed over.
        is_tick = deed.aim is not None and deed.aim.was_ticked is not None
        moves_on = deed.submission.submits or deed.is_enter or (deed.may_submit and deed.is_on_button)
        is_typing = called_name(self._failed) in TYPING
        if is_typing and deed.submission.submits and not self._is_redone(self._failed) and deed.verb != "write":
            raise ActionFailed(
                f"Line {self._failed.lineno} comes first. Do that, or give_up if the site does not allow it."
            )
        is_filling_in = any(self._is_redone(self._nodes[at]) for at in self._typing_lines)
        is_past_failed = self._is_redone(self._failed) if is_typing else is_filling_in
        would_skip = (moves_on or is_tick) and is_past_failed and self._untyped()
        if is_next_line or would_skip:
            self.hand_back()
            raise ActionFailed("The routine goes on from here by itself.")

    def _restrain(self, deed: Deed) -> None:
        done = self._watch.deeds
        # Where a step failed, its form may well be sent again with other values, as in a loop.
        recent = (
            done[self._deeds_checked :] if is_a_test(self._failed) else self.deeds if _is_plain(self._failed) else []
        )
        refuse_repeat(deed, recent, done)
        refuse_look_alike(deed, self._target_of(self._failed), self._inputs)
        stopped = [self._nodes[at] for at in (self._position, *self._pending)]
        if all(self._value_of(node) is not None for node in stopped if called_name(node) in VALUES) and not any(
            _acts(node) and not _is_plain(node) for node in stopped
        ):
            known = [value for node in stopped if (value := self._value_of(node))]
            own = [each for each in done if each not in self.deeds and each.worked and each.verb in VALUES]
            filled_in = [
                each
                for each in own
                if each.after.document == deed.before.document and each in done[self._deeds_checked :]
            ]
            refuse_new_value(deed, self._namer.templates, known, filled_in)
        if deed.verb == "go_to" and is_a_test(self._failed):
            raise ActionFailed("An address would hide a broken link. Use the page's own links and buttons.")

    def after_statement(self) -> None:
        if self.deeds and not self.is_over and self.check_holds():
            self._reached_check = True
            self.is_over = self._what_is_missing() is None

    def hand_back(self) -> None:
        """Raises if the failed line's work has been left undone."""
        if missing := self._what_is_missing():
            raise ActionFailed(f"{missing} Do that first, or give_up if the site no longer allows it.")
        self.is_over = True

    def mend(self) -> Mend:
        statements, failed = self._statements, self._failed
        wanted = [
            each for each in statements if matters_itself(each, ()) and not (answer_call(each) and not each.deeds)
        ]
        results = [each for each in statements if not each.failed and bound_names(each.node) & self._names_to_set]
        wanted += [*results[-1:], *(statements[-1:] if self.wants_an_answer else [])]
        kept = without_attempts(with_what_they_need(statements, wanted))
        rewriter = Rewriter(self._namer, statements)
        mend = Mend(self._position, [line for each in kept for line in rewriter.lines_of(each)], self._replaced())
        origins = Origins(self._watch.statements, self._namer.templates, ())
        if any(origins.is_typed(each) for each in [*results[-1:], *(statements[-1:] if self.wants_an_answer else [])]):
            mend.why_not_to_save = "the model typed a value out instead of reading it from the page"
        if any(not _is_plain(self._nodes[at]) for at in mend.replaced):
            mend.why_not_to_save = f"line {failed.lineno} is a loop, a condition or a call of your own function"
        return mend

    @property
    def _statements(self) -> list[Statement]:
        return self._watch.statements[self._first :]

    @property
    def _names_to_set(self) -> set[str]:
        assigned = self._failed.targets if isinstance(self._failed, ast.Assign) else []
        return {name for target in assigned for name in bound_names(target)}

    def _replaced(self) -> set[int]:
        if is_a_test(self._failed):
            return set()
        is_typing = called_name(self._failed) in TYPING
        if self._reached_check or (is_typing and any(deed.went_through for deed in self.deeds)):
            return {self._position, *self._pending}
        # The model only cleared the way, as by closing a pop-up, so the line is tried again.
        is_like = [deed for deed in self.deeds if deed.verb not in (*TYPING, "close_popups")]
        if _acts(self._failed) and self.deeds and not (self._is_redone(self._failed) if is_typing else is_like):
            return set()
        return {self._position, *(at for at in self._pending if self._is_retyped(self._nodes[at]))}

    def _is_redone(self, node: ast.stmt) -> bool:
        """Whether the model has entered what this line does."""
        verb, value = called_name(node), self._value_of(node)
        clicked = [deed.aim for deed in self.deeds if deed.verb in ("click", "tick", "untick") and deed.aim]
        if verb in ("tick", "untick"):
            ticks = [aim for aim in clicked if aim.was_ticked is not None]
            label = words_in(self._label_of(node) or "")
            return any(node is self._failed or words_in(aim.name) == label for aim in ticks)
        if value is None:
            return node is self._failed and any(deed.verb == verb for deed in self.deeds)
        # A list may have become radio buttons.
        return self._is_retyped(node) or any(words_in(aim.name) == words_in(value) for aim in clicked)

    def _what_is_missing(self) -> str | None:
        rewriter = Rewriter(self._namer, self._statements)
        done = [each for each in self._statements if not each.failed or any(deed.worked for deed in each.deeds)]
        used = {name for each in done for line in rewriter.lines_of(each) for name in names_in(line.node)}
        for node in (self._nodes[at] for at in sorted(self._replaced())):
            if unused := sorted(names_read(node) & self._inputs.keys() - used):
                return f"Line {node.lineno} uses the input {unused[0]}, and nothing that you did uses it."
            if called_name(node) in TYPING and not self._is_redone(node):
                return f"Line {node.lineno} enters something that you have not entered."
        if unset := sorted(self._names_to_set - {name for each in done for name in bound_names(each.node)}):
            return f"Line {self._failed.lineno} sets {unset[0]}, and you have not."
        if _acts(self._failed) and not self.deeds and self.check_at is None:
            return f"Line {self._failed.lineno} has not been done, and no check would show that it is not needed."
        has_typed = any(deed.verb in VALUES for deed in self.deeds)
        if is_a_test(self._failed) and has_typed and not any(deed.went_through for deed in self.deeds):
            return "A page that shows what you typed into it proves nothing of the check."
        return None

    def _text_of(self, node: ast.expr | None) -> str | None:
        if isinstance(node, ast.Constant):
            return str(node.value)
        return self._inputs.get(node.id) if isinstance(node, ast.Name) else None

    def _value_of(self, node: ast.stmt) -> str | None:
        parameter = VALUES.get(called_name(node) or "")
        return self._text_of(_arguments(node).get(parameter)) if parameter else None

    def _is_retyped(self, node: ast.stmt) -> bool:
        value = self._value_of(node)
        entered = [deed.entered for deed in self.deeds if deed.verb in VALUES]
        # Two fields may take the same value, as a password's do.
        alike = [at for at in [self._position, *self._pending] if self._value_of(self._nodes[at]) == value]
        before = sum(self._nodes[at].lineno < node.lineno for at in alike)
        return value is not None and entered.count(value) > before

    def _untyped(self) -> bool:
        return not all(self._is_redone(self._nodes[at]) for at in self._typing_lines)

    def _target_of(self, node: ast.stmt) -> ast.expr | None:
        verb = ALL_VERBS.get(called_name(node) or "")
        return _arguments(node).get(next(iter(verb.targets), "")) if verb else None

    def _label_of(self, node: ast.stmt) -> str | None:
        target = self._target_of(node)
        return self._text_of(next(iter(target.args), None) if isinstance(target, ast.Call) else target)

    def _is_the_same(self, node: ast.stmt, deed: Deed) -> bool:
        verb, label = called_name(node), self._label_of(node)
        is_same_verb = deed.verb == ("click" if verb in ("tick", "untick") else verb)
        return bool(is_same_verb and label and deed.aim and words_in(label) == words_in(deed.aim.name))


def _is_on_words(deed: Deed) -> bool:
    """A click that met no control, and changed nothing."""
    is_unchanged = deed.before.change_count == deed.after.change_count and not (deed.left_the_page or deed.requests)
    return deed.aim is not None and deed.aim.role == "text" and deed.aim.was_ticked is None and is_unchanged


def _arguments(node: ast.stmt) -> dict[str, ast.expr]:
    return arguments_of(node.value) if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) else {}


def _acts(node: ast.stmt) -> bool:
    names = {called_name(inner) or "" for inner in ast.walk(node)} if not isinstance(node, ast.FunctionDef) else set()
    return any((name in ALL_VERBS and not ALL_VERBS[name].only_looks) or name.startswith("Alert(") for name in names)


def _is_plain(node: ast.stmt) -> bool:
    name = called_name(node) or ""
    return isinstance(node, ast.Assign) or name in (*ALL_VERBS, "final_answer") or name.startswith("Alert(")
