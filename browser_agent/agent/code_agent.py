"""Where we meet smolagents: its CodeAgent runs the loop and the users' step callbacks, and our verbs are its tools."""

import inspect
from collections.abc import Callable, Generator
from typing import Any

from smolagents import ActionStep, AgentExecutionError, AgentLogger, CodeAgent, LogLevel, TokenUsage, Tool
from smolagents.agents import EMPTY_PROMPT_TEMPLATES, ActionOutput
from smolagents.local_python_executor import CodeOutput, InterpreterError, PythonExecutor

from browser_agent.agent.equipment import Equipment
from browser_agent.agent.job import Accepted
from browser_agent.agent.prompting import system_prompt
from browser_agent.agent.step.steps import Steps, Underway
from browser_agent.browser.real_helium import helium_drives
from browser_agent.core.text import one_line
from browser_agent.errors import RunEnded
from browser_agent.execution.executor import Executor, Outcome
from browser_agent.model.transcript import SCREENSHOTS

JSON_TYPES = {str: "string", int: "integer", float: "number", None: "null"}
OLD_OBSERVATION_LIMIT = 300


class FunctionTool(Tool):
    """A verb, a predicate or a user's function, described by its own signature and docstring."""

    skip_forward_signature_validation = True

    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        signature = inspect.signature(function)
        self.name, self.description, self._function = name, inspect.getdoc(function) or name, function
        self.inputs = {name: _input(parameter) for name, parameter in signature.parameters.items()}
        self.output_type = "object" if inspect.isclass(function) else _json_type(signature.return_annotation)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self._function(*args, **kwargs)


def _input(parameter: inspect.Parameter) -> dict[str, Any]:
    kind = _json_type(parameter.annotation)
    if parameter.default is parameter.empty:
        return {"type": kind, "description": "Required."}
    default = one_line(repr(parameter.default), 80)
    return {"type": kind, "description": f"Default: {default}.", "nullable": True}


def _json_type(annotation: object) -> str:
    return next((name for kind, name in JSON_TYPES.items() if annotation is kind), "any")


def browser_tools(equipment: Equipment) -> list[Tool]:
    return [FunctionTool(name, function) for name, function in equipment.vocabulary.callables.items()]


class _OwnProcess(PythonExecutor):
    """Our executor, as smolagents and step callbacks expect one."""

    def __init__(self, executor: Executor, execute: Callable[[str], Outcome]) -> None:
        self._executor, self._execute = executor, execute

    @property
    def variables(self) -> dict[str, Any]:
        return self._executor.variables

    def send_tools(self, tools: dict[str, Any]) -> None:
        """A Tool object can save itself to disk, so the code is given only the function inside each."""

    def send_variables(self, variables: dict[str, Any]) -> None:
        self._executor.give(variables)

    def __call__(self, code_action: str) -> CodeOutput:
        outcome = self._execute(code_action)
        if outcome.error:
            raise InterpreterError(outcome.error)
        return CodeOutput(outcome.answer and outcome.answer.value, outcome.output, bool(outcome.answer))


class BrowsingCodeAgent(CodeAgent):
    def __init__(self, model: Any, equipment: Equipment, steps: Steps, execute: Callable[[str], Outcome]) -> None:
        self._equipment, self._steps = equipment, steps
        self._taken: Underway | None = None
        tools = {tool.name: tool for tool in browser_tools(equipment)}
        for own in equipment.tools:
            tools[own.name] = own.function if isinstance(own.function, Tool) else FunctionTool(own.name, own.function)
        super().__init__(
            tools=list(tools.values()),
            model=model,
            executor=_OwnProcess(equipment.executor, execute),
            prompt_templates=EMPTY_PROMPT_TEMPLATES,
            code_block_tags="markdown",
            step_callbacks=[self._call_users_callbacks],
            logger=AgentLogger(LogLevel.OFF),
        )

    def work_on(self, task: str, max_steps: int) -> Accepted | None:
        """Take steps until one gives the answer, or there are no more."""
        events: Any = self.run(task, stream=True, max_steps=max_steps)
        for event in events:
            if isinstance(event, ActionStep) and self._taken and self._taken.accepted:
                return self._taken.accepted
        return None

    def initialize_system_prompt(self) -> str:
        return system_prompt()

    def _step_stream(self, memory_step: ActionStep) -> Generator[ActionOutput]:
        self._taken = None
        self._taken = taken = self._steps.take()
        self._fill_in(memory_step, taken)
        if taken.entry.error:
            raise AgentExecutionError(taken.entry.error, self.logger)
        yield ActionOutput(output=memory_step.action_output, is_final_answer=taken.accepted is not None)

    def _handle_max_steps_reached(self, task: str) -> str:
        # smolagents would ask the model once more, and pass off that unchecked text as the answer.
        return ""

    def _fill_in(self, memory: ActionStep, taken: Underway) -> None:
        usage, entry = taken.reply.usage, taken.entry
        memory.model_output, memory.code_action = taken.reply.text, taken.step.code
        memory.token_usage = TokenUsage(usage.input_tokens, usage.output_tokens)
        memory.action_output = taken.accepted.answer if taken.accepted else None
        memory.observations = entry.describe()
        memory.observations_images = [entry.screenshot.open()] if entry.screenshot else None
        for old in self.memory.steps[-SCREENSHOTS:][:1]:
            if isinstance(old, ActionStep):
                old.observations, old.observations_images = one_line(old.observations, OLD_OBSERVATION_LIMIT), None

    def _call_users_callbacks(self, memory: ActionStep) -> None:
        if not self._taken:  # smolagents also calls this for a step that the run's end has cut short.
            return
        described = memory.observations
        for callback in self._equipment.step_callbacks:
            try:
                with helium_drives(self._equipment.browser):
                    _call(callback, memory, self)
            except Exception as error:
                name = getattr(callback, "__name__", type(callback).__name__)
                raise RunEnded("failed", f"The step callback {name} raised {type(error).__name__}: {error}") from error
        if memory.observations != described:
            self._taken.entry.rewritten = self._equipment.context.secrets.redact(str(memory.observations or ""))


def _call(callback: Callable[..., Any], memory: ActionStep, agent: CodeAgent) -> None:
    parameters = inspect.signature(callback).parameters
    if len(parameters) == 1:
        callback(memory)
    elif "agent" in parameters or any(each.kind == each.VAR_KEYWORD for each in parameters.values()):
        callback(memory, agent=agent)
    else:
        callback(memory, agent)
