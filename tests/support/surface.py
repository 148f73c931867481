"""Describes what programs can depend on, as JSON, and finds what a later description breaks."""

import inspect
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import get_args
from unittest.mock import MagicMock

import platformdirs
from pydantic import BaseModel

import browser_agent
from tests.support.processes import run_cli

ROOT = Path(__file__).parents[2]
IMPORT_PATHS = [
    "browser_agent.integrations.engine.invoke",
    "browser_agent.integrations.agent_kernel.KernelAgent",
    "browser_agent.agent.spending.Spending",
]
SPECIAL_METHODS = ("__init__", "__call__", "__enter__", "__exit__")
# Some attributes exist only on an instance. None of these starts Chrome or calls a model.
INSTANCE_ARGUMENTS = {"BrowserAgent": {"model": object()}, "KernelAgent": {}, "Spending": {}}


def _help(*command):
    # Without Rich the help is plain columns, whatever the terminal.
    done = run_cli(*command, "--help", env=os.environ | {"TYPER_USE_RICH": "0"})
    assert done.returncode == 0, done.stderr
    return done.stdout


def _entries(text, heading):
    section = re.search(rf"^{heading}:\n(.*?)(?=^\S|\Z)", text, re.MULTILINE | re.DOTALL)
    return re.findall(r"^  (\S.*?)(?:  |$)((?:.*)(?:\n   .*)*)", section[1], re.MULTILINE) if section else []


def _command(text):
    def entry(name, kind, about):
        return {"name": name, "kind": kind, "required": bool(re.search(r"[\[;]\s*required\]", about))}

    arguments = [
        entry(re.search(r"\w+", head)[0].lower(), "argument", about) for head, about in _entries(text, "Arguments")
    ]
    flags = [
        entry(word, "switch" if head.split()[-1].startswith("-") else "value", about)
        for head, about in _entries(text, "Options")
        for word in head.replace(",", " ").split()
        if word.startswith("-")
    ]
    return arguments + flags


def commands():
    top = _help()
    names = [name for name, _ in _entries(top, "Commands")]
    with ThreadPoolExecutor(2) as pool:
        texts = dict(zip(names, pool.map(_help, names), strict=True))
    return {name: _command(text) for name, text in ({"browser-agent": top} | texts).items()}


def pytest_options():
    text = subprocess.check_output([sys.executable, "-m", "pytest", "--help"], text=True)
    return re.findall(r"^  (--browser-agent[\w-]*)(?:  |$)", text, re.MULTILINE)


def _plain(default):
    if isinstance(default, BaseModel):
        return default.model_dump(exclude_defaults=True)  # Its own defaults are listed under its field.
    if isinstance(default, Path):
        return default.as_posix().replace(platformdirs.user_data_path().as_posix(), "USER_DATA")
    return default


def _entry(name, kind, required, default):
    return {"name": name, "kind": kind, "required": required} | ({} if required else {"default": _plain(default)})


def parameters(function):
    entries = []
    for each in inspect.signature(function).parameters.values():
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):  # No caller can use their names.
            entries.append(_entry("*" if each.kind == each.VAR_POSITIONAL else "**", "rest", False, None))
        elif each.name != "self":
            entries.append(_entry(each.name, each.kind.description, each.default is each.empty, each.default))
    return entries


def _models_in(annotation):
    if inner := get_args(annotation):
        return [model for each in inner for model in _models_in(each)]
    return [annotation] if inspect.isclass(annotation) and issubclass(annotation, BaseModel) else []


def _describe(name, thing):
    if not inspect.isclass(thing):
        return {name: parameters(thing)}
    ours = [base for base in reversed(thing.__mro__) if base.__module__.startswith("browser_agent")]
    members = {key: value for base in ours for key, value in vars(base).items()}
    found, attributes = {}, []
    for key, value in members.items():
        if key.startswith("_") and key not in SPECIAL_METHODS:
            continue
        if isinstance(value, property | cached_property):
            attributes.append(key)
        elif inspect.isroutine(value):
            found[f"{name}.{key}"] = parameters(getattr(thing, key))
    if name in INSTANCE_ARGUMENTS:
        attributes += [key for key in vars(thing(**INSTANCE_ARGUMENTS[name])) if not key.startswith("_")]
    found[name] = [{"name": key, "kind": "attribute", "required": False} for key in sorted(attributes)]
    for key, field in getattr(thing, "model_fields", {}).items():
        found[name].append(_entry(key, "field", field.is_required(), field.get_default(call_default_factory=True)))
        for model in _models_in(field.annotation):
            found |= _describe(f"{name}.{key}", model)
    return found


def _python():
    if not find_spec("agentkernel"):
        sys.modules["agentkernel"] = sys.modules["agentkernel.core"] = MagicMock()
    found = {}
    for path in [*(f"browser_agent.{name}" for name in browser_agent.__all__), *IMPORT_PATHS]:
        module, _, name = path.rpartition(".")
        found |= _describe(name, getattr(import_module(module), name))
    return found


def python():
    """In a process of its own, so that the stand-in for an absent Agent Kernel reaches no other test."""
    return json.loads(subprocess.check_output([sys.executable, "-m", "tests.support.surface"], cwd=ROOT))


def breaks(released, current):
    """Each way in which `current` would fail a caller of `released`. Both map a name to its entries."""
    problems = [f"{name} is gone" for name in released if name not in current]
    for name in filter(current.__contains__, released):
        problems += [f"{name}: {problem}" for problem in _breaks(released[name], current[name])]
    return problems


def _breaks(released, current):
    old, new = ({entry["name"]: entry for entry in entries} for entries in (released, current))
    for name, entry in old.items():
        if name not in new:
            yield f"{name} is gone"
        elif new[name]["kind"] != entry["kind"] or (not entry["required"] and new[name] != entry):
            yield f"{entry} became {new[name]}"
    yield from (f"{name} is new and required" for name, entry in new.items() if entry["required"] and name not in old)

    def names(entries, *kinds):
        return [entry["name"] for entry in entries if entry["kind"] in kinds]

    before, now = (names(each, "argument", "positional-only", "positional or keyword") for each in (released, current))
    if now[: len(before)] != before:
        yield f"the positions {before} became {now}"
    before, now = (names(each, "keyword-only", "field") for each in (released, current))
    if [name for name in now if name in before] != [name for name in before if name in now]:
        yield f"the order {before} became {now}"


if __name__ == "__main__":
    print(json.dumps(_python(), default=repr))
