"""How well `--cite` traces values: `python -m benchmarks.tracing [speed | JOB ...]`.

Scripted code reads a real app. The answer is then built from the app's database, either true or with every third row
spoilt. It needs the `apps` extra and Gitea; `speed` needs neither.
"""

import os
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from itertools import cycle, groupby
from pathlib import Path
from random import Random
from typing import Any

from browser_agent import BrowserAgent, Settings
from browser_agent.answers.sources import Sources
from browser_agent.answers.tracing.trace import trace
from browser_agent.data.table import Table
from tests.apps import names
from tests.apps.app import PASSWORD, SECRET, USER, App, Row
from tests.apps.datasette import Datasette
from tests.apps.django_admin import DjangoAdmin
from tests.apps.gitea import REPOSITORY, Gitea
from tests.support.servers import ScriptedModel

APPS: dict[str, Callable[[], App]] = {
    "datasette": partial(Datasette, seamarks=True),
    "django": partial(DjangoAdmin, club=True, ledger=True),
    "gitea": Gitea,
}
LOG_IN = {
    "django": f"write('{USER}', into='Username')\nwrite('{{{{PASSWORD}}}}' + ENTER, into='Password')",
    "gitea": f"write('{USER}', into=S('#user_name'))\nwrite('{{{{PASSWORD}}}}' + ENTER, into=S('#password'))",
}


@dataclass(frozen=True)
class Job:
    app: str
    start: str
    code: str
    truth: str
    """SQL. Its columns are named as the app shows them."""
    has_headers: bool = True
    is_held_out: bool = False
    """Whether it was first run only after the others had been made to pass."""


def paged(link: str, times: int) -> str:
    return f"for _ in range({times}):\n    click({link})\n    find_all(S('h1'))"


def each_of(selector: str, count: int) -> str:
    return f"for link in [a.href for a in find_all(S({selector!r}))][:{count}]:\n    go_to(link)\n    read_page()"


KIND = "CASE kind " + " ".join(f"WHEN 'kind-{n}' THEN '{kind}'" for n, kind in enumerate(names.KINDS)) + " END AS kind"
BOATS = f"""SELECT b.name, {KIND}, h.name AS home_harbour, berth, launched {{}} FROM marina_boat b
    JOIN marina_harbour h ON h.id = harbour_id ORDER BY b.name, b.id DESC LIMIT {{}}"""
ISSUES = f"""SELECT i.name AS title, `index` AS number, u.name AS author {{}} FROM issue i
    JOIN user u ON u.id = poster_id JOIN repository r ON r.id = repo_id
    WHERE owner_name || '/' || r.name = '{REPOSITORY}' ORDER BY `index` DESC LIMIT {{}}"""
JOBS = {
    "voyages": Job(
        "datasette",
        "/data/voyages",
        paged("'Next page'", 2),
        """SELECT v.id, b.name AS boat, departed, h.name AS origin, purpose, weather, distance_nm, crew FROM voyages v
        JOIN boats b ON b.id = boat JOIN harbours h ON h.id = origin ORDER BY v.id LIMIT 300""",
    ),
    "seamarks": Job("datasette", "/data/seamarks", paged("'Next page'", 1), "SELECT * FROM seamarks LIMIT 200"),
    "boats": Job("django", "/admin/marina/boat/", paged("Link('2')", 1), BOATS.format("", 50)),
    "boat forms": Job(
        "django", "/admin/marina/boat/", each_of(".field-name a", 12), BOATS.format(", notes, sail_number", 12)
    ),
    "issues": Job("gitea", f"/{REPOSITORY}/issues", "read_page()", ISSUES.format("", 20), has_headers=False),
    "inspections": Job(
        "datasette",
        "/data/inspections",
        "for _ in range(2):\n    read_table(links=True)\n    click('Next page')",
        """SELECT i.id, b.name AS boat, inspected, result, certificate, fee FROM inspections i
        JOIN boats b ON b.id = boat ORDER BY i.id LIMIT 200""",
        is_held_out=True,
    ),
    "boats as JSON": Job(
        "datasette", "/data/boats.json?_shape=array", "read_page()", "SELECT * FROM boats LIMIT 100", is_held_out=True
    ),
    "boats with harbours": Job(
        "datasette",
        "/data/harbours",
        "go_to('/data/boats')\nread_table()",
        """SELECT b.name, kind, length_m, h.name AS home_harbour, region, moorings FROM boats b
        JOIN harbours h ON h.id = home_harbour ORDER BY b.id LIMIT 60""",
        is_held_out=True,
    ),
    "postings": Job(
        "django",
        "/admin/ledger/posting/",
        "read_table()\nclick(Link('2'))\nread_table()",
        "SELECT reference, booked, party, account, amount FROM ledger_posting ORDER BY booked DESC, id DESC LIMIT 50",
        is_held_out=True,
    ),
    "postings exported": Job(
        "django",
        "/admin/ledger/posting/export/",
        "select('Format', 'xlsx')\nclick('Submit')\nread_table('*.xlsx')",
        "SELECT reference, booked, party, amount, bank_code FROM ledger_posting LIMIT 300",
        is_held_out=True,
    ),
    "members": Job(
        "django",
        "/admin/club/member/",
        "read_page()",
        "SELECT name, email, grade, joined FROM club_member ORDER BY name LIMIT 24",
        is_held_out=True,
    ),
    "issues with pages": Job(
        "gitea",
        f"/{REPOSITORY}/issues",
        each_of("a.issue-title, a.list-item-large-title", 12),
        ISSUES.format(", i.content AS body", 12),
        has_headers=False,
        is_held_out=True,
    ),
}


def invented(row: Row, rows: list[Row], random: Random) -> Row:
    """Each value is a real one of its column."""
    return {name: random.choice(rows)[name] for name in row}


