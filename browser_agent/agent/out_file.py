"""`--out`: the answer, also written to a file."""

from pathlib import Path

from browser_agent.browser.run_files import RunFile, RunFiles
from browser_agent.results import Result


def write_answer(path: Path, result: Result, files: RunFiles) -> list[str]:
    """Returns what the user should know of how it was written."""
    path.write_text(result.answer_text)
    files.add(RunFile(path, "saved"))
    return []
