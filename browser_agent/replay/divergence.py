"""Whether a replayed run still does what it did when it was recorded."""

from browser_agent.core.difference import contrasted, missing_reading
from browser_agent.core.text import one_line
from browser_agent.replay.recorded_run import RecordedRun, RecordedStep
from browser_agent.replay.tape import RunTape


class Replay:
    def __init__(self, tape: RunTape, run: RecordedRun) -> None:
        """`run` is the one now starting, and already the last of those on the new tape."""
        assert tape.played
        self._tape, self._run = tape, run
        position = len(tape.made.runs) - 1
        self._recorded = tape.played.runs[position] if position < len(tape.played.runs) else None
        self._steps = {step.number: step for step in self._recorded.steps} if self._recorded else {}

    @property
    def model(self) -> str:
        return self._recorded.model if self._recorded else "none"

    def step(self, number: int) -> RecordedStep | None:
        return self._steps.get(number)

    def check_task(self) -> str | None:
        return task_difference(self._recorded, self._run)

    def check_step(self, seen: RecordedStep, error: str | None) -> str | None:
        expected = self._steps.get(seen.number)
        if self._tape.missing_pages:
            return f"Expected a recorded page; saw that {self._tape.missing_pages[0]}"
        if expected is None:
            return None
        if error and not expected.failed:
            return f"Expected the action to work, as it did; saw: {one_line(error)} {self._nearest()}"
        if expected.url and not (seen.url and self._tape.matcher.same_address(seen.url, expected.url)):
            return f"Expected to end on {expected.url}; saw {seen.url}. {self._nearest()}"
        if difference := missing_reading(expected.found, seen.found):
            return f"{difference} {self._nearest()}"
        return None

    def _nearest(self) -> str:
        missed = [request for request in self._tape.not_recorded.values() if "favicon" not in request.url]
        return self._tape.explain_miss(missed[-1]) if missed else "No request was missing from the recording."


def task_difference(recorded: RecordedRun | None, run: RecordedRun) -> str | None:
    if recorded is None or not recorded.task:
        return "Expected no further task, as the recording holds none; saw " + _quoted(run.task)
    if (recorded.kind, recorded.task) != (run.kind, run.task):
        expected, seen = contrasted(recorded.task, run.task)
        return f"The task differs. Expected {recorded.kind} {expected}; saw {run.kind} {seen}."
    for name in sorted({*recorded.inputs, *run.inputs}):
        if recorded.inputs.get(name) != run.inputs.get(name):
            expected, seen = contrasted(recorded.inputs.get(name, ""), run.inputs.get(name, ""))
            return f"The input {name} differs. Expected {expected}; saw {seen}."
    if recorded.facts != run.facts:
        expected, seen = contrasted("; ".join(recorded.facts), "; ".join(run.facts))
        return f"The stated facts differ. Expected {expected}; saw {seen}."
    if set(recorded.trust) != set(run.trust):
        expected, seen = (", ".join(each.trust) or "any" for each in (recorded, run))
        return f"The trusted hosts differ. Expected {expected}; saw {seen}."
    if recorded.url != run.url:
        return f"The start page differs. Expected {recorded.url}; saw {run.url}."
    if len(recorded.images) != len(run.images):
        return f"The task's pictures differ. Expected {len(recorded.images)}; saw {len(run.images)}."
    for number, (expected, seen) in enumerate(zip(recorded.images, run.images, strict=True), 1):
        if expected != seen:
            return f"The task's picture {number} is another file. Expected the digest {expected}; saw {seen}."
    if recorded.references not in (None, run.references):
        return f"The gallery's entry differs. Expected the digests {recorded.references}; saw {run.references}."
    return None


def _quoted(text: str) -> str:
    return f'"{one_line(text, 320)}"'
