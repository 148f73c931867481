"""The Python interface: `BrowserAgent`, and `run` and `verify` for a single task."""

import queue
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import wait
from pathlib import Path
from typing import Any, Self

from PIL import Image

from browser_agent.agent.job import ImageSource, Job
from browser_agent.agent.progress import Progress
from browser_agent.agent.runner import Runner
from browser_agent.agent.tasks import task_job
from browser_agent.answers.shapes import pydantic_shape, schema_shape
from browser_agent.core.clock import in_background
from browser_agent.core.text import one_line, well_formed
from browser_agent.errors import SetupError
from browser_agent.identity.claims import claim_job
from browser_agent.model.spending import Spending
from browser_agent.results import Result, Step
from browser_agent.safety.policy import with_scheme
from browser_agent.settings import Settings

Images = ImageSource | Iterable[ImageSource] | None

LIMITS = ("max_steps", "timeout", "step_timeout", "max_tokens", "max_cost")
TASK_OPTIONS = ("url", "images", "image", "output", "schema", "cite", "gallery", "additional_args")
AGENT_OPTIONS = ("model", "tools", "step_callbacks", "progress")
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
        """`model` is a name or a smolagents model. Agents that share a `spending` share its budget and rate limit."""
        settings = settings or Settings()
        if isinstance(model, str):
            settings, model = settings.changed(model=model), None
        self.name, self.description = name, description
        self.progress = progress or Progress()
        self.last_result: Result | None = None
        self._spending = spending
        self._runner = Runner(settings, model, tools or (), step_callbacks or ())

    @property
    def settings(self) -> Settings:
        return self._runner.settings

    @property
    def driver(self) -> Any:
        """Selenium's driver, on the agent's tab. Chrome is started if need be."""
        return self._runner.browser.driver

    @property
    def browsers_lost(self) -> int:
        """How many times Chrome has died, hung or failed to start."""
        return self._runner.browser.losses

    @property
    def variables(self) -> dict[str, Any]:
        """The variables of the model's code."""
        return self._runner.executor.variables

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
        **limits: Any,
    ) -> Result:
        """Do one task. `limits` are `max_steps`, `timeout`, `step_timeout`, `max_tokens` and `max_cost`."""
        if output is not None and schema is not None:
            raise SetupError("Pass output= or schema=, not both.")
        shape = pydantic_shape(output) if output is not None else schema_shape(schema) if schema is not None else None
        job = task_job(well_formed(task), _listed(images, image), url and with_scheme(url), shape, cite)
        if additional_args:
            job.variables = {
                name: value for name, value in additional_args.items() if not isinstance(value, Image.Image)
            }
            job.images += [value for value in additional_args.values() if isinstance(value, Image.Image)]
            lines = [f"{name} = {one_line(repr(value), 2000)}" for name, value in job.variables.items()]
            job.prompt += "\n\nThese variables are set in your code:\n" + "\n".join(lines)
        return self._do(job, limits)

    def verify(
        self,
        claim: str,
        images: Images = None,
        *,
        image: Images = None,
        gallery: str | Path | None = None,
        url: str | None = None,
        **limits: Any,
    ) -> Result:
        """Check a claimed identity. The result's `answer` is the verdict."""
        folder = Path(gallery).expanduser() if gallery is not None else None
        can_browse = not self.settings.no_browser
        return self._do(
            claim_job(well_formed(claim), _listed(images, image), folder, url and with_scheme(url), can_browse), limits
        )

    def stream(self, task: str, **options: Any) -> Generator[Step, None, Result]:
        """Yield each step as it ends. The generator's return value is the result, also kept in `last_result`."""
        steps: queue.SimpleQueue[Step | None] = queue.SimpleQueue()
        outer = self.progress

        class Forward(Progress):
            run_started, replied, notice = outer.run_started, outer.replied, outer.notice

            def step_ended(self, step: Step) -> None:
                outer.step_ended(step)
                steps.put(step)

        self.progress = Forward()
        running = in_background(lambda: self.run(task, **options))
        running.add_done_callback(lambda _: steps.put(None))
        try:
            yield from iter(steps.get, None)
            return running.result()
        finally:
            while not running.done():
                self.stop()
                wait([running], 0.1)
            self.progress = outer

    def __call__(self, task: str, additional_args: dict[str, Any] | None = None, **_: Any) -> str:
        """How a smolagents manager calls its managed agents."""
        return self.run(task, additional_args=additional_args).reply_text

    def stop(self) -> None:
        """End the run that is going on as `interrupted`. Any thread may call this."""
        self._runner.browser.context.clock.stop("interrupted", "Stopped by the caller.")

    def reset(self, *, record: str | Path | None = None, replay: str | Path | None = None) -> None:
        """Forget the memory, variables, tabs, cookies and storage, but keep Chrome warm.

        An agent that was made with `record` or `replay` can be given another folder for the runs that follow.
        """
        if (record and not self.settings.record) or (replay and not self.settings.replay):
            raise SetupError("reset() can change a recording's folder, but cannot turn recording or replay on.")
        self._runner.forget()
        if record or replay:
            self._runner.use(
                self.settings.changed(**{k: v for k, v in {"record": record, "replay": replay}.items() if v})
            )

    def close(self) -> None:
        """Close Chrome. A later run starts it again, on the same page and with the same cookies."""
        self._runner.browser.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _do(self, job: Job, limits: dict[str, Any]) -> Result:
        if unknown := set(limits) - set(LIMITS):
            raise SetupError(
                f"{', '.join(sorted(unknown))} cannot be set for one run. Pass it in the agent's Settings."
            )
        given = {name: value for name, value in limits.items() if value is not None}
        settings = self.settings.changed(**given) if given else self.settings
        spending = self._spending or Spending(settings.max_tokens, settings.max_cost)
        self.last_result = self._runner.run(job, settings, spending, self.progress)
        return self.last_result


def run(task: str, *, settings: Settings | None = None, **options: Any) -> Result:
    """Do one task in a browser of its own. `options` are those of `BrowserAgent`, its `run`, and `Settings`."""
    agent, task_options = agent_for(settings, options)
    with agent:
        return agent.run(task, **task_options)


def verify(claim: str, images: Images = None, *, settings: Settings | None = None, **options: Any) -> Result:
    """Check one claim in a browser of its own. `options` are as for `run`, plus `gallery`."""
    agent, task_options = agent_for(settings, options)
    with agent:
        return agent.verify(claim, images, **task_options)


def agent_for(settings: Settings | None, options: dict[str, Any]) -> tuple[BrowserAgent, dict[str, Any]]:
    """An agent made from the options that concern it, and the options left over for its task."""
    for_task = {name: value for name, value in options.items() if name in TASK_OPTIONS}
    for_agent = {name: value for name, value in options.items() if name in AGENT_OPTIONS}
    rest = {name: value for name, value in options.items() if name not in TASK_OPTIONS + AGENT_OPTIONS}
    return BrowserAgent(settings.changed(**rest) if settings else Settings(**rest), **for_agent), for_task


def _listed(*groups: Images) -> list[ImageSource]:
    single = (str, Path, bytes, Image.Image)
    return [
        image for group in groups if group is not None for image in ([group] if isinstance(group, single) else group)
    ]
