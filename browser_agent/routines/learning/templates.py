"""Texts with inputs in place of their values, and wildcards in place of what will differ on another day.

A template is a string in which an input's name stands between two marks.
"""

import ast
import re
from collections.abc import Callable
from urllib.parse import quote, quote_plus, unquote

from browser_agent.core.text import fold, name_key
from browser_agent.core.wildcards import ANY, NAMES, NUMBER
from browser_agent.routines.inputs import Inputs
from browser_agent.routines.page_words import FILLERS, SOME_NUMBER, UNSPACED, words_in
from browser_agent.routines.trouble import QUOTED

OPEN, CLOSE = "\ufdd2", "\ufdd3"
SLOT = re.compile(f"{OPEN}(\\w+){CLOSE}")
PART = re.compile(f"({OPEN}\\w+{CLOSE}|[{ANY}{NUMBER}])")
# A shorter value turns up inside other texts by chance.
SHORTEST_PART = 3
SPACED_LETTER = rf"(?![{UNSPACED}])\w"
CALENDAR_WORD = re.compile(
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)"
    r"(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember|day|sday|nesday|rsday|urday)?|[ap]\.?m|today|tomorrow|noon|midnight"
)
SECRET = re.compile(r"\S*\{\{\w+\}\}\S*")


def slot(name: str) -> str:
    return f"{OPEN}{name}{CLOSE}"


def has_input(template: str) -> bool:
    return OPEN in template


def as_node(template: str, in_address: bool = False) -> ast.expr:
    """A constant, a name or an f-string."""

    def node_of(part: str) -> ast.expr:
        if named := SLOT.fullmatch(part):
            name = ast.Name(named[1])
            # One that an address starts with is the address, and not a piece of it.
            return url_part_of(name) if in_address and not template.startswith(part) else name
        return ast.Name(NAMES[part]) if part in NAMES else ast.Constant(part)

    nodes = [node_of(part) for part in PART.split(template) if part] or [ast.Constant("")]
    if len(nodes) == 1:
        return nodes[0]
    return ast.JoinedStr([node if isinstance(node, ast.Constant) else ast.FormattedValue(node, -1) for node in nodes])


def url_part_of(node: ast.expr) -> ast.expr:
    return ast.Call(ast.Name("url_part"), [node], [])


