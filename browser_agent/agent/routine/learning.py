"""Watching a run, and saving what it did as a routine."""

from pathlib import Path

from browser_agent.agent.equipment import Equipment
from browser_agent.agent.job import Job
from browser_agent.agent.progress import Progress
from browser_agent.core.wildcards import from_legible
from browser_agent.routines.learning.script import Lesson
from browser_agent.routines.learning.targets import Namer
from browser_agent.routines.learning.templates import Templates
from browser_agent.routines.saving import write_routine
from browser_agent.routines.watch import Watch
from browser_agent.storage.folder import RunFolder


def watch_for(job: Job, equipment: Equipment) -> Watch | None:
    """None for a run that is neither a routine nor to become one."""
    browser = equipment.browser
    if job.routine:
        ignored = job.routine.header.ignore_errors if job.routine.header else []
        return Watch(browser, ignored=list(map(from_legible, ignored)), stops_at_trouble=True)
    if job.learn or equipment.mode.record_to:
        inputs = equipment.context.secrets.redact_fields(job.inputs)
        return Watch(browser, Namer(browser, Templates(job.template or job.task, inputs)))
    return None


def save_routine(lesson: Lesson, path: Path, why_not: str | None, folder: RunFolder, progress: Progress) -> list[str]:
    """Returns what the user should know of it."""
    if why_not:
        return [f"{why_not}, so {path} is {'unchanged' if path.exists() else 'not written'}."]
    script = lesson.as_routine()
    replaced = ""
    if path.is_file():
        kept = folder.add_file("replaced-routine.txt", lesson.secrets.redact_bytes(path.read_bytes()))
        replaced = f" The file that it replaces is kept as {folder.path / kept}."
    write_routine(path, script.source)
    progress.notice(f"Learnt {path}.{replaced}")
    return script.warnings
