"""A trial's attempts as lines of JSON, which several processes may add to."""

from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from browser_agent.core.text import describe_invalid
from browser_agent.errors import SetupError

Kind = TypeVar("Kind", bound=BaseModel)


def append(path: Path, attempt: BaseModel) -> None:
    with FileLock(f"{path}.lock"), path.open("a", encoding="utf-8") as file:
        file.write(attempt.model_dump_json() + "\n")


def read(path: Path, kind: type[Kind]) -> list[Kind]:
    attempts = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            attempts.append(kind.model_validate_json(line))
        except ValidationError as error:
            raise SetupError(f"{path}, line {number}: {describe_invalid(error)}.") from None
    return attempts
