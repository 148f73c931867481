"""What went wrong in a run's steps."""

import re

from browser_agent.results import Divergence, Step

# Runs from before `Step` had fields for these have only the sentences that the model was told.
UNCHANGED_NOTE = "No visible change on the page."
FAILURE_NOTE = re.compile(r"HTTP [45]\d\d .*from \S+|The download of .* failed\..*")


def changed_nothing(step: Step) -> bool:
    return step.changed_nothing or UNCHANGED_NOTE in step.notes


def failures_of(step: Step) -> list[str]:
    failures = step.failures or [note for note in step.notes if FAILURE_NOTE.fullmatch(note)]
    return [failure for failure in failures if failure not in (step.error or "")]


def troubles_of(steps: list[Step], divergence: Divergence | None) -> dict[str, list[int]]:
    """Each thing that went wrong, with the numbers of the steps at which it did."""
    troubles: dict[str, list[int]] = {}
    for step in steps:
        if trouble := _trouble(step, divergence):
            troubles.setdefault(trouble, []).append(step.number)
    return troubles


def _trouble(step: Step, divergence: Divergence | None) -> str | None:
    if divergence and divergence.step == step.number:
        return "The run diverged here."
    if failure := step.error or " ".join(failures_of(step)):
        return failure
    if any(mark.hit_nothing for mark in step.marks):
        return "A click hit nothing."
    return "Nothing on the page changed." if changed_nothing(step) else None
