"""The checks that follow an action, drawn from what it caused, and made to hold for other inputs and ids."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from browser_agent.core.wildcards import ANY
from browser_agent.routines.deeds import GOING, Deed
from browser_agent.routines.file import origin_of
from browser_agent.routines.glance import Glance
from browser_agent.routines.learning.lines import Line, call_to
from browser_agent.routines.learning.templates import PART, SHORTEST_PART, Templates, as_node, has_input, slot
from browser_agent.routines.page_words import FILLERS, is_page, rows_with, says, words_in
from browser_agent.routines.trouble import is_complaint

CONFIRMS = re.compile(
    r"\b(success\w*|saved|added|created|booked|reserved|sent|submitted|updated|changed|deleted|removed|confirmed"
    r"|received|placed|registered|complete|completed|done|thanks?)\b",
    re.IGNORECASE,
)
DELETES = re.compile(r"\b(deleted?|removed?)\b", re.IGNORECASE)
# More new lines than this are another page, in which a word such as "added" means nothing.
FEW_LINES = 12
LONGEST_MESSAGE = 200


class Expectations:
    """Is shown a routine's actions in order."""

    def __init__(self, templates: Templates, start_url: str | None, excuses_all: bool = False) -> None:
        """With `excuses_all` even a server error is expected again, as by a run that gave up at one."""
        self._templates, self._excuses_all = templates, excuses_all
        self._origin = origin_of(start_url) if start_url else None
        self._varying: frozenset[str] = frozenset()
        self._entered: list[str] = []
        self._standing: set[str] = set()
        self._listed: set[str] = set()
        self._is_deleting = False

    def after(self, deeds: list[Deed], uses_inputs: bool, may_not_happen: bool = False) -> Line | None:
        """For one statement. Inside a loop or a condition, its actions `may_not_happen` on another day."""
        first, last, templates = deeds[0], deeds[-1], self._templates
        self._standing |= {message.text for message in first.before.messages if message.tone != "good"}
        self._entered += filter(None, (templates.input_named(deed.entered) for deed in deeds))
        self._listed |= {name for name, value in templates.inputs.items() if rows_with(first.before.rows, value)}
        self._is_deleting |= any(DELETES.search(deed.aim.name) for deed in deeds if deed.aim and deed.may_submit)
        if last.trouble:
            is_expected = last.trouble.kind != "server error" or self._excuses_all
            return Line(call_to("expect", problem=as_node(self._problem(last.trouble.seen)))) if is_expected else None
        checks: dict[str, ast.expr] = {}
        is_steady = not may_not_happen or (not uses_inputs and _place(first.before) == _place(last.after))
        if is_steady and (page := self._page(first.before, last, uses_inputs)):
            checks["page"] = as_node(page)
        if not may_not_happen:
            words = self._words(last, uses_inputs)
            checks |= {name: _one_or_list(texts) for name, texts in words.items()}
            if last.sent:
                checks |= self._rows(last, "".join(words.get("message", []))) | {"sent": ast.Constant(True)}
            if last.downloaded:
                checks["downloaded"] = ast.Constant(True)
        if last.sent or last.left_the_page:
            self._entered = []
        return Line(call_to("expect", **checks)) if checks else None

    def after_each(self, deeds: list[Deed]) -> ast.stmt | None:
        """For one line of a loop or a condition: the checks that held every time that it ran."""
        lines = [self.after([deed], uses_inputs=True) for deed in deeds]
        calls = [line.node.value for line in lines if line and isinstance(line.node, ast.Expr)]
        each = [{ast.dump(check): check for check in call.keywords} for call in calls if isinstance(call, ast.Call)]
        shared = [check for dump, check in each[0].items() if all(dump in other for other in each)] if each else []
        return ast.Expr(ast.Call(ast.Name("expect"), [], shared)) if shared and len(each) == len(deeds) else None

    def _problem(self, seen: str) -> str:
        found = re.search(r'HTTP \d+|ERR_\w+|(?<=")[^"]+(?=")', seen)
        return self._templates.of_message(found[0]) if found and '"' in seen else found[0] if found else ANY

    def _page(self, before: Glance, deed: Deed, uses_inputs: bool) -> str | None:
        after = deed.after
        if not after.url.startswith("http") or (
            _place(before) == _place(after) and not (deed.sent and deed.left_the_page)
        ):
            return None
        path = _place(after)[1]
        if uses_inputs and deed.verb not in GOING:
            self._varying |= _peculiar_segments(path, before)
        template = self._templates.of_page(path, self._varying)
        if not is_page(after.url, self._templates.filled(template)):
            return None
        return template if origin_of(after.url) == self._origin else origin_of(after.url) + template

    def _words(self, deed: Deed, uses_inputs: bool) -> dict[str, list[str]]:
        if not deed.may_submit or (deed.left_the_page and not deed.sent):
            return self._record_opened(deed) if uses_inputs and deed.left_the_page else {}
        before, after, templates = deed.before, deed.after, self._templates
        new_lines = list(Counter(after.text.splitlines()) - Counter(before.text.splitlines()))
        said = f"{after.passed_text}\n{after.text}"
        for line in self._confirmations(deed, new_lines):
            template = templates.of_message(line)
            has_own_words = words_in(PART.sub(" ", template))
            if len(line) <= LONGEST_MESSAGE and has_own_words and says(said, templates.filled(template), True):
                return {"message": [template]}
        entered = self._entered if deed.is_a_submit or deed.is_on_button else []
        entered = [name for name in entered if len(templates.inputs[name]) >= SHORTEST_PART]
        texts = [slot(name) for name in entered if any(says(line, templates.inputs[name]) for line in new_lines)][:1]
        if deed.sent and _place(before) == _place(after) and not after.dialog:  # "Close" has become "Reopen".
            fixed = (name for name in after.buttons if not re.search(r"\d", name) and not has_input(templates.of(name)))
            texts += [name for name in fixed if _has_replaced(name, deed) and says("\n".join(new_lines), name)][:1]
        return {"text": texts} if texts else {}

    def _record_opened(self, deed: Deed) -> dict[str, list[str]]:
        """That it is the one that an input names, and not its neighbour."""
        before, after = ("\n".join(glance.headings) for glance in (deed.before, deed.after))
        for name, value in self._templates.inputs.items():
            if len(value) >= SHORTEST_PART and says(after, value) and not says(before, value):
                return {"text": [slot(name)]}
        return {}

    def _confirmations(self, deed: Deed, new_lines: list[str]) -> Iterator[str]:
        """Lines that may be one, likeliest first."""
        is_in_place = deed.is_a_submit and not deed.left_the_page
        for message in sorted([*deed.after.messages, *deed.after.passed], key=lambda message: message.tone != "good"):
            is_new = message.text not in self._standing and (deed.left_the_page or message not in deed.before.messages)
            is_fitting = message.tone == "good" or CONFIRMS.search(message.text) or is_in_place or deed.after.dialog
            if is_new and is_fitting and not is_complaint(message, self._templates.inputs.values()):
                yield from message.text.splitlines()
        if deed.is_a_submit or (deed.is_on_button and len(new_lines) <= 2):
            likely = new_lines if len(new_lines) <= FEW_LINES else [h for h in deed.after.headings if h in new_lines]
            yield from (line for line in likely if CONFIRMS.search(line) and _is_a_statement(line))

    def _rows(self, deed: Deed, message: str) -> dict[str, ast.expr]:
        """A site can say that it has saved or deleted, and then list the record as it was."""
        inputs = {name: value for name, value in self._templates.inputs.items() if len(value) >= SHORTEST_PART}
        # A record is best known by an input that was not just entered, and that only one row has.
        for key in sorted(inputs, key=lambda name: name in self._entered):
            rows = rows_with(deed.after.rows, inputs[key])
            if (
                not rows
                and not deed.after.dialog
                and key in self._listed
                and (self._is_deleting or DELETES.search(message))
            ):
                self._is_deleting = False
                return {"gone": ast.Name(key)}
            others = [name for name in self._entered if name != key and len(rows) == 1]
            values = self._templates.inputs
            if shown := [
                name for name in others if sum(words_in(cell) == words_in(values[name]) for cell in rows[0]) == 1
            ]:
                return {"row": ast.List([ast.Name(name) for name in dict.fromkeys([key, *shown])])}
        return {}


