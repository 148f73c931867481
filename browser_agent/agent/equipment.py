"""What an agent's runs work with, wired together once."""

from collections.abc import Callable, Iterable
from typing import Any

from browser_agent.agent.credentials import secrets_of
from browser_agent.browser.context import RunContext
from browser_agent.browser.run_files import RunFile
from browser_agent.browser.session import Browser
from browser_agent.browser.verbs.vocabulary import Vocabulary
from browser_agent.core.clock import Clock
from browser_agent.core.screen import DEFAULT_VIEWPORT, Size
from browser_agent.errors import SetupError
from browser_agent.execution.executor import Executor
from browser_agent.execution.tools import UserTool
from browser_agent.model import providers
from browser_agent.model.endpoint import endpoints_of
from browser_agent.net.route import Route
from browser_agent.replay.mode import Mode
from browser_agent.replay.tape import RunTape
from browser_agent.safety.policy import HostPolicy
from browser_agent.safety.redaction import Secrets
from browser_agent.settings import Settings


class Equipment:
    """Nothing is started, and no model is needed, until it is used."""

    def __init__(
        self,
        settings: Settings,
        model: Any = None,
        tools: Iterable[Any] = (),
        step_callbacks: Iterable[Callable[..., Any]] = (),
    ) -> None:
        self._given_model = model
        self.tools = [UserTool.of(tool) for tool in tools]
        self.step_callbacks = list(step_callbacks)
        self.context = RunContext(Clock(), HostPolicy(settings.allow), Secrets(), Route.of(settings))
        for path in settings.file:
            if not path.is_file():
                raise SetupError(f"--file {path} is not a file.")
            self.context.files.add(RunFile(path, "given"))
        self.endpoints = endpoints_of(settings, self.context.route, model)
        self.browser = Browser(settings, self.context, Mode.of(settings).traffic)
        self.vocabulary = Vocabulary(self.browser)
        self.executor = Executor(self.context.clock, settings.code_memory)
        self.use(settings)

    def use(self, settings: Settings) -> None:
        """Take up the recording that these settings name."""
        mode = Mode.of(settings)
        tape = RunTape(mode, settings.secret, settings.encoding) if mode.traffic != "live" else None
        self.context.secrets = secrets_of(settings, self._given_model, tape.made if tape else None)
        self.context.secrets.wait_for_code = self.context.wait_for_code
        if tape:
            tape.secrets = self.context.secrets
        self.settings = self.browser.settings = settings
        self.mode = mode
        self.tape = self.context.tape = tape
        self.fit_viewport()

    def fit_viewport(self, learnt_at: str | None = None) -> None:
        """The user's choice, or else the size at which the routine or the recording was made."""
        chosen = self.settings.viewport or learnt_at or (self.tape and self.tape.made.viewport)
        self.browser.resize(Size.parse(chosen) if chosen else DEFAULT_VIEWPORT)
        if self.tape:
            self.tape.made.viewport = chosen or None

    def check_model(self) -> None:
        if (self._given_model is None or self.settings.fallback_model) and self.mode.may_ask_model:
            providers.check_configured(self.settings)

    def close(self) -> None:
        try:
            self.executor.close()
        finally:
            self.browser.close()
