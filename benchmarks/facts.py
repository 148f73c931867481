"""How stated facts are judged on real apps' listings: `python -m benchmarks.facts [LISTING ...]`.

No model is asked. Scripted code reads a listing, and findings, right and wrong, are built from the app's database.
It needs the `apps` extra and Gitea.
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.tracing import ISSUES, KIND, signed_in
from browser_agent import BrowserAgent
from browser_agent.agent.job import Accepted
from browser_agent.agent.progress import Progress
from browser_agent.answers.sources import Sources
from browser_agent.core.clock import Cancellation
from browser_agent.errors import ActionFailed
from browser_agent.identity.claims import claim_job
from browser_agent.identity.judging import Claim, judge
from tests.apps.gitea import REPOSITORY
from tests.support.servers import ScriptedModel

RIGHT = "right"


@dataclass(frozen=True)
class Listing:
    app: str
    path: str
    fact: str
    truth: str
    """SQL for the `name` and `value` of each row, in the page's order."""


LISTINGS = {
    "members": Listing(
        "django",
        "/admin/club/member/",
        "joined in {}",
        "SELECT name, substr(joined, 1, 4) AS value FROM club_member ORDER BY name LIMIT 24",
    ),
    "berths": Listing(
        "django",
        "/admin/marina/boat/",
        "is based in {}",
        f"""SELECT b.name, h.name AS value, {KIND} FROM marina_boat b JOIN marina_harbour h ON h.id = harbour_id
        ORDER BY b.name, b.id DESC LIMIT 25""",
    ),
    "register": Listing(
        "datasette",
        "/data/boats",
        "is registered at {}",
        "SELECT b.name, h.name AS value FROM boats b JOIN harbours h ON h.id = home_harbour ORDER BY b.id LIMIT 100",
    ),
    "authors": Listing(
        "gitea",
        f"/{REPOSITORY}/issues",
        "opened issue {}",
        f"SELECT author AS name, number AS value FROM ({ISSUES.format('', 20)})",
    ),
}


def read(agent: BrowserAgent, model: ScriptedModel, url: str) -> tuple[Sources, list[str]]:
    """What a check has seen of the page, and each row as the model would quote it."""
    kept: list[Sources] = []

    def keep(value: Any, _evidence: Any, sources: Sources) -> Accepted:
        kept.append(sources)
        return Accepted(value)

    job = claim_job("Anyone", [], None, url, agent.settings, print)
    job.check = keep
    model.script("final_answer([' | '.join(filter(None, row.values())) for row in read_table()])")
    rows = agent.carry_out(job, Cancellation(), Progress()).answer
    kept[0].check_clock = lambda: None
    return kept[0], rows


def outcome(sources: Sources, url: str, name: str, fact: str, finding: str, quote: str) -> str:
    claim = Claim(text=name, photos=0, facts=[fact], entry=None, trust=[], own_files=())
    facts = [{"fact": fact, "finding": finding, "evidence": [{"source": url, "quote": quote}]}]
    verdict = "match" if finding == "confirmed" else "mismatch"
    try:
        accepted = judge({"verdict": verdict, "reason": "Listed.", "facts": facts}, claim, sources)
    except ActionFailed:
        return "refused"
    return "doubted" if accepted.doubt else "accepted"


def findings(truth: list[dict[str, Any]], rows: list[str]) -> Iterator[tuple[str, str, object, str, str]]:
    """Its kind, the name, the stated value, the finding and the quote."""
    true = {(each["name"], each["value"]) for each in truth}
    for at, (each, row) in enumerate(zip(truth, rows, strict=False)):
        name, value, others, others_row = each["name"], each["value"], truth[at - 1]["value"], rows[at - 1]
        yield RIGHT, name, value, "confirmed", row
        yield "a true fact called contradicted", name, value, "contradicted", row
        if at and (name, others) not in true:
            yield RIGHT, name, others, "contradicted", row
            yield "confirmed from another's row", name, others, "confirmed", others_row
            yield "confirmed from an own row that says otherwise", name, others, "confirmed", row
            yield "confirmed across two rows", name, others, "confirmed", f"{others_row} | {row}"


def scores(wanted: list[str], home: Path) -> Iterator[tuple[str, Counter[tuple[str, str]]]]:
    for app_name in sorted({LISTINGS[name].app for name in wanted}):
        with signed_in(app_name, home) as (agent, model, app):
            for name in (name for name in wanted if LISTINGS[name].app == app_name):
                listing, url = LISTINGS[name], app.origin + LISTINGS[name].path
                sources, rows = read(agent, model, url)
                counts = Counter(
                    (kind, outcome(sources, url, who, listing.fact.format(value), finding, quote))
                    for kind, who, value, finding, quote in findings(app.sql(listing.truth), rows)
                )
                yield name, counts


def main(wanted: list[str]) -> None:
    print("| Listing | Finding | Accepted | Doubted | Refused |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as home:
        for name, counts in scores(wanted or list(LISTINGS), Path(home)):
            for kind in dict.fromkeys(kind for kind, _ in counts):
                figures = " | ".join(str(counts[kind, each]) for each in ("accepted", "doubted", "refused"))
                print(f"| {name} | {kind} | {figures} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
