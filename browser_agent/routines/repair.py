"""One divergence of a routine while a model mends it: what the model may do, and when the routine takes over again."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from browser_agent.errors import ActionFailed
from browser_agent.execution.guard import bound_names
from browser_agent.routines.deeds import TYPING, Deed, Statement
from browser_agent.routines.file import Routine, called_name, is_check
from browser_agent.routines.learning.answers import Origins, answer_call
from browser_agent.routines.learning.lines import Line, names_in
from browser_agent.routines.learning.rewriting import VALUES, Rewriter, arguments_of
from browser_agent.routines.learning.selection import matters_itself, names_read, with_what_they_need, without_attempts
from browser_agent.routines.learning.targets import SEPARATOR, Namer
from browser_agent.routines.page_words import words_in
from browser_agent.routines.vocabulary import ALL_VERBS
from browser_agent.routines.watch import Watch


@dataclass
class Mend:
    """A change to a routine: these lines go in at `position`, and the statements in `replaced` go out."""

    position: int
    lines: list[Line] = field(default_factory=list)
    replaced: set[int] = field(default_factory=set)
    why_not_to_save: str | None = None


def refuse_repeat(deed: Deed, recent: list[Deed], earlier: list[Deed]) -> None:
    """An `earlier` submit is repeated only by sending the same values; a `recent` one by sending its form at all."""
    for other in (other for other in [*recent, *earlier] if other.went_through):
        ours, theirs = deed.submission, other.submission
        is_same_page = urlsplit(deed.before.url).path == urlsplit(other.before.url).path
        is_same_control = (
            deed.may_submit and is_same_page and deed.aim and other.aim and deed.aim.name == other.aim.name
        )
        is_same_form = ours.submits and ours.form == theirs.form
        is_resent = (
            deed.verb == "refresh" and deed.before.document == other.after.document and _answered_in_place(other)
        )
        if is_resent or ((is_same_form or is_same_control) and (other in recent or ours.values == theirs.values)):
            raise ActionFailed("That was already sent to the site, and went through. It must not be sent again.")


def _answered_in_place(deed: Deed) -> bool:
    return any(asked.sends and asked.is_for_tab and asked.status < 300 for asked in deed.requests)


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
        self.check_holds: Callable[[], bool] = lambda: False
        self.is_over = False
        self._reached_check = False

    @property
    def wants_an_answer(self) -> bool:
        return called_name(self._failed) == "final_answer"

    @property
    def deeds(self) -> list[Deed]:
        return [deed for statement in self._statements for deed in statement.deeds if deed.worked]

    def before_acting(self, deed: Deed) -> None:
        done = self._watch.deeds
        refuse_repeat(deed, done[self._deeds_checked :], done[: self._deeds_checked])
        self._refuse_look_alike(deed)
        is_next_line = any(self._is_the_same(self._nodes[at], deed) for at in self._pending)
        # Lines between here and the submit, the user's own among them, must not be passed over.
        would_skip = deed.verb not in TYPING and self._is_retyped(self._failed) and self._untyped()
        if (is_next_line and not self._is_the_same(self._failed, deed)) or would_skip:
            self.hand_back()
            raise ActionFailed("The routine goes on from here by itself.")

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
        if self._reached_check:
            return {self._position, *self._pending}
        is_typing = called_name(self._failed) in TYPING
        # The model only cleared the way, as by closing a pop-up, so the line is tried again.
        is_like = [deed for deed in self.deeds if (deed.verb in TYPING) == is_typing and deed.verb != "close_popups"]
        if _acts(self._failed) and self.deeds and not is_like and not (is_typing and self._clicked_for_typing()):
            return set()
        return {self._position, *(at for at in self._pending if self._is_retyped(self._nodes[at]))}

    def _clicked_for_typing(self) -> bool:
        """As when a list has become radio buttons."""
        value = self._value_of(self._failed)
        clicked = (deed.aim for deed in self.deeds if deed.verb == "click" and deed.aim)
        return any(aim.was_ticked is not None or (value and words_in(aim.name) == words_in(value)) for aim in clicked)

    def _what_is_missing(self) -> str | None:
        replaced = [self._nodes[at] for at in sorted(self._replaced())]
        rewriter = Rewriter(self._namer, self._statements)
        done = [each for each in self._statements if not each.failed or any(deed.worked for deed in each.deeds)]
        used = {name for each in done for line in rewriter.lines_of(each) for name in names_in(line.node)}
        for node in replaced:
            if unused := sorted(names_read(node) & self._inputs.keys() - used):
                return f"Line {node.lineno} uses the input {unused[0]}, and nothing that you did uses it."
            if called_name(node) in VALUES and not (
                self._is_retyped(node) or self._clicked_for_typing() or self._value_of(node) is None
            ):
                return f"Line {node.lineno} enters a value that you have not entered."
        if unset := sorted(self._names_to_set - {name for each in done for name in bound_names(each.node)}):
            return f"Line {self._failed.lineno} sets {unset[0]}, and you have not."
        if _acts(self._failed) and not self.deeds and self.check_at is None:
            return f"Line {self._failed.lineno} has not been done, and no check would show that it is not needed."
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
        entered = [str(deed.arguments[VALUES[deed.verb]]) for deed in self.deeds if deed.verb in VALUES]
        # Two fields may take the same value, as a password's do.
        alike = [at for at in [self._position, *self._pending] if self._value_of(self._nodes[at]) == value]
        before = sum(self._nodes[at].lineno < node.lineno for at in alike)
        return value is not None and sum(text.rstrip("\n\ue006\ue007") == value for text in entered) > before

    def _untyped(self) -> bool:
        typing = (self._nodes[at] for at in self._pending if called_name(self._nodes[at]) in TYPING)
        return not all(map(self._is_retyped, typing))

    def _target_of(self, node: ast.stmt) -> ast.expr | None:
        verb = ALL_VERBS.get(called_name(node) or "")
        return _arguments(node).get(next(iter(verb.targets), "")) if verb else None

    def _is_the_same(self, node: ast.stmt, deed: Deed) -> bool:
        target, verb = (
            self._target_of(node),
            (called_name(node) or "").replace("untick", "click").replace("tick", "click"),
        )
        label = self._text_of(next(iter(target.args), None) if isinstance(target, ast.Call) else target)
        return bool(verb == deed.verb and label and deed.aim and words_in(label) == words_in(deed.aim.name))

    def _refuse_look_alike(self, deed: Deed) -> None:
        target = self._target_of(self._failed)
        labels = [*target.args, *(each.value for each in target.keywords)] if isinstance(target, ast.Call) else [target]
        wanted = [self._inputs[each.id] for each in labels if isinstance(each, ast.Name) and each.id in self._inputs]
        found = deed.aim.lasting if deed.aim else None
        for value in wanted:
            for words in (found.label, found.row) if found else ():
                rest = words[len(value) :] if words.casefold().startswith(value.casefold()) else ""
                if words_in(rest) and not SEPARATOR.match(rest):
                    raise ActionFailed(f'"{words}" is not "{value}". If that is not on the site, give_up.')


def _arguments(node: ast.stmt) -> dict[str, ast.expr]:
    return arguments_of(node.value) if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) else {}


def _acts(node: ast.stmt) -> bool:
    names = {called_name(inner) or "" for inner in ast.walk(node)} if not isinstance(node, ast.FunctionDef) else set()
    return any((name in ALL_VERBS and not ALL_VERBS[name].only_looks) or name.startswith("Alert(") for name in names)


def _is_plain(node: ast.stmt) -> bool:
    name = called_name(node) or ""
    return isinstance(node, ast.Assign) or name in (*ALL_VERBS, "final_answer") or name.startswith("Alert(")
