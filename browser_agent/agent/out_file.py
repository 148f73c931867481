"""`--out`: the answer, also written to a file."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from browser_agent.agent.job import Accepted, Job
from browser_agent.answers.sources import Sources
from browser_agent.browser.run_files import RunFile, RunFiles
from browser_agent.core.files import make_room_for
from browser_agent.data.writing import check_fits, write_file
from browser_agent.errors import ActionFailed, SetupError
from browser_agent.results import Result

ENDINGS = (".csv", ".xlsx", ".json")
LONGEST_ANSWER = 20_000_000
AS_ROWS = "Your answer is written to {name} for you: pass final_answer the rows themselves, as a list of dicts."
AS_JSON = "Your answer is written to {name} for you: pass final_answer the data itself."


def with_out_file(job: Job, out: str | Path | None) -> Job:
    """Refuses a place that cannot be written before a model is paid for."""
    if out is None:
        return job
    path = Path(out).expanduser().absolute()
    if path.suffix.lower() not in ENDINGS or path.is_dir():
        raise SetupError(f"--out takes the name of a .csv, .xlsx or .json file, and not {out}.")
    make_room_for(path)
    wish = (AS_JSON if path.suffix.lower() == ".json" else AS_ROWS).format(name=path.name)

    def check(value: Any, evidence: Any, sources: Sources) -> Accepted:
        try:
            check_fits(path.suffix, value)
        except SetupError as error:
            raise ActionFailed(str(error)) from error
        return job.check(value, evidence, sources)

    return replace(
        job,
        out=path,
        longest_answer=LONGEST_ANSWER,
        check=check,
        prompt=lambda secrets: f"{job.prompt(secrets)}\n\n{secrets.redact(wish)}",
    )


def write_answer(path: Path, result: Result, files: RunFiles) -> list[str]:
    """Returns what the user should know of how it was written."""
    answer: Any = result.model_dump(mode="json", include={"answer"})["answer"]
    if answer is None:
        raise SetupError(f"The answer is null, so {path} was not written. For --out, pass final_answer the data.")
    remarks = write_file(path, answer)
    files.add(RunFile(path, "saved"))
    return remarks
