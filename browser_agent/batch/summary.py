"""A batch as one HTML page, with a link to each run's report."""

import os
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from browser_agent.batch.outcomes import Outcome, outcomes
from browser_agent.batch.output import OutputFile
from browser_agent.batch.rows import Row
from browser_agent.core.replacing import replace_file
from browser_agent.results import Usage
from browser_agent.storage.html import template_environment


def write_summary(path: Path, name: str, rows: list[Row], output: OutputFile, routine: str | None = None) -> None:
    groups: Counter[str] = Counter()
    usage, cost, replayed, healed = Usage(), 0.0, 0, 0
    for outcome in outcomes(rows, output):
        groups[_group(outcome)] += 1
        if result := outcome.result:
            usage, cost = usage + result.usage, cost + (result.cost_usd or 0)
            replayed += result.saved_replies > 0 and not routine
            healed += outcome.was_healed
    template = template_environment("browser_agent.batch").get_template("batch.html")
    page = template.generate(
        name=name,
        out=output.path.name,
        total=len(rows),
        groups=groups,
        usage=usage,
        cost=cost,
        replayed=replayed,
        routine=routine,
        healed=healed,
        outcomes=outcomes(rows, output),
        group_of=_group,
        link_to=lambda report: _link(report, path.resolve().parent),
    )
    replace_file(path, (piece.encode("utf-8", "replace") for piece in page))


def _group(outcome: Outcome) -> str:
    return outcome.verdict or (outcome.status if outcome.status in ("done", "outdated", "unfinished") else "failed")


def _link(report: Path, folder: Path) -> str:
    """Relative where the runs are below the summary, so that the two can be moved or served together."""
    report = report.resolve()
    if report.is_relative_to(folder):
        return quote(os.fsencode(report.relative_to(folder).as_posix()))
    return report.as_uri()
