"""The Python interface: `BrowserAgent`, and `run`, `routine` and `verify` for a single task."""

import difflib
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

from PIL import Image

from browser_agent.agent.equipment import Equipment
from browser_agent.agent.job import ImageSource, Job
from browser_agent.agent.out_file import with_out_file
from browser_agent.agent.page import Page
from browser_agent.agent.progress import Progress
from browser_agent.agent.routine.jobs import LiveSite, routine_job
from browser_agent.agent.runner import Runner
from browser_agent.agent.streaming import streamed
from browser_agent.agent.tasks import task_job
from browser_agent.answers.shapes import AnswerShape, pydantic_shape, schema_shape
from browser_agent.core.clock import Cancellation
from browser_agent.core.text import well_formed
from browser_agent.errors import SetupError
from browser_agent.identity.claims import claim_job
from browser_agent.model.spending import Spending
from browser_agent.results import Result, Step
from browser_agent.routines.file import Routine
from browser_agent.routines.inputs import checked
from browser_agent.safety.policy import with_scheme
from browser_agent.settings import PLURALS, Settings

Images = ImageSource | Iterable[ImageSource] | None
Texts = str | Iterable[str] | None

LIMITS = ("max_steps", "timeout", "step_timeout", "max_tokens", "max_cost")
VERIFY_OPTIONS = ("gallery", "facts", "fact")
TASK_OPTIONS = (
    "url",
    "images",
    "image",
    "output",
    "schema",
    "cite",
    *VERIFY_OPTIONS,
    "additional_args",
    "cancellation",
    "inputs",
    "learn",
    "out",
)
AGENT_OPTIONS = ("model", "tools", "step_callbacks", "progress", "spending")
DESCRIPTION = (
    "Browses the web in a real Chrome and sees its pages. Give it a whole task in plain words, with any "
    "addresses that it needs. It returns the answer."
)


