"""The shape that an answer must have: any JSON value, a JSON Schema, or a Pydantic type."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from browser_agent.core.files import read_json
from browser_agent.core.json_values import is_deeper, plain_value
from browser_agent.core.rules import CURRENT_RULES, Rules
from browser_agent.core.text import describe_invalid, one_line
from browser_agent.errors import ActionFailed, SetupError
from browser_agent.safety.redaction import Secrets

MAX_ANSWER_CHARACTERS = 1_000_000
KEYWORDS_OF_DATA = ("const", "enum", "default", "examples")
KEYWORDS_OF_PROSE = ("description", "$comment", "default", "examples")
DEEPEST_SCHEMA = 64


def as_json_value(value: Any, rules: Rules, most_characters: int = MAX_ANSWER_CHARACTERS) -> Any:
    return plain_value(value, most_characters, rules.deepest_answer)


def also_as_json(validate: Callable[[Any], Any], value: Any) -> Any:
    """Models often pass `json.dumps(answer)` where the answer itself is wanted."""
    try:
        return validate(value)
    except ActionFailed:
        with suppress(json.JSONDecodeError, RecursionError):
            if isinstance(value, str):
                return validate(as_json_value(json.loads(value), CURRENT_RULES))
        raise


@dataclass(frozen=True)
class AnswerShape:
    schema: Any
    validate: Callable[[Any], Any]

    @property
    def words(self) -> frozenset[str]:
        """Its keywords, field names, types and fixed values: all but its prose."""
        return frozenset(_words(self.schema))

    def instructions(self, secrets: Secrets) -> str:
        schema = json.dumps(secrets.sparing(self.words).redact(self.schema), ensure_ascii=False)
        return f"Pass final_answer a Python value that fits this JSON Schema:\n{schema}"


def pydantic_shape(output: Any) -> AnswerShape:
    if isinstance(output, dict | str | Path):
        raise SetupError("output= takes a Pydantic model or a type. Pass a JSON Schema as schema=.")
    try:
        adapter = TypeAdapter(output)
        schema = adapter.json_schema()
    except RecursionError:
        raise SetupError(f"output= is nested deeper than the limit of {DEEPEST_SCHEMA}.") from None
    except PydanticUserError as error:
        raise SetupError(
            f"output= must be a Pydantic model or a type that Pydantic knows: {one_line(error)}"
        ) from error
    _check_depth(schema, "output=")

    def validate(value: Any) -> Any:
        try:
            return adapter.validate_json(json.dumps(value))
        except ValidationError as error:
            raise ActionFailed(describe_invalid(error)) from error
        except Exception as error:  # Pydantic lets through whatever else the user's own validator raises.
            raise ActionFailed(f"the check raised {type(error).__name__}: {one_line(error)}") from error

    return AnswerShape(schema, validate)


def schema_shape(given: dict[str, Any] | str | Path, encoding: str | None = None) -> AnswerShape:
    import jsonschema
    from referencing import Registry
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    if not isinstance(given, dict | str | Path):
        raise SetupError("schema= takes a JSON Schema, as a dict or a file. Pass a Pydantic model as output=.")
    schema, name = (
        (given, "The schema") if isinstance(given, dict) else (read_json(Path(given), encoding=encoding), str(given))
    )
    if not isinstance(schema, dict):
        raise SetupError(f"{name} is not a JSON Schema: it must hold one object.")
    _check_depth(schema, name)
    kind = jsonschema.validators.validator_for(schema, default=jsonschema.Draft202012Validator)
    # An empty registry, or jsonschema would fetch whatever address a $ref names.
    registry: Registry[Any] = Registry()
    try:
        kind.check_schema(schema)
        resolver = registry.resolver_with_root(DRAFT202012.create_resource(schema))
        for reference in _references(schema):
            resolver.lookup(reference)
    except jsonschema.SchemaError as error:
        raise SetupError(
            f"{name} is not a valid JSON Schema: at {error.json_path}, {one_line(error.message)}"
        ) from error
    except Unresolvable as error:
        raise SetupError(f"{name} has a $ref that is not inside it: {one_line(error.ref)}") from error
    validator = kind(schema, registry=registry, format_checker=kind.FORMAT_CHECKER)

    def validate(value: Any) -> Any:
        try:
            problems = [f"{error.json_path}: {one_line(error.message, 200)}" for error in validator.iter_errors(value)]
        except (Unresolvable, RecursionError) as error:
            raise SetupError(f"{name} has a $ref that leads nowhere, or in a circle.") from error
        if problems:
            raise ActionFailed("; ".join(problems[:5]))
        return value

    return AnswerShape(schema, validate)


def _check_depth(schema: Any, name: str) -> None:
    if is_deeper(schema, DEEPEST_SCHEMA):
        raise SetupError(f"{name} is nested deeper than the limit of {DEEPEST_SCHEMA} objects and lists.")


def _words(node: Any) -> list[str]:
    if isinstance(node, list):
        return [word for item in node for word in _words(item)]
    if not isinstance(node, dict):
        return [node] if isinstance(node, str) else []
    return [*map(str, node), *_words([part for name, part in node.items() if not _is_prose(name, part)])]


def _is_prose(name: str, part: Any) -> bool:
    return name in KEYWORDS_OF_PROSE and not isinstance(part, dict)  # A dict is a field that has such a name.


def _references(node: Any) -> list[str]:
    if isinstance(node, list):
        return [reference for item in node for reference in _references(item)]
    if not isinstance(node, dict):
        return []
    own = [node["$ref"]] if isinstance(node.get("$ref"), str) else []
    return own + _references([part for name, part in node.items() if name not in KEYWORDS_OF_DATA])
