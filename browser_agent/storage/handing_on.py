"""What a report needs in order to stand outside its run folder."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from markupsafe import escape

from browser_agent.storage.folder import StoredRun
from browser_agent.storage.shown_data import FILE_FOLDERS, ShownFile


@dataclass(frozen=True)
class BatchRow:
    """Whose report it is."""

    batch: str
    number: int
    id: str | None
    """None if the user gave none."""
    summary_href: str
    """From the report's folder to the batch's summary, already URL-quoted."""


def files_folder(report: Path) -> Path:
    return report.with_name(f"{report.stem}-files")


def copy_files(files: list[ShownFile], run_dir: Path, folder: Path) -> None:
    """Those of a run that had this place before are removed."""
    for name in FILE_FOLDERS:
        if (folder / name).is_dir():
            shutil.rmtree(folder / name)
    for file in files:
        if file.place and file.href:
            (folder / file.place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(run_dir / file.place, folder / file.place)


def without_own_paths(html: str, run: StoredRun) -> str:
    """Where the run's folder, routine and files lie on the author's machine becomes an ellipsis."""
    result = run.info.result
    named = [run.path.absolute(), run.info.routine, *([result.run_dir, *result.files] if result else [])]
    paths = {Path(path) for path in named if path and Path(path).is_absolute()}
    # The shortest first, so that a file in the run folder keeps its place there.
    for path in sorted(paths, key=lambda path: len(path.parts)):
        whole_path = rf"(?<![\w+-]){re.escape(escape(path))}(?![\w-])"
        html = str(escape(f"…/{path.name}")).join(re.split(whole_path, html))
    return html