class BrowserAgent:
    """One browser and one memory, for any number of runs. Use it in a `with` block, or call `close`."""

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        model: Any = None,
        tools: Iterable[Any] | None = None,
        step_callbacks: Iterable[Callable[..., Any]] | None = None,
        name: str = "browser_agent",
        description: str = DESCRIPTION,
        progress: Progress | None = None,
        spending: Spending | None = None,
    ) -> None:
        """`model` is a name or a smolagents model, and is needed only once one is asked.

        Agents that share a `spending` share its budget and rate limit.
        """
        settings = settings or Settings()
        if isinstance(model, str):
            settings, model = settings.changed(model=model), None
        self.name, self.description = name, description
        self.progress = progress or Progress()
        self.last_result: Result | None = None
        self._spending = spending
        self._equipment = Equipment(settings, model, tools or (), step_callbacks or ())
        self._runner = Runner(self._equipment)
        self.page = Page(self._equipment)
        """Every verb and predicate of the model's code, on the agent's own browser."""
        self._until_stopped = Cancellation()
        self._live_site = LiveSite(settings, self._replay_apart) if settings.live_site else None

    @property
    def settings(self) -> Settings:
        return self._equipment.settings

    @property
    def driver(self) -> Any:
        """Selenium's driver, on the agent's tab. Chrome is started if need be."""
        return self._equipment.browser.driver

    @property
    def browsers_lost(self) -> int:
        """How many times Chrome has died, hung or failed to start."""
        return self._equipment.browser.losses

    @property
    def variables(self) -> dict[str, Any]:
        """The variables of the model's code."""
        return self._equipment.executor.variables

    def run(
        self,
        task: str,
        *,
        url: str | None = None,
        images: Images = None,
        image: Images = None,
        output: Any = None,
        schema: dict[str, Any] | str | Path | None = None,
        cite: bool = False,
        additional_args: dict[str, Any] | None = None,
        inputs: Mapping[str, str] | None = None,
        learn: str | Path | None = None,
        out: str | Path | None = None,
        cancellation: Cancellation | None = None,
        progress: Progress | None = None,
        **limits: Any,
    ) -> Result:
        """Do one task. `limits` are `max_steps`, `timeout`, `step_timeout`, `max_tokens` and `max_cost`."""
        own = self._new_cancellation(cancellation)
        settings = self._settings_for("run", limits)
        shape = _shape_of(output, schema, settings)
        job = task_job(
            well_formed(task),
            _listed(images, image),
            url and with_scheme(url),
            shape,
            cite,
            additional_args or {},
            checked(inputs),
            None if learn is None else Path(learn).expanduser().absolute(),
        )
        return self._do(with_out_file(job, out), settings, own, progress)

    def routine(
        self,
        path: str | Path | Routine,
        *,
        inputs: Mapping[str, str] | None = None,
        url: str | None = None,
        output: Any = None,
        schema: dict[str, Any] | str | Path | None = None,
        heal: bool | None = None,
        out: str | Path | None = None,
        cancellation: Cancellation | None = None,
        progress: Progress | None = None,
        **limits: Any,
    ) -> Result:
        """Run a routine on the live site. Only healing needs a model."""
        own = self._new_cancellation(cancellation)
        settings = self._settings_for("routine", limits).changed(heal=heal)
        if settings.replay or settings.record:
            raise SetupError("A routine runs on the live site, so it takes no --record or --replay.")
        loaded = path if isinstance(path, Routine) else Routine.load(path, settings.encoding)
        tools = [tool.name for tool in self._equipment.tools]
        job = routine_job(loaded, checked(inputs), url and with_scheme(url), _shape_of(output, schema, settings), tools)
        return self._do(with_out_file(job, out), settings, own, progress)

    def verify(
        self,
        claim: str,
        images: Images = None,
        *,
        image: Images = None,
        facts: Texts = None,
        fact: Texts = None,
        trust: Texts = None,
        gallery: str | Path | None = None,
        url: str | None = None,
        cancellation: Cancellation | None = None,
        progress: Progress | None = None,
        **limits: Any,
    ) -> Result:
        """Check a claimed identity, and any facts stated with it. The result's `answer` is the verdict."""
        own = self._new_cancellation(cancellation)
        settings = self._settings_for("verify", limits)
        if hosts := _texts("trust", trust):
            settings = settings.changed(trust=hosts)
        folder = Path(gallery).expanduser() if gallery is not None else None
        notify = (progress or self.progress).notice
        photos, stated = _listed(images, image), _texts("facts", facts, fact)
        job = claim_job(well_formed(claim), photos, folder, url and with_scheme(url), settings, notify, stated)
        return self._do(job, settings, own, progress)

    def check_job(self, job: Job) -> None:
        """Raise the SetupError that `carry_out` would."""
        self._runner.check(job, self.settings, Spending())

    def carry_out(self, job: Job, cancellation: Cancellation, progress: Progress) -> Result:
        """For integrations that make their own jobs."""
        return self._do(job, self.settings, self._new_cancellation(cancellation), progress)

    def stream(self, task: str, **options: Any) -> Generator[Step, None, Result]:
        """Yield each step as it ends. The generator's return value is the result, also kept in `last_result`."""
        cancellation = self._new_cancellation(options.pop("cancellation", None))
        progress = options.pop("progress", None) or self.progress
        return streamed(partial(self.run, task, cancellation=cancellation, **options), progress, cancellation)

    def __call__(self, task: str, additional_args: dict[str, Any] | None = None, **_: Any) -> str:
        """How a smolagents manager calls its managed agents."""
        return self.run(task, additional_args=additional_args).reply_text

    def stop(self) -> None:
        """End as `interrupted` every run that has been asked for, begun or not. Any thread may call this."""
        for_later_runs = Cancellation()
        stopped, self._until_stopped = self._until_stopped, for_later_runs
        stopped.cancel()

    def check_model(self) -> None:
        """Raise the SetupError that a run would, if no model is configured."""
        self._equipment.check_model()

    def start_browser(self, cancellation: Cancellation | None = None) -> None:
        """Wait until Chrome is there, which on a busy Grid can take minutes. Raises SetupError if it is not."""
        self._runner.start_browser(self._new_cancellation(cancellation))

    def reset(self, *, record: str | Path | None = None, replay: str | Path | None = None) -> None:
        """Forget the memory, variables, tabs, cookies and storage, but keep Chrome warm.

        An agent that was made with `record` or `replay` can be given another folder for the runs that follow.
        """
        if (record and not self.settings.record) or (replay and not self.settings.replay):
            raise SetupError("reset() can change a recording's folder, but cannot turn recording or replay on.")
        self._runner.forget()
        if record or replay:
            self._equipment.use(
                self.settings.changed(**{k: v for k, v in {"record": record, "replay": replay}.items() if v})
            )
            self._live_site = self._live_site and LiveSite(self.settings, self._replay_apart)

    def close(self, *, keep_variables: bool = True) -> None:
        """End Chrome and the code's process. A later run has the same page, cookies and variables again."""
        if not keep_variables:
            self._equipment.executor.forget()
        self._equipment.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _new_cancellation(self, given: Cancellation | None) -> Cancellation:
        return Cancellation(self._until_stopped, given)

    def _settings_for(self, method: str, limits: dict[str, Any]) -> Settings:
        for name in limits:
            if name not in LIMITS:
                raise SetupError(_why_not(method, name))
        given = {name: value for name, value in limits.items() if value is not None}
        return self.settings.changed(**given) if given else self.settings

    def _do(self, job: Job, settings: Settings, cancellation: Cancellation, progress: Progress | None) -> Result:
        spending = (self._spending or Spending()).part(settings.max_tokens, settings.max_cost)
        progress = progress or self.progress
        if self._live_site:
            job = self._live_site.job_for(job, progress.notice)
        self.last_result = self._runner.run(job, settings, spending, progress, cancellation)
        return self.last_result

    def _replay_apart(self, settings: Settings, jobs: list[Job]) -> Result:
        other = BrowserAgent(settings, tools=[tool.function for tool in self._equipment.tools])
        with discarded_after(other):
            return [other._do(job, settings, self._until_stopped, None) for job in jobs][-1]