def spliced(row: Row, rows: list[Row], random: Random) -> Row:
    other = random.choice(rows)
    return row | {name: other[name] for name in list(row)[len(row) // 2 :]}


def from_neighbour(row: Row, rows: list[Row], random: Random) -> Row:
    name = random.choice(list(row))
    return row | {name: rows[rows.index(row) - 1][name]}


def changed_digit(row: Row, _: list[Row], random: Random) -> Row:
    if not (numeric := [name for name, value in row.items() if str(value)[-1:].isdigit()]):
        return row
    value = row[name := random.choice(numeric)]
    return row | {name: type(value)(str(value)[:-1] + str((int(str(value)[-1]) + random.randint(1, 9)) % 10))}


def swapped_columns(row: Row, _: list[Row], random: Random) -> Row:
    one, other = random.sample(list(row), 2)
    return row | {one: row[other], other: row[one]}


def spoil(rows: list[Row], knows_columns: bool, seed: int) -> tuple[list[Row], dict[int, str]]:
    """The rows, and what was done to which. A change that leaves a true row, or only blanks a value, is not made."""
    ways = cycle([invented, spliced, from_neighbour, changed_digit, *([swapped_columns] if knows_columns else [])])
    answer, spoilt, random = list(rows), {}, Random(seed)
    for number, way in zip(range(0, len(rows), 3), ways, strict=False):
        wrong = way(rows[number], rows, random)
        if not any(all(value in (None, "", row[name]) for name, value in wrong.items()) for row in rows):
            answer[number], spoilt[number] = wrong, way.__name__
    return answer, spoilt


def score(agent: BrowserAgent, model: ScriptedModel, app: App, job: Job, seed: int = 0) -> Counter[str]:
    """Four runs: true and spoilt, each under the app's own headers and under other keys."""

    def flagged(answer: list[Row]) -> Counter[int]:
        model.script(f"{job.code}\nfinal_answer({answer!r})")
        result = agent.run("List them.", url=app.origin + job.start, cite=True, max_steps=1)
        if result.unsupported is None:
            raise RuntimeError(f"{result.error} See {result.run_dir}.")
        return Counter(int(pointer.split("/")[1]) for pointer in result.unsupported)

    counts, named = Counter[str](), app.sql(job.truth)
    for rows in (named, [{f"f{place}": value for place, value in enumerate(row.values())} for row in named]):
        counts["true values"] += sum(value not in (None, "") for row in rows for value in row.values())
        counts["false flags"] += flagged(rows).total()
        answer, spoilt = spoil(rows, job.has_headers and rows is named, seed)
        found = flagged(answer)
        counts["false flags"] += sum(count for number, count in found.items() if number not in spoilt)
        counts.update(spoilt.values())
        counts.update(f"missed {way}" for number, way in spoilt.items() if number not in found)
    return counts


@contextmanager
def signed_in(app_name: str, home: Path) -> Iterator[tuple[BrowserAgent, ScriptedModel, App]]:
    os.environ["PASSWORD"] = PASSWORD
    with APPS[app_name]() as app, ScriptedModel() as model:
        settings = Settings(base_url=model.base_url, home=home, search="off", secret=[SECRET], step_timeout=120)
        with BrowserAgent(settings) as agent:
            if app_name in LOG_IN:
                model.script(f"{LOG_IN[app_name]}\nfinal_answer('In')")
                agent.run("Log in.", url=app.login_url)
            yield agent, model, app


def scores(wanted: list[str], home: Path, seed: int = 0) -> Iterator[tuple[str, Counter[str]]]:
    for app_name, jobs in groupby(sorted(wanted, key=lambda name: JOBS[name].app), lambda name: JOBS[name].app):
        with signed_in(app_name, home) as (agent, model, app):
            for name in jobs:
                yield name, score(agent, model, app, JOBS[name], seed)


def speed() -> None:
    for size in (25_000, 100_000):
        random = Random(0)
        rows: list[list[Any]] = [
            [
                f"P-{number:06}",
                str(date(2020, 1, 1) + timedelta(random.randrange(2000))),
                f"{random.choice(names.BIRDS)} {random.choice(names.HARBOURS)}",
                random.choice(names.KINDS),
                f"{random.uniform(-9000, 9000):,.2f}",
                str(random.randint(1, 12)),
            ]
            for number in range(size)
        ]
        table = Table(["reference", "booked", "party", "kind", "amount", "crew"], rows)
        true = [row | {"amount": float(row["amount"].replace(",", ""))} for row in table.as_dicts()[::10]]
        shifted = [row | {"amount": true[number - 1]["amount"]} for number, row in enumerate(true)]
        common = [{"kind": row["kind"], "crew": row["crew"], "party": row["party"]} for row in true]
        for kind, answer in (("true", true), ("all wrong", shifted), ("no unique column", common)):
            sources, began = Sources(), time.process_time()
            sources.add_table(1, "export.csv", table)
            flags = len(trace(answer, sources.documents, sources.own_words()).unsupported)
            seconds = time.process_time() - began
            print(f"{len(answer):,} rows against {size:,}, {kind}: {seconds:.1f} CPU s, {flags:,} flags")


def main(wanted: list[str]) -> None:
    if wanted == ["speed"]:
        speed()
        return
    totals = {False: Counter[str](), True: Counter[str]()}
    with tempfile.TemporaryDirectory() as home:
        for name, counts in scores(wanted or list(JOBS), Path(home), int(os.environ.get("SEED", "0"))):
            print(f"{name}: {dict(counts)}", flush=True)
            totals[JOBS[name].is_held_out].update(counts)
    print(f"Tuned on: {dict(totals[False])}\nHeld out: {dict(totals[True])}")


if __name__ == "__main__":
    main(sys.argv[1:])
