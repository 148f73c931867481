"""An agent for Agent Kernel's `SmolagentsModule`, with a browser and a memory for each of the kernel's sessions."""

import threading
import weakref
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from pydantic import BaseModel

from browser_agent.api import DESCRIPTION, BrowserAgent
from browser_agent.core.clock import Cancellation
from browser_agent.core.installing import install_line
from browser_agent.errors import SetupError
from browser_agent.execution.tools import UserTool
from browser_agent.integrations.agent_pool import AgentPool
from browser_agent.integrations.engine import new_session_id
from browser_agent.settings import Settings

try:
    from agentkernel.core import Session, ToolContext
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"KernelAgent needs Python 3.12 or newer and an extra: {install_line('agentkernel')}", name=error.name
    ) from error


class KernelAgent:
    def __init__(
        self,
        name: str = "browser_agent",
        description: str = DESCRIPTION,
        *,
        model: Any = None,
        tools: Iterable[Any] | None = None,
        step_callbacks: Iterable[Callable[..., Any]] | None = None,
        settings: Settings | None = None,
        idle_seconds: float = 300,
    ) -> None:
        """A session's Chrome is closed after `idle_seconds` without a turn. The rest is as for `BrowserAgent`."""
        self.settings = settings or Settings()
        if self.settings.profile or self.settings.cdp_url:
            raise SetupError("KernelAgent cannot use a profile or a cdp_url: every session would share its logins.")
        if not 0 <= idle_seconds <= threading.TIMEOUT_MAX:
            raise SetupError(f"idle_seconds must be a finite number, 0 or more, not {idle_seconds}.")
        self.name, self.description = name, description
        # The kernel adds its own tools to this list, and its instructions for them to these templates.
        self.tools: list[Any] = [UserTool.of(tool) for tool in tools or ()]
        self.prompt_templates = {"system_prompt": ""}
        self._model, self._step_callbacks = model, list(step_callbacks or ())
        self._session_outside_kernel = Session(name)
        self._pool = AgentPool(idle_seconds)
        weakref.finalize(self, self._pool.close)

    @property
    def state(self) -> dict[str, Any]:
        """What the current session's turn left in its `framework_context` variables. The kernel reads it back."""
        return dict(self._session.get_volatile_cache().get(self._key) or {})

    def run(
        self, task: str, reset: bool = False, additional_args: dict[str, Any] | None = None, **options: Any
    ) -> str | dict[str, Any] | BaseModel:
        """One turn of the current session. `options` are those of `BrowserAgent.run`."""
        session, seeded = self._session, additional_args or {}
        # Only this id is kept in the session, so it always pickles, and clearing it starts a new conversation.
        conversation = (None if reset else session.get(self._key)) or session.set(self._key, new_session_id())
        if instructions := self.prompt_templates["system_prompt"].strip():
            task = f"{task}\n\n{instructions}"
        with self._pool.using(conversation, lambda: self._make_agent(conversation)) as (agent, closing):
            for name in seeded:  # Or a turn that fails before its first step would hand back older values.
                agent.variables.pop(name, None)
            cancellation = Cancellation(closing, options.pop("cancellation", None))
            result = agent.run(task, additional_args=seeded, cancellation=cancellation, **options)
            left = {name: agent.variables[name] for name in seeded if name in agent.variables}
        session.get_volatile_cache().set(self._key, left)
        if result.status == "done" and isinstance(result.answer, dict | BaseModel):
            return result.answer
        return result.reply_text

    def close(self) -> None:
        """Stop every turn and close every browser, as happens at exit. A later turn opens its page again."""
        self._pool.close()

    @property
    def _key(self) -> str:
        return f"browser_agent:{self.name}"

    @property
    def _session(self) -> Any:
        # A runner that is called without the runtime sets only the tool context.
        with suppress(RuntimeError):
            return ToolContext.get().session or self._session_outside_kernel
        return Session.current() or self._session_outside_kernel

    def _make_agent(self, conversation: str) -> BrowserAgent:
        return BrowserAgent(
            self.settings.changed(session=conversation),
            model=self._model,
            tools=[tool.function if isinstance(tool, UserTool) else tool for tool in self.tools],
            step_callbacks=self._step_callbacks,
        )