def run(task: str, *, settings: Settings | None = None, **options: Any) -> Result:
    """Do one task in a browser of its own. `options` are those of `BrowserAgent`, its `run`, and `Settings`."""
    agent, task_options = agent_for(settings, options)
    with discarded_after(agent):
        return agent.run(task, **task_options)


def verify(claim: str, images: Images = None, *, settings: Settings | None = None, **options: Any) -> Result:
    """Check one claim in a browser of its own. `options` are as for `run`, plus `gallery` and `facts`."""
    agent, task_options = agent_for(settings, options)
    with discarded_after(agent):
        return agent.verify(claim, images, **task_options)


def routine(path: str | Path | Routine, *, settings: Settings | None = None, **options: Any) -> Result:
    """Run one routine in a browser of its own. `options` are those of `BrowserAgent`, its `routine`, and `Settings`."""
    agent, task_options = agent_for(settings, options)
    with discarded_after(agent):
        return agent.routine(path, **task_options)


@contextmanager
def discarded_after(agent: BrowserAgent) -> Iterator[None]:
    """No run follows, so its variables are not worth copying."""
    try:
        yield
    finally:
        agent.close(keep_variables=False)


def agent_for(settings: Settings | None, options: dict[str, Any]) -> tuple[BrowserAgent, dict[str, Any]]:
    """An agent made from the options that concern it, and the options left over for its task."""
    for_task = {name: value for name, value in options.items() if name in TASK_OPTIONS}
    for_agent = {name: value for name, value in options.items() if name in AGENT_OPTIONS}
    rest = {name: value for name, value in options.items() if name not in TASK_OPTIONS + AGENT_OPTIONS}
    return BrowserAgent(settings.changed(**rest) if settings else Settings(**rest), **for_agent), for_task


def _why_not(method: str, option: str) -> str:
    if (method, option) == ("verify", "cite"):
        return "verify takes no cite: it always checks its evidence."
    if option in TASK_OPTIONS:
        return f"{method} takes no {option}. It is an option of {'verify' if option in VERIFY_OPTIONS else 'run'}."
    if option in AGENT_OPTIONS:
        return f"{option} cannot be set for one run. Pass it to BrowserAgent."
    if PLURALS.get(option, option) in Settings.model_fields:
        return f"{option} cannot be set for one run. Pass it in the agent's Settings."
    close = difflib.get_close_matches(option, LIMITS + TASK_OPTIONS, n=1)
    return f"{method} has no option {option}.{f' Did you mean {close[0]}?' if close else ''}"


def _shape_of(output: Any, schema: dict[str, Any] | str | Path | None, settings: Settings) -> AnswerShape | None:
    if output is not None and schema is not None:
        raise SetupError("Pass output= or schema=, not both.")
    if output is not None:
        return pydantic_shape(output)
    return None if schema is None else schema_shape(schema, settings.encoding)


def _listed(*groups: Images) -> list[ImageSource]:
    single = (str, Path, bytes, Image.Image)
    return [
        image for group in groups if group is not None for image in ([group] if isinstance(group, single) else group)
    ]


def _texts(name: str, *groups: Texts) -> list[str]:
    listed = ([group] if isinstance(group, str | Mapping) else group for group in groups if group is not None)
    texts = [text for group in listed for text in (group if isinstance(group, Iterable) else [group])]
    if not all(isinstance(text, str) for text in texts):
        raise SetupError(f"{name} must be a text or a list of texts.")
    return [well_formed(str(text)) for text in texts]
