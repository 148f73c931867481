"""The checks that follow an action, drawn from what it caused, and made to hold for other inputs and ids."""

import ast
import re
from collections import Counter
from urllib.parse import unquote, urlsplit

from browser_agent.core.wildcards import ANY
from browser_agent.routines.deeds import GOING, Deed
from browser_agent.routines.file import origin_of
from browser_agent.routines.glance import Glance
from browser_agent.routines.learning.rewriting import Line, call_to
from browser_agent.routines.learning.templates import PART, SHORTEST_PART, Templates, as_node, has_input, slot
from browser_agent.routines.page_words import is_page, says, words_in
from browser_agent.routines.trouble import is_complaint

CONFIRMS = re.compile(
    r"\b(success\w*|saved|added|created|booked|reserved|sent|submitted|updated|changed|deleted|removed|confirmed"
    r"|received|placed|registered|complete|completed|done|thanks?)\b",
    re.IGNORECASE,
)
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
        self._typed: list[str] = []
        self._standing: set[str] = set()

    def after(self, deeds: list[Deed], uses_inputs: bool, may_not_happen: bool = False) -> Line | None:
        """For one statement. Inside a loop or a condition, its actions `may_not_happen` on another day."""
        first, last = deeds[0], deeds[-1]
        self._standing |= {message.text for message in first.before.messages if message.tone != "good"}
        self._typed += filter(None, map(self._input_typed, deeds))
        if last.trouble and (last.trouble.kind != "server error" or self._excuses_all):
            return Line(call_to("expect", problem=as_node(self._problem(last.trouble.seen))))
        checks: dict[str, ast.expr] = {}
        is_steady = not may_not_happen or (not uses_inputs and _place(first.before) == _place(last.after))
        if is_steady and (page := self._page(first.before, last, uses_inputs)):
            checks["page"] = as_node(page)
        if not may_not_happen and last.after.dialog is None:
            checks |= {name: as_node(template) for name, template in self._words(last, uses_inputs).items()}
            if last.sent:
                checks["sent"] = ast.Constant(True)
        if last.sent or last.left_the_page:
            self._typed = []
        caveats = [f"The site was at fault here, and the routine stops if it still is. {last.trouble}"] * bool(
            last.trouble
        )
        return Line(call_to("expect", **checks), caveats) if checks else None

    def _input_typed(self, deed: Deed) -> str | None:
        text = str(deed.arguments.get("text", "")).rstrip("\n\ue006\ue007")
        return self._templates.input_named(text) if deed.verb == "write" and len(text) >= SHORTEST_PART else None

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

    def _words(self, deed: Deed, uses_inputs: bool) -> dict[str, str]:
        before, after, templates = deed.before, deed.after, self._templates
        if not deed.may_submit or (deed.left_the_page and not deed.sent):
            named = (name for name, value in templates.inputs.items() if len(value) >= SHORTEST_PART)
            shown = (name for name in named if any(says(heading, templates.inputs[name]) for heading in after.headings))
            reached = next(
                (name for name in shown if not says("\n".join(before.headings), templates.inputs[name])), None
            )
            # It opened the record that an input names, and not that record's neighbour.
            return {"text": slot(reached)} if reached and uses_inputs and deed.left_the_page else {}
        old_lines = Counter(before.text.splitlines())
        new_lines = list(Counter(after.text.splitlines()) - old_lines)
        is_a_submit = deed.sent or deed.submission.submits
        notices = [
            m for m in after.messages if not is_complaint(m, templates.inputs.values()) and m.text not in self._standing
        ]
        notices = [
            m
            for m in notices
            if (deed.left_the_page or m not in before.messages)
            and (m.tone == "good" or CONFIRMS.search(m.text) or (is_a_submit and not deed.left_the_page))
        ]
        notices.sort(key=lambda message: message.tone != "good")
        confirming = [
            line
            for line in new_lines
            if CONFIRMS.search(line) and (len(new_lines) <= FEW_LINES or line in after.headings)
        ]
        is_button = deed.aim is None or deed.aim.role == "button"
        lines = [line for message in notices for line in message.text.splitlines()]
        for line in [*lines, *(confirming if is_a_submit or (is_button and len(new_lines) <= 2) else [])]:
            template = templates.of_message(line)
            has_own_words = words_in(PART.sub(" ", template))
            if len(line) <= LONGEST_MESSAGE and has_own_words and says(after.text, templates.filled(template), True):
                return {"message": template}
        for name in self._typed if is_a_submit or is_button else []:
            if any(says(line, templates.inputs[name]) for line in new_lines):
                return {"text": slot(name)}
        if deed.sent and _place(before) == _place(after):
            buttons = (name for name in after.buttons if name not in before.buttons and not re.search(r"\d", name))
            if label := next(
                (name for name in buttons if says(after.text, name) and not has_input(templates.of(name))), None
            ):
                return {"text": label}
        return {}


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
