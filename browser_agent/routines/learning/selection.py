"""Which of a run's statements a routine needs: not failed attempts, and not mere looking."""

import ast
import re
from collections.abc import Collection

from browser_agent.execution.guard import bound_names
from browser_agent.routines.deeds import GOING, TYPING, Deed, Statement
from browser_agent.routines.file import called_name
from browser_agent.routines.vocabulary import RESERVED_NAMES

# A link may do something, and not only lead somewhere.
DOES_SOMETHING = re.compile(
    r"\b(add|remove|delete|(un)?(like|star|follow|subscribe|watch)|vote|toggle|mark|set|switch|accept|approve|confirm"
    r"|cancel|book|buy|send|save|(log|sign) ?(in|out))\b",
    re.IGNORECASE,
)
GUARDING_CALLS = {"wait_until", "give_up", "time.sleep", "sleep"}

Functions = dict[str, set[str]]
"""The code's own, each with the names that it changes."""


def names_read(node: ast.AST) -> set[str]:
    return {name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Load)}


def names_changed(node: ast.stmt, functions: Functions) -> set[str]:
    """Also those whose value it may change in place, as `rows.append(…)` does."""
    if isinstance(node, ast.FunctionDef):
        return {node.name}
    if isinstance(node, ast.ImportFrom) and node.module == "helium":  # Its names need no import.
        return {alias.asname for alias in node.names if alias.asname}
    changed = bound_names(node)
    for inner in ast.walk(node):
        if isinstance(inner, ast.Subscript) and not isinstance(inner.ctx, ast.Load):
            changed |= _root_of(inner)
        elif isinstance(inner, ast.Expr) and isinstance(inner.value, ast.Call):
            called = inner.value.func
            if isinstance(called, ast.Attribute):
                changed |= _root_of(called)
            elif (name := called_name(inner)) in functions:
                changed |= names_read(inner.value) - {name} | functions[name]
    return changed - {"re", "time", "helium"} | bound_names(node)


def _root_of(node: ast.expr) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return {node.id} - RESERVED_NAMES if isinstance(node, ast.Name) else set()


def functions_among(statements: list[Statement]) -> Functions:
    defined = (each.node for each in statements if isinstance(each.node, ast.FunctionDef))
    return {node.name: {name for inner in node.body for name in names_changed(inner, {})} for node in defined}


def with_what_they_need(statements: list[Statement], wanted: Collection[Statement]) -> list[Statement]:
    """The wanted ones and, in order, those that their variables come from."""
    kept, needed, functions = [], {"*"}, functions_among(statements)
    for statement in reversed(statements):
        node = statement.node
        if statement in wanted or (not statement.failed and names_changed(node, functions) & needed):
            kept.append(statement)
            if isinstance(node, ast.Assign) and not statement.failed:
                needed -= {target.id for target in node.targets if isinstance(target, ast.Name)}
            needed |= set() if statement.failed else names_read(node)
    return kept[::-1]


def matters_itself(statement: Statement, tools: Collection[str]) -> bool:
    if any(deed.worked or deed.went_through for deed in statement.deeds):
        return True
    node = statement.node
    if statement.failed or isinstance(node, ast.FunctionDef):
        return False
    calls = {called_name(inner) for inner in ast.walk(node)}
    sets_patience = isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).endswith("implicit_wait_secs")
    guards = isinstance(node, ast.Assert) or bool(calls & {*GUARDING_CALLS, *tools})
    return statement.saves or sets_patience or guards


def without_attempts(kept: list[Statement], keeps_detours: bool = False) -> list[Statement]:
    """Leave out actions that later ones undid or did again."""
    moves = list(kept)
    while dropped := _next_attempt(moves, keeps_detours):
        moves = [move for move in moves if move not in dropped]
    return moves


def _lone_deed(statement: Statement) -> Deed | None:
    is_plain = isinstance(statement.node, ast.Expr) and len(statement.deeds) == 1
    return statement.deeds[0] if is_plain else None


def _next_attempt(moves: list[Statement], keeps_detours: bool) -> list[Statement]:
    for position, move in enumerate(moves):
        if not (deed := _lone_deed(move)):
            continue
        later = moves[position + 1 :]
        following = next((each.deeds[0] for each in later if each.deeds), None)
        if deed.trouble and (attempt := _failed_attempt(move, deed, later)):
            return attempt
        if repeat := _done_again(deed, later):
            return [repeat]
        if not keeps_detours and (_is_idle(deed, following) or _is_overwritten(deed, later)):
            return [move]
        if not keeps_detours and (detour := _detour(moves, position)):
            return detour
    return []


