"""A batch as one HTML page, with a relative link to each row's report."""

import os
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from browser_agent.batch.outcomes import Outcome, Outcomes
from browser_agent.batch.reports.ledger import Totals
from browser_agent.core.replacing import replace_file
from browser_agent.storage.html import template_environment

NOT_DONE = ("failed", "outdated", "unfinished")


def write_summary(path: Path, name: str, outcomes: Outcomes, spent: Totals, routine: str | None = None) -> None:
    groups: Counter[str] = Counter()
    replayed = healed = shown_attempts = 0
    for outcome in outcomes:
        groups[_group(outcome)] += 1
        if result := outcome.result:
            replayed += result.saved_replies > 0 and not routine
            healed += outcome.was_healed
            shown_attempts += bool(result.run_dir or result.usage.total)
    template = template_environment("browser_agent.batch").get_template("batch.html")
    page = template.generate(
        name=name,
        out=outcomes.output.path.name,
        total=len(outcomes.rows),
        done=sum(count for group, count in groups.items() if group not in NOT_DONE),
        groups=groups,
        spent=spent,
        other_attempts=spent.attempts.total() - shown_attempts,
        replayed=replayed,
        routine=routine,
        healed=healed,
        subject=_subject(outcomes, routine),
        outcomes=outcomes,
        lacking=outcomes.reports.lacking,
        group_of=_group,
        link_to=lambda report: quote(os.fsencode(report.relative_to(path.parent).as_posix())),
    )
    replace_file(path, (piece.encode("utf-8", "replace") for piece in page))


def _group(outcome: Outcome) -> str:
    return outcome.verdict or (outcome.status if outcome.status in ("done", "outdated", "unfinished") else "failed")


def _subject(outcomes: Outcomes, routine: str | None) -> str:
    if routine:
        return "Inputs"
    if not any(row.claim for row in outcomes.rows):
        return "Task"
    return "Guest or task" if any(row.task for row in outcomes.rows) else "Guest"
