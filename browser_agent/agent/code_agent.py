"""smolagents' CodeAgent, with our messages and our handling of a reply inside its loop."""

from collections.abc import Callable, Generator
from typing import Any

from smolagents import ActionStep, AgentExecutionError, AgentLogger, CodeAgent, LogLevel
from smolagents.agents import EMPTY_PROMPT_TEMPLATES, ActionOutput

from browser_agent.agent.executor import GuardedExecutor


class BrowsingCodeAgent(CodeAgent):
    def __init__(
        self,
        model: Any,
        executor: GuardedExecutor,
        system_prompt: str,
        take_step: Callable[[ActionStep], tuple[bool, str | None]],
        step_callbacks: list[Callable[..., Any]],
    ) -> None:
        """`take_step` gets a reply and runs it. It returns whether that gave the answer, and any error."""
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
        answered, error = self._take_step(memory_step)
        if error:
            raise AgentExecutionError(error, self.logger)
        yield ActionOutput(output=memory_step.action_output, is_final_answer=answered)

    def _handle_max_steps_reached(self, task: str) -> str:
        # smolagents would ask the model once more, and pass off that unchecked text as the answer.
        return ""
