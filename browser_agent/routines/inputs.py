"""Inputs: named texts that fill a task, and are variables in the code."""

import keyword
import re
from collections.abc import Mapping

from browser_agent.browser.verbs.entries import DATA_VERBS
from browser_agent.core.text import well_formed
from browser_agent.core.wildcards import WILDCARD
from browser_agent.errors import SetupError
from browser_agent.routines.vocabulary import RESERVED_NAMES

MAX_CHARACTERS = 100_000
# Selenium's keys: `write` would press them.
KEY = re.compile("[\ue000-\ue03d]")
SLOT = re.compile(r"\{\{\s*\w+\s*\}\}|\{(\w+)\}")

Inputs = dict[str, str]


def check_name(name: object) -> None:
    if not isinstance(name, str) or not name.isidentifier() or name.startswith("_") or keyword.iskeyword(name):
        raise SetupError(
            f"{name!r} cannot name an input. Use letters, digits and underscores, and start with a letter."
        )
    if name in RESERVED_NAMES - DATA_VERBS:
        raise SetupError(f"An input cannot be named {name}, which the code needs for something else. Rename it.")


def checked(inputs: Mapping[str, str] | None) -> Inputs:
    if not isinstance(inputs, Mapping | None):
        raise SetupError(f"inputs must be a dict of names and texts, not a {type(inputs).__name__}.")
    for name, value in (inputs or {}).items():
        check_name(name)
        if not isinstance(value, str):
            raise SetupError(f"Inputs are text, and {name} is of the type {type(value).__name__}. Pass a string.")
        if len(value) > MAX_CHARACTERS:
            raise SetupError(f"The input {name} has {len(value):,} characters; the limit is {MAX_CHARACTERS:,}.")
        if special := KEY.search(value) or WILDCARD.search(value):
            raise SetupError(f"The input {name} holds U+{ord(special[0]):04X}, which stands for a key or a wildcard.")
    return {name: well_formed(value) for name, value in (inputs or {}).items()}


def fill(task: str, inputs: Inputs) -> str:
    """Only the `{NAME}` of a given input is replaced, so `{{SECRET}}` and JSON stay as they are."""
    return SLOT.sub(lambda slot: inputs.get(slot[1], slot[0]), task)
