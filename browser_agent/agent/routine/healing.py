"""`--heal` for a routine: a model does what the failed line was meant to do, and the routine goes on."""

import ast
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from browser_agent.agent.job import Accepted, Job
from browser_agent.agent.prompting import prompt
from browser_agent.agent.routine.following import Follower, Stop
from browser_agent.agent.step.steps import Steps
from browser_agent.answers.sources import Sources
from browser_agent.core.text import shorten
from browser_agent.errors import ActionFailed, GaveUp, RunEnded, StepTimedOut
from browser_agent.execution.executor import Answer, Outcome
from browser_agent.execution.guard import bound_names
from browser_agent.model.transcript import untrusted
from browser_agent.routines import saving
from browser_agent.routines.file import Routine, move_origin
from browser_agent.routines.learning.targets import Namer
from browser_agent.routines.learning.templates import Templates
from browser_agent.routines.repair import Mend, Repair, is_a_test
from browser_agent.routines.restraints import refuse_repeat

CODE_LIMIT = 6000

AskModel = Callable[[Steps, str], Accepted]
"""Lets the model take steps on these words, after the task's own, until one is accepted."""


class Healer:
    def __init__(self, follower: Follower, job: Job, ask_model: AskModel) -> None:
        self._follower, self._job, self._ask_model = follower, job, ask_model
        self._watch, self._browser = follower.watch, follower.steps.browser
        self._mends: list[Mend] = []

    def heal(self, stop: Stop) -> Accepted | Stop:
        """Up to the routine's end, or to where it next stops."""
        follower, watch, context = self._follower, self._watch, self._browser.context
        if any(mend.position == stop.position for mend in self._mends):
            return _unhealed(stop, "The model's repair did not help.")
        context.notify(f"The routine diverged; the model takes over. {stop.divergence.reason}")
        namer = Namer(self._browser, Templates(self._job.template, self._job.inputs))
        repair = Repair(follower.routine, stop.position, watch, namer, follower.checks.deeds_checked)
        watch.trouble = None
        repair.check_holds = self._next_check(repair)
        watch.namer, watch.before_acting, context.is_exact = namer, repair.before_acting, False
        steps = replace(
            follower.steps, execute=partial(self._execute, repair), check_answer=partial(self._check, repair)
        )
        try:
            accepted = self._ask_model(steps, self._briefing(stop, repair))
        except GaveUp as ended:
            return _unhealed(stop, f"The model gave up: {ended}")
        except RunEnded as ended:
            if ended.status not in ("max_steps", "failed"):
                raise
            return _unhealed(stop, str(ended))
        if watch.trouble:
            return _unhealed(stop, str(watch.trouble[0]))
        mend, sent = repair.mend(), repair.deeds
        self._mends.append(mend)
        watch.namer, context.is_exact = None, True
        watch.before_acting = lambda deed: refuse_repeat(
            deed, [each for each in watch.deeds[follower.checks.deeds_checked :] if each in sent], []
        )
        follower.skipped |= mend.replaced
        return accepted if repair.wants_an_answer else follower.follow_from(stop.position)

    def save(self, original: Routine, locks: Path) -> tuple[str | None, list[str]]:
        """Update the file. Returns the diff that was applied, and what the user should know."""
        secrets, moved = self._browser.context.secrets, self._follower.routine
        lines = {mend.position: [line.redacted(secrets) for line in mend.lines] for mend in self._mends}
        inserted = {
            position: move_origin("\n".join(line.commented for line in own), moved.url, original.url)
            for position, own in lines.items()
        }
        source = saving.with_changes(original, inserted, self._follower.skipped)
        if not (diff := secrets.redact(saving.diff_of(original, source))):
            return None, []
        why_not = next(filter(None, (mend.why_not_to_save for mend in self._mends)), None)
        if why_not or not saving.update(original, source, locks):
            why = why_not or "it was changed while the routine ran"
            return None, [f"{original.path} is not updated, because {why}. This is what the model did:\n{diff}"]
        return diff, list(dict.fromkeys(caveat for own in lines.values() for line in own for caveat in line.caveats))

    def _next_check(self, repair: Repair) -> Callable[[], bool]:
        """One that holds already cannot show that the model has got there."""
        checks, source = self._follower.checks, self._follower.routine.source
        with self._browser.context.clock.limit(self._follower.steps.step_timeout):
            with checks.capturing() as wanted:
                self._follower.execute(source, lambda position: position == repair.check_at)
            holds = partial(checks.holds, wanted[0]) if wanted else None
            return holds if holds and not holds() else lambda: False

    def _execute(self, repair: Repair, code: str) -> Outcome:
        watch = self._watch
        with suppress(SyntaxError, ValueError):  # Running it will say so.
            if changed := sorted(bound_names(ast.parse(code)) & self._job.inputs.keys()):
                return Outcome(error=f"Nothing was run. {changed[0]} is an input, and cannot be given another value.")

        def goes_on(_: int = 0) -> bool:
            watch.conclude()
            if watch.trouble and watch.trouble[0].kind == "missing page":
                watch.trouble = None
            if not watch.trouble:
                repair.after_statement()
            return not (repair.is_over or watch.trouble)

        outcome = watch.follow(code, lambda gate: self._follower.execute(code, gate), goes_on)
        try:
            is_over = not goes_on()
        except (ActionFailed, StepTimedOut):
            is_over = bool(watch.trouble)
        if is_over and not (repair.wants_an_answer and outcome.answer and not watch.trouble):
            outcome.error, outcome.answer, outcome.gave_up = None, Answer(None), None
            outcome.losses.append("The site is at fault." if watch.trouble else "The routine goes on from here.")
        return outcome

    def _check(self, repair: Repair, value: Any, evidence: Any, sources: Sources) -> Accepted:
        if self._watch.trouble:
            return Accepted(None)
        accepted = self._job.check(value, evidence, sources) if repair.wants_an_answer else Accepted(None)
        if not repair.is_over:
            repair.hand_back()
        return accepted

    def _briefing(self, stop: Stop, repair: Repair) -> str:
        routine, redact = self._follower.routine, self._follower.steps.secrets.redact
        position, nodes = stop.position, routine.statements
        mended = {mend.position: [line.source for line in mend.lines] for mend in self._mends}
        done = [
            line
            for at in range(routine.first_position, position)
            for line in [
                *mended.get(at, []),
                *([] if at in self._follower.skipped else [routine.source_of(range(at, at + 1))]),
            ]
        ]
        aim = "heal_answer" if repair.wants_an_answer else "heal_check" if is_a_test(nodes[position]) else "heal_step"
        return prompt(
            "heal",
            done=_latest(redact("\n".join(done))) or "# Nothing yet.",
            failed=redact(shorten(routine.source_of(range(position, position + 1)), CODE_LIMIT)),
            reason=untrusted(stop.divergence.reason),
            rest=redact(shorten(routine.source_of(range(position + 1, len(nodes))), CODE_LIMIT)) or "# Nothing.",
            aim=prompt(aim),
        )


def _latest(code: str) -> str:
    left_out = len(code) - CODE_LIMIT
    return f"# [{left_out:,} earlier characters]\n…{code[left_out:]}" if left_out > 0 else code


def _unhealed(stop: Stop, why: str) -> Stop:
    reason = f"{stop.divergence.reason} It could not be healed. {why}"
    return Stop(stop.position, stop.divergence.model_copy(update={"reason": reason}), can_be_healed=False)
