"""Putting lasting targets into a statement, and inputs in place of their values."""

import ast
import copy
import re
from urllib.parse import urlsplit

from browser_agent.browser.verbs.vocabulary import TARGET_MAKERS
from browser_agent.core.wildcards import ANY
from browser_agent.routines.deeds import VALUES, Aim, Deed, Lasting
from browser_agent.routines.file import called_name
from browser_agent.routines.learning.file_names import lasting_name
from browser_agent.routines.learning.lines import names_in
from browser_agent.routines.learning.selection import names_read
from browser_agent.routines.learning.targets import BY_POSITION, SEPARATOR, Namer
from browser_agent.routines.learning.templates import SHORTEST_PART, as_node, has_input, slot, url_part_of
from browser_agent.routines.page_words import says, words_in
from browser_agent.routines.vocabulary import ALL_VERBS

# A field is meant for what it is, so the text beside it is no way to find it.
FIELD_ROLES = ("textbox", "searchbox", "select", "combobox")
NOT_EXACT = "This target fitted only in part, or was one of several. A routine stops there, so edit it."
NOT_NAMED = "No lasting target was found here. Replace the Ref."


def arguments_of(call: ast.Call) -> dict[str, ast.expr]:
    """Of a call to a verb, by the names of its parameters."""
    given = dict(zip(ALL_VERBS[called_name(call) or ""].signature.parameters, call.args, strict=False))
    return given | {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}


def constants_of(call: ast.Call) -> tuple[object, ...]:
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    constants = [argument.value for argument in arguments if isinstance(argument, ast.Constant)]
    return tuple(constants) if len(constants) == len(arguments) else ()