def _failed_attempt(move: Statement, deed: Deed, later: list[Statement]) -> list[Statement]:
    following = _lone_deed(later[0]) if later else None
    if following and deed.left_the_page and not (deed.sent and deed.submission.form in deed.after.forms):
        is_way_back = deed.submission.form in following.after.forms and not following.sent and following.verb == "click"
        if following.verb == "go_back" or is_way_back:
            return [move, later[0]]
        if following.verb == "go_to":
            return [move]
        if following.verb == "refresh" and not following.trouble:
            deed.after, deed.trouble = following.after, None
            return [later[0]]
        return []
    # The form was put right, and sent again.
    for again in (other for each in later for other in each.deeds):
        if again.verb in GOING:
            break
        if again.sent or again.submission.submits:
            return [move] if again.submission.form == deed.submission.form else []
    return []


def _is_idle(deed: Deed, following: Deed | None) -> bool:
    """Scrolling that loaded nothing, or a click on mere words."""
    if deed.verb.startswith("scroll_"):
        needs_the_view = following and any(not aim.lasting for aim in following.aims.values())
        return deed.after.size <= deed.before.size and not deed.requests and not needs_the_view
    is_unchanged = deed.before.change_count == deed.after.change_count and not deed.left_the_page
    gives_focus = following and following.verb in ("write", "press") and not following.aims
    is_on_words = deed.verb == "click" and deed.aim and deed.aim.role == "text" and deed.aim.was_ticked is None
    is_same = deed.before.shown == deed.after.shown and deed.after.dialog is None
    return bool(is_on_words and is_unchanged and is_same and not (deed.requests or gives_focus or deed.downloaded))


def _place(deed: Deed) -> str | None:
    return ast.dump(deed.aim.lasting.node) if deed.aim and deed.aim.lasting else None


def _filling_in(later: list[Statement]) -> list[tuple[Statement, Deed]]:
    """The actions up to the first that does more than fill in a field."""
    filling = []
    for move in later:
        deed = _lone_deed(move)
        is_tick = deed and deed.aim and deed.aim.was_ticked is not None and not deed.sent
        if not deed or not (is_tick or (deed.verb in TYPING and not deed.may_submit)):
            break
        filling.append((move, deed))
    return filling


def _is_overwritten(deed: Deed, later: list[Statement]) -> bool:
    if deed.verb != "write" or deed.may_submit or not _place(deed):
        return False
    return any(other.verb == "write" and _place(other) == _place(deed) for _, other in _filling_in(later))


def _done_again(deed: Deed, later: list[Statement]) -> Statement | None:
    """As after a form came back empty."""
    same = [(move, other) for move, other in _filling_in(later) if _place(deed) and _place(other) == _place(deed)]
    return next((move for move, other in same[:1] if _entry(other) == _entry(deed) and not deed.sent), None)


def _entry(deed: Deed) -> tuple[object, ...]:
    values = [value for name, value in deed.arguments.items() if name not in deed.aims]
    return deed.verb, values, deed.aim and deed.aim.was_ticked


def _detour(moves: list[Statement], position: int) -> list[Statement]:
    """A look at another page and back, from one on which nothing had been done."""
    there, back = (_lone_deed(move) for move in [*moves[position : position + 2], moves[position]][:2])
    if not (there and back and back.verb == "go_back" and there.left_the_page) or there is back:
        return []
    is_plain_link = there.verb == "go_to" or (there.verb == "click" and there.aim and there.aim.role == "link")
    words = f"{there.aim.name if there.aim else ''} {there.arguments.get('url', '')}"
    is_announced = any(message not in there.before.messages for message in there.after.messages)
    is_redirected = any(300 <= asked.status < 400 for asked in there.requests)
    did_something = there.sent or there.downloaded or is_announced or is_redirected or DOES_SOMETHING.search(words)
    earlier = [deed for move in moves[:position] for deed in move.deeds]
    was_untouched = not earlier or earlier[-1].left_the_page
    is_back = back.after.url == there.before.url
    return moves[position : position + 2] if is_plain_link and is_back and was_untouched and not did_something else []
