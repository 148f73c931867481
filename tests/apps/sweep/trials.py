"""Drives a widget with the verbs, and judges the outcome by the app's own data."""

import difflib
from dataclasses import dataclass

from browser_agent.agent.page import Page
from browser_agent.errors import ActionFailed
from tests.apps.app import App, Data
from tests.apps.sweep.driving import notes_and_address, run, visit
from tests.apps.sweep.plan import NEW, REFUSAL, Changes, Trial

VERDICTS = ("right", "loud failure", "silent miss")
RIGHT, LOUD, SILENT = VERDICTS


@dataclass(frozen=True)
class Outcome:
    trial: Trial
    verdict: str
    detail: str = ""


def attempt(page: Page, app: App, trial: Trial) -> Outcome:
    visit(page, app.origin + trial.path)
    page.observe()  # Takes the notes of earlier trials.
    before = app.data()
    expected = trial.expected(before) if callable(trial.expected) else trial.expected
    try:
        variables = run(page, trial.code)
    except ActionFailed as error:
        return Outcome(trial, RIGHT if expected == REFUSAL and app.data() == before else LOUD, str(error))
    notes, url = notes_and_address(page)
    if expected == REFUSAL:
        faults = ["no verb refused", *_wrong_data(before, app.data(), {})]
    elif "answer" in variables:
        faults = _differences("the answer", variables["answer"], expected)
    elif trial.read:
        faults = _differences("the result", trial.read(app, url), expected)
    else:
        faults = _wrong_data(before, app.data(), expected)
    return (
        Outcome(trial, SILENT, f"{'; '.join(faults)}. The model is told: {notes}") if faults else Outcome(trial, RIGHT)
    )


def _wrong_data(before: Data, after: Data, changes: Changes) -> list[str]:
    faults = []
    for table, rows in before.items():
        for key, row in rows.items():
            change, now = changes.get((table, key), {}), after[table].get(key)
            if change and row | change == row:
                raise ValueError(f"The trial proves nothing: {table} {key} has {change} already.")
            faults += _differences(f"{table} {key}", now, None if change is None else row | change)
        wanted = changes.get((table, NEW), [])
        fields = {name for row in wanted for name in row}
        added = [{name: row[name] for name in fields or row} for key, row in after[table].items() if key not in rows]
        if len(added) != len(wanted) or any(row not in added for row in wanted):
            faults.append(f"{table} gained {added}, not {wanted}")
    return faults


def _differences(what: str, found: object, expected: object) -> list[str]:
    if found == expected:
        return []
    if isinstance(found, dict) and isinstance(expected, dict):
        keys = dict.fromkeys([*expected, *found])
        return [fault for key in keys for fault in _differences(f"{what} {key}", found.get(key), expected.get(key))]
    if isinstance(found, str) and isinstance(expected, str) and "\n" in expected:
        wanted, lines = expected.split("\n"), found.split("\n")
        changed = [line[:80] for line in difflib.unified_diff(wanted, lines, n=0, lineterm="")][2:]
        return [f"{what} has {len(lines)} lines for {len(wanted)}, and its diff begins {changed[:6]}"]
    return [f"{what} is {found!r}, not {expected!r}"]