class Substitution(ast.NodeTransformer):
    def __init__(self, namer: Namer, deeds: list[Deed], whole: ast.stmt, all_deeds: list[Deed]) -> None:
        self._namer, self._templates = namer, namer.templates
        self._deeds, self._all_deeds = deeds, all_deeds
        self._calls = [called_name(node) for node in ast.walk(whole) if isinstance(node, ast.Call)]
        self._is_function = isinstance(whole, ast.FunctionDef)
        self.caveats: list[str] = []

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        is_long = isinstance(node.value, str) and len(node.value) >= SHORTEST_PART
        return as_node(self._templates.of_typed(str(node.value))) if is_long else node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        """`count = 7`, where an input is "7"."""
        value = node.value.value if isinstance(node.value, ast.Constant) else None
        if type(value) in (int, float, str) and has_input(template := self._templates.of_typed(str(value))):
            text = as_node(template)
            node.value = text if isinstance(value, str) else ast.Call(ast.Name(type(value).__name__), [text], [])
            return node
        return self.generic_visit(node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        parts: list[ast.expr] = []
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                part.value = self.visit(part.value)
                parts.append(part)
            else:
                new = self.visit(part)
                parts += new.values if isinstance(new, ast.JoinedStr) else [_formatted(new)]
        return ast.JoinedStr(parts)

    def visit_Dict(self, node: ast.Dict) -> ast.expr:
        return ast.Dict(node.keys, [self.visit(value) for value in node.values])

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        node.value = self.visit(node.value)
        return node if isinstance(node.slice, ast.Constant) else self.generic_visit(node)  # type: ignore[return-value]

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = called_name(node) or ""
        if name == "Ref":
            number = [value for value in constants_of(node) if isinstance(value, int)]
            return self._use(self._namer.refs.get(number[0]) if number else None, node, NOT_NAMED)
        if name == "Point":
            aims = (aim for deed in self._deeds or self._all_deeds for aim in deed.aims.values())
            same = (
                aim.lasting for aim in aims if isinstance(aim.given, tuple) and tuple(aim.given) == constants_of(node)
            )
            return self._use(next(same, None), node, BY_POSITION)
        if name in ALL_VERBS:
            return self._visit_verb(node, name)
        if name == "S" or name.startswith("re."):  # An input must not be read as a selector or a pattern.
            first = node.args[:1] if node.args and isinstance(node.args[0], ast.Constant) else []
            node.args = node.args[len(first) :]
            self.generic_visit(node)
            node.args[:0] = first
            return node
        return self.generic_visit(node)

    def _use(self, lasting: Lasting | None, otherwise: ast.expr, caveat: str) -> ast.expr:
        self.caveats += filter(None, [lasting.caveat if lasting else caveat])
        return copy.deepcopy(lasting.node) if lasting else otherwise

    def _visit_verb(self, call: ast.Call, verb: str) -> ast.Call:
        is_only_call = self._calls.count(verb) == 1 and not self._is_function
        deeds = [deed for deed in self._deeds if deed.verb == verb]
        own = deeds if is_only_call else []
        for parameter, node in arguments_of(call).items():
            if verb in ("read_table", "read_file") and (pattern := self._download(node)):
                new = as_node(pattern)
            elif parameter in ALL_VERBS[verb].targets:
                aims = [deed.aims[parameter] for deed in deeds if parameter in deed.aims]
                same = [aim for aim in aims if isinstance(node, ast.Constant) and aim.given == node.value]
                new = self._target(node, aims if is_only_call else same)
            elif verb == "go_to":
                new = self._address(node)
            elif VALUES.get(verb) == parameter:
                new = self._value(node, own)
            else:
                new = node if verb == "press" else self.visit(node)
            call.args = [new if argument is node else argument for argument in call.args]
            for keyword in call.keywords:
                keyword.value = new if keyword.value is node else keyword.value
        focused = [deed.focused for deed in own]
        if len(focused) == 1 and focused[0] and len(call.args) + len(call.keywords) == 1:
            call.keywords.append(ast.keyword("into", copy.deepcopy(focused[0].node)))
        ticked = {deed.aim.was_ticked if deed.aim and deed.aim.lasting else None for deed in own}
        if verb == "click" and len(ticked) == 1 and None not in ticked:
            call.func = ast.Name("untick" if True in ticked else "tick")
        return call

    def _download(self, node: ast.expr) -> str | None:
        name = node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None
        return name and lasting_name(name, self._namer.files, self._templates)

    def _target(self, node: ast.expr, aims: list[Aim]) -> ast.expr:
        inputs = set(self._templates.inputs)
        is_fixed = names_read(node) <= inputs | TARGET_MAKERS and not any(
            isinstance(n, ast.Attribute) for n in ast.walk(node)
        )
        is_exact = all(aim.is_exact for aim in aims)
        found = {ast.dump(aim.lasting.node): aim.lasting for aim in aims if aim.lasting}
        lasting = next(iter(found.values())) if is_fixed and len(found) == 1 else None
        if lasting and is_exact:
            # "The first link below the heading" says more than that link's name does.
            is_by_place = isinstance(node, ast.Call) and (called_name(node) == "S" or not node.args)
            is_by_place &= called_name(node) == "S" or not all(aim.role in FIELD_ROLES for aim in aims)
            is_by_place &= not names_in(lasting.node) & inputs
            used = names_in(Substitution(self._namer, [], ast.Pass(), self._all_deeds).visit(copy.deepcopy(node)))
            if is_by_place or lasting.caveat or used & inputs - names_in(lasting.node):
                lasting = None
        if lasting:
            return self._use(lasting, node, "")
        if (
            not is_exact
            and not any(called_name(n) in ("Ref", "Point") for n in ast.walk(node))
            and not any(_is_numbered(aim) for aim in aims)
        ):
            self.caveats.append(BY_POSITION if isinstance(node, ast.Tuple) else NOT_EXACT)
        return self.visit(node)  # type: ignore[no-any-return]

    def _value(self, node: ast.expr, deeds: list[Deed]) -> ast.expr:
        templates = self._templates
        if isinstance(node, ast.Constant):
            template = templates.of_typed(str(node.value))
            if has_input(template) and templates.is_in_task(str(node.value)):
                self.caveats.append("This value is an input's, and also stands in the task. Check which is meant.")
                template = str(node.value) if names_in(as_node(template)) <= templates.used_by_name else template
        elif isinstance(node, ast.Name) and node.id in templates.inputs:
            template = slot(node.id)
        else:
            return self.visit(node)  # type: ignore[no-any-return]
        typed, chosen = templates.filled(template), deeds[0].chosen if len(deeds) == 1 else None
        if chosen and words_in(chosen) != words_in(typed) and chosen.lower().startswith(typed.lower()):
            # It was picked by its first words, which a routine does not do.
            gap = SEPARATOR.match(chosen[len(typed) :])
            return as_node(f"{template}{gap[0] if gap else ' '}{ANY}" if has_input(template) else chosen)
        if deeds and not chosen and self._was_copied(template, deeds[0]):
            self.caveats.append("The model copied this value from a page. It stays the same when the page changes.")
        return as_node(template) if has_input(template) else node

    def _was_copied(self, template: str, deed: Deed) -> bool:
        if has_input(template) or "{{" in template or self._templates.is_in_task(template) or not words_in(template):
            return False
        earlier = self._all_deeds[: self._all_deeds.index(deed) + 1]
        return any(says(other.before.text, template) for other in earlier)

    def _address(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            template = self._templates.of_address(node.value)
            parts = urlsplit(template)
            numbers = re.findall(r"(?<=[/=])\d+(?=$|[/&?])", f"{parts.path}?{parts.query}")
            if not all(map(self._templates.is_in_task, numbers)):
                self.caveats.append(
                    "This address holds a number that the task does not give. It is the same for every input."
                )
            return as_node(template, in_address=True)
        if isinstance(node, ast.JoinedStr):
            for part in node.values[1:]:
                if isinstance(part, ast.FormattedValue) and self._is_input(part.value):
                    part.value = url_part_of(part.value)
            return node
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            right = url_part_of(node.right) if self._is_input(node.right) else node.right
            return ast.BinOp(self._address(node.left), node.op, right)
        return self.visit(node)  # type: ignore[no-any-return]

    def _is_input(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id in self._templates.inputs


def _formatted(node: ast.expr) -> ast.expr:
    return node if isinstance(node, ast.Constant) else ast.FormattedValue(node, -1)


def _is_numbered(aim: Aim) -> bool:
    """A variable that holds it was rewritten where it was set."""
    return isinstance(aim.given, tuple) or repr(aim.given).startswith("Ref(")