def _is_a_statement(line: str) -> bool:
    """Not a question, nor the start of a sentence that goes on in another element."""
    return "?" not in line and words_in(line)[-1] not in FILLERS


def _has_replaced(button: str, deed: Deed) -> bool:
    """It is new, and the one that was pressed is gone. Others come and go with a page's data."""
    is_pressed_gone = deed.aim is not None and deed.aim.name not in deed.after.buttons
    return is_pressed_gone and button not in deed.before.buttons and not says(deed.before.text, button)


def _one_or_list(templates: list[str]) -> ast.expr:
    return as_node(templates[0]) if len(templates) == 1 else ast.List(list(map(as_node, templates)))


def _place(glance: Glance) -> tuple[str, str]:
    """The host, and the path with any fragment that an app routes by."""
    parts = urlsplit(glance.url)
    return parts.netloc, parts.path + (f"#{parts.fragment}" if parts.fragment.lstrip("!").startswith("/") else "")


def _peculiar_segments(path: str, before: Glance) -> frozenset[str]:
    """Those that belong to one record: no other link of the page that was left has them."""
    others = {unquote(urlsplit(url).path) for url in [before.url, *before.links]}
    own = unquote(path)
    segments = own.split("/")
    shared = {segment for other in others if other != own for segment in other.split("/")}
    return frozenset(segment for segment in segments if segment and segment not in shared)
