"""Saving what a run did: as a routine's file, and in its recording for `--live-site`."""

from collections.abc import Callable
from pathlib import Path

from browser_agent.errors import SetupError
from browser_agent.replay.recorded_run import RecordedRun
from browser_agent.routines.learning.lesson import Lesson
from browser_agent.routines.learning.live_script import for_live_site
from browser_agent.routines.learning.script import Script, as_routine
from browser_agent.routines.saving import write_routine
from browser_agent.storage.folder import RunFolder

# Python cannot write back all the code that it can read, such as a very deep expression.
CANNOT_BE_WRITTEN = (ValueError, RecursionError)


def add_live_steps(lesson: Lesson, recorded: RecordedRun) -> list[str]:
    """Returns what the user should know."""
    try:
        recorded.live = for_live_site(lesson)
    except CANNOT_BE_WRITTEN as error:
        return [f"This recording cannot be run with --live-site: its code cannot be written as a routine ({error})."]
    return []


def why_not_to_learn(lesson: Lesson) -> str | None:
    fault = lesson.fault_of_site
    return f"The site failed ({fault.seen.rstrip('.')})" if fault else None


def script_of(lesson: Lesson) -> Script:
    try:
        return as_routine(lesson)
    except CANNOT_BE_WRITTEN as error:
        raise SetupError(f"The routine was not saved: the model's code cannot be written as one ({error}).") from error


def save_routine(
    lesson: Lesson, path: Path, why_not: str | None, folder: RunFolder, notify: Callable[[str], None]
) -> list[str]:
    """Returns what the user should know."""
    if why_not := why_not or why_not_to_learn(lesson):
        return [f"{why_not}, so {path} is {'unchanged' if path.exists() else 'not written'}."]
    script = script_of(lesson)
    replaced = ""
    if path.is_file():
        kept = folder.add_file("replaced-routine.txt", lesson.secrets.redact_bytes(path.read_bytes()))
        replaced = f" The file that it replaces is kept as {folder.path / kept}."
    write_routine(path, script.source)
    notify(f"Learnt {path}.{replaced}")
    return script.warnings
