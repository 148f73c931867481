"""Running one run's code with the names that it may use, under a watch if there is one."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from browser_agent.agent.equipment import Equipment
from browser_agent.agent.job import Job
from browser_agent.agent.photos import Photo, looking_at_photos
from browser_agent.browser.real_helium import with_helium
from browser_agent.browser.verbs.entries import DATA_VERBS
from browser_agent.core.rules import Rules
from browser_agent.core.wildcards import from_legible
from browser_agent.execution.executor import Gate, Names, Outcome
from browser_agent.execution.sharing.messages import Unshared
from browser_agent.routines.checks import Checks
from browser_agent.routines.learning.targets import Namer
from browser_agent.routines.learning.templates import Templates
from browser_agent.routines.vocabulary import own_names
from browser_agent.routines.watch import Watch


class CodeRunner:
    def __init__(self, job: Job, equipment: Equipment, photos: list[Photo]) -> None:
        self._job, self._equipment, self._photos = job, equipment, photos
        self._names: dict[Rules, Names] = {}
        self.watch = self._new_watch()
        """None for a run that is neither a routine nor to become one."""
        self.checks = Checks(equipment.browser, self.watch) if self.watch and job.routine else None

    @property
    def foreign_names(self) -> set[str]:
        """The user's tools, and the job's own functions."""
        return {name for names in self._names.values() for name in names.functions}

    def execute(self, code: str) -> Outcome:
        return self.watch.follow(code, partial(self.unwatched, code)) if self.watch else self.unwatched(code)

    def unwatched(self, code: str, gate: Gate = lambda _: True) -> Outcome:
        context = self._equipment.context
        if context.rules not in self._names:
            self._names[context.rules] = self._gather_names(context.rules)
        return self._equipment.executor.execute(code, self._names[context.rules], context.secrets, gate)

    def _gather_names(self, rules: Rules) -> Names:
        job, equipment = self._job, self._equipment
        if self.checks:
            routines_own = own_names(equipment.browser) | {"expect": self.checks.expect}
            verbs = equipment.vocabulary.names_without_helium | routines_own
        else:
            unknown = () if rules.handles_data else DATA_VERBS
            verbs = {name: value for name, value in equipment.vocabulary.names.items() if name not in unknown}
        if "read_table" in verbs:
            verbs["read_table"] = _unshared(verbs["read_table"])
        if rules.looks_closely and (self._photos or job.kind == "verify"):
            verbs["look_at"] = looking_at_photos(verbs["look_at"], self._photos, equipment.browser)
        tools = {tool.name: with_helium(equipment.browser, tool.function) for tool in equipment.tools}
        return Names(verbs, job.functions(equipment.context, verbs) | tools, tuple(job.variables), rules)

    def _new_watch(self) -> Watch | None:
        job, browser = self._job, self._equipment.browser
        if job.routine:
            ignored = job.routine.header.ignore_errors if job.routine.header else []
            return Watch(browser, ignored=list(map(from_legible, ignored)), stops_at_trouble=True)
        if job.learn or job.keep_lesson or self._equipment.mode.record_to:
            inputs = browser.context.secrets.redact_fields(job.inputs)
            return Watch(browser, Namer(browser, Templates(job.template or job.task, inputs)))
        return None


def _unshared(verb: Callable[..., Any]) -> Callable[..., Unshared]:
    @wraps(verb)
    def call(*args: Any, **kwargs: Any) -> Unshared:
        return Unshared(verb(*args, **kwargs))

    return call