class Templates:
    def __init__(self, task: str, inputs: Inputs) -> None:
        """`task` is as the user wrote it, with `{NAME}` still in it."""
        self.inputs = inputs
        self.used_by_name: set[str] = set()
        """The names that the run's code reads. Where it reads an input, a constant like it is something else."""
        self._task_words = words_in(task)
        longest_first = sorted(inputs.items(), key=lambda pair: -len(pair[1]))
        self._values = [(name, " ".join(value.split())) for name, value in longest_first if value.strip()]

    def filled(self, template: str) -> str:
        return SLOT.sub(lambda named: self.inputs[named[1]], template)

    def is_in_task(self, text: str) -> bool:
        words = words_in(text)
        return bool(words) and f" {' '.join(words)} " in f" {' '.join(self._task_words)} "

    def input_named(self, text: str) -> str | None:
        """The input whose value is the whole of the text."""
        squashed = " ".join(text.split())
        same = [name for name, value in self._values if value == squashed]
        return next(iter(same or [name for name, value in self._values if fold(value) == fold(squashed)]), None)

    def of(self, text: str, any_case: bool = False) -> str:
        if name := self.input_named(text):
            return slot(name)
        return self._inside(text, any_case)

    def of_label(self, text: str, any_case: bool = False) -> str:
        """In "Order 12", even a short number is the input's, unless the task gives it too."""
        numbers = {value: name for name, value in self._values if value.isdigit() and not self.is_in_task(value)}
        template = self.of(text, any_case)
        return self._in_constants(
            template, r"(?<![\w.,])\d+(?![.,]?\w)", lambda n: slot(numbers[n]) if n in numbers else n
        )

    def of_typed(self, text: str) -> str:
        """What was typed or compared has to come out exactly as it was."""
        if name := next((name for name, value in self.inputs.items() if value == text and value), None):
            return slot(name)
        spellings = {value: name for name, value in self.inputs.items() if len(value.strip()) >= SHORTEST_PART}
        return self._with_slots(text, spellings)

    def of_address(self, url: str) -> str:
        if name := self.input_named(url):
            return slot(name)
        origin = re.match(r"(https?://[^/?#]*)?", url)[0]  # type: ignore[index]
        spellings = {spell(value): name for name, value in self._values for spell in (str, quote, quote_plus)}
        pattern = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True))) or "(?!)"
        whole_piece = re.compile(rf"(?<=[/=#])(?:{pattern})(?=$|[/?&#.])")
        return origin + whole_piece.sub(lambda found: slot(spellings[found[0]]), url[len(origin) :])

    def with_any_number(self, template: str) -> str:
        """Numbers that the task does not give are counts and ids."""
        return self._in_constants(
            template, rf"(?<!\w){SOME_NUMBER}(?!\w)", lambda n: n if self.is_in_task(n) else NUMBER
        )

    def of_path(self, path: str, varying: frozenset[str] = frozenset()) -> str:
        """Inputs are left to `of_page`, so this can stand in a header."""

        def general(segment: str) -> str:
            if segment.isdigit():
                return NUMBER
            return ANY if segment in varying or re.search(r"\d.*\d|\{\{", segment) else segment

        return "/".join(general(segment) for segment in unquote(path).split("/"))

    def of_page(self, path: str, varying: frozenset[str]) -> str:
        def general(segment: str) -> str:
            stem, dot, ending = (
                segment.rpartition(".") if re.search(r"\.(html?|php|aspx?)$", segment) else (segment, "", "")
            )
            keys = {name_key(value): name for name, value in self._values}
            if stem and not stem.isdigit() and (name := keys.get(name_key(stem))):
                return f"{slot(name)}{dot}{ending}"
            has_value = any(len(key) >= SHORTEST_PART and key in name_key(stem) for key in keys)
            return ANY if has_value else self.of_path(segment, varying)

        return "/".join(map(general, unquote(path).split("/")))

    def of_message(self, message: str) -> str:
        """What a site says of a record is the record's own in its quotes, numbers, dates, codes and names."""

        def quoted(found: re.Match[str]) -> str:
            name = self.input_named(found[0][1:-1])
            return f"{found[0][0]}{slot(name) if name else ANY}{found[0][-1]}"

        template = SECRET.sub(ANY, QUOTED.sub(quoted, " ".join(message.split())))
        template = "".join(part if PART.fullmatch(part) else self._inside(part, True) for part in PART.split(template))
        words = re.findall(r"[^\W\d_]+", PART.sub(" ", template))
        marks_names = sum(word[0].isupper() for word in words[1:]) * 2 < len(words)
        has_digits = bool(re.search(r"\d", message))
        short_values = {value for _, value in self._values if len(value) < SHORTEST_PART}

        def general(found: re.Match[str]) -> str:
            word, lead = found[0], template[: found.start()].rstrip()
            if PART.fullmatch(word):
                return word
            if re.fullmatch(SOME_NUMBER, word):
                return NUMBER if word != "0" else ANY
            if re.search(r"\d", word) or word in short_values or (has_digits and CALENDAR_WORD.fullmatch(word.lower())):
                return ANY
            if lead[-1:].isdigit() and template[found.start() - 1] == " " and word not in FILLERS:
                return f"{word.removesuffix('s')}{ANY}"  # One night, or two nights.
            is_a_name = marks_names and word[0].isupper() and lead and lead[-1] not in ".!?:"
            return ANY if is_a_name and not self.is_in_task(word) else word

        general_words = re.sub(rf"{PART.pattern}|{SOME_NUMBER}(?!\w)|\w+", general, template)
        return re.sub(rf"{ANY}(?:[\s,./:-]*[{ANY}{NUMBER}])+|(?:{NUMBER}[,./:-]+)+[{ANY}{NUMBER}]", ANY, general_words)

    def _inside(self, text: str, any_case: bool) -> str:
        spellings = {value: name for name, value in reversed(self._values) if len(value) >= SHORTEST_PART}
        return self._with_slots(text, spellings, any_case)

    @staticmethod
    def _with_slots(text: str, spellings: dict[str, str], any_case: bool = False) -> str:
        if not spellings:
            return text
        values = sorted(spellings, key=len, reverse=True)
        choices = "|".join(f"({re.escape(value)})" for value in values)
        pattern = re.compile(rf"(?<!{SPACED_LETTER})(?:{choices})(?!{SPACED_LETTER})", re.IGNORECASE * any_case)
        # A secret's placeholder is not text of the page's.
        pieces = re.split(r"(\{\{\w+\}\})", text)
        pieces[::2] = [
            pattern.sub(lambda found: slot(spellings[values[(found.lastindex or 1) - 1]]), p) for p in pieces[::2]
        ]
        return "".join(pieces)

    @staticmethod
    def _in_constants(template: str, pattern: str, change: Callable[[str], str]) -> str:
        parts = PART.split(template)
        parts[::2] = [re.sub(pattern, lambda found: change(found[0]), part) for part in parts[::2]]
        return "".join(parts)
