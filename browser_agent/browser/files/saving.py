"""`save_file`: rows, JSON or text, into the run folder and nowhere else."""

from typing import Any

from browser_agent.browser import events
from browser_agent.browser.context import RunContext
from browser_agent.browser.files.file_reading import as_action, tell_remarks
from browser_agent.browser.run_files import RunFile
from browser_agent.core.file_names import safe_name
from browser_agent.core.files import cannot_write
from browser_agent.core.json_values import plain_value
from browser_agent.core.text import counted
from browser_agent.data.writing import write_file
from browser_agent.errors import ActionFailed

MOST_CHARACTERS = 50_000_000
FOLDER = "files"


def save(context: RunContext, name: object, data: Any) -> str:
    if not isinstance(name, str) or not name.strip():
        raise ActionFailed('save_file takes a name first, then the data: save_file("rows.csv", rows).')
    if data is None:
        raise ActionFailed(f"{name} was not saved: the data is None.")
    try:
        plain = context.secrets.redact(plain_value(data, MOST_CHARACTERS, context.rules.deepest_answer))
    except ActionFailed as error:
        raise ActionFailed(f"{name} was not saved: {error}.") from error
    assert context.downloads
    folder = context.downloads.with_name(FOLDER)
    path = folder / safe_name(context.secrets.redact(name).replace("\\", "/").rpartition("/")[2])
    try:
        for private in (folder.parent, folder):
            private.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ActionFailed(cannot_write(folder, error)) from error
    with context.clock.outside_step():  # The size limit bounds it, and rows that took long to collect are not lost.
        remarks = as_action(context, lambda: write_file(path, plain))
    context.files.add(RunFile(path, "saved"))
    size = counted(len(plain), "row") if isinstance(plain, list) else counted(path.stat().st_size, "byte")
    context.journal.add(events.Saved(f"{FOLDER}/{path.name}", size))
    tell_remarks(context, remarks)
    return path.name
