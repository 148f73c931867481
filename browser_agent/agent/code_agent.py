"""smolagents' CodeAgent, with our messages and our handling of a reply inside its loop."""

from collections.abc import Callable, Generator
from typing import Any

from smolagents import ActionStep, AgentExecutionError, AgentLogger, CodeAgent, LogLevel
from smolagents.agents import EMPTY_PROMPT_TEMPLATES, ActionOutput

from browser_agent.execution.executor import GuardedExecutor


class BrowsingCodeAgent(CodeAgent):
    def __init__(
        self,
        model: Any,
        executor: GuardedExecutor,
        system_prompt: str,
        take_step: Callable[[ActionStep], str | None],
        step_callbacks: list[Callable[..., Any]],
    ) -> None:
        """`take_step` gets a reply, runs it and returns any error. A callback marks the step that is the last."""
        self._system_prompt, self._take_step = system_prompt, take_step
        super().__init__(
            tools=[],
            model=model,
            executor=executor,
            prompt_templates=EMPTY_PROMPT_TEMPLATES,
            code_block_tags="markdown",
            step_callbacks=step_callbacks,
            logger=AgentLogger(LogLevel.OFF),
        )

    def work_on(self, task: str, max_steps: int) -> None:
        """Take steps until one gives the answer, or there are no more."""
        events: Any = self.run(task, stream=True, max_steps=max_steps)
        for event in events:
            if isinstance(event, ActionStep) and event.is_final_answer:
                return

    def initialize_system_prompt(self) -> str:
        return self._system_prompt

    def _step_stream(self, memory_step: ActionStep) -> Generator[ActionOutput]:
        if error := self._take_step(memory_step):
            raise AgentExecutionError(error, self.logger)
        # Whether an answer stands is known only once the page has been looked at.
        yield ActionOutput(output=None, is_final_answer=False)

    def _handle_max_steps_reached(self, task: str) -> str:
        # smolagents would ask the model once more, and pass off that unchecked text as the answer.
        return ""
